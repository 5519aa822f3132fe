// What the HTTP API returns, as far as the studio reads it.

type Stretch = { start: number; end: number };
type Mark = Stretch & { label: string };
type Page<Item> = { items: Item[]; total: number; offset: number; limit: number };
type Fault = { message: string; line?: number };
type Changes = { added: number; changed: number; removed: number; unchanged?: number };
type Names = { intents: string[]; labels: string[] };
type Identity = { keys: boolean; name: string | null; scope: string; project: string | null };
type ProjectInfo = {
  name: string;
  revision: number;
  published: number | null;
  language: string;
  timezone: string;
  method: string;
  counts: { examples: number };
};

type Move = "match" | "substitute" | "insert" | "delete" | "phrase" | "withdraw";
type Step = Stretch & { move: Move; text: string; example_text: string; cost: number; label?: string };
type Piece = Stretch & { example_id?: string; example?: string; steps: Step[] };
type Match = {
  chosen: boolean;
  intents: string[];
  spans: Mark[];
  cost: number;
  pieces: Piece[];
  other_costs: Record<string, number>;
};
type Span = Mark & {
  text: string;
  entity: string;
  value?: unknown;
  confidence: number;
  group?: number;
  negated?: boolean;
};
type Feature = { label: string; value?: unknown; span: number };
type Result = {
  text: string;
  intents: { name: string; confidence: number }[];
  spans: Span[];
  features: Feature[];
  withdrawn?: Span[];
  matches: Match[];
  revision: number;
};

type ExampleSpan = Mark & {
  entity?: string;
  value?: unknown;
  features?: { label: string; value: unknown }[];
  group?: string | number;
};
type Example = {
  id?: string;
  text: string;
  intents?: string[];
  spans?: ExampleSpan[];
  annotated?: string[];
  expected?: string[];
  segments?: number[];
  metadata?: Record<string, unknown>;
};
type EntityType = { values: Record<string, string[]>; closed?: boolean; patterns?: string[]; kind?: string };
type Category = { name: string; words?: string[]; children?: Category[] };
type ImportReport = { format: string | null; changes: Record<string, Changes>; notes: Fault[] };

type Revision = {
  number: number;
  action: string;
  author: string | null;
  created_at: string;
  changes: Record<string, Changes>;
};
type Change = { kind: string; name: string; before: unknown; after: unknown };
type InboxItem = {
  id: string;
  text: string;
  expected: string[];
  reason: "declined" | "unsure";
  confidence: number | null;
  intents: string[];
  spans: ExampleSpan[];
  count: number;
};
type InboxSettings = { enabled: boolean; retention_days: number; max_items: number; unsure_below: number };

type Job = {
  id: string;
  kind: string;
  status: string;
  revision: number;
  options: { corpus?: string | null; types?: string[]; method?: string; threshold?: number | null };
  progress: { round?: number; candidates?: Record<string, number>; done?: number; total?: number };
  notes: string[];
  error: string | null;
  created_at: string;
  finished_at: string | null;
};
type Decision = "accepted" | "rejected" | null;
type Candidate = {
  entity: string;
  phrase: string;
  score: number;
  round: number;
  count: number;
  patterns: string[];
  samples: string[];
  decision: Decision;
};

type Score = { precision: number | null; recall: number | null; f1: number | null; annotated: number };
type Calibration = { error: number | null; bins: { count: number; confidence: number; accuracy: number }[] };
type Confusion = { annotated: string; found: string; count: number };
type Mistake = {
  text: string;
  expected: string[];
  annotated_intents: string[] | null;
  found_intents: string[];
  missed_spans: Mark[];
  extra_spans: Mark[];
};
type Evaluation = {
  examples: number;
  spans: Score;
  intent_accuracy: number | null;
  sentence_accuracy: number | null;
  per_label: Record<string, Score>;
  per_intent: Record<string, Score>;
  intent_calibration: Calibration;
  span_calibration: Calibration;
  intent_confusions: Confusion[];
  label_confusions: Confusion[];
  errors: Mistake[];
};
type Finding = {
  kind: string;
  message: string;
  examples: { id: string; text: string }[];
};
type Publication = {
  changes: Record<string, Changes>;
  tests: { total: number; passed: number; broken: { text: string; differences: string[] }[] };
};

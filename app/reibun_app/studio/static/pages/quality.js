// Quality: the latest cross-validation and check.

import { call, get, getAll } from "../lib/api.js";
import { h, refill } from "../lib/dom.js";
import { counted, percent, when } from "../lib/text.js";
import { openExample } from "../parts/example-dialog.js";
import { jobView } from "../parts/jobs.js";
import { intentTag, intentTags, labelTag, marked } from "../parts/marked.js";
import { button, card, empty, heading, meter, notice, paged, table } from "../parts/widgets.js";
import { calibrationPlot } from "./quality-calibration.js";
import { confusionCard } from "./quality-confusions.js";

/** @typedef {import("../lib/project.js").Project} Project */

const KINDS = ["evaluate", "check"];

/** @param {import("../lib/project.js").Visit} visit */
export async function qualityPage({ project, left, redraw }) {
  /** @type {(Job | undefined)[]} */
  const [evaluation, check] = await Promise.all(
    KINDS.map(async (kind) => (await get(kind, { project: project.name, limit: 1 })).items[0]),
  );
  const run = async () => {
    for (const kind of KINDS) await call("POST", kind, { body: { project: project.name } });
    await redraw();
  };
  const top = heading(
    "Quality",
    "Each example is answered by the others, as if it were new.",
    button(evaluation ? "Measure again" : "Measure", run, "primary"),
  );
  if (!evaluation && !check) {
    return [
      top,
      empty(
        "Not measured yet",
        "See which intents and labels are weak, which get mixed up, and which examples disagree. It takes five examples or more.",
      ),
    ];
  }
  /** @param {string} doing @returns {(job: Job) => HTMLElement} */
  const progress =
    (doing) =>
    ({ progress: { done = 0, total = 0 } }) =>
      h("div", "spread", h("p", "waiting", `${doing}…`), meter(total && done / total));
  return [
    top,
    evaluation &&
      evaluation.revision < project.revision &&
      notice("warn", `This is from ${when(evaluation.created_at)}. The project has changed since.`),
    evaluation &&
      jobView(evaluation, left, progress("Cross-validating"), async ({ id }) =>
        reportView(project, await get(`evaluate/${id}/report`)),
      ),
    check &&
      jobView(check, left, progress("Checking the examples"), async ({ id }) =>
        findingsCard(project, await getAll(`check/${id}/findings`)),
      ),
  ];
}

/** @param {Project} project @param {Evaluation} report */
function reportView(project, report) {
  /** @param {string} figure @param {string} meaning */
  const tile = (figure, meaning) =>
    h("div", "card tile", h("strong", {}, figure), h("span", "muted", meaning));
  return [
    h(
      "div",
      "tiles",
      tile(percent(report.intent_accuracy), "have the right intents"),
      tile(percent(report.spans.f1), "F1 of the spans"),
      tile(percent(report.sentence_accuracy), "are right throughout"),
      tile(report.examples.toLocaleString("en"), "examples were judged"),
    ),
    h(
      "div",
      "columns",
      scoreCard(project, "intent", report.per_intent),
      scoreCard(project, "label", report.per_label),
    ),
    confusionCard(project, report),
    card(
      "Can the confidence be trusted?",
      h(
        "p",
        "muted",
        "On the diagonal, answers are right as often as they claim. A larger dot stands for more answers.",
      ),
      h(
        "div",
        "columns",
        calibrationPlot("Intents", report.intent_calibration),
        calibrationPlot("Spans", report.span_calibration),
      ),
    ),
  ];
}

/** @param {Project} project @param {"intent" | "label"} kind @param {Record<string, Score>} scores */
function scoreCard(project, kind, scores) {
  const rows = Object.entries(scores)
    .sort(([, a], [, b]) => (a.f1 ?? 1) - (b.f1 ?? 1))
    .map(([name, { annotated, precision, recall, f1 }]) => [
      h(
        "a",
        { href: project.link("examples", { [kind]: name }) },
        kind === "label" ? labelTag(name) : intentTag(name),
      ),
      annotated.toLocaleString("en"),
      percent(precision),
      percent(recall),
      [meter(f1 ?? 0), h("span", "figure", percent(f1))],
    ]);
  const content = paged(
    rows,
    (shown) => table([kind, "Count", "Precision", "Recall", "F1"], shown, "scores"),
    12,
  );
  return card(
    `By ${kind}, weakest first`,
    rows.length ? content : h("p", "muted", `The examples have no ${kind}s.`),
  );
}

/** @param {Project} project @param {Finding[]} findings */
function findingsCard(project, findings) {
  if (!findings.length) return card("Checks", notice("good", "No examples were found to disagree."));
  /** Shows the example as it is stored now, so that an edit is seen to take.
   * @param {Finding["examples"][number]} example */
  const line = ({ id, text }) => {
    const element = h("li", "spread", text);
    /** @type {() => Promise<void>} */
    const draw = () =>
      project.example(id).then(
        ({ text, spans = [], intents }) =>
          refill(
            element,
            h("div", "chips grows", marked(text, spans), intentTags(intents)),
            button("Edit", () => openExample(project, id, draw), "quiet", `Edit ${text}`),
          ),
        () => refill(element, h("del", {}, text)),
      );
    draw();
    return element;
  };
  /** @param {Finding} finding */
  const item = ({ message, examples }) =>
    h("div", {}, h("strong", {}, message), h("ul", "quotes", examples.map(line)));
  return card(
    `Checks: ${counted(findings.length, "thing")} to look at`,
    paged(findings, (shown) => shown.map(item), 8),
  );
}

// Accepting and rejecting the candidates of a run, beside their evidence.

import { call, get, getAll } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { counted, occurrences, percent } from "../lib/text.js";
import { hueOf, labelTag, marked } from "../parts/marked.js";
import { toast } from "../parts/overlays.js";
import { Queue } from "../parts/queue.js";
import { button, card, checkbox, empty, meter, select, titled } from "../parts/widgets.js";

/** A bar for each type, with a part for each round. @param {Map<string, number[]>} sizes After each round. */
export function growth(sizes) {
  const largest = Math.max(10, ...[...sizes.values()].flat());
  const rows = [...sizes].map(([type, totals]) => {
    let reached = 0;
    const parts = totals.map((total, index) => {
      const added = Math.max(0, total - reached);
      reached += added;
      const look = {
        "--share": added / largest,
        "--round": index,
        title: `Round ${index + 1}: ${added} new`,
      };
      return added > 0 && h("span", look, added / largest > 0.09 && `round ${index + 1}`);
    });
    return [
      h("div", {}, labelTag(type)),
      h("div", { class: "bar", "--hue": hueOf(type) }, parts),
      h("span", "figure", `+${totals.at(-1) ?? 0}`),
    ];
  });
  return h("div", "growth", rows);
}

/** @param {import("../lib/project.js").Visit} visit @param {Job} job @param {(body: object) => unknown} start */
export async function reviewView({ project, redraw }, job, start) {
  const path = `bootstrap/${job.id}`;
  /** @type {Candidate[]} */
  const candidates = await getAll(`${path}/candidates`);
  if (!candidates.length)
    return empty(
      "No new phrases were found",
      "Try more seeds, ones that the corpus has often, or a larger corpus.",
    );
  const review = new Review(job.id, candidates);
  const withExamples = checkbox("Also store the utterances that they label", true);

  const save = async () => {
    const [accepted, rejected] = [review.pending("accepted"), review.pending("rejected")];
    if (rejected.length) await call("POST", `${path}/reject`, { body: { candidates: byType(rejected) } });
    let stored = "";
    if (accepted.length) {
      const all = candidates.filter((candidate) => review.decision(candidate) === "accepted");
      const { examples } = await project.write("POST", `${path}/accept`, {
        body: { candidates: byType(all), examples: withExamples.box.checked },
      });
      stored = ` ${counted(examples.added, "new example")} stored.`;
    }
    review.forget();
    if (accepted.length + rejected.length)
      toast(`Saved: ${accepted.length} accepted, ${rejected.length} rejected.${stored}`);
  };
  const runAgain = async () => {
    /** @type {Record<string, string[]>} */
    const lists = await get(`${path}/files/entities.json`);
    const dropped = byType(candidates.filter((candidate) => review.decision(candidate) !== "accepted"));
    const seeds = Object.entries(lists).map(([type, phrases]) => [
      type,
      phrases.filter((phrase) => !dropped[type]?.includes(phrase)),
    ]);
    await save();
    const { corpus, method, threshold } = job.options;
    await start({ corpus, method, threshold, seeds: Object.fromEntries(seeds) });
  };
  const actions = [
    button("Save decisions", () => save().then(() => redraw()), "primary"),
    job.options.corpus && button("Save and run again", runAgain),
    withExamples.element,
  ];
  setTimeout(() => review.queue.list.focus({ preventScroll: true }));
  return [
    card(`${counted(candidates.length, "new phrase")}`, growth(sizesByRound(candidates))),
    titled("Review", review.tally, review.bulkAccept()),
    review.queue.element,
    h("div", "row", actions),
  ];
}

/** Decisions that aren't saved yet. The tab keeps them, so that a reload or a look elsewhere loses none. */
class Review {
  tally = h("span", { class: "muted", role: "status" });

  /** @param {string} jobId @param {Candidate[]} candidates */
  constructor(jobId, candidates) {
    this.key = `reibun-review-${jobId}`;
    this.candidates = candidates;
    /** @type {Map<string, Decision>} */
    this.decisions = new Map(JSON.parse(sessionStorage.getItem(this.key) ?? "[]"));
    /** @type {Queue<Candidate>} */
    this.queue = new Queue("Candidates", {
      row: (candidate) => this.row(candidate),
      detail: (candidate) => this.evidence(candidate),
      keys: [
        ["a", "accept", (candidate) => this.decide(candidate, "accepted")],
        ["r", "reject", (candidate) => this.decide(candidate, "rejected")],
        ["u", "undo", (candidate) => this.decide(candidate, null)],
      ],
    });
    this.queue.show(
      candidates,
      candidates.findIndex((candidate) => !this.decision(candidate)),
    );
    this.keep();
  }

  /** What is on the list already stays accepted. @param {Candidate} candidate */
  decision(candidate) {
    return candidate.decision === "accepted"
      ? "accepted"
      : (this.decisions.get(nameOf(candidate)) ?? candidate.decision);
  }

  /** @param {Decision} decision */
  pending(decision) {
    return this.candidates.filter((each) => this.decision(each) === decision && each.decision !== decision);
  }

  /** @param {Candidate} candidate @param {Decision} decision */
  decide(candidate, decision) {
    this.decisions.set(nameOf(candidate), decision);
    this.keep();
    this.queue.advance();
  }

  keep() {
    sessionStorage.setItem(this.key, JSON.stringify([...this.decisions]));
    const [accepted, rejected] = [this.pending("accepted").length, this.pending("rejected").length];
    fill(this.tally, accepted + rejected > 0 && `Not saved yet: ${accepted} accepted, ${rejected} rejected`);
  }

  forget() {
    sessionStorage.removeItem(this.key);
  }

  bulkAccept() {
    const least = select([0.9, 0.8, 0.7, 0.5, 0].map((share) => [String(share), percent(share)]));
    least.ariaLabel = "Lowest score to accept";
    const accept = () => {
      for (const each of this.candidates) {
        if (!this.decision(each) && each.score >= Number(least.value))
          this.decisions.set(nameOf(each), "accepted");
      }
      this.keep();
      this.queue.show(this.candidates, this.queue.at);
    };
    return [button("Accept all from", accept), least];
  }

  /** @param {Candidate} candidate */
  row(candidate) {
    const decision = this.decision(candidate);
    const sign = h(
      "span",
      { class: `verdict ${decision ?? ""}`, role: "img", "aria-label": decision ?? "undecided" },
      decision && { accepted: "✓", rejected: "×" }[decision],
    );
    return [
      sign,
      h("span", "grows", candidate.phrase),
      labelTag(candidate.entity),
      meter(candidate.score),
      h("span", "figure", percent(candidate.score)),
    ];
  }

  /** @param {Candidate} candidate */
  evidence(candidate) {
    const { phrase, entity, count, round, patterns, samples } = candidate;
    /** @param {string} text @param {string} words */
    const quote = (text, words) =>
      h(
        "li",
        {},
        marked(
          text,
          occurrences(words, text).map((place) => ({ ...place, label: entity })),
        ),
      );
    const choices = [
      button("Accept", () => this.decide(candidate, "accepted")),
      button("Reject", () => this.decide(candidate, "rejected")),
    ];
    return [
      h(
        "div",
        {},
        titled(phrase, candidate.decision === "accepted" ? h("span", "muted", "On the list") : choices),
        h("p", "muted", `${counted(count, "mention")}, found in round ${round}`),
      ),
      h(
        "div",
        {},
        h("h3", {}, "Said as"),
        h(
          "ul",
          "quotes",
          samples.map((sample) => quote(sample, phrase)),
        ),
      ),
      patterns.length > 0 &&
        h(
          "div",
          {},
          h("h3", {}, "Found through"),
          h(
            "ul",
            "quotes unlabelled",
            patterns.map((pattern) => quote(pattern, `<${entity}>`)),
          ),
        ),
    ];
  }
}

/** @param {Candidate} candidate */
function nameOf({ entity, phrase }) {
  return JSON.stringify([entity, phrase]);
}

/** @param {Candidate[]} candidates */
function byType(candidates) {
  const groups = [...Map.groupBy(candidates, ({ entity }) => entity)];
  return Object.fromEntries(groups.map(([type, own]) => [type, own.map(({ phrase }) => phrase)]));
}

/** @param {Candidate[]} candidates */
function sizesByRound(candidates) {
  const rounds = candidates.reduce((most, { round }) => Math.max(most, round), 0);
  const groups = [...Map.groupBy(candidates, ({ entity }) => entity)];
  return new Map(
    groups.map(([type, own]) => [
      type,
      Array.from({ length: rounds }, (_, index) => own.filter(({ round }) => round <= index + 1).length),
    ]),
  );
}

// Shows a result, its alignment and its rivals.

import { fill, h } from "../lib/dom.js";
import { percent, valueText } from "../lib/text.js";
import { alignment } from "../parts/alignment.js";
import { furtherFeatures } from "../parts/editor.js";
import { intentTag, intentTags, labelTag, marked } from "../parts/marked.js";
import { button, card, meter, table } from "../parts/widgets.js";

export const METHODS = {
  fragment: "Pieces of many examples",
  sentence: "One whole example",
  continuous: "Whole examples in a row",
  segmented: "Clauses of examples in a row",
};

/** @param {Result} result @param {() => unknown} fix */
export function answerCard(result, fix) {
  const rows = result.spans.map((span, index) => [
    labelTag(span.label),
    [span.text, span.negated && h("span", "muted", " (negated)")],
    [
      h("code", {}, valueText(span.value)),
      furtherFeatures(result.features, index).map(({ label, value }) =>
        h("span", "muted feature", `${label}=${valueText(value)}`),
      ),
    ],
    [meter(span.confidence), percent(span.confidence)],
  ]);
  const takenBack = result.withdrawn?.map((span) => `“${span.text}”`).join(", ");
  return h(
    "section",
    { class: "card", "aria-label": "Answer" },
    h(
      "div",
      "spread",
      h("div", { class: "chips large", role: "status" }, verdict(result)),
      button("Fix it", fix, "primary"),
    ),
    rows.length > 0 && table(["Label", "Words", "Value", "Confidence"], rows),
    takenBack && h("p", "muted", `Taken back: ${takenBack}`),
  );
}

/** @param {Result} result @param {(id: string) => unknown} openExample */
export function explanationCard(result, openExample) {
  const chosen = result.matches.filter((match) => match.chosen && match.pieces.length);
  const rivals = result.matches.filter((match) => !match.chosen);
  if (!chosen.length && !rivals.length) return null;
  return card(
    "Alignment",
    chosen.length ? alignment(chosen, openExample) : h("p", "muted", "No example came close enough."),
    rivals.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, `Runners-up (${rivals.length})`),
        rivals.map((match) => rival(result.text, match, openExample)),
      ),
  );
}

/** @param {Map<string, Result>} results @param {string} chosen @param {(method: string) => unknown} choose */
export function comparison(results, chosen, choose) {
  const cards = Object.entries(METHODS).map(([method, description]) => {
    const result = /** @type {Result} */ (results.get(method));
    return h(
      "button",
      { class: "card", "aria-pressed": method === chosen, onclick: () => choose(method) },
      h(
        "span",
        "spread",
        h("span", {}, h("strong", {}, method), " ", h("span", "muted", description)),
        h("span", "chips", verdict(result)),
      ),
      marked(result.text, result.spans, result.withdrawn),
    );
  });
  return h("div", { class: "columns methods", role: "group", "aria-label": "Methods" }, cards);
}

/** @param {Result} result */
function verdict({ intents, spans }) {
  if (intents.length) return intents.map((intent) => intentTag(intent.name, intent.confidence));
  return h("span", "muted", spans.length ? "Details, but no intent" : "Declined: no intent and no spans");
}

/** @param {string} text @param {Match} match @param {(id: string) => unknown} openExample */
function rival(text, match, openExample) {
  const summary = [
    h("span", "muted figure", match.cost.toFixed(1)),
    intentTags(match.intents),
    match.pieces.length > 0 && marked(text, match.spans),
  ];
  if (!match.pieces.length) return h("div", "rival", h("div", "row", summary));
  const picture = h("div");
  const ontoggle = () => fill(picture, alignment([match], openExample));
  return h("details", { class: "rival", ontoggle }, h("summary", "row", summary), picture);
}

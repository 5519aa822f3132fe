// What was taken for what. A cell of the matrix opens its utterances.

import { fill, h } from "../lib/dom.js";
import { counted, overlap } from "../lib/text.js";
import { findExample, openExample } from "../parts/example-dialog.js";
import { intentTags, marked } from "../parts/marked.js";
import { button, card, paged, select, table, titled } from "../parts/widgets.js";

/** @typedef {import("../lib/project.js").Project} Project */
/** @typedef {(mistake: Mistake, confusion: Confusion) => boolean} Belongs */

const NONE = "(none)";
const MOST_NAMES = 14;

/** @param {Project} project @param {Evaluation} report */
export function confusionCard(project, report) {
  const kind = select(["Intents", "Labels"], report.intent_confusions.length ? "Intents" : "Labels");
  kind.ariaLabel = "Confusions of";
  const [place, opened] = [h("div", "tight"), h("div", "contents")];
  const draw = () => {
    const [confusions, belongs] =
      kind.value === "Intents"
        ? [report.intent_confusions, hasIntents]
        : [report.label_confusions, hasLabels];
    /** @param {Confusion} confusion */
    const open = (confusion) => {
      const mistakes = report.errors.filter((mistake) => belongs(mistake, confusion));
      const { annotated, found } = confusion;
      fill(
        opened,
        h("h3", {}, annotated === found ? `${found} with the wrong edges` : `${annotated} read as ${found}`),
        mistakeList(project, mistakes),
      );
      opened.lastElementChild?.scrollIntoView({ block: "nearest" });
    };
    fill(opened);
    fill(place, confusions.length ? matrix(confusions, open) : h("p", "muted", "Nothing was mixed up."));
  };
  kind.addEventListener("change", draw);
  draw();
  return card(titled("What gets mixed up", kind), place, opened);
}

/** @param {Confusion[]} confusions The most frequent first. @param {(confusion: Confusion) => void} open */
function matrix(confusions, open) {
  /** @param {"annotated" | "found"} side */
  const namesOf = (side) => [...new Set(confusions.map((each) => each[side]))].slice(0, MOST_NAMES).sort();
  const [rows, columns] = [namesOf("annotated"), namesOf("found")];
  const shown = confusions.filter((each) => rows.includes(each.annotated) && columns.includes(each.found));
  /** @param {string} annotated @param {string} found */
  const cell = (annotated, found) => {
    const confusion = shown.find((each) => each.annotated === annotated && each.found === found);
    if (!confusion) return h("td");
    const look = {
      "--share": confusion.count / (confusions[0]?.count ?? 1),
      "aria-label": `${annotated} read as ${found}: ${confusion.count}`,
    };
    return h("td", {}, h("button", { ...look, onclick: () => open(confusion) }, confusion.count));
  };
  const head = h(
    "tr",
    {},
    h("td", "muted", "annotated ↓ read as →"),
    columns.map((name) => h("th", { scope: "col" }, h("span", {}, name))),
  );
  const body = rows.map((name) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      columns.map((found) => cell(name, found)),
    ),
  );
  const hidden = confusions.length - shown.length;
  return [
    h(
      "p",
      "muted",
      "Only mistakes are counted. Choose a number to see its utterances.",
      hidden > 0 && ` Not shown: ${counted(hidden, "rarer pair")}.`,
    ),
    h("div", "scrolls", h("table", "matrix", h("thead", {}, head), h("tbody", {}, body))),
  ];
}

/** @type {Belongs} */
function hasIntents({ annotated_intents, found_intents }, { annotated, found }) {
  return (
    annotated_intents !== null &&
    (annotated_intents.join("+") || NONE) === annotated &&
    (found_intents.join("+") || NONE) === found
  );
}

/** A missed span is paired with the first extra one that overlaps it, as the report counts them. @type {Belongs} */
function hasLabels({ missed_spans, extra_spans }, { annotated, found }) {
  const unpaired = new Set(extra_spans);
  for (const missed of missed_spans) {
    const rival = [...unpaired].find((extra) => overlap(extra, missed));
    if (rival) unpaired.delete(rival);
    if (missed.label === annotated && (rival?.label ?? NONE) === found) return true;
  }
  return annotated === NONE && [...unpaired].some((extra) => extra.label === found);
}

/** @param {Project} project @param {Mistake[]} mistakes */
function mistakeList(project, mistakes) {
  /** @param {Mistake} mistake */
  const edit = async (mistake) => {
    const example = await findExample(project, mistake);
    if (!example?.id) throw new Error("This example has been changed or deleted since.");
    await openExample(project, example.id);
  };
  /** @param {Mistake} mistake */
  const row = (mistake) => [
    h("div", "chips", marked(mistake.text, mistake.missed_spans), intentTags(mistake.annotated_intents)),
    h("div", "chips", marked(mistake.text, mistake.extra_spans), intentTags(mistake.found_intents)),
    button("Edit", () => edit(mistake), "quiet", `Edit ${mistake.text}`),
  ];
  return paged(
    mistakes,
    (shown) => table(["Annotated", "Read as", ""], shown.map(row), "ends-in-actions"),
    10,
  );
}

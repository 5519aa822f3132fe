// The picture of an alignment: the input on top, and under it a row for each example that it follows.

import { fill, h } from "../lib/dom.js";
import { occurrences, slice } from "../lib/text.js";
import { hueOf } from "./marked.js";

/** @typedef {Piece & {before?: string, after?: string}} Quote A piece with the rest of its example. */
/** @typedef {{step: Step, piece: Quote}} Column */

/** @type {Record<Move, {sign: string, name: string}>} */
const MOVES = {
  match: { sign: "=", name: "same words" },
  phrase: { sign: "↔", name: "same label" },
  substitute: { sign: "≈", name: "substituted" },
  insert: { sign: "+", name: "inserted" },
  delete: { sign: "−", name: "deleted" },
  withdraw: { sign: "↩", name: "taken back" },
};
// In pixels, as the style sheet has them. They only decide where a long input wraps.
const [FONT_SIZE, PADDING, NARROWEST, MARGINS] = [19, 22, 52, 130];
const ruler = /** @type {CanvasRenderingContext2D} */ (h("canvas").getContext("2d"));

/** @param {Match[]} matches In the order of the input. @param {(id: string) => unknown} openExample */
export function alignment(matches, openExample) {
  const columns = matches
    .flatMap((match) => match.pieces)
    .map(located)
    .flatMap((piece) => joined(piece.steps).map((step) => ({ step, piece })));
  const lines = h("div", "lines");
  let drawnAt = 0;
  /** @param {number} width */
  const draw = (width) => {
    if (!width || width === drawnAt) return;
    drawnAt = width;
    fill(
      lines,
      wrapped(columns, width - Math.min(MARGINS, width / 4)).map((line) =>
        drawLine(line, columns, openExample),
      ),
    );
  };
  // The gauge has no height, so that drawing doesn't set off its observer again.
  const gauge = h("div");
  new ResizeObserver(() => draw(gauge.clientWidth)).observe(gauge);
  return h("figure", "alignment", gauge, lines, caption(matches, columns));
}

/** Joins equal tokens that no space divides, such as "I" and "'d", or Japanese characters.
 * @param {Step[]} steps */
function joined(steps) {
  /** @type {Step[]} */
  const runs = [];
  for (const step of steps) {
    const last = runs.at(-1);
    if (
      last?.move === "match" &&
      step.move === "match" &&
      last.end === step.start &&
      last.label === step.label
    ) {
      last.end = step.end;
      last.text += step.text;
      last.example_text += step.example_text;
      last.cost += step.cost;
    } else runs.push({ ...step });
  }
  return runs;
}

/** Lines of about equal length. @param {Column[]} columns @param {number} room */
function wrapped(columns, room) {
  ruler.font = `500 ${FONT_SIZE}px ${getComputedStyle(document.body).fontFamily}`;
  /** @param {string} text */
  const widthOf = (text) => Math.max(NARROWEST, ruler.measureText(text).width + PADDING);
  const widths = columns.map(({ step }) => Math.max(widthOf(step.text), widthOf(step.example_text)));
  const total = widths.reduce((sum, width) => sum + width, 0);
  const evenShare = total / Math.ceil(total / room);
  /** @type {Column[][]} */
  const lines = [];
  let used = Infinity;
  for (const [at, column] of columns.entries()) {
    const width = widths[at] ?? 0;
    if (used >= evenShare || used + width > room) {
      lines.push([]);
      used = 0;
    }
    lines.at(-1)?.push(column);
    used += width;
  }
  return lines;
}

/** Grid column 1 is a margin, and rows 1 to 3 hold labels, input and costs.
 * @param {Column[]} line @param {Column[]} all @param {(id: string) => unknown} openExample */
function drawLine(line, all, openExample) {
  const pieces = [...new Set(line.map(({ piece }) => piece))];
  const rows = pieces.map((piece, index) => {
    /** @param {Column} column */
    const isOwn = (column) => column.piece === piece;
    /** @param {Column} column */
    const isQuoted = (column) => isOwn(column) && column.step.example_text !== "";
    const [first, last] = [line.findIndex(isQuoted), line.findLastIndex(isQuoted)];
    const row = { "--row": index + 4, "--first": first + 2, "--last": last + 3 };
    const example = first >= 0 && [
      h("span", "before", h("span", {}, all.find(isQuoted) === line[first] ? piece.before : "…")),
      strip(piece, openExample),
      h("span", "after", all.findLast(isQuoted) === line[last] ? piece.after : "…"),
    ];
    const steps = line.map((column, at) => isOwn(column) && drawStep(column.step, at + 2));
    return h("div", { class: "contents", ...row }, example, steps);
  });
  const names = h(
    "div",
    "row-names",
    ["input", "cost", "examples"].map((name) => h("span", {}, name)),
  );
  return h("div", "system", names, h("div", { class: "line", "--columns": line.length }, rows));
}

/** @param {Piece} piece @param {(id: string) => unknown} openExample */
function strip({ example_id: id, example }, openExample) {
  if (!id) return null;
  const name = `Open the example “${example}”`;
  return h("button", { class: "strip", "aria-label": name, title: name, onclick: () => openExample(id) });
}

/** @param {Step} step @param {number} column */
function drawStep({ move, text, example_text, cost, label }, column) {
  const hasLabel = label && move !== "delete";
  const look = {
    class: `step ${move}${hasLabel ? " labelled" : ""}`,
    "--hue": hasLabel ? hueOf(label) : null,
  };
  const sign = h("b", { role: "img", "aria-label": MOVES[move].name }, MOVES[move].sign);
  return h(
    "div",
    { ...look, "--column": column },
    h("span", "ribbon"),
    hasLabel && h("span", "label", label),
    h("span", "said", text),
    h("span", "cost", sign, cost.toFixed(1)),
    h("span", "stored", example_text),
  );
}

/** Finds the shortest stretch of its example that has a piece's words in order, and quotes them from there.
 * @param {Piece} piece @returns {Quote} */
function located(piece) {
  const { example = "", steps } = piece;
  const quoting = steps.filter((step) => step.example_text);
  const choices = quoting.map((step) => occurrences(step.example_text, example));
  const paths = (choices[0] ?? []).map(({ start }) => {
    let end = start;
    const places = choices.map((all) => {
      const place = all.find((each) => each.start >= end);
      end = place?.end ?? Infinity;
      return place;
    });
    return { start, end, places };
  });
  const [best] = paths
    .filter(({ end }) => end < Infinity)
    .sort((a, b) => a.end - a.start - (b.end - b.start));
  if (!best) return piece;
  const spelt = steps.map((step) => {
    const place = best.places[quoting.indexOf(step)];
    return place ? { ...step, example_text: slice(example, place.start, place.end) } : step;
  });
  return { ...piece, steps: spelt, before: slice(example, 0, best.start), after: slice(example, best.end) };
}

/** @param {Match[]} matches @param {Column[]} columns */
function caption(matches, columns) {
  const used = new Set(columns.map(({ step }) => step.move));
  const legend = Object.entries(MOVES)
    .filter(([move]) => used.has(/** @type {Move} */ (move)))
    .map(([move, { sign, name }]) => h("span", move, h("b", {}, sign), name));
  const parts = new Map([["steps", columns.reduce((sum, { step }) => sum + step.cost, 0)]]);
  for (const [name, cost] of matches.flatMap((match) => Object.entries(match.other_costs))) {
    parts.set(name, (parts.get(name) ?? 0) + cost);
  }
  const total = matches.reduce((sum, match) => sum + match.cost, 0);
  const terms = [...parts]
    .filter(([, cost]) => Math.abs(cost) >= 0.05)
    .map(([name, cost]) => `${name.replaceAll("_", " ")} ${cost.toFixed(1)}`);
  const sum = h(
    "span",
    {},
    h("strong", {}, `Cost ${total.toFixed(1)}`),
    terms.length > 1 && `: ${terms.join(", ")}`,
  );
  return h("figcaption", {}, h("span", "legend", legend), sum);
}

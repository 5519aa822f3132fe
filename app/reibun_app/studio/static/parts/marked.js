// Texts with their spans in colour.

import { h } from "../lib/dom.js";
import { percent } from "../lib/text.js";

// Amber and red are left out: they mean substitutions and faults.
const HUES = [255, 125, 320, 182, 105, 290, 355, 210, 155, 50, 232, 140];
/** @type {Map<string, number>} */
const hues = new Map();

/** Labels take the hues in turn, as hashing would give some the same. @param {string} label */
export function hueOf(label) {
  if (!hues.has(label)) hues.set(label, HUES[hues.size % HUES.length] ?? 0);
  return hues.get(label);
}

/** Gives a project's labels the same colours on every page. @param {string[]} labels */
export function assignHues(labels) {
  hues.clear();
  labels.forEach(hueOf);
}

/** @param {string} label */
export function labelTag(label) {
  return h("span", { class: "tag", "--hue": hueOf(label) }, label);
}

/** @param {string} name @param {number} [confidence] */
export function intentTag(name, confidence) {
  return h("span", "intent", name, confidence !== undefined && h("small", {}, percent(confidence)));
}

/** @param {string[] | null | undefined} names */
export function intentTags(names) {
  return names?.length
    ? names.map((name) => intentTag(name))
    : h("span", "muted", names ? "no intent" : "not annotated");
}

/** Of spans that overlap, the later one is cut short.
 * @param {string} text @param {Mark[]} spans @param {Mark[]} [withdrawn] */
export function marked(text, spans, withdrawn = []) {
  const characters = [...text];
  const parts = [];
  let at = 0;
  for (const span of [...spans, ...withdrawn].sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (span.end <= at) continue;
    const phrase = characters.slice(Math.max(at, span.start), span.end).join("");
    const look = { "--hue": hueOf(span.label), "data-label": span.label };
    parts.push(characters.slice(at, span.start).join(""));
    parts.push(withdrawn.includes(span) ? h("del", {}, phrase) : h("mark", look, phrase));
    at = span.end;
  }
  return h("span", { class: "marked", dir: "auto" }, parts, characters.slice(at).join(""));
}

/** A text box that colours spans behind its own text. @param {string} name @param {string} [placeholder] */
export function markedBox(name, placeholder) {
  const box = h("textarea", { "aria-label": name, placeholder, rows: 1, spellcheck: "false", dir: "auto" });
  const behind = h("div", { "aria-hidden": true, dir: "auto" });
  /** The last space keeps an empty last line open. @param {Mark[]} spans */
  const paint = (spans) => behind.replaceChildren(marked(`${box.value} `, spans));
  return { box, paint, element: h("div", "marked-box", behind, box) };
}

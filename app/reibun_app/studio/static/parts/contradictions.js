// Finds stored examples that disagree with one that has just been saved.

import { h } from "../lib/dom.js";
import { counted, folded, occurrences, overlap, slice } from "../lib/text.js";
import { intentTags, marked } from "./marked.js";
import { button, notice, paged, table } from "./widgets.js";

/** @typedef {import("../lib/project.js").Project} Project */
/** @typedef {{other: Example, reason: string}} Contradiction */

/** The share of their letter pairs from which two texts count as nearly the same. */
const ALIKE = 0.6;

/** Looks among the examples behind the old answer, and those that hold a phrase whose label changed.
 * @param {Project} project @param {Example} saved @param {Result} before @returns {Promise<Contradiction[]>} */
export async function contradictions(project, saved, before) {
  const [now, then] = [phrasesOf(saved), phrasesOf(before)];
  const changed = [...new Set([...now.keys(), ...then.keys()])].filter(
    (phrase) => now.get(phrase) !== then.get(phrase),
  );
  const ids = new Set(
    before.matches.flatMap((match) => match.pieces.flatMap((piece) => piece.example_id ?? [])),
  );
  const found = await Promise.all([
    ...[...ids].map((id) => project.example(id).catch(() => [])),
    ...[saved.text, ...changed].map((text) => project.search(text)),
  ]);
  const others = new Map(found.flat().map((other) => [other.id, other]));
  others.delete(saved.id);
  return [...others.values()].flatMap((other) => {
    const reasons = [
      otherIntents(saved, other),
      ...changed.map((phrase) => otherLabel(phrase, now.get(phrase), other)),
    ];
    const reason = reasons.find(Boolean);
    return reason ? [{ other, reason }] : [];
  });
}

/** @param {Contradiction[]} found @param {(id: string) => unknown} openExample */
export function contradictionList(found, openExample) {
  if (!found.length) return notice("good", "Saved. No stored example was found to contradict it.");
  /** @param {Contradiction} contradiction */
  const row = ({ other, reason }) => [
    [marked(other.text, other.spans ?? []), h("p", "muted", reason)],
    h("div", "chips", intentTags(other.intents)),
    button("Edit", () => openExample(other.id ?? ""), "quiet", `Edit ${other.text}`),
  ];
  return [
    notice("warn", `Saved. It may contradict ${counted(found.length, "stored example")}.`),
    paged(found, (shown) => table(["Example", "Intents", ""], shown.map(row), "utterances"), 5),
  ];
}

/** @param {{text: string, spans?: Mark[]}} annotated */
function phrasesOf({ text, spans = [] }) {
  return new Map(spans.map((span) => [slice(text, span.start, span.end).toLowerCase(), span.label]));
}

/** @param {Example} saved @param {Example} other */
function otherIntents(saved, other) {
  if (!saved.intents || !other.intents || saved.intents.toSorted().join() === other.intents.toSorted().join())
    return "";
  const [own, theirs] = [letterPairs(saved.text), letterPairs(other.text)];
  const shared = [...own].filter((pair) => theirs.has(pair)).length;
  return (2 * shared) / (own.size + theirs.size) >= ALIKE ? "Nearly the same words, with other intents." : "";
}

/** @param {string} text */
function letterPairs(text) {
  const letters = [...folded(text)];
  return new Set(letters.map((letter, at) => letter + (letters[at + 1] ?? "")));
}

/** @param {string} phrase @param {string | undefined} label @param {Example} other */
function otherLabel(phrase, label, { text, spans, annotated }) {
  for (const place of occurrences(phrase, text)) {
    const span = spans?.find((each) => overlap(each, place));
    const wasLookedFor = label && spans && (annotated?.includes(label) ?? true);
    if (!span && wasLookedFor) return `“${phrase}” is not marked as ${label} here.`;
    const isSamePhrase = span?.start === place.start && span.end === place.end;
    if (isSamePhrase && span.label !== label) return `“${phrase}” is marked as ${span.label} here.`;
  }
  return "";
}

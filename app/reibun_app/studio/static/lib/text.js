// The API counts code points, where JavaScript counts UTF-16 units.

/** @param {string} text */
export function length(text) {
  return [...text].length;
}

/** @param {string} text @param {number} start @param {number} [end] */
export function slice(text, start, end) {
  return [...text].slice(start, end).join("");
}

/** The selection in code points, without white space at its edges.
 * @param {HTMLTextAreaElement} box @returns {Stretch | undefined} */
export function selection({ value, selectionStart, selectionEnd }) {
  const chosen = value.slice(selectionStart, selectionEnd);
  if (!chosen.trim()) return undefined;
  const start = length(value.slice(0, selectionEnd - chosen.trimStart().length));
  return { start, end: start + length(chosen.trim()) };
}

/** Where a stretch of `before` lies in `after`, or nothing if the edit ran across one of its edges.
 * @param {Stretch} stretch @param {string} before @param {string} after @returns {Stretch | undefined} */
export function moved({ start, end }, before, after) {
  const [old, now] = [[...before], [...after]];
  const [shared, growth] = [Math.min(old.length, now.length), now.length - old.length];
  let [head, tail] = [0, 0];
  while (head < shared && old[head] === now[head]) head++;
  while (tail < shared && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  if (end <= head) return { start, end };
  if (start >= old.length - tail) return { start: start + growth, end: end + growth };
  const isInside = start <= head && old.length - tail <= end && start < end + growth;
  return isInside ? { start, end: end + growth } : undefined;
}

/** @param {Stretch} a @param {Stretch} b */
export function overlap(a, b) {
  return a.start < b.end && b.start < a.end;
}

/** Where a phrase occurs in a text, in any case, other than inside a word of a script that has spaces.
 * @param {string} phrase @param {string} text @returns {Stretch[]} */
export function occurrences(phrase, text) {
  const letter = "[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}]";
  const edge = `(?:(?<!${letter})|(?!${letter}))`;
  const words = phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").split(/\s+/);
  return [...text.matchAll(new RegExp(edge + words.join("\\s*") + edge, "giu"))].map((found) => {
    const start = length(text.slice(0, found.index));
    return { start, end: start + length(found[0]) };
  });
}

/** For comparing texts regardless of case, width and spaces. @param {string} text */
export function folded(text) {
  return text.normalize("NFKC").toLowerCase().replace(/\s/g, "");
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number | null} share */
export function percent(share) {
  return share === null ? "–" : `${Math.round(100 * share)}%`;
}

/** @param {string} timestamp */
export function when(timestamp) {
  return new Date(timestamp).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** A JSON value as a person types it: in quotes only if it would otherwise read as another value.
 * @param {unknown} value */
export function valueText(value) {
  if (value === undefined || value === null) return "";
  return typeof value === "string" && typedValue(value) === value ? value : JSON.stringify(value);
}

/** @param {string} typed @returns {unknown} */
export function typedValue(typed) {
  try {
    return JSON.parse(typed);
  } catch {
    return typed.trim() || null;
  }
}

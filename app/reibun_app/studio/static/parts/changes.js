// Counts of what a write changes.

import { h } from "../lib/dom.js";

/** @type {Record<string, string>} */
const KINDS = {
  entities: "list values",
  entity_values: "list values",
  entity_types: "lists",
  thesaurus: "thesaurus entries",
  thesaurus_rows: "thesaurus entries",
};

/** @param {Record<string, Changes>} changes */
export function changeSummary(changes) {
  const lines = Object.entries(changes).flatMap(([kind, counts]) => {
    const parts = Object.entries(counts)
      .filter(([, count]) => count)
      .map(([how, count]) => h("span", `change ${how}`, `${count.toLocaleString("en")} ${how}`));
    return parts.length ? h("div", "chips", h("span", "kind", KINDS[kind] ?? kind), parts) : [];
  });
  return h("div", "chips changes", lines.length ? lines : h("span", "muted", "Nothing changes."));
}

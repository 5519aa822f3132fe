// Revisions, what each one changed, and the way back.

import { get } from "../lib/api.js";
import { h, refill } from "../lib/dom.js";
import { valueText, when } from "../lib/text.js";
import { changeSummary } from "../parts/changes.js";
import { intentTags, marked } from "../parts/marked.js";
import { ask, dialog, toast } from "../parts/overlays.js";
import { button, card, empty, heading, pager, table } from "../parts/widgets.js";
import { publishingActions } from "./history-publishing.js";

/** @typedef {import("../lib/project.js").Visit} Visit */

const PAGE_SIZE = 25;
/** @type {Record<string, string>} */
const ACTIONS = {
  example: "Edited an example",
  entities: "Edited a list",
  thesaurus: "Edited the thesaurus",
  settings: "Changed the settings",
  import: "Uploaded a file",
  accept: "Accepted a bootstrap",
  unaccept: "Took back a bootstrap",
  rollback: "Rolled back",
  erase: "Erased for good",
  publish: "Published",
  unpublish: "Stopped publishing",
  rebuild: "Rebuilt the index",
  delete: "Emptied the project",
  demo: "Loaded the demo",
};

/** @param {Visit} visit */
export async function historyPage(visit) {
  const { project, params, redraw } = visit;
  /** @type {Page<Revision>} */
  const page = await get(project.path("revisions"), { offset: params.get("offset"), limit: PAGE_SIZE });
  /** @param {Revision} revision */
  const row = ({ number, action, author, created_at, changes }) => [
    number,
    [
      h("strong", {}, ACTIONS[action] ?? action),
      number === project.info.published && h("span", "note", "published"),
      h("p", "muted", when(created_at), author && `, by ${author}`),
    ],
    changeSummary(changes),
    [
      button("Details", () => showChanges(visit, number), "quiet", `Details of revision ${number}`),
      number < project.revision &&
        button(
          "Roll back to this",
          () => askToRollBack(visit, number),
          "quiet",
          `Roll back to revision ${number}`,
        ),
    ],
  ];
  return [
    heading(
      "History",
      "Every change is kept. Rolling back is a change too, so it can be undone.",
      page.total > 0 && publishingActions(visit),
    ),
    page.total
      ? card(null, table(["Revision", "What", "Changes", ""], page.items.map(row), "history"))
      : empty("Nothing has happened yet", "Each saved example, edit and upload will be listed here."),
    pager(page, (offset) => redraw({ offset })),
  ];
}

/** @param {Visit} visit @param {number} revision */
async function askToRollBack({ project, redraw }, revision) {
  const path = project.path("rollback");
  const preview = await project.write("POST", path, { body: { revision, dry_run: true } });
  const content = [
    h("p", {}, "The project will be as it was just after that revision:"),
    changeSummary(preview.changes),
  ];
  ask(`Roll back to revision ${revision}?`, content, "Roll back", async () => {
    await project.write("POST", path, { body: { revision }, query: { if_revision: project.revision } });
    toast(`The project is as it was at revision ${revision}.`);
    await redraw({});
  });
}

/** @param {Visit} visit @param {number} revision */
async function showChanges({ project }, revision) {
  const list = h("div", "stack");
  /** @param {number} offset */
  const turn = async (offset) => {
    /** @type {Page<Change>} */
    const page = await get(project.path("revisions", String(revision), "changes"), { offset, limit: 10 });
    const rows = page.items.map((change) => [shown(change, change.before), shown(change, change.after)]);
    refill(
      list,
      rows.length ? table(["Before", "After"], rows, "halves") : h("p", "muted", "No content changed."),
      pager(page, turn),
    );
  };
  await turn(0);
  dialog(`Revision ${revision}`, (close) => [list, h("div", "row", button("Close", close))]);
}

/** @param {Change} change @param {any} content */
function shown({ kind, name }, content) {
  if (content === null) return h("span", "muted", "–");
  if (kind === "examples")
    return h("div", "chips", marked(content.text, content.spans ?? []), intentTags(content.intents));
  if (kind === "entity_values") return [h("span", "muted", `${name}: `), content.flat().join(", ")];
  if (kind === "thesaurus_rows") return [h("span", "muted", `${content[0].join(" › ")} `), content[1]];
  const options = Object.entries(content).map(([option, value]) => `${option}=${valueText(value)}`);
  return [h("span", "muted", name ? `The list ${name} ` : "Settings "), options.join(", ")];
}

// Upload, always after a dry run, and export.

import { asUpload, Refusal, request } from "../lib/api.js";
import { fill, h, latest } from "../lib/dom.js";
import { counted } from "../lib/text.js";
import { changeSummary } from "../parts/changes.js";
import { button, card, field, heading, linkButton, notice, paged, select, table } from "../parts/widgets.js";

/** @typedef {import("../lib/project.js").Project} Project */

/** @type {[string, string][]} */
const EXPORTS = [
  ["archive", "The whole project"],
  ["jsonl", "Examples, as JSONL"],
  ["xlsx", "Examples, for Excel"],
  ["csv", "Examples, as CSV"],
  ["conll", "Examples, as CoNLL"],
  ["entities", "Lists, as JSON"],
  ["thesaurus", "Thesaurus, as JSON"],
  ["thesaurus-csv", "Thesaurus, as CSV"],
  ["rasa-yaml", "Rasa YAML"],
  ["rasa-json", "Rasa JSON"],
];

/** @param {import("../lib/project.js").Visit} visit */
export async function filesPage({ project, left }) {
  return [
    heading("Upload and export", "A file is checked first. Nothing is stored until you say so."),
    uploadCard(project, left),
    exportCard(project),
  ];
}

/** @param {Project} project @param {AbortSignal} left */
function uploadCard(project, left) {
  /** @type {File | undefined} */
  let file;
  const mode = select([
    ["append", "Add to what is stored"],
    ["replace", "Replace what is stored"],
  ]);
  const encoding = select([
    ["", "UTF-8"],
    ["cp1252", "Western (Windows)"],
    ["cp932", "Japanese (Shift JIS)"],
    ["utf-16", "UTF-16"],
  ]);
  const language = h("input", { placeholder: "if it has several" });
  const outcome = h("div", "stack");

  /** @param {boolean} isDry @returns {Promise<ImportReport | Refusal>} */
  const send = (isDry) => {
    const query = {
      dry_run: isDry,
      mode: mode.value,
      encoding: encoding.value,
      language: language.value.trim(),
    };
    return project
      .write("POST", project.path("import"), { query, body: file && asUpload(file) })
      .catch((refusal) => refusal);
  };
  const store = async () => {
    const report = await send(false);
    if (report instanceof Refusal) return fill(outcome, refusalView(file?.name, report));
    fill(
      outcome,
      notice("good", `${file?.name} is stored.`),
      changeSummary(report.changes),
      h("div", "row", linkButton("Try it", project.link("try"))),
    );
    file = undefined;
  };
  const dryRun = latest(
    () => send(true),
    (report) => {
      if (report instanceof Refusal) return fill(outcome, refusalView(file?.name, report));
      const verdict = notice(
        "good",
        `${file?.name} reads as ${report.format}, without faults. Storing it would change this:`,
      );
      fill(
        outcome,
        verdict,
        changeSummary(report.changes),
        faultTable("Note", report.notes),
        h("div", "row", button("Store it", store, "primary")),
      );
    },
  );
  /** @param {File | undefined} chosen */
  const check = (chosen) => {
    file = chosen;
    if (!file) return;
    fill(outcome, h("p", "waiting", `Checking ${file.name}…`));
    return dryRun();
  };
  const options = h(
    "div",
    { class: "row", onchange: () => check(file) },
    field("Mode", mode),
    field("Encoding", encoding),
    field("Language", language),
  );
  return card(null, dropZone(check, left), options, outcome);
}

/** Takes a drop anywhere on the page, where the browser would otherwise open the file.
 * @param {(file: File | undefined) => unknown} take @param {AbortSignal} signal */
function dropZone(take, signal) {
  const input = h("input", { type: "file", class: "unseen" });
  const formats =
    "Examples, lists or a thesaurus: JSONL, CSV, Excel, or an export of Rasa, Dialogflow, Snips, LUIS or Alexa";
  const zone = h(
    "label",
    "drop",
    input,
    h("strong", {}, "Drop a file here, or choose one"),
    h("span", "muted", formats),
  );
  input.addEventListener("change", () => {
    take(input.files?.[0]);
    // So that the same file can be chosen again, once it is mended.
    input.value = "";
  });
  /** @param {DragEvent} event */
  const onDrag = (event) => {
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type !== "drop") return;
    const files = event.dataTransfer?.files ?? [];
    if (files.length > 1) return Promise.reject(new Error("Drop one file at a time, or a zip of them."));
    return take(files[0]);
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"]))
    addEventListener(type, onDrag, { signal });
  return zone;
}

/** @param {string | undefined} name @param {Refusal} refusal */
function refusalView(name, { message, faults }) {
  if (!faults.length) return notice("bad", message);
  return [
    notice(
      "bad",
      `${name} has ${counted(faults.length, "fault")}, so nothing was stored. Mend it, and drop it again.`,
    ),
    faultTable("Fault", faults),
  ];
}

/** @param {string} title @param {Fault[]} faults */
function faultTable(title, faults) {
  /** @param {Fault} fault */
  const row = ({ line, message }) => [line ?? "–", message];
  return faults.length > 0 && paged(faults, (shown) => table(["Line", title], shown.map(row), "faults"), 20);
}

/** @param {Project} project */
function exportCard(project) {
  const [format, notes] = [select(EXPORTS), h("div", "contents")];
  format.ariaLabel = "What to export";
  // A plain link couldn't send the key.
  const download = async () => {
    const response = await request("GET", project.path("export"), { query: { format: format.value } });
    const name = response.headers.get("Content-Disposition")?.match(/filename="(.+)"/)?.[1];
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
    /** @type {string[]} */
    const losses = JSON.parse(response.headers.get("Reibun-Notes") ?? "[]");
    fill(
      notes,
      losses.map((loss) => notice("warn", loss)),
    );
  };
  return card("Export", h("div", "row", format, button("Download", download)), notes);
}

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { ask, form, toast } from "../parts/overlays.js";
import { card, field, heading, select } from "../parts/widgets.js";
import { METHODS } from "./try-answer.js";

/** @param {import("../lib/project.js").Visit} visit */
export async function settingsPage({ project }) {
  const language = languageBox(project.info.language);
  const timezone = select(
    [...new Set([project.info.timezone, "UTC", ...Intl.supportedValuesOf("timeZone")])],
    project.info.timezone,
  );
  const method = select(Object.keys(METHODS), project.info.method);
  const save = async () => {
    const body = { language: language.value.trim(), timezone: timezone.value, method: method.value };
    await project.write("PUT", project.path(), { body, query: { if_revision: project.revision } });
    toast("The settings are saved.");
  };
  const fields = h(
    "div",
    "row",
    field("Language", language),
    field("Time zone", timezone),
    field("Method", method),
  );
  return [
    heading("Settings", "How this project reads numbers, dates and times, and how it matches examples."),
    card(null, form(fields, h("button", "primary", "Save"), save)),
  ];
}

/** @param {string[]} taken */
export function askForNewProject(taken) {
  const name = h("input", {
    required: true,
    pattern: "[A-Za-z0-9][A-Za-z0-9._\\-]*",
    title: "ASCII letters, digits, dots, underscores and hyphens",
  });
  const language = languageBox("en");
  ask(
    "New project",
    h("div", "row", field("Name", name), field("Language", language)),
    "Create",
    async () => {
      if (taken.includes(name.value)) throw new Error("There is a project of this name. Choose another.");
      await call("PUT", `projects/${name.value}`, { body: { language: language.value.trim() } });
      location.assign(`#/${name.value}/try`);
    },
  );
}

/** @param {string} value */
function languageBox(value) {
  return h("input", { value, required: true, placeholder: "en, de or ja" });
}

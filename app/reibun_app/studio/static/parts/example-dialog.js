// Opens a stored example, or a new one, from any page.

import { h } from "../lib/dom.js";
import { folded } from "../lib/text.js";
import { editor } from "./editor.js";
import { dialog, form, toast } from "./overlays.js";
import { button, wordList } from "./widgets.js";

/** @typedef {import("../lib/project.js").Project} Project */

/** @param {Project} project @param {string} id @param {() => unknown} [onChange] */
export async function openExample(project, id, onChange = () => {}) {
  const [example, revision] = await project.read("examples", id);
  edit(project, example, revision, onChange);
}

/** @param {Project} project @param {() => unknown} onChange */
export function newExample(project, onChange) {
  edit(project, { text: "", intents: [], spans: [] }, project.revision, onChange);
}

/** The stored example with these words, as an answer to the same question.
 * @param {Project} project @param {{text: string, expected?: string[]}} wanted */
export async function findExample(project, wanted) {
  /** @param {typeof wanted} example */
  const identity = ({ text, expected = [] }) => JSON.stringify([folded(text), expected.toSorted()]);
  return (await project.search(wanted.text.trim())).find((example) => identity(example) === identity(wanted));
}

/** @param {Project} project @param {Example} given @param {number} revision @param {() => unknown} onChange */
function edit(project, given, revision, onChange) {
  dialog(given.id ? "Edit example" : "New example", (close) => {
    const { element, example } = editor(given, project.names);
    /** @param {string} message */
    const finish = (message) => {
      close();
      toast(message);
      return onChange();
    };
    const save = async () => {
      if (!given.id && (await findExample(project, example)))
        throw new Error("These words are an example already. Search for it, and edit that one.");
      await project.save(example, revision);
      await finish("The example is saved.");
    };
    const remove = async () => {
      await project.write("DELETE", project.path("examples", given.id ?? ""), {
        query: { if_revision: revision },
      });
      await finish("The example is deleted. History can bring it back.");
    };
    const asked = wordList(
      "Add what was asked for",
      example.expected ?? [],
      (names) => Object.assign(example, { expected: names }),
      "Label or intent…",
    );
    const context = h(
      "div",
      "tight",
      h("p", "muted", "If it answers a question, what had been asked for?"),
      asked,
    );
    const actions = [
      h("button", "primary", "Save"),
      button("Cancel", close),
      given.id && button("Delete", remove, "quiet bad last"),
    ];
    return form([element, context], actions, save);
  });
}

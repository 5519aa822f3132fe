// Fix it: turns a corrected answer into an example.

import { h } from "../lib/dom.js";
import { contradictionList, contradictions } from "../parts/contradictions.js";
import { draftOf, editor } from "../parts/editor.js";
import { findExample } from "../parts/example-dialog.js";
import { form } from "../parts/overlays.js";
import { button } from "../parts/widgets.js";

/**
 * @param {import("../lib/project.js").Project} project @param {Result} result @param {string[]} expected
 * @param {(outcome: import("../lib/dom.js").Child) => unknown} finish
 * @param {(id: string) => unknown} openExample
 */
export async function fixCard(project, result, expected, finish, openExample) {
  // A stored example has values and metadata that its answer doesn't show.
  const stored = await findExample(project, { text: result.text, expected });
  const { element, example, focus } = editor(stored ?? draftOf(result, expected), project.names);
  const save = async () => {
    const saved = await project.save(example, result.revision);
    const outcome = h("div", "tight");
    await finish(outcome);
    outcome.append(...[contradictionList(await contradictions(project, saved, result), openExample)].flat());
  };
  const actions = [
    h("button", "primary", stored ? "Save the example" : "Save as an example"),
    button("Cancel", () => finish(null)),
  ];
  const title = h("h2", {}, stored ? "Fix the stored example" : "What should the answer be?");
  return {
    element: h(
      "section",
      { class: "card lifted", "aria-label": "Fix it" },
      title,
      form(element, actions, save),
    ),
    focus,
  };
}

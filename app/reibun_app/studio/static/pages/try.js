// Try it: the answer as you type, and why.

import { get } from "../lib/api.js";
import { debounced, fill, h, isEnter, latest } from "../lib/dom.js";
import { openExample } from "../parts/example-dialog.js";
import { markedBox } from "../parts/marked.js";
import { button, checkbox, empty, heading, linkButton, notice, select } from "../parts/widgets.js";
import { answerCard, comparison, explanationCard, METHODS } from "./try-answer.js";
import { fixCard } from "./try-fix.js";

/** @param {import("../lib/project.js").Visit} visit */
export async function tryPage({ project, params, remember }) {
  const { box, paint, element: textBox } = markedBox("Utterance", "Type what someone might say…");
  box.value = params.get("text") ?? "";
  box.dataset.focus = "";
  const expected = select(
    [["", "nothing"], ...new Set([...project.names.labels, ...project.names.intents])],
    params.get("expected"),
  );
  const [output, fixing] = [h("div", "stack"), h("div", "contents")];
  let method = project.info.method;

  const load = async () => {
    remember({ text: box.value, expected: expected.value });
    const asked = { text: box.value, expected: expected.value ? [expected.value] : [] };
    const methods = compare.box.checked ? Object.keys(METHODS) : [project.info.method];
    try {
      const results = await Promise.all(
        asked.text.trim() ? methods.map((name) => project.explain({ ...asked, method: name })) : [],
      );
      return { asked, results: new Map(results.map((result, at) => [methods[at] ?? "", result])) };
    } catch (error) {
      return /** @type {Error} */ (error);
    }
  };
  /** @param {Awaited<ReturnType<typeof load>>} loaded */
  const draw = (loaded) => {
    if (loaded instanceof Error) return fill(output, notice("bad", loaded.message));
    const { asked, results } = loaded;
    const result = results.get(method) ?? results.get(project.info.method);
    paint(result?.text === box.value ? result.spans : []);
    if (!result) return fill(output, welcome);
    /** @param {string} name */
    const choose = (name) => {
      method = name;
      draw(loaded);
      /** @type {HTMLElement} */ (output.querySelector("[aria-pressed=true]")).focus();
    };
    const fix = async () => {
      const { element, focus } = await fixCard(project, result, asked.expected, finishFix, open);
      fill(fixing, element);
      focus();
    };
    fill(
      output,
      results.size > 1 && comparison(results, method, choose),
      answerCard(result, fix),
      explanationCard(result, open),
    );
  };
  const refresh = latest(load, draw);
  /** @param {string} id */
  const open = (id) => openExample(project, id, refresh);
  /** @param {import("../lib/dom.js").Child} outcome */
  const finishFix = (outcome) => {
    fill(fixing, outcome);
    box.focus();
    return refresh();
  };
  const compare = checkbox("Compare the four methods", false, refresh);
  const welcome = await suggestions(project, (text) => {
    box.value = text;
    return finishFix(null);
  });

  const soon = debounced(refresh, 120);
  box.addEventListener("input", () => {
    paint([]);
    fill(fixing);
    soon();
  });
  box.addEventListener("keydown", (event) => isEnter(event) && event.preventDefault());
  expected.addEventListener("change", () => finishFix(null));
  await refresh();
  const options = h("div", "spread", h("label", "check", "Just asked for", expected), compare.element);
  return [
    heading("Try it", "See what Reibun understands, and which examples it follows."),
    h("div", "prompt tight", textBox, options),
    fixing,
    output,
  ];
}

/** @param {import("../lib/project.js").Project} project @param {(text: string) => unknown} use */
async function suggestions(project, use) {
  /** @type {Page<Example>} */
  const { items } = await get(project.path("examples"), { limit: 3 });
  if (items.length) {
    const advice = "The answer appears as you type. Or start from a stored example, and change some words:";
    return empty(
      "Say something",
      advice,
      items.map(({ text }) => button(text, () => use(text))),
    );
  }
  const advice =
    "Type an utterance above and press “Fix it” to teach the first one, or upload a file of them.";
  return empty(
    "This project has no examples yet",
    advice,
    linkButton("Upload a file", project.link("files")),
  );
}

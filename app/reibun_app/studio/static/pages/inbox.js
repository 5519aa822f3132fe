// Live utterances that were declined or answered unsurely, similar ones together.

import { call, get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted, percent } from "../lib/text.js";
import { draftOf, editor } from "../parts/editor.js";
import { intentTags, marked } from "../parts/marked.js";
import { ask, toast } from "../parts/overlays.js";
import { Queue } from "../parts/queue.js";
import { button, checkbox, empty, field, heading, linkButton } from "../parts/widgets.js";

/** @typedef {import("../lib/project.js").Visit} Visit */
/** @typedef {InboxItem & {group: InboxItem[]}} Grouped */

/** @param {Visit} visit */
export async function inboxPage(visit) {
  /** @type {[InboxSettings, Page<{items: InboxItem[]}>]} */
  const [settings, groups] = await Promise.all([
    get(visit.project.path("inbox", "settings")),
    get(visit.project.path("inbox")),
  ]);
  const configure = () => askForSettings(visit, settings);
  const top = heading(
    "Inbox",
    "What callers said that Reibun declined, or wasn't sure of.",
    settings.enabled && [button("Refresh", () => visit.redraw()), button("Inbox settings", configure)],
  );
  if (!settings.enabled) {
    const advice =
      "It keeps what people really said, so it is off until you turn it on. Utterances are erased after a time that you choose.";
    return [top, empty("The inbox is off", advice, button("Turn it on", configure, "primary"))];
  }
  const items = groups.items.flatMap((group) => group.items.map((item) => ({ ...item, group: group.items })));
  if (items.length) return [top, reviewQueue(visit, items)];
  return [
    top,
    empty(
      "Nothing to review",
      `Declined and unsure utterances of live traffic are kept here for ${counted(settings.retention_days, "day")}. What you type under Try it is not.`,
    ),
  ];
}

/** @param {Visit} visit @param {Grouped[]} items */
function reviewQueue({ project, redraw }, items) {
  let isWriting = false;
  /** A second key press during a write would act on an item that is already gone.
   * @param {string[]} ids @param {() => Promise<unknown>} write */
  const settle = async (ids, write) => {
    if (isWriting) return;
    isWriting = true;
    await write().finally(() => {
      isWriting = false;
    });
    const rest = queue.items.filter((item) => !ids.includes(item.id));
    if (!rest.length) return redraw();
    queue.show(rest, queue.at);
    queue.list.focus();
  };
  /** @param {Grouped} item @param {Example} [fixed] */
  const store = (item, fixed) =>
    settle([item.id], async () => {
      const { text, intents, spans } = fixed ?? (await withValues(project, item));
      await project.write("POST", project.path("inbox", item.id, "example"), { body: { intents, spans } });
      project.learnNames({ text, intents, spans });
      toast(`“${text}” is an example now.`);
    });
  /** @param {Grouped} item */
  const fix = async (item) => {
    const { element, example } = editor(await withValues(project, item), project.names, {
      isTextFixed: true,
    });
    ask("What should the answer be?", element, "Save as an example", () => store(item, example));
  };
  /** @param {InboxItem[]} some */
  const dismiss = (some) => {
    const ids = some.map(({ id }) => id);
    return settle(ids, () => call("POST", project.path("inbox", "dismiss"), { body: { ids } }));
  };
  /** @param {Grouped} item */
  const detail = (item) => [
    h("p", "large", marked(item.text, item.spans)),
    h(
      "div",
      "chips",
      item.reason === "declined"
        ? h("span", "muted", "Declined. As it is, it would teach Reibun to ignore such talk.")
        : [intentTags(item.intents), h("span", "muted", `${percent(item.confidence)} sure`)],
    ),
    item.expected.length > 0 && h("p", "muted", `Just asked for: ${item.expected.join(", ")}`),
    h(
      "div",
      "row",
      button("Store as it is", () => store(item), "primary"),
      button("Fix", () => fix(item)),
      button("Dismiss", () => dismiss([item])),
      linkButton("Why?", project.link("try", { text: item.text, expected: item.expected[0] }), "quiet"),
    ),
  ];
  /** @type {Queue<Grouped>} */
  const queue = new Queue("Utterances", {
    row: (item) => [
      h(
        "span",
        queue.items.find(({ group }) => group === item.group) === item ? "grows" : "grows follows",
        item.text,
      ),
      h("span", "note", item.reason),
      h("span", "figure muted", `${item.count}×`),
    ],
    detail,
    keys: [
      ["e", "store as it is", (item) => store(item)],
      ["f", "fix", fix],
      ["d", "dismiss", (item) => dismiss([item])],
      ["g", "dismiss its group", (item) => dismiss(item.group)],
    ],
  });
  queue.show(items);
  return queue.element;
}

/** The inbox keeps spans without their values, and stored so they would teach that they have none.
 * @param {Visit["project"]} project @param {InboxItem} item @returns {Promise<Example>} */
async function withValues(project, { text, expected, intents, spans }) {
  const answered = draftOf(await project.explain({ text, expected })).spans;
  /** @param {ExampleSpan} span */
  const twin = ({ start, end, label }) =>
    answered?.find((each) => each.start === start && each.end === end && each.label === label);
  return { text, intents, spans: spans.map((span) => ({ ...twin(span), ...span })) };
}

/** @param {Visit} visit @param {InboxSettings} settings */
function askForSettings({ project, redraw }, settings) {
  const enabled = checkbox("Keep utterances. Turning this off erases those that are kept.", true);
  /** @param {number} value @param {number} min @param {number} max */
  const number = (value, min, max) => h("input", { type: "number", required: true, value, min, max });
  const [days, most, unsure] = [
    number(settings.retention_days, 1, 365),
    number(settings.max_items, 1, 5000),
    number(Math.round(100 * settings.unsure_below), 0, 100),
  ];
  const limits = h(
    "div",
    "row",
    field("Days to keep them", days),
    field("How many at most", most),
    field("Unsure below, in %", unsure),
  );
  ask(
    "Inbox settings",
    [settings.enabled && enabled.element, limits],
    settings.enabled ? "Save" : "Turn on",
    async () => {
      const body = {
        enabled: enabled.box.checked,
        retention_days: days.valueAsNumber,
        max_items: most.valueAsNumber,
        unsure_below: unsure.valueAsNumber / 100,
      };
      await call("PUT", project.path("inbox", "settings"), { body });
      await redraw();
    },
  );
}

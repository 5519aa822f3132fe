// The server searches and pages, so the size of a project hardly matters here.

import { get } from "../lib/api.js";
import { debounced, h, latest, refill } from "../lib/dom.js";
import { counted } from "../lib/text.js";
import { newExample, openExample } from "../parts/example-dialog.js";
import { intentTags, marked } from "../parts/marked.js";
import {
  button,
  card,
  empty,
  heading,
  linkButton,
  pager,
  searchBox,
  select,
  table,
} from "../parts/widgets.js";

const PAGE_SIZE = 50;

/** @param {import("../lib/project.js").Visit} visit */
export async function examplesPage({ project, params, remember }) {
  let offset = Number(params.get("offset")) || 0;
  const [list, total] = [h("div", "stack"), h("span", { class: "muted last", role: "status" })];
  /** @param {number} to */
  const turn = (to) => {
    offset = to;
    return refresh();
  };
  /** @param {string} param @param {string} name @param {Parameters<typeof select>[0]} options */
  const filter = (param, name, options) =>
    Object.assign(select([["", `Any ${name}`], ...options], params.get(param)), {
      ariaLabel: `Filter by ${name}`,
      onchange: () => turn(0),
    });
  const filters = {
    q: searchBox(
      "Search examples",
      debounced(() => turn(0)),
      params.get("q"),
    ),
    intent: filter("intent", "intent", project.names.intents),
    label: filter("label", "label", project.names.labels),
    machine_labelled: filter("machine_labelled", "source", [
      ["false", "From people"],
      ["true", "From bootstrap"],
    ]),
  };
  filters.q.dataset.focus = "";

  /** @returns {Promise<Page<Example>>} */
  const load = async () => {
    const query = Object.fromEntries(
      Object.entries(filters).map(([name, { value }]) => [name, value.trim()]),
    );
    remember({ ...query, offset: offset || null });
    const page = await get(project.path("examples"), { ...query, offset, limit: PAGE_SIZE });
    if (page.items.length || !offset) return page;
    offset = 0;
    return load();
  };
  const refresh = latest(load, (page) => {
    total.textContent = counted(page.total, "example");
    if (page.total)
      refill(
        list,
        card(null, table(["Utterance", "Intents", ""], page.items.map(row), "utterances")),
        pager(page, (to) => turn(to).then(() => scrollTo(0, 0))),
      );
    else if (Object.values(filters).some(({ value }) => value))
      refill(list, empty("No example matches", "Try fewer words, or clear a filter."));
    else
      refill(
        list,
        empty(
          "No examples yet",
          "An example is an utterance with its intents and spans. A handful for each intent is enough to start.",
          linkButton("Upload a file", project.link("files")),
        ),
      );
  });
  /** @param {Example} example */
  const row = ({ id = "", text, spans = [], intents, expected, metadata }) => [
    [
      marked(text, spans),
      expected && h("span", "note", `asked for ${expected.join(", ")}`),
      Boolean(metadata?.machine_labelled) && h("span", "note", "from bootstrap"),
    ],
    h("div", "chips", intentTags(intents)),
    button("Edit", () => openExample(project, id, refresh), "quiet", `Edit ${text}`),
  ];

  await refresh();
  return [
    heading(
      "Examples",
      "All that Reibun knows comes from these. There is no training step.",
      button("New example", () => newExample(project, refresh), "primary"),
    ),
    h("div", "row", Object.values(filters), total),
    list,
  ];
}

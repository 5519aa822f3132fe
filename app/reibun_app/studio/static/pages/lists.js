// Entity lists: the values of each type, with their synonyms.

import { debounced, fill, h } from "../lib/dom.js";
import { folded } from "../lib/text.js";
import { ask, askToDelete } from "../parts/overlays.js";
import {
  adder,
  button,
  card,
  checkbox,
  empty,
  field,
  heading,
  paged,
  searchBox,
  select,
  table,
  titled,
  wordList,
} from "../parts/widgets.js";

/** @typedef {import("../lib/project.js").Visit} Visit */

const KINDS = [
  "text",
  "number",
  "ordinal",
  "date",
  "time",
  "datetime",
  "duration",
  "money",
  "digits",
  "spelled",
];

/** @param {Visit} visit */
export async function listsPage(visit) {
  const { project, params } = visit;
  const [types, revision] = await project.entities();
  const create = button("New list", () => askForNewList(visit, types, revision), "primary");
  const top = heading("Lists", "Known values of each type, and other ways to say them.", create);
  const [name, type] = [...types].find(([each]) => each === params.get("type")) ?? [...types][0] ?? [];
  if (!name || !type)
    return [
      top,
      empty(
        "No lists yet",
        "A list tells Reibun that “nyc” means New York. Name it after a label, such as city.",
      ),
    ];
  const sizes = new Map(
    [...types].map(([each, { values }]) => [
      each,
      h("span", "muted", Object.keys(values).length.toLocaleString("en")),
    ]),
  );
  const links = [...sizes].map(([each, size]) =>
    h("a", { href: project.link("lists", { type: each }), "aria-current": each === name }, each, size),
  );
  /** @param {number} size */
  const onResize = (size) => sizes.get(name)?.replaceChildren(size.toLocaleString("en"));
  return [
    top,
    h(
      "div",
      "beside",
      h("nav", { "aria-label": "Lists" }, links),
      valuesCard(visit, name, type, revision, onResize),
    ),
  ];
}

/** @param {Visit} visit @param {string} name @param {EntityType} type @param {number} revision
 * @param {(size: number) => void} onResize */
function valuesCard(visit, name, type, revision, onResize) {
  const { project, redraw } = visit;
  const path = project.path("entities", name);
  const values = new Map(Object.entries(type.values));
  /** The revisions of this page's own writes, which must not count as someone else's. */
  const written = new Map();
  const list = h("div");

  /** @param {string} value @param {string[] | null} synonyms Null removes the value. */
  const put = async (value, synonyms) => {
    const body = synonyms ? { values: { [value]: synonyms } } : { remove: [value] };
    const answer = await project.write("PATCH", path, {
      body,
      query: { if_revision: written.get(value) ?? revision },
    });
    written.set(value, answer.revision);
    if (synonyms) values.set(value, synonyms);
    else values.delete(value);
    onResize(values.size);
  };
  /** @param {string} value */
  const add = async (value) => {
    search.value = values.has(value) ? value : "";
    if (!values.has(value)) await put(value, []);
    draw(value);
  };
  /** @param {string} value */
  const row = (value) => [
    value,
    wordList(`Add a synonym of ${value}`, values.get(value) ?? [], (synonyms) => put(value, synonyms)),
    button(
      "Remove",
      () =>
        put(value, null)
          .then(() => draw())
          .then(() => search.focus({ preventScroll: true })),
      "quiet",
      `Remove the value ${value}`,
    ),
  ];
  /** @param {string} [first] A value to put on top. */
  const draw = (first) => {
    const wanted = folded(search.value);
    const found = [...values]
      .filter(
        ([value, synonyms]) =>
          !wanted || [value, ...synonyms].some((phrase) => folded(phrase).includes(wanted)),
      )
      .map(([value]) => value)
      .sort((a, b) => Number(b === first) - Number(a === first));
    const nothing = h(
      "p",
      "muted",
      wanted ? "No value matches." : "No values yet. Add one above, or grow some under Bootstrap.",
    );
    fill(
      list,
      found.length
        ? paged(found, (shown) => table(["Value", "Synonyms", ""], shown.map(row), "values"))
        : nothing,
    );
  };
  const search = searchBox(
    "Search values",
    debounced(() => draw()),
  );
  const remove = () =>
    askToDelete(`Delete the list ${name}?`, "Its values go with it. Examples keep their spans.", async () => {
      await project.write("DELETE", path);
      await redraw({});
    });
  draw();
  const actions = [
    button("Options", () => askForOptions(visit, name)),
    button("Delete", remove, "", `Delete the list ${name}`),
  ];
  return card(
    titled(name, actions),
    h("div", "row boxed", search, adder("Add a value", add, "Add a value…")),
    list,
  );
}

/** @param {Visit} visit @param {string} name */
async function askForOptions({ project, redraw }, name) {
  const [types, revision] = await project.entities();
  const type = types.get(name) ?? { values: {} };
  const closed = checkbox("Closed: only listed, stored and pattern phrases count", type.closed ?? false);
  const kind = select([["", "as the examples suggest"], ...KINDS], type.kind);
  const patterns = h("textarea", { rows: 3, spellcheck: "false" }, type.patterns?.join("\n"));
  const fields = [
    closed.element,
    field("Read values as", kind),
    field("Patterns: a regular expression on each line", patterns),
  ];
  ask(`Options of ${name}`, fields, "Save", async () => {
    const options = {
      closed: closed.box.checked,
      kind: kind.value || null,
      patterns: patterns.value.split("\n").filter((line) => line.trim()),
    };
    await project.write("PUT", project.path("entities", name), {
      body: { ...type, ...options },
      query: { if_revision: revision },
    });
    await redraw();
  });
}

/** @param {Visit} visit @param {Map<string, EntityType>} types @param {number} revision */
function askForNewList({ project, redraw }, types, revision) {
  const name = h("input", { required: true, placeholder: "city" });
  ask("New list", field("Name", name), "Create", async () => {
    const type = name.value.trim();
    if (!types.has(type))
      await project.write("PUT", project.path("entities", type), {
        body: {},
        query: { if_revision: revision },
      });
    await redraw({ type });
  });
}

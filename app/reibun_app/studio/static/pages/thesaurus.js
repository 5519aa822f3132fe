// The thesaurus as a tree. A category's content is drawn when it is opened.

import { debounced, fill, h, refill } from "../lib/dom.js";
import { counted, folded } from "../lib/text.js";
import { ask, askToDelete } from "../parts/overlays.js";
import { button, card, empty, field, heading, paged, searchBox, select, wordList } from "../parts/widgets.js";

/** @typedef {{path: string[], word?: string}} Entry */

/** @param {import("../lib/project.js").Visit} visit */
export async function thesaurusPage({ project }) {
  const tree = new Tree(project);
  await tree.load();
  const create = button("New category", () => tree.askToAdd([]), "primary");
  return [
    heading(
      "Thesaurus",
      "Words that sit close together in this tree stand in for each other cheaply.",
      create,
    ),
    h("div", "row", tree.search),
    tree.element,
  ];
}

class Tree {
  /** @type {Category[]} */
  roots = [];
  /** The categories that were opened or closed, by path. @type {Map<string, boolean>} */
  opened = new Map();
  element = h("div");
  search = searchBox(
    "Search words and categories",
    debounced(() => this.draw()),
  );

  /** @param {import("../lib/project.js").Project} project */
  constructor(project) {
    this.project = project;
  }

  async load() {
    [this.roots] = await this.project.read("thesaurus");
    this.draw();
  }

  /** @param {{add?: Entry[], remove?: Entry[]}} body @param {number} [revision] */
  patch(body, revision) {
    return this.project.write("PATCH", this.project.path("thesaurus"), {
      body,
      query: { if_revision: revision },
    });
  }

  draw() {
    const wanted = folded(this.search.value);
    const branches = this.branches(this.roots, [], wanted);
    const nothing = wanted
      ? empty("Nothing matches", "Try a part of the word.")
      : empty(
          "No thesaurus yet",
          "Reibun works without one. Add a category such as “weekday” to teach it that its words are alike.",
        );
    refill(this.element, branches ? card(null, h("div", "tree", branches)) : nothing);
  }

  /** @param {Category[]} categories @param {string[]} parent @param {string} wanted @returns {HTMLElement | null} */
  branches(categories, parent, wanted) {
    const found = categories.filter((category) => holds(category, wanted));
    return found.length
      ? paged(found, (shown) => shown.map((each) => this.branch(each, [...parent, each.name], wanted)))
      : null;
  }

  /** @param {Category} category @param {string[]} path @param {string} wanted */
  branch(category, path, wanted) {
    const [key, content, size] = [JSON.stringify(path), h("div", "twigs"), h("span", "muted")];
    const count = () =>
      fill(size, counted(entries(category, path).filter(({ word }) => word).length, "word"));
    /** @param {string[]} words @param {string} word */
    const setWords = async (words, word) => {
      await this.patch(
        words.includes(word) ? { add: [{ path, word }] } : { remove: [{ path, word }], add: [{ path }] },
      );
      category.words = words;
      count();
    };
    const drawContent = () => {
      const words = wordList(`Add a word to ${category.name}`, category.words ?? [], setWords, "Add a word…");
      const actions = [
        button("Add a category", () => this.askToAdd(path), "quiet", `Add a category to ${category.name}`),
        button("Rename or move", () => this.askToMove(path), "quiet", `Rename or move ${category.name}`),
        button("Delete", () => this.askToDelete(path), "quiet", `Delete ${category.name}`),
      ];
      const children = this.branches(
        category.children ?? [],
        path,
        folded(category.name).includes(wanted) ? "" : wanted,
      );
      fill(content, h("div", "row actions", actions), words, children);
    };
    const open = Boolean(wanted) || (this.opened.get(key) ?? path.length === 1);
    const element = h("details", { open }, h("summary", {}, h("strong", {}, category.name), size), content);
    element.addEventListener("toggle", () => {
      if (!wanted) this.opened.set(key, element.open);
      if (!content.hasChildNodes()) drawContent();
    });
    count();
    if (open) drawContent();
    return element;
  }

  /** @param {string[]} path */
  reveal(path) {
    for (const depth of path.keys()) this.opened.set(JSON.stringify(path.slice(0, depth + 1)), true);
    return this.load();
  }

  /** @param {string[]} parent */
  askToAdd(parent) {
    const name = h("input", { required: true });
    ask(
      parent.length ? `New category in ${parent.at(-1)}` : "New category",
      field("Name", name),
      "Create",
      async () => {
        const path = [...parent, name.value.trim()];
        await this.patch({ add: [{ path }] });
        await this.reveal(path);
      },
    );
  }

  /** @param {string[]} path */
  askToMove(path) {
    const name = h("input", { required: true, value: path.at(-1) });
    const others = this.roots
      .flatMap((root) => entries(root, [root.name]))
      .filter((entry) => !entry.word && !isWithin(entry.path, path));
    const parent = select(
      [
        ["[]", "The top"],
        ...others.map(
          (entry) => /** @type {[string, string]} */ ([JSON.stringify(entry.path), entry.path.join(" › ")]),
        ),
      ],
      JSON.stringify(path.slice(0, -1)),
    );
    ask(`Rename or move ${path.at(-1)}`, [field("Name", name), field("Inside", parent)], "Save", async () => {
      const target = [...JSON.parse(parent.value), name.value.trim()];
      // Read anew, so that words which others have added go along.
      const [children, revision] = await this.project.read("thesaurus");
      const moving = entries({ name: "", children }, []).filter((entry) => isWithin(entry.path, path));
      const add = moving.map((entry) => ({ ...entry, path: [...target, ...entry.path.slice(path.length)] }));
      await this.patch({ remove: [{ path }], add }, revision);
      await this.reveal(target);
    });
  }

  /** @param {string[]} path */
  askToDelete(path) {
    askToDelete(`Delete ${path.at(-1)}?`, "Its words and categories go with it.", async () => {
      await this.patch({ remove: [{ path }] });
      await this.load();
    });
  }
}

/** A category, and every word and category under it. @param {Category} category @param {string[]} path @returns {Entry[]} */
function entries({ words = [], children = [] }, path) {
  return [
    { path },
    ...words.map((word) => ({ path, word })),
    ...children.flatMap((child) => entries(child, [...path, child.name])),
  ];
}

/** @param {Category} category @param {string} wanted @returns {boolean} */
function holds({ name, words = [], children = [] }, wanted) {
  return (
    [name, ...words].some((text) => folded(text).includes(wanted)) ||
    children.some((child) => holds(child, wanted))
  );
}

/** @param {string[]} path @param {string[]} ancestor */
function isWithin(path, ancestor) {
  return ancestor.every((name, depth) => path[depth] === name);
}

// Small controls that every page uses.

import { fill, h, isEnter, refill } from "../lib/dom.js";

/** @typedef {import("../lib/dom.js").Child} Child */

/** Wraps an action so that it can't start again while it runs. Disabling would drop the focus.
 * @param {() => unknown} action @returns {(event: Event) => Promise<void>} */
export function busily(action) {
  return async (event) => {
    event.preventDefault();
    const control = /** @type {HTMLElement} */ (event.currentTarget);
    if (control.ariaBusy) return;
    control.ariaBusy = "true";
    try {
      await action();
    } finally {
      control.ariaBusy = null;
    }
  };
}

/** @param {Child} label @param {() => unknown} action @param {string} [kind] @param {string} [name] */
export function button(label, action, kind, name) {
  return h("button", { type: "button", class: kind, "aria-label": name, onclick: busily(action) }, label);
}

/** @param {string} label @param {string} href @param {string} [kind] */
export function linkButton(label, href, kind = "") {
  return h("a", { href, class: `button ${kind}` }, label);
}

/** @param {string} label @param {HTMLElement} control */
export function field(label, control) {
  return h("label", "field", h("span", {}, label), control);
}

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => unknown} [onChange] */
export function checkbox(label, checked, onChange) {
  /** @type {HTMLInputElement} */
  const box = h("input", { type: "checkbox", checked, onchange: () => onChange?.(box.checked) });
  return { box, element: h("label", "check", box, label) };
}

/** @param {(string | [value: string, label: string])[]} options @param {string | null} [chosen] */
export function select(options, chosen) {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  return h(
    "select",
    {},
    pairs.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );
}

/** @param {string} name @param {() => unknown} onInput @param {string | null} [value] */
export function searchBox(name, onInput, value) {
  return h("input", { type: "search", "aria-label": name, placeholder: name, value, oninput: onInput });
}

/** A box that hands over its text at Enter, or on leaving it, so that nothing typed is dropped.
 * @param {string} name @param {(text: string) => unknown} add @param {string} [placeholder] */
export function adder(name, add, placeholder = name) {
  const box = h("input", { class: "adder", "aria-label": name, placeholder, dir: "auto" });
  const submit = async () => {
    const text = box.value.trim();
    box.value = "";
    try {
      if (text) await add(text);
    } catch (error) {
      box.value = text;
      throw error;
    }
  };
  box.addEventListener("blur", () => document.hasFocus() && submit());
  box.addEventListener("keydown", (event) => {
    if (!isEnter(event)) return;
    event.preventDefault();
    submit();
  });
  return box;
}

/** Words that can be added and removed. Changes run in turn, each on the outcome of the last.
 * @param {string} name @param {string[]} words
 * @param {(words: string[], word: string) => unknown} onChange @param {string} [placeholder] */
export function wordList(name, words, onChange, placeholder = "Add…") {
  const chips = h("span", "contents");
  let turn = Promise.resolve();
  /** @param {string} word @param {boolean} isKept */
  const change = (word, isKept) => {
    const done = turn.then(async () => {
      const changed = [...words.filter((each) => each !== word), ...(isKept ? [word] : [])];
      await onChange(changed, word);
      words = changed;
      draw();
    });
    turn = done.catch(() => {});
    return done;
  };
  const box = adder(name, (word) => change(word, true), placeholder);
  /** @param {string} word */
  const remove = (word) => change(word, false).then(() => box.focus());
  const draw = () =>
    fill(
      chips,
      words.map((word) =>
        h(
          "span",
          "chip",
          word,
          button("×", () => remove(word), "bare", `Remove ${word}`),
        ),
      ),
    );
  draw();
  return h("div", "chips", chips, box);
}

/** @param {string} title @param {string} purpose @param {Child[]} actions */
export function heading(title, purpose, ...actions) {
  return h(
    "header",
    "heading",
    h("div", {}, h("h1", {}, title), h("p", {}, purpose)),
    h("div", "row", actions),
  );
}

/** @param {Child} title @param {Child[]} content */
export function card(title, ...content) {
  return h("section", "card", typeof title === "string" ? h("h2", {}, title) : title, content);
}

/** A card's title with controls beside it. @param {string} title @param {Child[]} actions */
export function titled(title, ...actions) {
  return h("div", "spread", h("h2", {}, title), h("div", "row", actions));
}

/** @param {string} title @param {string} advice @param {Child[]} actions */
export function empty(title, advice, ...actions) {
  return h("div", "empty", h("h2", {}, title), h("p", {}, advice), h("div", "row", actions));
}

/** @param {"good" | "bad" | "warn"} tone @param {Child[]} content */
export function notice(tone, ...content) {
  return h("div", { class: `notice ${tone}`, role: tone === "bad" ? "alert" : "status" }, content);
}

/** @param {string[]} columns @param {Child[][]} rows @param {string} [kind] */
export function table(columns, rows, kind) {
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      columns.map((name) => h("th", { scope: "col" }, name)),
    ),
  );
  const body = h(
    "tbody",
    {},
    rows.map((cells) =>
      h(
        "tr",
        {},
        cells.map((cell) => h("td", {}, cell)),
      ),
    ),
  );
  return h("div", "scrolls", h("table", { class: kind }, head, body));
}

/** @param {number} share */
export function meter(share) {
  return h("span", { class: "meter", "--share": share, "aria-hidden": true });
}

/** @param {{offset: number, limit: number, total: number}} page @param {(offset: number) => unknown} turn */
export function pager({ offset, limit, total }, turn) {
  if (total <= limit) return null;
  const [first, last, all] = [offset + 1, Math.min(offset + limit, total), total].map((n) =>
    n.toLocaleString("en"),
  );
  /** @param {string} label @param {number} to */
  const step = (label, to) =>
    Object.assign(
      button(label, () => turn(to), "", `${label} page`),
      { disabled: to < 0 || to >= total },
    );
  const steps = h("div", "row", step("Previous", offset - limit), step("Next", offset + limit));
  return h("div", "spread", h("span", "muted", `${first}–${last} of ${all}`), steps);
}

/** Shows a long list a part at a time.
 * @template T @param {T[]} items @param {(shown: T[]) => Child} draw @param {number} [limit] */
export function paged(items, draw, limit = 50) {
  const element = h("div", "stack");
  /** @param {number} offset */
  const turn = (offset) =>
    refill(
      element,
      draw(items.slice(offset, offset + limit)),
      pager({ offset, limit, total: items.length }, turn),
    );
  turn(0);
  return element;
}

/** @param {[keys: string, meaning: string][]} keys */
export function keyHints(keys) {
  return h(
    "p",
    "keys",
    keys.map(([key, meaning]) => h("span", {}, h("kbd", {}, key), meaning)),
  );
}

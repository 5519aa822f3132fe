// A list to work through by keyboard, with the current item in detail beside it.

import { fill, h } from "../lib/dom.js";
import { keyHints } from "./widgets.js";

/** @typedef {import("../lib/dom.js").Child} Child */

/** @template Item */
export class Queue {
  at = 0;
  /** @type {Item[]} */
  items = [];

  /**
   * @param {string} name
   * @param {object} parts
   * @param {(item: Item) => Child} parts.row
   * @param {(item: Item) => Child} parts.detail
   * @param {[key: string, meaning: string, action: (item: Item) => unknown][]} parts.keys
   */
  constructor(name, parts) {
    this.parts = parts;
    /** @param {KeyboardEvent} event */
    const onkeydown = (event) => this.press(event);
    this.list = h("div", {
      class: "queue",
      role: "listbox",
      "aria-label": name,
      tabindex: 0,
      "data-focus": true,
      onkeydown,
    });
    this.detail = h("div", "card");
    const hints = keyHints([
      ["↑ ↓", "move"],
      ...parts.keys.map(([key, meaning]) => /** @type {[string, string]} */ ([key.toUpperCase(), meaning])),
    ]);
    this.element = h("div", "tight", hints, h("div", "columns", this.list, this.detail));
  }

  /** @param {Item[]} items @param {number} at */
  show(items, at = 0) {
    this.items = items;
    fill(
      this.list,
      items.map((item, index) =>
        h(
          "div",
          { role: "option", id: `option-${index}`, onclick: () => this.go(index) },
          this.parts.row(item),
        ),
      ),
    );
    this.go(at);
  }

  /** Redraws the current item, which has changed, and moves on. */
  advance() {
    const [item, row] = [this.items[this.at], this.list.children[this.at]];
    if (item && row) fill(row, this.parts.row(item));
    this.go(this.at + 1);
    this.list.focus({ preventScroll: true });
  }

  /** @param {number} index */
  go(index) {
    this.list.children[this.at]?.removeAttribute("aria-selected");
    this.at = Math.max(0, Math.min(index, this.items.length - 1));
    const [item, row] = [this.items[this.at], this.list.children[this.at]];
    if (!item || !row) return;
    row.ariaSelected = "true";
    this.list.setAttribute("aria-activedescendant", row.id);
    row.scrollIntoView({ block: "nearest" });
    fill(this.detail, this.parts.detail(item));
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [key, item] = [event.key.toLowerCase(), this.items[this.at]];
    const step = { arrowdown: 1, j: 1, arrowup: -1, k: -1, home: -Infinity, end: Infinity }[key];
    const action = this.parts.keys.find(([each]) => each === key)?.[2];
    if (step || action) event.preventDefault();
    if (step) this.go(this.at + step);
    else if (item && !event.repeat) action?.(item);
  }
}

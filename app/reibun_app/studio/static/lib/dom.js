// Builds elements. Strings only ever become text nodes or attribute values, never markup.

/** @typedef {Node | string | number | false | null | undefined | Child[]} Child */
/** @typedef {string | number | boolean | null | undefined | ((event: any) => unknown)} Attribute */
/** @typedef {string | Record<string, Attribute>} Attributes A string is short for `{class}`. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes] `on…` adds a listener, and `--…` sets a CSS variable.
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/** @param {keyof SVGElementTagNameMap} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  const fragment = document.createDocumentFragment();
  append(fragment, children);
  parent.replaceChildren(fragment);
}

/** Redraws, and gives the focus back to the element with the same `aria-label`, or else to the parent.
 * @param {HTMLElement} parent @param {Child[]} children */
export function refill(parent, ...children) {
  const hadFocus = parent.contains(document.activeElement);
  const name = document.activeElement?.ariaLabel;
  fill(parent, children);
  if (!hadFocus) return;
  parent.tabIndex = -1;
  const heir = name && parent.querySelector(`[aria-label="${CSS.escape(name)}"]`);
  (heir instanceof HTMLElement ? heir : parent).focus({ preventScroll: true });
}

/** Runs `load` at each call, and `show` only for the latest, since answers can overtake each other.
 * @template T @param {() => Promise<T>} load @param {(loaded: T) => void} show */
export function latest(load, show) {
  let calls = 0;
  return async () => {
    const call = ++calls;
    const loaded = await load();
    if (call === calls) show(loaded);
  };
}

/** @param {() => unknown} action @param {number} milliseconds */
export function debounced(action, milliseconds = 150) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

/** Enter, unless it confirms a word in an input method. @param {KeyboardEvent} event */
export function isEnter(event) {
  return event.key === "Enter" && !event.isComposing;
}

/**
 * @template {HTMLElement | SVGElement} Built
 * @param {Built} element @param {Attributes} attributes @param {Child[]} children
 */
function build(element, attributes, children) {
  const given = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(given)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === undefined || value === null) continue;
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (value !== false || name.startsWith("aria-")) element.setAttribute(name, String(value));
  }
  append(element, children);
  return element;
}

/** @param {ParentNode} parent @param {Child} child */
function append(parent, child) {
  if (Array.isArray(child)) for (const each of child) append(parent, each);
  else if (child instanceof Node) parent.append(child);
  else if (child || child === 0) parent.append(String(child));
}

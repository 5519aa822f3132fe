// Dialogs and passing messages.

import { fill, h } from "../lib/dom.js";
import { busily, button, notice } from "./widgets.js";

/** @typedef {import("../lib/dom.js").Child} Child */

const TOAST_MILLISECONDS = 6000;
const toasts = h("div", { class: "toasts", "aria-live": "polite" });
document.body.append(toasts);

/** A fault stays until it is dismissed, or the next message comes.
 * @param {Child} message @param {"good" | "bad"} tone */
export function toast(message, tone = "good") {
  const shown = notice(
    tone,
    message,
    button("×", () => shown.remove(), "bare", "Dismiss"),
  );
  fill(toasts, shown);
  if (tone === "good") setTimeout(() => shown.remove(), TOAST_MILLISECONDS);
}

/** A form that shows its own refusal, and keeps what was typed. Ctrl+Enter submits it from anywhere.
 * @param {Child} content @param {Child} actions @param {() => unknown} submit */
export function form(content, actions, submit) {
  const fault = h("div", "contents");
  const attempt = async () => {
    fill(fault);
    try {
      await submit();
    } catch (error) {
      fill(fault, notice("bad", /** @type {Error} */ (error).message));
    }
  };
  const element = h(
    "form",
    { class: "stack", onsubmit: busily(attempt) },
    content,
    fault,
    h("div", "row", actions),
  );
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    element.requestSubmit();
  });
  return element;
}

/** @param {string} title @param {(close: () => void) => Child} draw */
export function dialog(title, draw) {
  /** @type {HTMLDialogElement} */
  const element = h("dialog", { "aria-label": title, onclose: () => element.remove() });
  fill(
    element,
    h("h2", {}, title),
    draw(() => element.close()),
  );
  document.body.append(element);
  element.showModal();
}

/** A dialog that closes once its action has succeeded.
 * @param {string} title @param {Child} content @param {string} verb @param {() => unknown} action */
export function ask(title, content, verb, action, kind = "primary") {
  dialog(title, (close) =>
    form(content, [h("button", kind, verb), button("Cancel", close)], async () => {
      await action();
      close();
    }),
  );
}

/** @param {string} title @param {string} consequence @param {() => unknown} action */
export function askToDelete(title, consequence, action) {
  ask(title, h("p", {}, `${consequence} You can roll this back under History.`), "Delete", action, "danger");
}

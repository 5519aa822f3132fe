import { get, Refusal, useKey } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { form } from "../parts/overlays.js";
import { card, field } from "../parts/widgets.js";

/** @param {HTMLElement} brand @param {() => Promise<void>} proceed */
export function signInPage(brand, proceed) {
  const key = h("input", {
    type: "password",
    required: true,
    autocomplete: "current-password",
    "data-focus": true,
  });
  const signIn = async () => {
    useKey(key.value.trim());
    const me = await get("whoami").catch((error) => error);
    if (me.scope === "admin") return proceed();
    useKey("");
    if (me instanceof Refusal && me.status !== 401) throw me;
    throw new Error(
      me.scope
        ? "This key can only extract. Use one with the scope admin."
        : "This key is wrong, or has been revoked.",
    );
  };
  const advice = h("p", "muted", "This server needs an API key. It is kept until you close this tab.");
  return h(
    "div",
    "sign-in",
    card(brand, advice, form(field("API key", key), h("button", "primary", "Sign in"), signIn)),
  );
}

// Annotates one utterance: its text, intents and spans. What it doesn't show, it keeps.

import { fill, h, isEnter, refill } from "../lib/dom.js";
import { moved, overlap, selection, slice, typedValue, valueText } from "../lib/text.js";
import { hueOf, markedBox } from "./marked.js";
import { adder, button, checkbox, table, wordList } from "./widgets.js";

/** An answer as the start of an annotation.
 * @param {Pick<Result, "text" | "intents" | "spans" | "features">} result @param {string[]} [expected]
 * @returns {Example} */
export function draftOf({ text, intents, spans, features }, expected) {
  return {
    text,
    expected,
    intents: [...new Set(intents.map((intent) => intent.name))],
    spans: spans.map(({ start, end, text: words, label, entity, value, group }, index) => ({
      start,
      end,
      label,
      entity: entity === label ? undefined : entity,
      // A date is left out, as "tomorrow" is another every day.
      value: value === words || /\d{4}-\d\d/.test(valueText(value)) ? undefined : value,
      group,
      features: furtherFeatures(features, index).map(({ label, value }) => ({ label, value })),
    })),
  };
}

/** A span's first feature is its own label and value. @param {Feature[]} features @param {number} span */
export function furtherFeatures(features, span) {
  return features.filter((feature) => feature.span === span).slice(1);
}

/** @param {Example} given @param {Names} names */
export function editor(given, names, { isTextFixed = false } = {}) {
  const example = structuredClone(given);
  const { box, paint, element: textBox } = markedBox("Text of the example", "What someone says");
  // A text box turns CR LF into one character, which would shift the offsets.
  box.value = example.text.replaceAll("\r", " ");
  const [labels, hint, spanTable] = [h("div", "chips"), h("p", "muted"), h("div")];

  const draw = () => {
    const spans = example.spans ?? [];
    paint(spans);
    refill(
      spanTable,
      spans.length > 0 && table(["Words", "Label", "Value", "Features", ""], spans.map(spanRow), "spans"),
    );
    drawHint();
  };
  const drawHint = () => {
    const chosen = selection(box);
    fill(
      hint,
      chosen
        ? `Mark “${slice(box.value, chosen.start, chosen.end)}” as:`
        : "Select words above, then choose their label.",
    );
    labels.inert = !chosen;
  };
  /** @param {string} label */
  const mark = (label) => {
    const chosen = selection(box);
    if (!chosen) return;
    const others = (example.spans ?? []).filter((span) => !overlap(span, chosen));
    example.spans = [...others, { ...chosen, label }].sort((a, b) => a.start - b.start);
    if (example.annotated) example.annotated = [...example.annotated, label];
    box.setSelectionRange(box.selectionEnd, box.selectionEnd);
    box.focus();
    draw();
  };
  /** @param {ExampleSpan} span */
  const spanRow = (span) => {
    const words = slice(example.text, span.start, span.end);
    const unmark = () => {
      example.spans = example.spans?.filter((each) => each !== span);
      draw();
    };
    return [
      words,
      ...spanControls(span, words, () => paint(example.spans ?? [])),
      button("×", unmark, "bare", `Unmark ${words}`),
    ];
  };

  box.addEventListener("input", () => {
    retype(example, box.value);
    draw();
  });
  // A read-only box would have no caret to select with.
  box.addEventListener("beforeinput", (event) => isTextFixed && event.preventDefault());
  box.addEventListener("selectionchange", drawHint);
  box.addEventListener("keydown", (event) => isEnter(event) && event.preventDefault());
  fill(
    labels,
    names.labels.map((label) =>
      h("button", { type: "button", class: "tag", "--hue": hueOf(label), onclick: () => mark(label) }, label),
    ),
    adder("New label", mark, "New label…"),
  );
  draw();
  const element = h(
    "div",
    "stack editor",
    textBox,
    h("div", { role: "group", "aria-label": "Labels", class: "tight" }, hint, labels),
    spanTable,
    intentPicker(example, names.intents),
    partialNote(example),
  );
  return { element, example, focus: () => box.focus() };
}

/** @param {Example} example @param {string} text */
function retype(example, text) {
  const before = example.text.replaceAll("\r", " ");
  example.spans = example.spans?.flatMap((span) => {
    const place = moved(span, before, text);
    return place ? [{ ...span, ...place }] : [];
  });
  example.segments = example.segments?.flatMap((start) =>
    start === 0 ? 0 : (moved({ start, end: start + 1 }, before, text)?.start ?? []),
  );
  example.text = text;
}

/** @param {ExampleSpan} span @param {string} words @param {() => void} repaint */
function spanControls(span, words, repaint) {
  const label = h("input", {
    class: "tag",
    "aria-label": `Label of ${words}`,
    value: span.label,
    required: true,
    "--hue": hueOf(span.label),
  });
  label.addEventListener("change", () => {
    Object.assign(span, { label: label.value.trim(), entity: undefined });
    label.style.setProperty("--hue", String(hueOf(span.label)));
    repaint();
  });
  const value = h("input", {
    "aria-label": `Value of ${words}`,
    value: valueText(span.value),
    placeholder: "from the words",
  });
  value.addEventListener("input", () => {
    span.value = typedValue(value.value);
  });
  const known = new Map(span.features?.map((each) => [`${each.label}=${valueText(each.value)}`, each]));
  /** @param {string[]} written */
  const setFeatures = (written) => {
    span.features = written.map((text) => {
      const [name = "", ...rest] = text.split("=");
      return (
        known.get(text) ?? { label: name.trim(), value: rest.length ? typedValue(rest.join("=")) : true }
      );
    });
  };
  return [label, value, wordList(`Add a feature of ${words}`, [...known.keys()], setFeatures, "name=value")];
}

/** @param {Example} example @param {string[]} known */
function intentPicker(example, known) {
  const all = new Set([...known, ...(example.intents ?? [])]);
  const chips = h("span", "contents");
  /** @param {string} name @param {boolean} isOn */
  const set = (name, isOn) => {
    all.add(name);
    example.intents = [...(example.intents ?? []).filter((each) => each !== name), ...(isOn ? [name] : [])];
    draw();
  };
  /** @param {string} name */
  const chip = (name) => {
    const isOn = example.intents?.includes(name) ?? false;
    const state = { "aria-pressed": isOn, "aria-label": name, onclick: () => set(name, !isOn) };
    return h("button", { type: "button", class: "intent", ...state }, name);
  };
  const draw = () => refill(chips, [...all].map(chip));
  draw();
  const hint = h("p", "muted", "Intents. Choose none if it asks for nothing.");
  const choices = h(
    "div",
    "chips",
    chips,
    adder("New intent", (name) => set(name, true), "New intent…"),
  );
  return h("div", { role: "group", "aria-label": "Intents", class: "tight" }, hint, choices);
}

/** Lets a person vouch for an example of which a job or a file annotated only a part.
 * @param {Example} example */
function partialNote(example) {
  const { annotated, intents, spans } = example;
  if (!annotated && intents && spans) return null;
  /** @param {boolean} isComplete */
  const vouch = (isComplete) => {
    example.annotated = isComplete
      ? undefined
      : annotated && [...annotated, ...(example.spans ?? []).map((span) => span.label)];
    if (!example.intents?.length) example.intents = isComplete ? [] : intents && [];
    if (!example.spans?.length) example.spans = isComplete ? [] : spans && [];
  };
  return checkbox("This was only partly annotated. Now all its intents and spans are marked.", false, vouch)
    .element;
}

// Bootstrap: choosing a corpus and seeds, and watching a run.

import { asUpload, call, get, getAll } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { counted, when } from "../lib/text.js";
import { jobView } from "../parts/jobs.js";
import { labelTag } from "../parts/marked.js";
import { form } from "../parts/overlays.js";
import {
  adder,
  button,
  card,
  checkbox,
  heading,
  linkButton,
  select,
  table,
  wordList,
} from "../parts/widgets.js";
import { growth, reviewView } from "./bootstrap-review.js";

/** @typedef {import("../lib/project.js").Visit} Visit */

/** @param {Visit} visit */
export async function bootstrapPage(visit) {
  const { project, params } = visit;
  const id = params.get("job");
  /** @param {object} body */
  const start = async (body) => {
    const job = await call("POST", "bootstrap", { body: { ...body, project: project.name } });
    location.assign(project.link("bootstrap", { job: job.id }));
  };
  const top = heading(
    "Bootstrap",
    "Grow lists from a few seeds and a log of what people really said.",
    id && linkButton("New run", project.link("bootstrap")),
  );
  if (id) return [top, runView(visit, await get(`bootstrap/${encodeURIComponent(id)}`), start)];

  const [corpus, seeds, runs] = await Promise.all([
    corpusChoice(project),
    seedChoice(project),
    get("bootstrap", { project: project.name, limit: 10 }),
  ]);
  const submit = () => start({ corpus: corpus.chosen(), ...seeds.chosen() });
  return [
    top,
    card(null, form([corpus.element, seeds.element], h("button", "primary", "Start"), submit)),
    runList(visit, runs.items),
  ];
}

/** @param {Visit} visit @param {Job} job @param {(body: object) => unknown} start */
function runView(visit, job, start) {
  /** The size of each list after the rounds seen so far. @type {Map<string, number[]>} */
  const sizes = new Map(job.options.types?.map((type) => [type, []]));
  /** @param {Job} running */
  const progress = ({ progress: { round = 0, candidates = {} } }) => {
    for (const [type, size] of round ? Object.entries(candidates) : [])
      Object.assign(sizes.get(type) ?? [], { [round - 1]: size });
    return [h("p", "waiting", round ? `Round ${round}…` : "Reading the corpus…"), growth(sizes)];
  };
  return jobView(job, visit.left, progress, (done) => reviewView(visit, done, start));
}

/** @param {import("../lib/project.js").Project} project */
async function corpusChoice(project) {
  const [place, input] = [h("span", "contents"), h("input", { type: "file", class: "unseen" })];
  let [picker, names] = [select([]), /** @type {string[]} */ ([])];
  /** @param {string} [chosen] */
  const load = async (chosen) => {
    const corpora = await getAll(project.path("corpora"));
    names = corpora.map(({ name }) => name);
    picker = select(
      corpora.map(({ name, utterances }) => [name, `${name} (${counted(utterances, "utterance")})`]),
      chosen,
    );
    picker.ariaLabel = "Corpus";
    fill(place, corpora.length > 0 && picker);
  };
  input.addEventListener("change", async () => {
    const file = input.files?.[0];
    if (!file) return;
    input.value = "";
    // A corpus has no history, so an upload never replaces one.
    const stem = file.name.replace(/(.)\.\w+$/, "$1");
    let name = stem;
    for (let number = 2; names.includes(name); number++) name = `${stem} ${number}`;
    await call("PUT", project.path("corpora", name), { body: asUpload(file) });
    await load(name);
  });
  await load();
  const chosen = () => {
    if (!picker.value) throw new Error("Upload a corpus first.");
    return picker.value;
  };
  const advice = h(
    "p",
    "muted",
    "Unlabelled utterances: a text file with one on each line, or CSV or JSONL with a column “text”.",
  );
  return {
    chosen,
    element: h(
      "div",
      "tight",
      h("h2", {}, "1. Corpus"),
      advice,
      h("div", "row", place, h("label", "button", input, "Upload a corpus")),
    ),
  };
}

/** @param {import("../lib/project.js").Project} project */
async function seedChoice(project) {
  const [lists] = await project.entities();
  /** @type {Map<string, {usesList: boolean, phrases: string[]}>} */
  const choices = new Map();
  const rows = h("div", "seeds");
  /** @param {string} type */
  const addType = (type) => {
    if (choices.has(type)) return;
    const size = Object.keys(lists.get(type)?.values ?? {}).length;
    const choice = { usesList: size > 0, phrases: [] };
    choices.set(type, choice);
    const useList = size
      ? checkbox(`Its ${counted(size, "value")}`, true, (usesList) => Object.assign(choice, { usesList }))
          .element
      : h("span");
    const phrases = wordList(
      `Add a seed of ${type}`,
      [],
      (words) => Object.assign(choice, { phrases: words }),
      "Add a seed…",
    );
    rows.append(h("div", {}, labelTag(type)), useList, phrases);
    phrases.querySelector("input")?.focus();
  };
  for (const type of lists.keys()) addType(type);
  const chosen = () => {
    const types = [...choices].filter(([, { usesList }]) => usesList).map(([type]) => type);
    const seeds = [...choices]
      .filter(([, { phrases }]) => phrases.length)
      .map(([type, { phrases }]) => [type, phrases]);
    if (!types.length && !seeds.length) throw new Error("Add a type, and a few seeds of it.");
    return { types, seeds: Object.fromEntries(seeds) };
  };
  const advice = h(
    "p",
    "muted",
    "About five phrases of each type that occur in the corpus. Types that grow together keep each other from drifting.",
  );
  return {
    chosen,
    element: h(
      "div",
      "tight",
      h("h2", {}, "2. Seeds"),
      advice,
      rows,
      h("div", "row boxed", adder("Add a type", addType, "Add a type, such as city…")),
    ),
  };
}

/** @param {Visit} visit @param {Job[]} runs */
function runList({ project, redraw }, runs) {
  /** @param {Job} job */
  const row = ({ id, created_at, options, status }) => [
    h("a", { href: project.link("bootstrap", { job: id }) }, when(created_at)),
    options.corpus ?? "–",
    h("div", "chips", options.types?.map(labelTag)),
    status,
    button("Delete", () => call("DELETE", `bootstrap/${id}`).then(() => redraw()), "quiet"),
  ];
  return (
    runs.length > 0 &&
    card("Latest runs", table(["Started", "Corpus", "Types", "Status", ""], runs.map(row), "ends-in-actions"))
  );
}

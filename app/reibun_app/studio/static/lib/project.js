import { call, get, queryString, request } from "./api.js";
import { slice } from "./text.js";

const LONGEST_SEARCH = 100;

/**
 * @typedef {object} Visit What a page is drawn from.
 * @property {Project} project
 * @property {URLSearchParams} params
 * @property {AbortSignal} left Aborted when the page is left.
 * @property {(query: import("./api.js").Query) => void} remember Puts the page's state into its address.
 * @property {(query?: import("./api.js").Query) => Promise<void>} redraw Draws the page anew.
 */

/** The project that is open, and its part of the API. */
export class Project {
  /** @param {ProjectInfo} info @param {Names} names The intents and labels in use. */
  constructor(info, names) {
    this.names = names;
    this.info = info;
    this.name = info.name;
    this.revision = info.revision;
  }

  /** @param {string} name */
  static async open(name) {
    const path = `projects/${encodeURIComponent(name)}`;
    const [info, { intents, labels }] = await Promise.all([get(path), get(`${path}/labels`)]);
    return new Project(info, { intents: Object.keys(intents).sort(), labels: Object.keys(labels).sort() });
  }

  /** @param {string[]} parts */
  path(...parts) {
    return ["projects", this.name, ...parts].map(encodeURIComponent).join("/");
  }

  /** The address of a page of the studio. @param {string} page @param {import("./api.js").Query} query */
  link(page, query = {}) {
    return `#/${this.name}/${page}${queryString(query)}`;
  }

  /** Something to edit, with the revision to give as `if_revision`.
   * @param {string[]} parts @returns {Promise<[content: any, revision: number]>} */
  async read(...parts) {
    const response = await request("GET", this.path(...parts));
    return [await response.json(), Number(response.headers.get("Reibun-Revision"))];
  }

  /** Later extractions wait for this write, whichever process answers them.
   * @param {string} method @param {string} path @param {import("./api.js").Options} [options] */
  async write(method, path, options) {
    const answer = await call(method, path, options);
    if (!answer?.dry_run) this.revision = Math.max(this.revision, answer?.revision ?? 0);
    return answer;
  }

  /** @param {{text: string, expected?: string[], method?: string}} asked @returns {Promise<Result>} */
  explain(asked) {
    const body = { ...asked, project: this.name, min_revision: this.revision, explain: true, draft: true };
    return call("POST", "extract", { body });
  }

  /** @param {string} id @returns {Promise<Example>} */
  example(id) {
    return get(this.path("examples", id));
  }

  /** Some examples that hold a text. @param {string} text @returns {Promise<Example[]>} */
  async search(text) {
    return (await get(this.path("examples"), { q: slice(text, 0, LONGEST_SEARCH), limit: 200 })).items;
  }

  /** Adds an example or, if it has an id, changes it. Refused if someone else has, since `revision`.
   * @param {Example} example @param {number} revision @returns {Promise<Example>} */
  async save(example, revision) {
    const [method, path] = example.id
      ? ["PUT", this.path("examples", example.id)]
      : ["POST", this.path("examples")];
    const { id } = await this.write(method, path, { body: example, query: { if_revision: revision } });
    this.learnNames(example);
    return { ...example, id };
  }

  /** Offers a saved example's new intents and labels for the next. @param {Example} example */
  learnNames({ intents = [], spans = [] }) {
    this.names = {
      intents: [...new Set([...this.names.intents, ...intents])],
      labels: [...new Set([...this.names.labels, ...spans.map((span) => span.label)])],
    };
  }

  /** @returns {Promise<[types: Map<string, EntityType>, revision: number]>} */
  async entities() {
    const [types, revision] = await this.read("entities");
    return [new Map(Object.entries(types).map(([name, type]) => [name, inFull(type)])), revision];
  }
}

/** A type without options comes as just its values. @param {any} type @returns {EntityType} */
function inFull(type) {
  const isShort = Object.values(type).every(Array.isArray) && Object.keys(type).join() !== "patterns";
  return isShort ? { values: type } : { values: {}, ...type };
}

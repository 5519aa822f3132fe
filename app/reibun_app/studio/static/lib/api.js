// Calls of the public API. Paths are relative, so that a proxy may serve all under a prefix.

const KEY = "reibun-key";
const LONGEST_PAGE = 1000;

/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */
/** @typedef {{query?: Query, body?: unknown}} Options */

export class Refusal extends Error {
  /** @param {number} status @param {string} detail @param {Fault[]} faults */
  constructor(status, detail, faults = []) {
    super(detail);
    this.status = status;
    this.faults = faults;
  }
}

/** The key lasts as long as the tab. @param {string} key */
export function useKey(key) {
  sessionStorage.setItem(KEY, key);
}

export function hasKey() {
  return Boolean(sessionStorage.getItem(KEY));
}

/** Leaves out what is empty. @param {Query} query */
export function queryString(query) {
  const given = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  return given.length ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : "";
}

/** @param {string} method @param {string} path @param {Options} options */
export async function request(method, path, { query = {}, body } = {}) {
  const response = await fetch(path + queryString(query), {
    method,
    cache: "no-store",
    headers: hasKey() ? { Authorization: `Bearer ${sessionStorage.getItem(KEY)}` } : {},
    body: body instanceof FormData ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Refusal(0, "Reibun can't be reached. Check that it is running, and try again.");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ detail: `The server answered ${response.status}.` }));
  throw new Refusal(response.status, problem.detail, problem.errors);
}

/** @param {string} method @param {string} path @param {Options} [options] @returns {Promise<any>} */
export async function call(method, path, options) {
  const response = await request(method, path, options);
  return response.status === 204 ? undefined : response.json();
}

/** @param {string} path @param {Query} [query] */
export function get(path, query) {
  return call("GET", path, { query });
}

/** The items of every page of a list. @param {string} path @returns {Promise<any[]>} */
export async function getAll(path) {
  const items = [];
  for (;;) {
    const page = await get(path, { offset: items.length, limit: LONGEST_PAGE });
    items.push(...page.items);
    if (!page.items.length || items.length >= page.total) return items;
  }
}

/** @param {File} file */
export function asUpload(file) {
  const form = new FormData();
  form.append("file", file);
  return form;
}

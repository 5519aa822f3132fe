// Follows a job until it ends.

import { call, get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { counted } from "../lib/text.js";
import { button, notice } from "./widgets.js";

/** @typedef {import("../lib/dom.js").Child} Child */

const POLL_MILLISECONDS = 300;

/** Shows a job's progress, and then its results or why it has none.
 * @param {Job} job @param {AbortSignal} left Aborted when the page is left.
 * @param {(job: Job) => Child} progress @param {(job: Job) => Promise<Child>} results */
export function jobView(job, left, progress, results) {
  const path = `${job.kind}/${job.id}`;
  const [element, state] = [h("div", "stack"), h("div", { class: "stack", role: "status" })];
  const follow = async () => {
    const cancel = button("Cancel", () => call("POST", `${path}/cancel`));
    if (!job.finished_at) fill(element, h("section", "card", state, h("div", "row", cancel)));
    while (!job.finished_at) {
      fill(state, job.status === "queued" ? h("p", "waiting", "Waiting for a worker…") : progress(job));
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
      if (left.aborted) return;
      job = await get(path);
    }
    const outcome =
      job.status === "done"
        ? await results(job)
        : notice(job.error ? "bad" : "warn", job.error ?? "This run was cancelled.");
    const notes = h(
      "details",
      {},
      h("summary", {}, `${counted(job.notes.length, "note")} on this run`),
      h(
        "ul",
        "quotes",
        job.notes.map((note) => h("li", "muted", note)),
      ),
    );
    fill(element, outcome, job.notes.length > 0 && notes);
  };
  follow().catch((error) => fill(element, notice("bad", error.message)));
  return element;
}

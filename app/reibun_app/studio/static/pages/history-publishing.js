// Pins live traffic to a revision, so that later edits wait until they are published too.

import { h } from "../lib/dom.js";
import { counted } from "../lib/text.js";
import { changeSummary } from "../parts/changes.js";
import { ask, toast } from "../parts/overlays.js";
import { button, notice, paged, table } from "../parts/widgets.js";

/** @typedef {import("../lib/project.js").Visit} Visit */

/** @param {import("../lib/project.js").Project} project */
export function unpublishedNotice(project) {
  const { published } = project.info;
  if (published === null) return null;
  const message = `Live traffic is answered from revision ${published}. Edits here reach it once they are published.`;
  return notice("warn", message, h("a", { href: project.link("history") }, "History"));
}

/** @param {Visit} visit */
export function publishingActions(visit) {
  const { project, redraw } = visit;
  const consequence = h("p", {}, "Live traffic will get all edits made so far, and each later one at once.");
  const stop = () =>
    ask("Stop publishing?", consequence, "Stop publishing", () =>
      project.write("DELETE", project.path("publish")).then(() => redraw()),
    );
  return [
    project.info.published !== null && button("Stop publishing", stop),
    button("Publish", () => askToPublish(visit)),
  ];
}

/** @param {Visit} visit */
async function askToPublish({ project, redraw }) {
  const [path, revision] = [project.path("publish"), project.revision];
  /** @type {Publication} */
  const { changes, tests } = await project.write("POST", path, { body: { revision, dry_run: true } });
  const force = tests.broken.length > 0;
  const content = [
    h(
      "p",
      {},
      "Live traffic will be answered from this revision, and later edits will wait until you publish again.",
    ),
    changeSummary(changes),
    tests.total > 0 &&
      notice(
        force ? "bad" : "good",
        `It passes ${tests.passed} of ${counted(tests.total, "test")}, and breaks ${tests.broken.length}.`,
      ),
    force &&
      paged(
        tests.broken,
        (shown) =>
          table(
            ["Test", "Now"],
            shown.map(({ text, differences }) => [text, differences.join("; ")]),
          ),
        5,
      ),
  ];
  const publish = async () => {
    await project.write("POST", path, { body: { revision, force } });
    toast(`Revision ${revision} is published.`);
    await redraw({});
  };
  ask(
    `Publish revision ${revision}?`,
    content,
    force ? "Publish anyway" : "Publish",
    publish,
    force ? "danger" : "primary",
  );
}

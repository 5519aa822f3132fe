// The frame around the pages, and the way between them. An address is `#/project/page?state`.

import { get, queryString, Refusal, useKey } from "./lib/api.js";
import { fill, h } from "./lib/dom.js";
import { Project } from "./lib/project.js";
import { bootstrapPage } from "./pages/bootstrap.js";
import { examplesPage } from "./pages/examples.js";
import { filesPage } from "./pages/files.js";
import { historyPage } from "./pages/history.js";
import { unpublishedNotice } from "./pages/history-publishing.js";
import { inboxPage } from "./pages/inbox.js";
import { listsPage } from "./pages/lists.js";
import { qualityPage } from "./pages/quality.js";
import { askForNewProject, settingsPage } from "./pages/settings.js";
import { signInPage } from "./pages/sign-in.js";
import { thesaurusPage } from "./pages/thesaurus.js";
import { tryPage } from "./pages/try.js";
import { assignHues } from "./parts/marked.js";
import { toast } from "./parts/overlays.js";
import { button, empty, linkButton, select } from "./parts/widgets.js";

const HOME = { id: "try", title: "Try it", draw: tryPage };
const SECTIONS = [
  [HOME, { id: "inbox", title: "Inbox", draw: inboxPage }],
  [
    { id: "examples", title: "Examples", draw: examplesPage },
    { id: "lists", title: "Lists", draw: listsPage },
    { id: "thesaurus", title: "Thesaurus", draw: thesaurusPage },
    { id: "files", title: "Upload and export", draw: filesPage },
  ],
  [
    { id: "bootstrap", title: "Bootstrap", draw: bootstrapPage },
    { id: "quality", title: "Quality", draw: qualityPage },
  ],
  [
    { id: "history", title: "History", draw: historyPage },
    { id: "settings", title: "Settings", draw: settingsPage },
  ],
];

const [sidebar, main] = [h("aside", "sidebar"), h("main", { tabindex: -1 })];
let visit = new AbortController();

async function show() {
  visit.abort();
  visit = new AbortController();
  const left = visit.signal;
  const address = new URL(location.hash.slice(1).replace(/^\/*/, "/"), location.origin);
  const [, name, pageId] = address.pathname.split("/");
  const page = SECTIONS.flat().find(({ id }) => id === pageId) ?? HOME;
  try {
    /** @type {[Identity, Page<{name: string}>]} */
    const [me, projects] = await Promise.all([get("whoami"), get("projects")]);
    const project = await Project.open(name || me.project || "default");
    if (left.aborted) return;
    assignHues(project.names.labels);
    /** @param {import("./lib/api.js").Query} query */
    const remember = (query) => {
      if (!left.aborted) history.replaceState(null, "", project.link(page.id) + queryString(query));
    };
    /** @param {import("./lib/api.js").Query} [query] */
    const redraw = async (query) => {
      if (query) remember(query);
      if (!left.aborted) await show();
    };
    const content = await page.draw({ project, params: address.searchParams, left, remember, redraw });
    if (left.aborted) return;
    document.title = `${page.title} · ${project.name} · Reibun`;
    fill(
      sidebar,
      brand(),
      projectPicker(project, projects.items, page.id, me),
      navigation(project, page.id),
      account(me),
    );
    present([unpublishedNotice(project), content]);
  } catch (error) {
    if (!left.aborted) present(failure(/** @type {Error} */ (error)));
  }
}

/** @param {import("./lib/dom.js").Child} content */
function present(content) {
  fill(main, content);
  /** @type {HTMLElement} */ (main.querySelector("[data-focus]") ?? main).focus({ preventScroll: true });
}

/** @param {Error} error */
function failure(error) {
  if (error instanceof Refusal && error.status === 401) {
    fill(sidebar);
    return signInPage(brand(), show);
  }
  return empty(
    "This page can't be shown",
    error.message,
    button("Try again", show),
    linkButton("Go to the start", "#/"),
  );
}

function brand() {
  return h("div", "brand", h("img", { src: "studio/icon.svg", alt: "" }), "Reibun");
}

/** @param {Project} project @param {{name: string}[]} all @param {string} pageId @param {Identity} me */
function projectPicker(project, all, pageId, me) {
  const picker = select(
    all.map(({ name }) => name),
    project.name,
  );
  picker.ariaLabel = "Project";
  picker.addEventListener("change", () => location.assign(`#/${picker.value}/${pageId}`));
  const create = () => askForNewProject(all.map(({ name }) => name));
  return h("div", "picker", picker, !me.project && button("+", create, "", "New project"));
}

/** @param {Project} project @param {string} pageId */
function navigation(project, pageId) {
  /** @param {{id: string, title: string}} page */
  const link = ({ id, title }) =>
    h("a", { href: project.link(id), "aria-current": id === pageId ? "page" : null }, title);
  return h(
    "nav",
    { "aria-label": "Pages" },
    SECTIONS.map((section) => h("div", {}, section.map(link))),
  );
}

/** @param {Identity} me */
function account(me) {
  const signOut = () => {
    useKey("");
    return show();
  };
  return me.keys && h("div", "account", h("span", "muted", me.name), button("Sign out", signOut, "quiet"));
}

addEventListener("hashchange", () => {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  scrollTo(0, 0);
  show();
});
addEventListener("unhandledrejection", ({ reason }) => {
  toast(reason.message, "bad");
});
document.body.prepend(
  button("Skip to the page", () => main.focus(), "skip"),
  sidebar,
  main,
);
show();

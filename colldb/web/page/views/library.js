// The corpora of a library, and the ways to make one. These views need no corpus to be open.

import { route } from "../core/api.js";
import { corpus } from "../core/corpus.js";
import { button, h } from "../core/dom.js";
import { canChange, isTaken, learnLibrary, library, routeOf, service } from "../core/library.js";
import { address, amend, current, visit } from "../core/router.js";
import { confirmed } from "../library/confirm.js";
import { uploadForm } from "../library/form.js";
import { changing, runJob } from "../library/jobs.js";
import { numberColumn } from "../widgets/columns.js";
import { empty } from "../widgets/states.js";
import { table } from "../widgets/table.js";

const DEMO = "demo";
const titled = (title, lede) => h("div.title", h("h1", title), h("p.lede", lede));
const needsLibrary = () => !service.is_library && "This service has one corpus, and no library.";
const needsUploads = () =>
  needsLibrary() ||
  (!canChange() && "This service takes no uploads. Whoever runs it can allow them.");

function demoButton() {
  if (!service.has_demo || isTaken(DEMO)) return null;
  const start = () => route(`${routeOf(DEMO, "demo")}?wait=false&new=true`, { method: "POST" });
  const next = address("pairs", { corpus: DEMO });
  return button(
    ".button",
    () => changing.has(DEMO) || runJob(DEMO, start, { next }),
    "Try the demo",
  );
}

function askToDelete(name) {
  async function act() {
    await route(routeOf(name), { method: "DELETE" });
    if (current().params.corpus === name) amend({ corpus: null });
    await learnLibrary();
  }
  const warning =
    "The corpus is deleted for good. The files that it was made from stay where they are.";
  confirmed({ title: `Delete ${name}?`, warning, verb: "Delete", act });
}

function corpora() {
  const to = (view, { corpus: name }) => ({ href: address(view, { corpus: name }) });
  const about = (text, row) => ({ "aria-label": `${text}: ${row.corpus}` });
  const actions = (row) =>
    h(
      "span.row-actions",
      h("a", { ...to("add", row), ...about("Add texts", row) }, "Add texts"),
      button(".link", () => askToDelete(row.corpus), about("Delete", row), "Delete"),
    );
  const columns = [
    { key: "corpus", label: "Corpus", cell: (row) => h("a.name", to("pairs", row), row.corpus) },
    numberColumn("documents", "Documents", { isMinor: true }),
    numberColumn("tokens", "Tokens"),
    canChange() && { key: "actions", label: "Change", cell: actions },
  ];
  return table({ label: "Corpora", columns: columns.filter(Boolean), rows: library.rows });
}

function show() {
  const notices =
    library.notices.length > 0 &&
    h(
      "div.hints",
      library.notices.map((text) => h("p", text)),
    );
  if (library.names.length) {
    const create = button(".button.primary", () => visit(address("new", {})), "New corpus");
    return h(
      "div.library",
      notices,
      corpora(),
      canChange() && h("div.actions", create, demoButton()),
    );
  }
  if (!canChange()) return [notices, empty("No corpus yet", needsUploads())];
  const demo = demoButton();
  const about = "No texts at hand? The demo is two million words of State of the Union addresses.";
  return [notices, demo && h("div.welcome", h("p", about), demo), uploadForm()];
}

const common = { fields: () => [], needsNoCorpus: true };

export const libraryView = {
  ...common,
  title: () => "Library",
  heading: () =>
    library.names.length || !canChange()
      ? titled("Library", "Click a corpus to open it.")
      : titled("Make your first corpus", "Then see which of its words go together."),
  obstacle: needsLibrary,
  show,
};

export const newCorpus = {
  ...common,
  title: () => "New corpus",
  heading: () => titled("New corpus", "Nothing is stored until you create it."),
  obstacle: needsUploads,
  show: () => uploadForm(),
};

export const addTexts = {
  fields: () => [],
  title: () => "Add texts",
  heading: () =>
    titled(`Add texts to ${corpus.name}`, "The corpus can be used while they are loaded."),
  obstacle: needsUploads,
  takesEmptyCorpus: true,
  show: () => uploadForm(corpus.name),
};

// The corpora of a library, and the ways to make one. These views need no corpus to be open.

import { route } from "../core/api.js";
import { corpus } from "../core/corpus.js";
import { button, h } from "../core/dom.js";
import { canChange, isTaken, library, routeOf, service } from "../core/library.js";
import { address, visit } from "../core/router.js";
import { uploadForm } from "../library/form.js";
import { changing, runJob } from "../library/jobs.js";
import { deleteCorpus } from "../library/removal.js";
import { numberColumn } from "../widgets/columns.js";
import { hintBox } from "../widgets/elements.js";
import { empty } from "../widgets/states.js";
import { table } from "../widgets/table.js";

const DEMO = "demo";
const isFirstVisit = () => !library.names.length && canChange();
const needsLibrary = () => !service.is_library && "This service has one corpus, and no library.";
const needsUploads = () =>
  needsLibrary() ||
  (!canChange() && "This service takes no uploads. Whoever runs it can allow them.");

function demoButton() {
  if (!service.has_demo || isTaken(DEMO)) return null;
  const start = () => route(`${routeOf(DEMO, "demo")}?wait=false&new=true`, { method: "POST" });
  const next = address("pairs", { corpus: DEMO });
  const load = () => changing.has(DEMO) || runJob(DEMO, start, { next });
  return button(".button", load, "Try the demo");
}

function corpora() {
  const to = (view, { corpus: name }) => ({ href: address(view, { corpus: name }) });
  const about = (text, row) => ({ "aria-label": `${text}: ${row.corpus}` });
  const actions = (row) =>
    h(
      "span.row-actions.row",
      h("a", { ...to("add", row), ...about("Add texts", row) }, "Add texts"),
      button(".link", () => deleteCorpus(row.corpus), about("Delete", row), "Delete"),
    );
  const columns = [
    { key: "corpus", label: "Corpus", cell: (row) => h("a.name", to("pairs", row), row.corpus) },
    numberColumn("documents", "Documents", { isMinor: true }),
    numberColumn("tokens", "Tokens"),
    canChange() && { key: "actions", label: "Change", cell: actions },
  ];
  return table({ label: "Corpora", columns, rows: library.rows });
}

function show() {
  const notices = hintBox(library.notices);
  if (library.names.length) {
    const create = button(".button.primary", () => visit(address("new", {})), "New corpus");
    const actions = canChange() && h("div.actions", create, demoButton());
    return h("div.library", notices, corpora(), actions);
  }
  if (!canChange()) return [notices, empty("No corpus yet", needsUploads())];
  const demo = demoButton();
  const about = "No texts at hand? The demo is two million words of State of the Union addresses.";
  return [notices, demo && h("div.welcome.row.middle", h("p", about), demo), uploadForm()];
}

export const libraryView = {
  needsNoCorpus: true,
  title: () => "Library",
  heading: () => (isFirstVisit() ? "Make your first corpus" : "Library"),
  lede: () =>
    isFirstVisit() ? "Then see which of its words go together." : "Click a corpus to open it.",
  obstacle: needsLibrary,
  show,
};

export const newCorpus = {
  needsNoCorpus: true,
  title: () => "New corpus",
  heading: () => "New corpus",
  lede: () => "Nothing is stored until you create it.",
  obstacle: needsUploads,
  show: () => uploadForm(),
};

export const addTexts = {
  title: () => "Add texts",
  heading: () => `Add texts to ${corpus.name}`,
  lede: () => "The corpus can be used while they are loaded.",
  obstacle: needsUploads,
  takesEmptyCorpus: true,
  show: () => uploadForm(corpus.name),
};

// The line under the masthead of a library: which corpus is open, and the ways to change it.

import { h } from "../core/dom.js";
import { languages } from "../core/languages.js";
import { canChange, library } from "../core/library.js";
import { address, current, pick, visit } from "../core/router.js";
import { asChoices, selectOf, viewLink } from "../widgets/elements.js";

/** The same view and word in another corpus. Subcorpora and layers may not fit it, so they go. */
function switchTo(name) {
  const { view, params } = current();
  const isOfCorpus = !["library", "new"].includes(view);
  visit(address(isOfCorpus ? view : "pairs", { corpus: name, ...pick(params, ["word", "cql"]) }));
}

function chooser(open) {
  const about = { id: "corpus", "aria-label": "Corpus", onchange: () => switchTo(choice.value) };
  const choice = selectOf(asChoices(library.names), about, open);
  if (!open) choice.prepend(h("option", { value: "", disabled: true, selected: true }, "Choose…"));
  return h("label.boxed.soft", h("span", "Corpus"), choice);
}

export function libraryBar() {
  if (!library.names.length) return null;
  const { view, params } = current();
  const open = library.names.includes(params.corpus) ? params.corpus : null;
  const place = { corpus: open, lang: open && languages.own };
  const to = (name, label) => viewLink(name, address(name, place), label, view);
  return [
    chooser(open),
    open && to("documents", "Documents"),
    open && canChange() && to("add", "Add texts"),
    to("library", "Library"),
  ];
}

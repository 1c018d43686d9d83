// The line under the masthead of a library: which corpus is open, and the ways to change it.

import { h } from "../core/dom.js";
import { canChange, library } from "../core/library.js";
import { address, current, pick, visit } from "../core/router.js";

/** The same view and word in another corpus. Subcorpora and layers may not fit it, so they go. */
function switchTo(name) {
  const { view, params } = current();
  const isOfCorpus = !["library", "new"].includes(view);
  visit(address(isOfCorpus ? view : "pairs", { corpus: name, ...pick(params, ["word", "cql"]) }));
}

function chooser(open) {
  const option = (name) => h("option", { value: name, selected: name === open }, name);
  return h(
    "label",
    h("span", "Corpus"),
    h(
      "select",
      { id: "corpus", "aria-label": "Corpus", onchange: ({ target }) => switchTo(target.value) },
      !open && h("option", { value: "", disabled: true, selected: true }, "Choose…"),
      library.names.map(option),
    ),
  );
}

export function libraryBar() {
  if (!library.names.length) return null;
  const { view, params } = current();
  const open = library.names.includes(params.corpus) ? params.corpus : null;
  const to = (name, label) =>
    h(
      "a",
      {
        id: `to-${name}`,
        href: address(name, { corpus: open }),
        "aria-current": name === view && "page",
      },
      label,
    );
  return [
    chooser(open),
    open && to("documents", "Documents"),
    open && canChange() && to("add", "Add texts"),
    to("library", "Library"),
  ];
}

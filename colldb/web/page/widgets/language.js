// The switch between the languages of a parallel corpus.

import { corpus } from "../core/corpus.js";
import { h } from "../core/dom.js";
import { languageChoices, languages } from "../core/languages.js";
import { address, current, pick, visit } from "../core/router.js";
import { selectOf } from "./elements.js";

// The units and their metadata are the same in each language. Stop lists and layers are not.
const KEPT = ["corpus", "word", "cql", "subcorpus", "a", "b", "query"];

function switchTo(lang) {
  const { view, params } = current();
  visit(address(view, { ...pick(params, KEPT), lang }));
}

export function languageSwitch() {
  const { view, params } = current();
  const isOfText = params.corpus === corpus.name && !["library", "new", "add"].includes(view);
  if (!isOfText || !languages.all.length) return null;
  const about = { id: "language", "aria-label": "Language", onchange: () => switchTo(choice.value) };
  // The address has the choice before the corpus is learnt in it.
  const chosen = languages.all.includes(params.lang) ? params.lang : languages.own;
  const choice = selectOf(languageChoices(languages.all), about, chosen);
  if (!chosen) choice.prepend(h("option", { disabled: true, selected: true }, "Choose…"));
  return h("label.boxed.soft", h("span", "Language"), choice);
}

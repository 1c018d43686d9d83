// What an open explanation is about. It is kept in the address beside the view's own parameters,
// with all the counting options of the row that it came from.
//
//   word, collocate   pattern items; with no collocate, the lines of the word alone
//   measure           the one to work out first
//   from              the kind of row, where that matters: pairs, ngrams, keywords, similar or
//                     translations
//   to                the language of a translation, which stands as the collocate
//   table, score      f12, f1, f2, n and the score, of a keyword, which `explain` does not give
//   a, b, odds        the two sides of a comparison, and their log odds with the interval
//   corpus_a, _b      their corpora, where they are two

import { given } from "../core/api.js";
import { escaped } from "../core/items.js";
import { current, here } from "../core/router.js";
import { counting } from "../widgets/fields.js";

const PREFIX = "why.";

export function split(params) {
  const [own, evidence] = [{}, {}];
  for (const [name, value] of Object.entries(params)) {
    if (name.startsWith(PREFIX)) evidence[name.slice(PREFIX.length)] = value;
    else own[name] = value;
  }
  return { own, evidence: evidence.word ? evidence : null };
}

/** The address of this view with that explanation open, or with none. */
export function evidenceLink(evidence) {
  const open = Object.keys(current().params).filter((name) => name.startsWith(PREFIX));
  const wanted = Object.entries(given(evidence)).map(([name, value]) => [PREFIX + name, value]);
  return here(Object.fromEntries([...open.map((name) => [name, null]), ...wanted]));
}

/** `word` is an item, and `collocate` a word from a row. */
export function pairEvidence(word, collocate, state) {
  return {
    word,
    collocate: escaped(collocate) + (state.pos ? `/${state.pos}` : ""),
    collocate_layer: state.collocate_layer,
    ...counting(state),
  };
}

export function ownTable(row, measure) {
  return { table: [row.f12, row.f1, row.f2, row.n].join(","), measure, score: row[measure] };
}

// Sorting a table or growing a network changes the address and leaves the links as they were made.
function refresh(event) {
  const link = event.target.closest?.(`a[href*="${PREFIX}word="]`);
  if (!link) return;
  const query = new URLSearchParams(link.getAttribute("href").replace(/^[^?]*/, ""));
  link.setAttribute("href", evidenceLink(split(Object.fromEntries(query)).evidence ?? {}));
}

for (const type of ["pointerdown", "click"]) addEventListener(type, refresh, { capture: true });

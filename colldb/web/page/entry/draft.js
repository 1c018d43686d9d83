// A reader's edits of a word's entry: the rows that are dropped, and the examples that are chosen.
// They outlast a visit to another view, a change of options and a reload.

import { corpus } from "../core/corpus.js";
import { languages } from "../core/languages.js";

const keyOf = (row) => JSON.stringify([row.pos, row.relation, row.collocate]);

export function draftOf({ word, subcorpus }) {
  const place = `colldb entry ${JSON.stringify([corpus.source, languages.own, subcorpus || null, word])}`;
  let edits = JSON.parse(sessionStorage.getItem(place)) ?? {};
  function keep(changed) {
    edits = changed;
    sessionStorage.setItem(place, JSON.stringify(edits));
  }
  return {
    /** The row with its chosen `example`, and whether it `isDropped`. */
    edited: (row) => ({ ...row, ...edits[keyOf(row)] }),
    edit: (row, change) => keep({ ...edits, [keyOf(row)]: { ...edits[keyOf(row)], ...change } }),
    clear: () => keep({}),
  };
}

// `kwic` and `explain` do not take a sketch's relations, so this finds the counting options that
// come nearest. The row's own table goes along, and shows where they count otherwise.

import { corpus } from "../core/corpus.js";
import { escaped } from "../core/items.js";
import { ownTable } from "./address.js";

// The names from the head and from the dependent, and their labels, as in `sketch_relations()`.
const DEPENDENCIES = [
  ["objects", "object of", /^d?obj(:.*)?$/],
  ["indirect objects", "indirect object of", /^iobj(:.*)?$/],
  ["subjects", "subject of", /^nsubj(:outer|:cop|:caus)?$/],
  ["passive subjects", "passive subject of", /^nsubj:?pass$/],
  ["modifiers", "modifies", /^(amod(:.*)?|compound(:nn)?)$/],
  ["adverbs", "adverb of", /^advmod(:.*)?$/],
  ["possessors", "possessor of", /^(nmod:|det:)?poss$/],
  ["particles", "particle of", /^(compound:)?prt$/],
  ["complements", "complement of", /^(xcomp|acomp|attr|oprd)$/],
  ["name goes on with", "name starts with", /^flat(:name)?$/],
  ["and/or", "and/or", /^conj(:.*)?$/],
];
const NEIGHBOURS = new Map([
  ["words after", "X Y"],
  ["words before", "Y X"],
]);

function nearest(relation, word, collocate) {
  const pair = { word, collocate };
  if (NEIGHBOURS.has(relation))
    return { ...pair, pattern: NEIGHBOURS.get(relation), within: "phrase" };
  const [, first, preposition] = relation.match(/^([~…]) (.+) [~…]$/) ?? [];
  if (preposition) {
    const between = `*{0,2} ${escaped(preposition)} *{0,5}`;
    return {
      ...pair,
      pattern: first === "~" ? `X ${between} Y` : `Y ${between} X`,
      within: "sentence",
    };
  }
  const [name, , shape] = DEPENDENCIES.find((names) => names.includes(relation)) ?? [];
  const labels = corpus.relations.filter((label) => shape?.test(label)).join("|");
  if (!labels) return { ...pair, left: 5, right: 5, within: "sentence" };
  return {
    ...(name === relation ? pair : { word: collocate, collocate: word, turned: 1 }),
    relation: labels,
  };
}

/** The search that misses next to nothing: both words in one sentence. */
export function widened(evidence) {
  return { ...evidence, pattern: null, relation: null, left: 40, right: 40, within: "sentence" };
}

export function sketchEvidence(row, { word, by, pos, layer, subcorpus }) {
  const collocate = escaped(row.collocate) + (pos ? `/${pos}` : "");
  const about = { from: "sketch", about: row.relation, layer, subcorpus };
  return { ...nearest(row.relation, word, collocate), ...ownTable(row, by), ...about };
}

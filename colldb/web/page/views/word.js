// The head of a query's page: the query, its number of hits, and the tabs.

import { ask } from "../core/api.js";
import { corpus, isMerged } from "../core/corpus.js";
import { corpusText, fill, h, joined } from "../core/dom.js";
import { count, counted, score } from "../core/format.js";
import { isPhrase, itemsOf, unescaped } from "../core/items.js";
import { link, pick } from "../core/router.js";
import { pointAt } from "../search/box.js";
import { viewLink } from "../widgets/elements.js";
import { counting } from "../widgets/fields.js";

const named = ({ word, cql }) => (cql ? word : unescaped(word));

export const wordTitle = (what) => (state) => `${named(state)}: ${what}`;

/** Whether a query is more than one word of the layer. */
export const isSequence = ({ word, cql, layer }) =>
  Boolean(cql) || (isPhrase(word) && corpus.hasText && !isMerged(layer));

/** The words of a list such as war,peace, or else the one query. */
export function queriesOf({ word, cql, layer }) {
  const items = itemsOf(word);
  const isList = items.length > 1 && !items.some((item) => isSequence({ word: item, cql, layer }));
  return isList ? items : [word];
}

export const needsText = () =>
  !corpus.hasText && "This needs running text, and the database holds only imported counts.";

function frequency(state, signal) {
  const line = h("p.lede");
  function say({ rows: [row] }) {
    if (!row.freq) return fill(line, "No hits");
    const facts = [
      counted(row.freq, "hit"),
      `${row.per_million < 100 ? score(row.per_million) : count(Math.round(row.per_million))} per million`,
      counted(row.docs, "document"),
    ];
    fill(line, joined(facts, " · "));
  }
  const { within, segment } = counting(state);
  const options = {
    query: state.word,
    group: "none",
    within: segment || within,
    ...pick(state, ["cql", "layer", "subcorpus"]),
  };
  // What goes wrong here goes wrong in the results too, and is told there.
  if (corpus.hasText) ask({ command: "hits", options }, signal).then(say, pointAt);
  return line;
}

/** What a phrase may not cross decides its hits, so that goes with it to each tab that can show it. */
function queryFor(view, state) {
  const hasWithin = view.fields().flat().some((field) => field?.name === "within");
  const isBounded = state.within && isSequence(state) && hasWithin;
  return pick(state, isBounded ? ["word", "cql", "within"] : ["word", "cql"]);
}

export function wordHeading(active, views, state, signal) {
  const tab = ([name, view]) => viewLink(name, link(name, queryFor(view, state)), view.tab(), active);
  return [
    h(
      "div.title.row",
      h(state.cql ? "h1.headword.is-cql" : "h1.headword", corpusText(named(state))),
      // A list has a course for each of its words, and no one number of hits.
      !(active === "time" && queriesOf(state).length > 1) && frequency(state, signal),
    ),
    h("nav.tabs.row", { "aria-label": "Views of the word" }, views.map(tab)),
  ];
}

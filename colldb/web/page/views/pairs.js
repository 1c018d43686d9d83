// The first screen: the whole corpus's pairs, ranked, and its commonest words to start from.

import { corpus } from "../core/corpus.js";
import { h } from "../core/dom.js";
import { escaped } from "../core/items.js";
import { pick } from "../core/router.js";
import { pairEvidence } from "../evidence/address.js";
import {
  numberColumn,
  pairColumns,
  shownMeasures,
  textColumn,
  wordColumn,
  wordLink,
} from "../widgets/columns.js";
import * as field from "../widgets/fields.js";
import { tablePanel } from "../widgets/panel.js";

export const rankingFields = (left, right, by, top) => [
  field.measure(by),
  field.pairing(left, right),
  field.minFreq(),
  field.stopwords(),
  field.subcorpus(),
  field.extra(
    field.layer(),
    field.collocateLayer(),
    field.within(),
    field.filters(),
    field.rows(top),
  ),
];

export function rankingOptions(state) {
  const chosen = pick(state, ["collocate_layer", "by", "top", "page"]);
  const measures = shownMeasures(state.by).join(",");
  return { ...field.counting(state), ...field.filtering(state), ...chosen, measures };
}

export function pairColumn(place) {
  const word = (text) => wordLink(text, "collocates", place);
  const cell = (row) => h("span.pair", { dir: "auto" }, word(row.word), " ", word(row.collocate));
  return { key: "word", label: "Pair", cell };
}

const wordQuery = () =>
  corpus.hasText &&
  field.text("query", "List words like", {
    placeholder: "*ness",
    help: "The words or phrases to list beside the pairs.",
  });

function commonWords(state, signal) {
  const options = pick(state, ["query", "pos", "stopwords", "layer", "subcorpus", "top"]);
  return tablePanel({
    title: "Words",
    label: "Frequent words",
    name: "words_order",
    call: { command: "words", options },
    columns: () => [wordColumn("word", "Word"), numberColumn("freq", "Freq.")],
    rankedBy: "freq",
    hasCaption: false,
    advice: "Choose more documents, or no stop list.",
    signal,
  });
}

function show(state, signal) {
  const evidence = (row) => ({
    ...pairEvidence(escaped(row.word), row.collocate, state),
    from: "pairs",
  });
  const words = state.collocate_layer
    ? [wordColumn("word", "Word"), textColumn("collocate", "Collocate")]
    : [pairColumn()];
  const columns = ({ rows }) => [...words, ...pairColumns(rows, state.by, evidence)];
  const call = { command: "pairs", options: rankingOptions(state) };
  const label = "Ranked pairs";
  const ranked = tablePanel({ title: "Pairs", label, call, columns, rankedBy: state.by, signal });
  return corpus.hasText ? h("div.with-aside", ranked, commonWords(state, signal)) : ranked;
}

export const pairs = {
  label: "Pairs",
  title: () => "Ranked pairs",
  heading: () => "Words that go together",
  lede: () => "Click a word for its own page, or a score for the evidence behind it.",
  fields: () => [...rankingFields(0, 1, "ll", 25), field.extra(wordQuery())],
  help: field.measureHelp,
  show,
};

// The first screen: the whole corpus's pairs, ranked, and its commonest words to start from.

import { corpus } from "../core/corpus.js";
import { corpusText, h } from "../core/dom.js";
import { escaped } from "../core/items.js";
import { pick } from "../core/router.js";
import { pairEvidence } from "../evidence/address.js";
import {
  numberColumn,
  pairColumns,
  shownMeasures,
  wordColumn,
  wordLink,
} from "../widgets/columns.js";
import * as field from "../widgets/fields.js";
import { panel } from "../widgets/panel.js";
import { table } from "../widgets/table.js";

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

/** A collocate of another layer is no word to look up. */
export const otherLayerColumn = {
  key: "collocate",
  label: "Collocate",
  cell: (row) => corpusText(row.collocate),
};

const wordQuery = () =>
  corpus.hasText &&
  field.text("query", "List words like", {
    placeholder: "*ness",
    help: "The words or phrases to list beside the pairs.",
  });

function commonWords(state, signal) {
  const options = pick(state, ["query", "pos", "stopwords", "layer", "subcorpus", "top"]);
  const columns = [wordColumn("word", "Word"), numberColumn("freq", "Freq.")];
  return panel({
    title: "Words",
    call: { command: "words", options },
    draw: ({ rows }) =>
      table({ label: "Frequent words", name: "words_order", rankedBy: "freq", columns, rows }),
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
  function draw({ rows }) {
    const words = state.collocate_layer
      ? [wordColumn("word", "Word"), otherLayerColumn]
      : [pairColumn()];
    const columns = [...words, ...pairColumns(rows, state.by, evidence)];
    return table({ label: "Ranked pairs", rankedBy: state.by, columns, rows });
  }
  const call = { command: "pairs", options: rankingOptions(state) };
  const ranked = panel({ title: "Pairs", call, draw, signal });
  return corpus.hasText ? h("div.with-aside", ranked, commonWords(state, signal)) : ranked;
}

export const pairs = {
  label: "Pairs",
  title: () => "Ranked pairs",
  heading: () =>
    h(
      "div.title",
      h("h1", "Words that go together"),
      h("p.lede", "Click a word for its own page, or a score for the evidence behind it."),
    ),
  fields: () => [...rankingFields(0, 1, "ll", 25), field.extra(wordQuery())],
  help: field.measureHelp,
  show,
};

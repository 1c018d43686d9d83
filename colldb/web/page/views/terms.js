// The terms of the corpus's field, each with an example.

import { corpus } from "../core/corpus.js";
import { corpusText, h } from "../core/dom.js";
import { score } from "../core/format.js";
import { link, pick } from "../core/router.js";
import { numberColumn } from "../widgets/columns.js";
import * as field from "../widgets/fields.js";
import { tablePanel } from "../widgets/panel.js";
import { ngramQuery } from "./ngrams.js";
import { needsText } from "./word.js";

const FILTERS = ["reference", "lang", "min_freq", "min_docs", "subcorpus", "top", "page"];

function columnsOf({ subcorpus }) {
  function term(row) {
    const counted = { layer: null, subcorpus, within: "phrase" };
    const href = link("concordance", { word: ngramQuery(row.term), ...counted });
    return h("a.word.term", { href }, corpusText(row.spelling));
  }
  const example = (row) => h("span.term-example", corpusText(row.example));
  return [
    { key: "term", label: "Term", cell: term },
    numberColumn("freq", "Freq.", { help: "With its inflected variants." }),
    corpus.documents > 1 && numberColumn("docs", "Documents", { isMinor: true }),
    numberColumn("score", "Score", { format: score, isMinor: true }),
    { key: "example", label: "Example", cell: example },
  ];
}

function show(state, signal) {
  const call = { command: "terms", options: pick(state, FILTERS) };
  const columns = () => columnsOf(state);
  return tablePanel({ title: "Terms", call, columns, rankedBy: "score", signal });
}

function fields() {
  const help = "A code such as en or fr. Left empty, it is the corpus's, or else a guess.";
  return [
    field.reference("General language"),
    field.text("lang", "Language", { placeholder: "automatic", help }),
    field.minFreq(1),
    field.minDocs(),
    field.subcorpus(),
    field.rows(25),
  ];
}

export const terms = {
  label: "Terms",
  title: () => "Terms",
  heading: () => "Terms of the field",
  lede: () => "Click a term for the lines of its commonest spelling.",
  obstacle: needsText,
  fields,
  help: ({ reference }) =>
    `A term scores high if its words are much commoner here than in ${reference || "general language"}, and it recurs as a whole.`,
  show,
};

// The terms of the corpus's field, each with an example.

import { corpus } from "../core/corpus.js";
import { corpusText, h, runningText, textIn } from "../core/dom.js";
import { score } from "../core/format.js";
import { ngramQuery } from "../core/items.js";
import { languages } from "../core/languages.js";
import { link, pick } from "../core/router.js";
import { numberColumn } from "../widgets/columns.js";
import * as field from "../widgets/fields.js";
import { tablePanel } from "../widgets/panel.js";
import { needsText } from "./word.js";

const FILTERS = ["reference", "lang", "to", "min_freq", "min_docs", "subcorpus", "top", "page"];

function columnsOf({ subcorpus, to }) {
  function term(row) {
    const counted = { layer: null, subcorpus, within: "phrase" };
    const href = link("concordance", { word: ngramQuery(row.term), ...counted });
    return h("a.word.term", { href }, corpusText(row.spelling));
  }
  function translation(row) {
    const href = link("translations", { word: ngramQuery(row.term), layer: null, subcorpus, to });
    if (!row.translation) return h("a.fine", { href }, "Candidates");
    return h("a.word.term", { href }, textIn(to, row.translation_spelling));
  }
  const example = (row) =>
    h("div.term-example", runningText(row.example), row.aligned && runningText(row.aligned, to));
  return [
    { key: "term", label: "Term", cell: term },
    to && { key: "translation", label: "Translation", cell: translation },
    numberColumn("freq", "Freq.", { help: "With its inflected variants." }),
    corpus.documents > 1 && numberColumn("docs", "Documents", { isMinor: true }),
    numberColumn("score", "Score", { format: score, isMinor: true }),
    { key: "example", label: "Example", cell: example, isMinor: Boolean(to) },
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
    !languages.own && field.text("lang", "Language", { placeholder: "automatic", help }),
    field.target("Translate into", "No language"),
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
  help: ({ reference, to }) => [
    `A term scores high if its words are much commoner here than in ${reference || "general language"}, and it recurs as a whole.`,
    to && " Click a translation for the others. The TBX download holds both languages.",
  ],
  show,
};

// The corpus's recurring sequences of words, or its frames with their fillers.

import { corpus } from "../core/corpus.js";
import { corpusText, h } from "../core/dom.js";
import { count, score } from "../core/format.js";
import { ngramQuery } from "../core/items.js";
import { link, pick } from "../core/router.js";
import { measureColumn, numberColumn, scoreColumn, textColumn } from "../widgets/columns.js";
import * as field from "../widgets/fields.js";
import { tablePanel } from "../widgets/panel.js";
import { needsText } from "./word.js";

const KINDS = [
  ["", "N-grams"],
  ["true", "Frames"],
];
const NESTED = [
  ["", "Keep"],
  ["true", "Leave out"],
];
const BOUNDARIES = [
  ["phrase", "Phrase"],
  ["sentence", "Sentence"],
  ["document", "Document"],
];
// Between two tokens that are written as one word, as in export/cells.py.
const INSIDE_A_WORD = /(?<=\p{L}['’])(?<!in['’]) (?=\p{L})|(?<=\p{L}) (?=-\p{L}|['’]s\b|n['’]t\b)/giu;

export const lengthField = (more) =>
  field.text("length", "Words", { initial: "3", help: "Up to 12: such as 4, or 3-5.", ...more });

/** Each n-gram leads to the lines that were counted. */
export function ngramColumn({ corpus, layer, subcorpus, within = "phrase", open_slots: isFrame }) {
  function cell({ ngram }) {
    const word = ngramQuery(ngram, isFrame);
    const href = link("concordance", { word, corpus, layer, subcorpus, within });
    return h("a.word", { href }, corpusText(ngram.replace(INSIDE_A_WORD, "")));
  }
  return { key: "ngram", label: isFrame ? "Frame" : "N-gram", cell };
}

function columnsOf(state, rows) {
  const { by, open_slots: isFrame } = state;
  const evidence = (row) => ({
    from: "ngrams",
    word: ngramQuery(row.ngram, isFrame),
    ...field.counting(state),
  });
  return [
    ngramColumn(state),
    scoreColumn("freq", "Freq.", evidence, { format: count, rows: by === "freq" && rows }),
    numberColumn("per_million", "Per million", { format: score, isMinor: true }),
    corpus.documents > 1 && numberColumn("docs", "Documents", { isMinor: true }),
    by !== "freq" && measureColumn(by, evidence, { rows }),
    isFrame && numberColumn("variants", "Variants", { isMinor: true, help: "Different fillers." }),
    // A phone has room for these or for a score.
    isFrame && textColumn("fillers", "Commonest fillers", { isMinor: by !== "freq" }),
  ];
}

function show(state, signal) {
  const shape = ["length", "open_slots", "maximal", "containing", "by", "top", "page"];
  const options = { ...field.counting(state), ...field.filtering(state), ...pick(state, shape) };
  const title = state.open_slots ? "Frames" : "N-grams";
  const call = { command: "ngrams", options };
  const columns = ({ rows }) => columnsOf(state, rows);
  return tablePanel({ title, call, columns, rankedBy: state.by, signal });
}

function fields() {
  const measures = [...corpus.measures.keys()].filter((name) => name !== "f12");
  const by = field.measure("freq", measures);
  return [
    field.select("open_slots", "List", KINDS, { help: "A frame has one inner word open." }),
    lengthField(),
    { ...by, choices: [["freq", "Frequency"], ...by.choices] },
    field.text("containing", "Containing", { placeholder: "any word" }),
    field.minFreq(),
    field.stopwords(""),
    field.subcorpus(),
    field.extra(
      field.select("maximal", "Nested", NESTED, {
        help: "Those that occur only inside a longer one of the list.",
      }),
      field.minDocs(),
      field.layer(),
      field.select("within", "Within", [...BOUNDARIES, ...field.kindChoices()], {
        initial: "phrase",
        help: "What none may cross.",
      }),
      field.rows(25),
    ),
  ];
}

export const ngrams = {
  label: "Phrases",
  title: () => "N-grams and frames",
  heading: () => "Phrases that recur",
  lede: () => "Click a phrase for its lines, or a score for the evidence behind it.",
  obstacle: needsText,
  fields,
  help: (state) =>
    state.by === "freq"
      ? "A stop list leaves out the phrases that begin or end with a function word."
      : [field.measureHelp(state), " A phrase scores what its weakest split into two parts does."],
  show,
};

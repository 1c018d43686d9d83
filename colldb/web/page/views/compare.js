// Two subcorpora or corpora side by side: their typical words or pairs, or one word's company in each.

import { allBut, described, someOf } from "../core/conditions.js";
import { corpus } from "../core/corpus.js";
import { corpusText, h } from "../core/dom.js";
import { count, score } from "../core/format.js";
import { escaped, ngramQuery, unescaped } from "../core/items.js";
import { pick } from "../core/router.js";
import { ownTable, pairEvidence } from "../evidence/address.js";
import { measureColumn, numberColumn, scoreColumn, wordColumn } from "../widgets/columns.js";
import * as field from "../widgets/fields.js";
import { panel, tablePanel } from "../widgets/panel.js";
import { empty } from "../widgets/states.js";
import { table } from "../widgets/table.js";
import { lengthField, ngramColumn } from "./ngrams.js";
import { pairColumn } from "./pairs.js";
import { needsText } from "./word.js";

const SUBJECTS = [
  ["words", "Words"],
  ["pairs", "Adjacent pairs"],
  ["ngrams", "N-grams"],
  ["collocates", "A word’s collocates"],
];
const KEYNESS = {
  ll: "Log-likelihood ranks by the evidence that something is commoner on one side.",
  log_ratio: "Log ratio ranks by how many times commoner something is on one side, in bits.",
  lrc: "LRC ranks by the log ratio that the evidence supports.",
};
const DIFFERENCE = "The difference in log odds is above 0 where the pair is stronger in A.";
const HOLDING =
  "The documents or speakers, or long stretches where those are few, were assigned to A and B at random, many times. “Chance” is how often any row of either side then differed as much. A row holds up if that is 5% or less.";
const UNTESTED = "These rows are not tested. Words come in bursts, so some are chance.";
const LISTS = [
  ["holding", "What holds up"],
  ["all", "Every row"],
];

const isWithin = (state) => !state.reference;
const isAboutWord = (state) => state.what === "collocates";
const isAboutNgrams = (state) => state.what === "ngrams";
const onlyHolding = (state) => state.list === "holding";

function chance(p) {
  if (p === null) return "not tested";
  return p < 0.001 ? "< 0.1%" : `${(100 * p).toFixed(1)}%`;
}

const chanceColumn = numberColumn("p", "Chance", {
  format: chance,
  help: "How often chance alone gives any row so large a difference.",
});
const sideName = ({ letter, name }) => [
  h(`span.side.side-${letter.toLowerCase()}`, letter),
  h("bdi", name),
];

/** A and B, each with its `corpus`, the `subcorpus` in it, and what the reader has `chosen`. */
function sidesOf({ a, b, reference, subcorpus }) {
  if (!reference) {
    const side = (letter, chosen, other) => ({
      letter,
      chosen,
      name: chosen ? described(chosen) : "the rest",
      corpus: corpus.name,
      subcorpus: chosen || allBut(other),
    });
    return [side("A", a, b), side("B", b, a)];
  }
  const name = subcorpus ? `${corpus.name}: ${described(subcorpus)}` : corpus.name;
  return [
    { letter: "A", name, corpus: corpus.name, subcorpus: subcorpus || null, chosen: subcorpus },
    { letter: "B", name: reference, corpus: reference, subcorpus: null },
  ];
}

/** A row of `keywords` as it would be with B named first. Each score of keyness changes its sign. */
const fromB = (row, by) => ({
  ...row,
  freq_a: row.freq_b,
  docs_a: row.docs_b,
  per_million_a: row.per_million_b,
  per_million_b: row.per_million_a,
  f12: row.f2 - row.f12,
  f1: row.n - row.f1,
  [by]: row[by] && -row[by],
});

/** The rows that are typical of one side, which is `a` in them. */
function half(state, own, other, rows) {
  const { by, layer } = state;
  const { letter } = own;
  const place = { layer, ...pick(own, ["corpus", "subcorpus"]) };
  const evidence = (row, measure) => ({
    from: "keywords",
    ...(isAboutNgrams(state)
      ? { word: ngramQuery(row.ngram), within: "phrase" }
      : { word: escaped(row.word) }),
    ...(state.what === "pairs" && { collocate: escaped(row.collocate), left: 0, right: 1 }),
    ...ownTable(row, measure),
    ...place,
  });
  const rate = (key, label, side) =>
    numberColumn(key, label, { format: score, isMinor: true, help: `Per million in ${side}.` });
  const items = {
    words: wordColumn("word", "Word", "collocates", place),
    pairs: pairColumn(place),
    ngrams: ngramColumn(place),
  };
  const columns = [
    items[state.what] ?? items.words,
    numberColumn("freq_a", "Freq.", { isMinor: true }),
    // There is room for this or for the chance, which allows for the documents.
    !onlyHolding(state) && numberColumn("docs_a", "Documents", { isMinor: true }),
    rate("per_million_a", "Per million", letter),
    rate("per_million_b", `… in ${other.letter}`, other.letter),
    measureColumn(by, evidence, { rows }),
    onlyHolding(state) && chanceColumn,
  ];
  const name = `order_${letter.toLowerCase()}`;
  const nothing = `Nothing ${state.page ? "more " : ""}is typical of ${letter}.`;
  return h(
    `section.of-${letter.toLowerCase()}`,
    h("h3", sideName(own)),
    rows.length
      ? table({ label: `Typical of ${letter}`, name, rankedBy: by, columns, rows })
      : h("p.note", nothing),
  );
}

/** What is typical of each side, from one test. */
function keywords(state, [a, b], signal) {
  const options = {
    reference: state.reference,
    a: a.chosen,
    b: b.chosen,
    both_sides: true,
    pairs: state.what === "pairs",
    test: onlyHolding(state) ? state.test : "tokens",
    top: 2 * state.top,
    ...pick(state, ["length", "by", "min_freq", "stopwords", "layer", "page"]),
  };
  function draw({ rows }) {
    const leansToA = (row) => row.f12 > row.expected;
    const ofB = rows.filter((row) => !leansToA(row)).map((row) => fromB(row, state.by));
    return h("div.halves", half(state, a, b, rows.filter(leansToA)), half(state, b, a, ofB));
  }
  return panel({ title: "Typical of each side", call: { command: "keywords", options }, draw, signal });
}

function company(state, [a, b], signal) {
  const { word, reference } = state;
  const advice = "Type one in “Word” to see how its company differs between A and B.";
  if (!word) return empty("Name a word", advice);
  const options = {
    word,
    a: a.chosen,
    b: b.chosen,
    reference,
    ...field.counting(state),
    subcorpus: null,
    ...pick(state, ["test", "min_freq", "stopwords", "top", "page"]),
    significance: onlyHolding(state) ? null : 1,
  };
  const sides = { a, b };
  const evidence = (measure, side) => (row) => ({
    ...pairEvidence(word, row.collocate, state),
    a: a.subcorpus,
    b: b.subcorpus,
    ...(reference && { corpus_a: a.corpus, corpus_b: b.corpus }),
    ...pick(sides[side ?? (row.difference > 0 ? "a" : "b")], ["corpus", "subcorpus"]),
    measure,
    odds: side
      ? null
      : [row.log_odds_a, row.log_odds_b, row.low, row.high].map((n) => n?.toFixed(4)).join(","),
  });
  const ofSide = (side, letter = side.toUpperCase()) => [
    scoreColumn(`f12_${side}`, `Freq. ${letter}`, evidence("f12", side), { format: count }),
    scoreColumn(`log_dice_${side}`, `logDice ${letter}`, evidence("log_dice", side), { isMinor: true }),
  ];
  const interval = (row) => (row.low === null ? "–" : `${score(row.low)} to ${score(row.high)}`);
  const columns = ({ rows }) => [
    wordColumn("collocate", "Collocate", "collocates", { subcorpus: null }),
    ...ofSide("a"),
    ...ofSide("b"),
    scoreColumn("difference", "Difference", evidence("log_odds"), { rows }),
    numberColumn("low", "95% interval", { cell: interval, isMinor: true }),
    chanceColumn,
  ];
  const title = [corpusText(unescaped(word)), " in ", sideName(a), " and ", sideName(b)];
  const call = { command: "compare", options };
  return tablePanel({ title, label: "Collocates in A and B", call, columns, signal });
}

function show(state, signal) {
  const advice = "It is set against B, or else against all the rest.";
  if (!state.a && !state.reference) return empty("Choose the text of A", advice);
  return (isAboutWord(state) ? company : keywords)(state, sidesOf(state), signal);
}

function fields() {
  const first = corpus.time ?? corpus.splits[0];
  const [initial, subcorpus] = [first && someOf(first), field.subcorpus()];
  return [
    field.reference(corpus.hasParts && "A part of this corpus"),
    subcorpus && { ...subcorpus, when: (state) => !isWithin(state) },
    field.documents("a", "A", { initial, placeholder: "Choose…", when: isWithin }),
    field.documents("b", "B", { placeholder: "The rest", when: isWithin }),
    field.select("what", "Compare", SUBJECTS, { initial: "words" }),
    field.text("word", "Word", { when: isAboutWord }),
    lengthField({ when: isAboutNgrams }),
    { ...field.measure("ll", Object.keys(KEYNESS)), when: (state) => !isAboutWord(state) },
    field.select("list", "List", LISTS, {
      initial: "holding",
      standsFor: { "significance=1": "all", "test=tokens": "all" },
    }),
    field.independent((state) => onlyHolding(state) || isAboutWord(state)),
    field.minFreq(5),
    field.stopwords(),
    field.extra(field.pairing(5, 5, isAboutWord), field.layer(), field.rows(20)),
  ];
}

export const compare = {
  label: "Compare",
  title: () => "Compare",
  heading: (state) => (isWithin(state) ? "Compare two subcorpora" : "Compare two corpora"),
  lede: () => "What sets one group of documents or speakers apart from another.",
  obstacle: () =>
    needsText() ||
    (!corpus.hasParts &&
      !field.otherCorpora().length &&
      "A comparison needs two documents or more, or speakers."),
  fields,
  help: (state) =>
    isAboutWord(state)
      ? `${DIFFERENCE} ${HOLDING}`
      : `${KEYNESS[state.by]} ${onlyHolding(state) ? HOLDING : UNTESTED}`,
  show,
};

// A word's collocates by grammatical relation, or those of two words side by side.

import { corpus } from "../core/corpus.js";
import { corpusText, h } from "../core/dom.js";
import { count, measureName, measureValue } from "../core/format.js";
import { pick } from "../core/router.js";
import { pairEvidence } from "../evidence/address.js";
import { meter } from "../widgets/charts.js";
import { scoreLink, wordLink } from "../widgets/columns.js";
import * as field from "../widgets/fields.js";
import { panel } from "../widgets/panel.js";
import { columnHead, numberHead, plainTable } from "../widgets/table.js";
import { needsText, wordTitle } from "./word.js";

const MEASURES = ["log_dice", "ll", "pmi", "t_score", "f12"];
const LEANING =
  "In each relation, the first collocates lean to the word on the left, and the last to that on the right.";
const UNTAGGED =
  "This corpus has no annotation. Load it with a tagger to see subjects, objects and modifiers.";

function evidenceOf(word, { collocate, relation }, state) {
  const counted = { ...pick(state, ["pos", "layer", "subcorpus", "cql"]), relation };
  return { ...pairEvidence(word, collocate, counted), about: relation, measure: state.by };
}

/** A relation's name has ~ where the word stands. */
const nameOf = (relation, word) =>
  h("h3", relation.split("~").map((part, i) => [i > 0 && h("i", corpusText(word)), part]));

function relationCard(relation, rows, state) {
  const { by } = state;
  function entry(row) {
    const evidence = evidenceOf(state.word, row, state);
    const numbers = h(
      "tr",
      h("td", wordLink(row.collocate, "sketch")),
      h("td.number", scoreLink(count(row.f12), { ...evidence, measure: "f12" })),
      by !== "f12" && h("td.number", scoreLink(measureValue(by, row[by]), evidence)),
    );
    const example = h("td.example.fine", { colspan: numbers.children.length }, corpusText(row.example));
    return h("tbody", numbers, h("tr", example));
  }
  const heads = ["Freq.", by !== "f12" && measureName(by)].filter(Boolean);
  const head = h("tr", columnHead(nameOf(relation, rows[0].word)), heads.map(numberHead));
  return h("table.data.relation", h("thead", head), rows.map(entry));
}

/** Each collocate stands between the two words' numbers, from the first word's own to the second's. */
function contrastCard(relation, rows, state) {
  const { by } = state;
  const most = Math.max(...rows.map((row) => Math.max(row[by] ?? 0, row[`versus_${by}`] ?? 0)));
  function side(row, word, prefix) {
    const [freq, value] = [row[`${prefix}f12`], row[prefix + by]];
    if (!freq) return h("td", "–");
    const number = scoreLink(measureValue(by, value), evidenceOf(word, row, state));
    const times = by !== "f12" && h("small", `${count(freq)}×`);
    return h("td", h("span.half.row", number, times, meter(Math.max(0, value) / most)));
  }
  const entry = (row) => [
    side(row, state.word, ""),
    h("th", { scope: "row", title: row.example }, wordLink(row.collocate, "sketch")),
    side(row, state.versus, "versus_"),
  ];
  const heads = [corpusText(rows[0].word), nameOf(relation, "…"), corpusText(rows[0].versus)];
  return plainTable(".data.contrast", heads.map(columnHead), rows.map(entry));
}

function show(asked, signal) {
  // Left to choose lemmas, the service also takes a form for its lemma.
  const state = { ...asked, layer: asked.layer === "lemma" ? "" : asked.layer };
  const filters = ["min_freq", "min_docs", "stopwords", "pos", "layer", "subcorpus", "top"];
  const options = pick(state, ["word", "versus", "cql", "by", ...filters]);
  function draw({ rows }) {
    const relations = [...Map.groupBy(rows, (row) => row.relation)];
    const card = state.versus ? contrastCard : relationCard;
    const cards = relations.map(([relation, its]) => card(relation, its, state));
    return [
      h("div.relations", cards),
      relations.some(([, its]) => its.length >= state.top) &&
        h("p.note", `Each relation shows its first ${state.top}. For more, raise “Rows” under “More”.`),
      state.versus && h("p.note", LEANING),
      !corpus.tags.length && h("p.note", UNTAGGED),
    ];
  }
  const title = state.versus ? `Two sketches, by ${measureName(state.by)}` : "Sketch";
  const call = { command: "sketch", options };
  return panel({ title, call, draw, signal, hasCaption: !state.versus });
}

export const sketch = {
  tab: () => "Sketch",
  title: wordTitle("sketch"),
  obstacle: needsText,
  fields: () => [
    field.text("versus", "Beside", {
      placeholder: "a second word",
      help: "A word whose sketch to show beside this one.",
    }),
    field.measure("log_dice", MEASURES),
    field.minFreq(),
    field.stopwords(),
    field.sketchLayer(),
    field.subcorpus(),
    field.extra(field.partOfSpeech(), field.minDocs(), field.rows(10)),
  ],
  help: field.measureHelp,
  show,
};

// A word's collocates by grammatical relation.

import { corpus } from "../core/corpus.js";
import { corpusText, h } from "../core/dom.js";
import { count, measureName, measureValue } from "../core/format.js";
import { pick } from "../core/router.js";
import { pairEvidence } from "../evidence/address.js";
import { scoreLink, wordLink } from "../widgets/columns.js";
import * as field from "../widgets/fields.js";
import { panel } from "../widgets/panel.js";
import { needsText, wordTitle } from "./word.js";

const MEASURES = ["log_dice", "ll", "pmi", "t_score", "f12"];

function relationCard(relation, rows, state) {
  const { by } = state;
  function entry(row) {
    const counted = { ...pick(state, ["pos", "layer", "subcorpus"]), relation };
    const pair = pairEvidence(state.word, row.collocate, counted);
    const evidence = { ...pair, about: relation, measure: by };
    const numbers = h(
      "tr",
      h("td", wordLink(row.collocate, "sketch")),
      h("td.number", scoreLink(count(row.f12), { ...evidence, measure: "f12" })),
      by !== "f12" && h("td.number", scoreLink(measureValue(by, row[by]), evidence)),
    );
    const example = h("td.example", { colspan: numbers.children.length }, corpusText(row.example));
    return h("tbody", numbers, h("tr", example));
  }
  const name = relation
    .split("~")
    .map((part, i) => [i > 0 && h("i", corpusText(rows[0].word)), part]);
  const heads = ["Freq.", by !== "f12" && measureName(by)].filter(Boolean);
  return h(
    "table.data.relation",
    h(
      "thead",
      h(
        "tr",
        h("th", { scope: "col" }, h("h3", name)),
        heads.map((head) => h("th.number", { scope: "col" }, head)),
      ),
    ),
    rows.map(entry),
  );
}

function show(state, signal) {
  const options = pick(state, [
    "word",
    "by",
    "min_freq",
    "stopwords",
    "pos",
    "layer",
    "subcorpus",
    "top",
  ]);
  function draw({ rows }) {
    const relations = [...Map.groupBy(rows, (row) => row.relation)];
    return [
      h(
        "div.relations",
        relations.map(([relation, its]) => relationCard(relation, its, state)),
      ),
      !corpus.tags.length &&
        h(
          "p.note",
          "This corpus has no annotation. Load it with a tagger to see subjects, objects and modifiers.",
        ),
    ];
  }
  return panel({ title: "Sketch", call: { command: "sketch", options }, draw, signal });
}

export const sketch = {
  tab: () => "Sketch",
  title: wordTitle("sketch"),
  obstacle: needsText,
  fields: () => [
    field.measure("log_dice", MEASURES),
    field.minFreq(),
    field.stopwords(),
    field.layer(),
    field.subcorpus(),
    field.extra(field.partOfSpeech(), field.rows(10)),
  ],
  help: field.measureHelp,
  show,
};

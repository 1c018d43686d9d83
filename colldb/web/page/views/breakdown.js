// A query's hits, counted by what matched, by a neighbour, or by metadata.

import { corpus } from "../core/corpus.js";
import { corpusText } from "../core/dom.js";
import { pick } from "../core/router.js";
import { frequencyColumns } from "../widgets/columns.js";
import * as field from "../widgets/fields.js";
import { panel } from "../widgets/panel.js";
import { table } from "../widgets/table.js";
import { needsText, wordTitle } from "./word.js";

const groups = () => [
  ["match", "What matched"],
  ...(corpus.tags.length > 0 ? [["match.pos", "Its parts of speech"]] : []),
  ["L1", "The word before"],
  ["R1", "The word after"],
  ["document", "Document"],
  ...field.asChoices(corpus.fields.map(({ name }) => name)),
];

function show(state, signal) {
  const chosen = pick(state, ["group", "cql", "layer", "subcorpus", "within", "top", "page"]);
  function draw({ rows, columns: [key] }) {
    const label = new Map(groups()).get(state.group) ?? key;
    const cell = (row) => (row[key] === null ? "–" : corpusText(String(row[key])));
    const columns = [{ key, label, cell }, ...frequencyColumns()];
    return table({ label: "Hits", rankedBy: "freq", columns, rows });
  }
  const call = { command: "hits", options: { query: state.word, ...chosen } };
  return panel({ title: "Hits", call, draw, signal });
}

export const breakdown = {
  tab: () => "Breakdown",
  title: wordTitle("hits"),
  obstacle: needsText,
  fields: () => [
    field.select("group", "Count by", groups(), { initial: "match" }),
    field.subcorpus(),
    field.extra(field.layer(), field.within(), field.rows(25)),
  ],
  help: () => "Counted by documents or metadata, a rate is of that group's own tokens.",
  show,
};

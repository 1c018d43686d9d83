// A query's hits, counted by what matched, by a neighbour, by metadata, or by an attribute of regions.

import { corpus, fieldNamed, isMerged, isRange } from "../core/corpus.js";
import { score } from "../core/format.js";
import { pick } from "../core/router.js";
import { numberColumn, textColumn } from "../widgets/columns.js";
import * as field from "../widgets/fields.js";
import { tablePanel } from "../widgets/panel.js";
import { needsText, wordTitle } from "./word.js";

const groups = () => [
  ["match", "What matched"],
  ...(corpus.tags.length > 0 ? [["match.pos", "Its parts of speech"]] : []),
  ["L1", "The word before"],
  ["R1", "The word after"],
  ["document", "Document"],
];

/** Gives each row the tokens of its value. The overview has them for the whole corpus. */
function sizeColumn({ group, subcorpus, layer }, rows) {
  const about = fieldNamed(group);
  if (!about?.sizes?.length || isRange(about) || subcorpus || isMerged(layer)) return null;
  for (const row of rows) row.tokens = about.sizes[about.values.indexOf(String(row[group]))] ?? null;
  return numberColumn("tokens", "Tokens");
}

function show(state, signal) {
  const chosen = pick(state, ["group", "cql", "layer", "subcorpus", "within", "top", "page"]);
  const label = new Map(groups()).get(state.group);
  const columns = ({ columns: [key], rows }) => [
    textColumn(key, label ?? key),
    numberColumn("freq", "Freq."),
    sizeColumn(state, rows),
    numberColumn("per_million", "Per million", { format: score }),
    numberColumn("docs", "Documents", { isMinor: true }),
  ];
  const call = { command: "hits", options: { query: state.word, ...chosen } };
  return tablePanel({ title: "Hits", call, columns, rankedBy: "freq", signal });
}

export const breakdown = {
  tab: () => "Breakdown",
  title: wordTitle("hits"),
  obstacle: needsText,
  fields: () => [
    field.select("group", "Count by", [...groups(), ...field.columnChoices(corpus.columns)], {
      initial: "match",
    }),
    field.subcorpus(),
    field.extra(field.layer(), field.within(), field.rows(25)),
  ],
  help: () => "Counted by documents, metadata or speakers, a rate is of that group's own tokens.",
  show,
};

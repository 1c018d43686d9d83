// The words that keep the same company as a word.

import { corpusText, h, joined } from "../core/dom.js";
import { escaped } from "../core/items.js";
import { pick } from "../core/router.js";
import { scoreColumn, wordColumn } from "../widgets/columns.js";
import * as field from "../widgets/fields.js";
import { panel } from "../widgets/panel.js";
import { table } from "../widgets/table.js";
import { wordTitle } from "./word.js";

const contextsOf = (row) => (row.shared_contexts ? row.shared_contexts.split(", ") : []);

function show(state, signal) {
  const counting = field.counting(state);
  const options = {
    ...counting,
    ...pick(state, ["word", "min_word_freq", "stopwords", "top", "page"]),
  };
  const evidence = (row) => ({
    ...counting,
    from: "similar",
    word: state.word,
    collocate: escaped(row.word),
    score: row.cosine,
    contexts: contextsOf(row).map(escaped).join(","),
  });
  function draw({ rows }) {
    const cell = (row) => h("span.soft", joined(contextsOf(row).map(corpusText), ", "));
    const columns = [
      wordColumn("word", "Word", "similar"),
      scoreColumn("cosine", "Cosine", evidence, { rows, format: (n) => n.toFixed(3) }),
      { key: "shared_contexts", label: "Shared contexts", cell },
    ];
    return h("div.similar", table({ label: "Similar words", rankedBy: "cosine", columns, rows }));
  }
  return panel({ title: "Similar words", call: { command: "similar", options }, draw, signal });
}

export const similar = {
  tab: () => "Similar",
  title: wordTitle("similar words"),
  fields: () => [
    field.pairing(2, 2),
    field.number("min_word_freq", "Least word freq.", { placeholder: "auto" }),
    field.stopwords(),
    field.subcorpus(),
    field.extra(field.layer(), field.within(), field.rows(20)),
  ],
  help: () =>
    "Words are alike if they have the same collocates. A cosine of 1 means just the same; 0, none shared.",
  show,
};

// How a query is translated, in a parallel corpus.

import { h, runningText, textIn } from "../core/dom.js";
import { count, counted, percent } from "../core/format.js";
import { languageName, otherLanguages } from "../core/languages.js";
import { pick } from "../core/router.js";
import { translationEvidence, unitsLink } from "../evidence/translation.js";
import { numberColumn, scoreColumn } from "../widgets/columns.js";
import * as field from "../widgets/fields.js";
import { panel } from "../widgets/panel.js";
import { table } from "../widgets/table.js";
import { wordTitle } from "./word.js";

const OPTIONS = ["to", "cql", "layer", "subcorpus", "length", "min_freq", "top", "page"];

function columnsOf(rows, state) {
  const evidence = (row) => translationEvidence(state.word, row.translation, state);
  function translation(row) {
    const href = unitsLink(evidence(row), "aligned");
    return h("a.word.term", { href }, textIn(state.to, row.translation));
  }
  function otherwise({ others, ...row }) {
    const title = `${counted(others, "unit")} where it is translated otherwise`;
    const href = unitsLink(evidence(row), "not_aligned");
    return others ? h("a.score", { href, title, "aria-label": title }, count(others)) : "0";
  }
  const example = (row) =>
    h("div.term-example", runningText(row.example), runningText(row.aligned, state.to));
  return [
    { key: "translation", label: "Translation", cell: translation },
    numberColumn("f12", "Units", { help: "The translation units that have both." }),
    numberColumn("share", "Share", { format: percent, isMinor: true, help: "Of the query’s units." }),
    numberColumn("others", "Otherwise", { cell: otherwise, help: "Its units without this translation." }),
    scoreColumn("score", "Score", evidence, { rows }),
    { key: "example", label: "Example", cell: example, isMinor: true },
  ];
}

const withShare = (row) => ({ ...row, share: row.f12 / row.word_freq, others: row.word_freq - row.f12 });

function show(state, signal) {
  const call = { command: "translate", options: { query: state.word, ...pick(state, OPTIONS) } };
  function draw(answer) {
    const rows = answer.rows.map(withShare);
    return table({ label: "Translations", rankedBy: "score", columns: columnsOf(rows, state), rows });
  }
  return panel({ title: `In ${languageName(state.to)}`, call, draw, signal });
}

export const translations = {
  tab: () => "Translations",
  title: wordTitle("translations"),
  obstacle: () =>
    !otherLanguages().length &&
    "This corpus has no translations. They come from a translation memory or other parallel text.",
  fields: () => [
    field.target("Into"),
    field.number("length", "Most words", { initial: 4, min: 1, max: 8, isMinor: true }),
    field.subcorpus(),
    field.extra(field.layer(), field.number("min_freq", "Least units", { placeholder: "any" }), field.rows(10)),
  ],
  help: () =>
    "Click a translation for its lines side by side, and the number under “Otherwise” for the lines without it.",
  show,
};

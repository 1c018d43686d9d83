// The kinds of column and cell that the tables share.

import { corpus } from "../core/corpus.js";
import { corpusText, h } from "../core/dom.js";
import { count, measureName, measureValue, score } from "../core/format.js";
import { escaped } from "../core/items.js";
import { link } from "../core/router.js";
import { evidenceLink } from "../evidence/address.js";
import { meter } from "./charts.js";

/** `place` holds further parameters of the address, such as another corpus. */
export function wordLink(word, view = "collocates", place = {}) {
  return h("a.word", { href: link(view, { word: escaped(word), ...place }) }, corpusText(word));
}

export function scoreLink(text, evidence) {
  const title = "Show what lies behind this number";
  return h("a.score", { href: evidenceLink(evidence), title }, text);
}

export function textColumn(key, label, more) {
  return { key, label, cell: (row) => corpusText(String(row[key] ?? "–")), ...more };
}

export const wordColumn = (key, label, view, place) =>
  textColumn(key, label, { cell: (row) => wordLink(row[key], view, place) });

export function numberColumn(key, label, { format = count, ...more } = {}) {
  return { key, label, isNumber: true, cell: (row) => format(row[key]), ...more };
}

/** Numbers that open `evidence(row)`. Given the rows, each also has a bar. */
export function scoreColumn(key, label, evidence, { rows, format = score, ...more } = {}) {
  const most = rows && Math.max(...rows.map((row) => Math.abs(row[key])));
  const style = rows && {
    "--digits": `${Math.max(...rows.map((row) => format(row[key]).length))}ch`,
  };
  function cell(row) {
    if (row[key] === null) return "–";
    const number = scoreLink(format(row[key]), evidence(row));
    return rows ? h("span.metered", { style }, number, meter(row[key] / most)) : number;
  }
  return { key, label, isNumber: true, cell, ...more };
}

export function measureColumn(measure, evidence, more) {
  const help = corpus.measures.get(measure)?.description;
  const format = (n) => measureValue(measure, n);
  const ofRow = (row) => ({ ...evidence(row, measure), measure });
  return scoreColumn(measure, measureName(measure), ofRow, { help, format, ...more });
}

/** The measures that stand beside the one that ranks. */
export const shownMeasures = (by) =>
  [...new Set([by, "log_dice", "pmi", "ll"])].filter((m) => m !== "f12");

/** The numbers of a row of `pairs` or `collocates`. */
export function pairColumns(rows, by, evidence) {
  const measure = (name, more) => measureColumn(name, evidence, name === by ? { rows } : more);
  const help = "How often chance would bring them together.";
  return [
    { ...measure("f12"), label: "Freq." },
    numberColumn("expected", "Expected", { format: score, isMinor: true, help }),
    ...shownMeasures(by).map((name) => measure(name, { isMinor: true })),
  ];
}

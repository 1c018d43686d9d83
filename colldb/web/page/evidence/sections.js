// The parts of an explanation.

import { corpus } from "../core/corpus.js";
import { corpusText, h } from "../core/dom.js";
import { count, counted, measureName, measureValue, percent, score } from "../core/format.js";
import { barList, columnChart } from "../widgets/charts.js";
import { columnHead, plainTable, rowHead, scroller } from "../widgets/table.js";

export const section = (title, ...content) => h("section.part", h("h3", title), content);

const typeset = (formula) => formula.replaceAll(" * ", " × ").replaceAll(" - ", " − ");

/** A result, under the steps that lead to it. */
export function working(name, value, steps, description) {
  const lines = [...new Set([...steps.map(typeset), value])].map((line) => h("code", line));
  return h(
    "div.working",
    h("p.result.row", h("span", name), h("b", value)),
    h("p.note", description),
    h("div.steps.shaded", lines),
  );
}

export function measureWorking({ item, value, detail, worked }) {
  const description = corpus.measures.get(item)?.description;
  return working(measureName(item), measureValue(item, value), [detail, worked], description);
}

export function otherMeasures(measures) {
  const summary = ({ item, value }) =>
    h("summary", h("span", measureName(item)), h("b", measureValue(item, value)));
  const entry = (measure) => h("details", summary(measure), measureWorking(measure));
  return measures.length > 0 && section("Other measures", h("div.measures", measures.map(entry)));
}

/** `rows` and `columns` each name two. */
export function twoByTwo({ observed, expected }, rows, columns) {
  const rounded = (n) => (n >= 1000 ? count(Math.round(n)) : score(n));
  const cell = (i) =>
    h(i ? "td" : "td.together", h("b", count(observed[i])), h("span.fine", rounded(expected[i])));
  const row = (name, i) => [rowHead(name), cell(2 * i), cell(2 * i + 1)];
  const heads = [h("td"), columns.map(columnHead)];
  const ratio = observed[0] / expected[0];
  return section(
    "Observed and expected",
    scroller("2×2 table", plainTable(".two-by-two", heads, rows.map(row))),
    h(
      "p.note",
      "Under each count (O) is what chance would give (E).",
      Number.isFinite(ratio) &&
        ` The shaded count is ${ratio >= 100 ? count(Math.round(ratio)) : score(ratio)} times its E.`,
    ),
  );
}

export function distances(facts, word, collocate) {
  if (facts.length < 2) return null;
  const bar = ({ item, value }) => ({
    label: item.replace("-", "−"),
    value,
    title: `${item}: ${counted(value, "time")}`,
  });
  const [before, after] = [-1, 1].map((sign) =>
    facts.filter((fact) => sign * fact.item > 0).map(bar),
  );
  const bars = [...before, { label: "•", value: null }, ...after];
  return section(
    "Distance",
    columnChart(bars, { label: "Meetings at each distance", hasValues: bars.length <= 21 }),
    h("p.note", "Where ", collocate, " stands, in words before (−) or after (+) ", word, "."),
  );
}

export function sampleLines({ lines }) {
  const line = ({ item, detail }) => h("p", corpusText(detail), " ", h("small", corpusText(item)));
  return section("Some lines", lines.map(line));
}

export function spread({ documents, spread: { docs, documents: all, top_doc_share: share, dp } }) {
  if (!documents.length || all < 2) return null;
  return section(
    "Spread",
    barList(documents.map(({ item, value }) => ({ label: item, value }))),
    h(
      "p.note",
      documents.length < docs && `These are the ${documents.length} documents that have it most. `,
      `In ${count(docs)} of ${counted(all, "document")}, and ${percent(share)} in one of them. `,
      `DP is ${score(dp)}, where 0 is an even spread and 1 is all in one place.`,
    ),
  );
}

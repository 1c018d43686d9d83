// The numbers behind a score, as `{ observed, expected, measures }`: from `explain`, or else from
// a row's own table. The four cells come row by row.

import { corpus } from "../core/corpus.js";

const CELLS = ["11", "12", "21", "22"];

export function explained(rows) {
  const section = (name) => rows.filter((row) => row.section === name);
  const values = (name) => section(name).map((row) => row.value);
  return {
    observed: values("observed"),
    expected: values("expected"),
    measures: section("measures"),
    splits: section("splits"),
    weakest: section("weakest"),
    distances: section("distances"),
    documents: section("documents"),
    lines: section("lines"),
    spread: Object.fromEntries(section("dispersion").map((row) => [row.item, row.value])),
  };
}

function worked(formula, symbols) {
  const seen = CELLS.filter((cell) => symbols[`O${cell}`]);
  return formula
    .replace(
      /sum of (.*)/,
      (_, summand) => `(${seen.map((cell) => summand.replaceAll("ij", cell)).join(" + ")})`,
    )
    .replace(/\b(?:[OE](?:\d\d)?|f[12]|n)\b/g, (name) => {
      const value = symbols[name];
      return Number.isInteger(value) ? value : Number(value.toPrecision(7));
    });
}

export function ofTable({ table, measure, score }) {
  const [f12, f1, f2, n] = table.split(",").map(Number);
  const observed = [f12, f1 - f12, f2 - f12, n - f1 - f2 + f12];
  const expected = [f1, n - f1].flatMap((row) => [f2, n - f2].map((column) => (row * column) / n));
  const symbols = { O: f12, E: expected[0], f1, f2, n };
  CELLS.forEach((cell, i) =>
    Object.assign(symbols, { [`O${cell}`]: observed[i], [`E${cell}`]: expected[i] }),
  );
  const [detail] = (corpus.measures.get(measure)?.formula ?? "").split(";");
  const measures = [
    { item: measure, value: Number(score), detail, worked: worked(detail, symbols) },
  ];
  return { observed, expected, measures };
}

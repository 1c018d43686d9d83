// A word's frequency and company along a metadata column: time, where the corpus has it.

import { ask } from "../core/api.js";
import { both, inBin } from "../core/conditions.js";
import { corpus, extent, fieldNamed, isRange } from "../core/corpus.js";
import { h } from "../core/dom.js";
import { counted, roundStep, score } from "../core/format.js";
import { escaped } from "../core/items.js";
import { pick } from "../core/router.js";
import { evidenceLink } from "../evidence/address.js";
import { barList, columnChart } from "../widgets/charts.js";
import { wordLink } from "../widgets/columns.js";
import * as field from "../widgets/fields.js";
import { panel } from "../widgets/panel.js";
import { awaited, empty, hint } from "../widgets/states.js";
import { scroller } from "../widgets/table.js";
import { needsText, wordTitle } from "./word.js";

const USUAL_BINS = 25;
const MOST_SLOTS = 200;
const FOLLOWED = 24;
const TITLES = { tokens: "Leading collocates", documents: "Tested collocates" };
const UNTESTED =
  "These describe the texts, and a single document can put one here. For a test, choose “Only those that hold up”.";

function usualWidth(column) {
  if (!isRange(column)) return null;
  const [low, high] = extent(column);
  if (column.type === "date" && high - low < 2 && column.values.length) return null;
  const width = roundStep((high - low) / USUAL_BINS || 1);
  return Number.isInteger(low) && Number.isInteger(high) ? Math.max(1, width) : width;
}

/** 1900–1949 for whole numbers, and else 0.5–<1. */
function rangeOf(column, start, width) {
  if (!width) return String(start);
  const isWhole = Number.isInteger(width) && !column.has_fractions;
  const end = isWhole ? start + width - 1 : `<${Number((start + width).toPrecision(12))}`;
  return end === start ? String(start) : `${start}${start < 0 ? " to " : "–"}${end}`;
}

/** The column and its bins: the options that ask for them, and the name and documents of each. */
function binsOf(state) {
  const column = fieldNamed(state.across);
  const width = Number(state.bin) || usualWidth(column);
  const label = ({ bin, little_text: isThin }) => rangeOf(column, bin, width) + (isThin ? "*" : "");
  return {
    column,
    width,
    label,
    options: { across: column.name, bin: width, ...pick(state, ["layer", "subcorpus"]) },
    documents: (bin) => both(state.subcorpus, inBin(column, bin, width)),
  };
}

/** Bins with no documents keep their place on the axis. */
function withGaps(bars, { width, label }) {
  const slot = (bar) => Math.round((bar.bin - bars[0].bin) / width);
  if (!width || slot(bars.at(-1)) > MOST_SLOTS) return bars;
  const slots = new Map(bars.map((bar) => [slot(bar), bar]));
  const gap = (i) => ({
    label: label({ bin: Number((bars[0].bin + i * width).toPrecision(12)) }),
    value: 0,
  });
  return Array.from({ length: slot(bars.at(-1)) + 1 }, (_, i) => slots.get(i) ?? gap(i));
}

function frequencyPanel({ word, layer }, bins, signal) {
  function bar(row) {
    const { bin, freq, per_million: value, tokens, low, high } = row;
    const interval = low === null ? "" : `, 95% interval ${score(low)} to ${score(high)}`;
    const size = `${counted(freq, "occurrence")} in ${counted(tokens, "token")}`;
    return {
      bin,
      label: bins.label(row),
      value,
      ends: low !== null && [low, high],
      isFaint: row.little_text,
      title: `${bins.label(row)}: ${score(value)} per million${interval} (${size})`,
      href: freq > 0 && evidenceLink({ word, layer, subcorpus: bins.documents(bin) }),
    };
  }
  const draw = ({ rows }) =>
    isRange(bins.column)
      ? columnChart(withGaps(rows.map(bar), bins), { label: "Frequency per million" })
      : barList(rows.map(bar), score);
  const call = { command: "words", options: { rows: word, ...bins.options } };
  return panel({ title: "Frequency per million", call, draw, signal, advice: "Try another word." });
}

function heatTable(rows, label, evidence) {
  const scores = rows.map((row) => row.log_dice_a).filter((value) => value !== null);
  const [least, most] = [Math.min(...scores), Math.max(...scores)];
  function cell(row) {
    if (row?.log_dice_a === null || !row) return h("td");
    const heat = (row.log_dice_a - least) / (most - least || 1);
    const title = `${row.collocate}, ${label(row)}: logDice ${score(row.log_dice_a)}, ${counted(row.f12_a, "time")}`;
    const about = { href: evidenceLink(evidence(row)), title, style: { "--heat": heat } };
    return h("td", h(heat > 0.7 ? "a.is-hot" : "a", about, row.log_dice_a.toFixed(1)));
  }
  const labels = new Map(rows.map((row) => [row.bin, label(row)]));
  const bins = [...labels.keys()];
  const peak = (its) =>
    bins.indexOf(its.reduce((a, b) => (b.log_dice_a > a.log_dice_a ? b : a)).bin);
  const series = [...Map.groupBy(rows, (row) => row.collocate).values()].sort(
    (a, b) => peak(a) - peak(b),
  );
  const line = (its) =>
    h(
      "tr",
      h("th", { scope: "row" }, wordLink(its[0].collocate, "time")),
      bins.map((bin) => cell(its.find((row) => row.bin === bin))),
    );
  const head = h(
    "tr",
    h("td"),
    bins.map((bin) => h("th", { scope: "col" }, h("bdi", labels.get(bin)))),
  );
  return scroller(
    "logDice in each bin",
    h("table.heat", h("thead", head), h("tbody", series.map(line))),
  );
}

/** The bins take turns to name a collocate, each the strongest of its typical ones first. */
function mostTypical(rows) {
  const strongest = rows.toSorted((a, b) => b.log_dice_a - a.log_dice_a);
  const bins = [...Map.groupBy(strongest, (row) => row.bin).values()];
  const ranked = bins.flatMap((its) => its.map((row, rank) => ({ ...row, rank })));
  ranked.sort((a, b) => a.rank - b.rank || b.log_dice_a - a.log_dice_a);
  return [...new Set(ranked.map((row) => row.collocate))].slice(0, FOLLOWED);
}

async function companyPanel(state, bins, signal) {
  const { word, stopwords, min_freq, test } = state;
  const counting = field.counting(state);
  const asked = (more) => ({
    command: "compare",
    options: { word, ...counting, ...bins.options, ...more },
  });
  const leading = state.follow
    ? { rows: [], hints: [] }
    : await ask(asked({ stopwords, min_freq, test, top: 12 }), signal);
  const others = leading.rows.filter((row) => row.collocate !== row.word);
  const collocates = state.follow || mostTypical(others).map(escaped).join(",");
  if (!collocates)
    return empty(
      test === "documents" ? "No collocate holds up across documents" : "No collocate stands out",
      "Widen the bins, lower “Least freq.”, or name some in “Follow”.",
    );
  // A row for a pattern such as tariff* is named by the pattern.
  const followed = state.follow.split(",").map((item) => item.trim());
  const evidence = (row) => ({
    ...counting,
    word,
    collocate: followed.includes(row.collocate) ? row.collocate : escaped(row.collocate),
    measure: "log_dice",
    subcorpus: bins.documents(row.bin),
  });
  return panel({
    title: `${state.follow ? "Chosen collocates" : TITLES[test]}, by logDice`,
    // A p would not allow for the choice of collocates that these same texts have led to.
    call: asked({ collocates, test: state.follow ? "documents" : "tokens" }),
    draw: ({ rows, hints }) => [
      leading.hints.filter((text) => !hints.includes(text)).map((text) => h("div.hints", hint(text))),
      heatTable(rows, bins.label, evidence),
      !state.follow && test === "tokens" && h("p.caption", UNTESTED),
    ],
    hasCaption: false,
    signal,
  });
}

function show(state, signal) {
  if (!fieldNamed(state.across)) return empty("No such column", "Choose another in “Across”.");
  const bins = binsOf(state);
  return [
    frequencyPanel(state, bins, signal),
    awaited(() => companyPanel(state, bins, signal), signal),
  ];
}

function fields() {
  const names = corpus.splits.map(({ name }) => name);
  const hasBins = (state) => corpus.splits.some((f) => f.name === state.across && isRange(f));
  const isChoosing = (state) => !state.follow;
  return [
    field.select("across", "Across", field.asChoices(names), {
      initial: corpus.time?.name ?? names[0],
      resets: ["bin"],
    }),
    field.number("bin", "Bin width", {
      step: "any",
      placeholder: "auto",
      when: hasBins,
      help: "For dates, in years.",
    }),
    field.text("follow", "Follow", {
      placeholder: "typical collocates",
      help: "Collocates to follow, with commas between.",
    }),
    field.select(
      "test",
      "Collocates",
      [
        ["tokens", "Leading ones"],
        ["documents", "Only those that hold up"],
      ],
      { initial: "tokens", when: isChoosing },
    ),
    { ...field.minFreq(5), when: isChoosing },
    { ...field.stopwords(), when: isChoosing },
    field.subcorpus(),
    field.extra(field.pairing(5, 5), field.layer(), field.within()),
  ];
}

export const time = {
  tab: () => (corpus.time ? "Over time" : "By metadata"),
  title: wordTitle("across the corpus"),
  obstacle: () =>
    needsText() ||
    (!corpus.splits.length && "This needs metadata, such as a year. Load the texts with some."),
  fields,
  help: () => "A whisker is a 95% interval by document. Click a bar for its lines, or a cell for the evidence behind it.",
  show,
};

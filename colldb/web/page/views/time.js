// A word's frequency and company along a metadata column or an attribute: time, where the corpus has it.

import { ask } from "../core/api.js";
import { both, inBin } from "../core/conditions.js";
import { corpus, extent, fieldNamed, isRange } from "../core/corpus.js";
import { corpusText, h } from "../core/dom.js";
import { count, counted, roundStep, score } from "../core/format.js";
import { escaped, itemsOf, unescaped } from "../core/items.js";
import { pick } from "../core/router.js";
import { evidenceLink } from "../evidence/address.js";
import { barList, columnChart } from "../widgets/charts.js";
import { wordLink } from "../widgets/columns.js";
import { hintBox } from "../widgets/elements.js";
import * as field from "../widgets/fields.js";
import { rewordedCaption } from "../widgets/messages.js";
import { atMost, panel } from "../widgets/panel.js";
import { awaited, empty, hint } from "../widgets/states.js";
import { columnHead, plainTable, rowHead, scroller } from "../widgets/table.js";
import { needsText, queriesOf, wordTitle } from "./word.js";

const USUAL_BINS = 25;
const MOST_SLOTS = 200;
const LEADING = 12; // in each bin
const FOLLOWED = 24;
const LISTS = { leading: "Leading ones", holding: "Only those that hold up" };
const TITLES = { leading: "Leading collocates", holding: "Tested collocates" };
const NO_GAPS = "Bins with no documents are left out of the axis. Widen the bins to see the gaps.";
const UNTESTED =
  "These describe the texts, and a single document or speaker can put one here. For a test, choose “Only those that hold up”.";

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

const slotOf = (bar, first, width) => Math.round((bar.bin - first.bin) / width);

/** Whether the axis has too many empty bins to keep a place for each. */
function closesGaps(bars, { width }) {
  const last = width ? slotOf(bars.at(-1), bars[0], width) : 0;
  return last > MOST_SLOTS && last >= bars.length;
}

/** Bins with no documents keep their place on the axis. */
function withGaps(bars, { width, label }) {
  const slot = (bar) => slotOf(bar, bars[0], width);
  if (!width || slot(bars.at(-1)) > MOST_SLOTS) return bars;
  const slots = new Map(bars.map((bar) => [slot(bar), bar]));
  const gap = (i) => ({
    label: label({ bin: Number((bars[0].bin + i * width).toPrecision(12)) }),
    value: 0,
  });
  return Array.from({ length: slot(bars.at(-1)) + 1 }, (_, i) => slots.get(i) ?? gap(i));
}

/** A chart for each word of a list such as war,peace, all on one scale. */
function frequencyPanel({ word, cql, layer, within }, bins, signal) {
  const items = queriesOf({ word, cql, layer });
  // A row for a pattern such as tariff* is named by the pattern.
  const itemOf = (row) =>
    items.length === 1 ? word : items.includes(row.word) ? row.word : escaped(row.word);
  function bar(row) {
    const { bin, freq, per_million: value, tokens, low, high } = row;
    const interval = low === null ? "" : `, 95% interval ${score(low)} to ${score(high)}`;
    const size = `${counted(freq, "occurrence")} in ${counted(tokens, "token")}`;
    const subcorpus = bins.documents(bin);
    return {
      bin,
      label: bins.label(row),
      value,
      ends: low !== null && [low, high],
      isFaint: row.little_text,
      title: `${bins.label(row)}: ${score(value)} per million${interval} (${size})`,
      href: freq > 0 && evidenceLink({ word: itemOf(row), cql, layer, within, subcorpus }),
    };
  }
  function draw({ rows }) {
    const all = rows.map(bar);
    const chart = (name, bars) =>
      isRange(bins.column)
        ? columnChart(withGaps(bars, bins), { label: `${name}: frequency per million`, all })
        : barList(bars, score, all);
    const courses = [...Map.groupBy(rows, (row) => row.word)];
    return [
      courses.map(([name, its]) => [
        items.length > 1 && h("h3.course", corpusText(name)),
        chart(name, its.map(bar)),
      ]),
      closesGaps(courses[0][1], bins) && h("p.caption", NO_GAPS),
    ];
  }
  const asked = items.length > 1 ? { rows: word } : { query: word, cql, within, pooled: true };
  const call = { command: "words", options: { ...asked, ...bins.options } };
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
  const line = (its) => [
    rowHead(wordLink(its[0].collocate, "time")),
    bins.map((bin) => cell(its.find((row) => row.bin === bin))),
  ];
  const heads = [h("td"), bins.map((bin) => columnHead(h("bdi", labels.get(bin))))];
  return scroller("logDice in each bin", plainTable(".heat", heads, series.map(line)));
}

/** The strongest collocate of each bin, then the second of each, and so on. */
function interleaved(rows) {
  const strongest = rows.toSorted((a, b) => b.log_dice_a - a.log_dice_a);
  const bins = [...Map.groupBy(strongest, (row) => row.bin).values()];
  const ranked = bins.flatMap((its) => its.map((row, rank) => ({ ...row, rank })));
  ranked.sort((a, b) => a.rank - b.rank || b.log_dice_a - a.log_dice_a);
  return [...new Set(ranked.map((row) => row.collocate))];
}

function howChosen(chosen, { rows, next_page: isCut }) {
  const shown = chosen.length > FOLLOWED ? `${FOLLOWED} of the ${count(chosen.length)}` : "the";
  const reached = counted(new Set(rows.map((row) => row.bin)).size, "bin");
  const where = isCut ? `one of the first ${reached}; widen the bins to reach the rest` : "a bin";
  return `These are ${shown} collocates that are among the first ${LEADING} of ${where}. Each bin names its strongest first. Name others in “Follow”.`;
}

const isTested = (state) => Boolean(state.follow) || state.list === "holding";
const tested = ({ caption }) => h("p.caption", rewordedCaption(caption));

async function companyPanel(state, bins, signal) {
  const { word, stopwords, min_freq, list, ofWord } = state;
  const isHolding = list === "holding";
  const test = isTested(state) ? state.test : "tokens";
  const counting = field.counting(state);
  const asked = (more) => ({
    command: "compare",
    options: { word, ...counting, ...bins.options, ...more },
  });
  const by = isHolding ? null : "log_dice";
  const leading = state.follow
    ? { rows: [], hints: [] }
    : await ask(atMost(asked({ stopwords, min_freq, test, by, top: LEADING })), signal);
  const others = leading.rows.filter((row) => row.collocate !== row.word);
  const chosen = interleaved(others);
  const collocates = state.follow || chosen.slice(0, FOLLOWED).map(escaped).join(",");
  if (!collocates) {
    const lack = isHolding ? "holds up" : "is frequent enough";
    const lower = isRange(bins.column) ? "Widen the bins, lower" : "Lower";
    const advice = `${lower} “Least freq.”, or name some in “Follow”.`;
    return [empty([ofWord, `No collocate ${lack}`], leading.hints, advice), isHolding && tested(leading)];
  }
  // A row for a pattern such as tariff* is named by the pattern.
  const followed = itemsOf(state.follow);
  const evidence = (row) => ({
    ...counting,
    word,
    collocate: followed.includes(row.collocate) ? row.collocate : escaped(row.collocate),
    measure: "log_dice",
    subcorpus: bins.documents(row.bin),
  });
  const isTooShort = isHolding && leading.rows.every((row) => row.p === null);
  const which = isTooShort ? "Typical collocates, not tested" : TITLES[list];
  return panel({
    title: [ofWord, `${state.follow ? "Chosen collocates" : which}, by logDice`],
    // A p would not allow for the choice of collocates that these same texts have led to.
    call: asked({ collocates, test: state.follow ? test : "tokens" }),
    draw: ({ rows, hints, caption }) => [
      leading.hints.filter((text) => !hints.includes(text)).map((text) => hintBox([text], hint)),
      isTooShort && hintBox(["There is too little text for a test, so some are chance."]),
      heatTable(rows, bins.label, evidence),
      !state.follow && h("p.caption.choice", howChosen(chosen, leading)),
      isTested(state) ? tested(state.follow ? { caption } : leading) : h("p.caption", UNTESTED),
    ],
    hasCaption: false,
    signal,
  });
}

function show(state, signal) {
  if (!fieldNamed(state.across)) return empty("No such column", "Choose another in “Across”.");
  const bins = binsOf(state);
  const words = queriesOf(state);
  // One after another, as the service takes only so many queries at once.
  let queue = Promise.resolve();
  function company(word) {
    const ofWord = words.length > 1 && [corpusText(unescaped(word)), ": "];
    const make = () => companyPanel({ ...state, word, ofWord }, bins, signal);
    return awaited(() => (queue = queue.then(make, make)), signal);
  }
  return [frequencyPanel(state, bins, signal), words.map(company)];
}

function fields() {
  const hasBins = (state) => corpus.splits.some((f) => f.name === state.across && isRange(f));
  const isChoosing = (state) => !state.follow;
  return [
    field.select("across", "Across", field.columnChoices(corpus.splits), {
      initial: (corpus.time ?? corpus.splits[0])?.name,
      resets: ["bin"],
    }),
    field.number("bin", "Bin width", {
      step: "any",
      placeholder: "auto",
      when: hasBins,
      help: "For dates, in years.",
    }),
    field.text("follow", "Follow", {
      placeholder: "leading collocates",
      standsFor: { collocates: null },
      help: "Collocates to follow, with commas between.",
    }),
    field.select("list", "Collocates", Object.entries(LISTS), {
      initial: "leading",
      when: isChoosing,
      standsFor: { "significance=1": "leading", "test=tokens": "leading" },
    }),
    field.independent(isTested),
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

// The drawer that a score opens: how it was worked out, and the lines behind it.

import { given } from "../core/api.js";
import { described } from "../core/conditions.js";
import { corpus } from "../core/corpus.js";
import { corpusText, h, textIn } from "../core/dom.js";
import { measureName, measureValue, score } from "../core/format.js";
import { unescaped } from "../core/items.js";
import { link, pick, visit } from "../core/router.js";
import { numberColumn, textColumn } from "../widgets/columns.js";
import { openDialog } from "../widgets/dialog.js";
import { counting } from "../widgets/fields.js";
import { linesPanel } from "../widgets/lines.js";
import { panel } from "../widgets/panel.js";
import { table } from "../widgets/table.js";
import { evidenceLink } from "./address.js";
import { explained, ofTable } from "./facts.js";
import {
  distances,
  measureWorking,
  otherMeasures,
  sampleLines,
  spread,
  twoByTwo,
  working,
} from "./sections.js";
import { similarity } from "./similarity.js";
import { translation } from "./translation.js";

const LINES = 8;
const LRC =
  "LRC allows for the number of candidates: here the word’s collocates, and in the ranking all pairs.";
let open = null;

const named = (item) => corpusText(unescaped(item));

function lines(evidence, signal) {
  if (!corpus.hasText)
    return h("p.note", "These counts were imported, so there are no lines to show.");
  const { word, collocate: near, pattern, relation, segment } = evidence;
  const options = { ...given(counting(evidence)), near };
  const mode = pattern ? "pattern" : relation ? "relation" : segment;
  const unset = { layer: null, subcorpus: null };
  const all = link("concordance", { word, ...unset, ...options, segment: null, mode });
  return h(
    "div.part",
    linesPanel({
      title: "Lines",
      options: { query: word, ...options, top: LINES },
      hasCaption: false,
      isSample: true,
      signal,
    }),
    h("a.onward", { href: all }, "All the lines in the concordance"),
  );
}

function sides(evidence) {
  function side(name) {
    const place = { subcorpus: evidence[name], corpus: evidence[`corpus_${name}`] ?? evidence.corpus };
    const isOpen = evidence.subcorpus === place.subcorpus && evidence.corpus === place.corpus;
    const href = evidenceLink({ ...evidence, ...place });
    return h("a", { href, "aria-current": isOpen && "true" }, `In ${name.toUpperCase()}`);
  }
  const [a, b, low, high] = evidence.odds?.split(",").map(parseFloat) ?? [];
  const steps = [
    "log odds in A - log odds in B",
    `${score(a)} - ${b < 0 ? `(${score(b)})` : score(b)}`,
  ];
  const interval = Number.isNaN(low) ? "" : `The 95% interval is ${score(low)} to ${score(high)}. `;
  const about = `${interval}Where a side has neither the pair nor enough of the collocate to tell, its log odds are reckoned from the other side’s.`;
  return [
    evidence.odds && working("Difference", score(a - b), steps, about),
    h("nav.tabs.row", { "aria-label": "Sides" }, side("a"), side("b")),
  ];
}

function scoreParts(evidence, facts, rows, columns) {
  const chosen =
    facts.measures.find((measure) => measure.item === evidence.measure) ?? facts.measures[0];
  const caveat = evidence.from === "pairs" && chosen.item.startsWith("lrc") && h("p.note", LRC);
  return h("div.parts", h("div", measureWorking(chosen), caveat), twoByTwo(facts, rows, columns));
}

function keyword(evidence, signal) {
  const item = [named(evidence.word), evidence.collocate && [" ", named(evidence.collocate)]];
  const names = [
    ["this side", "the other"],
    [item, "others"],
  ];
  return [scoreParts(evidence, ofTable(evidence), ...names), lines(evidence, signal)];
}

const explanationCall = ({ word, collocate, collocate_layer, ...rest }) => ({
  command: "explain",
  options: { word, collocate, collocate_layer, ...counting(rest) },
});

const namesOf = ({ word, collocate }) => [word, collocate].map((item) => [named(item), "others"]);

function textParts(evidence, facts) {
  const [word, collocate] = [evidence.word, evidence.collocate].map(named);
  return h("div.parts", distances(facts.distances, word, collocate), spread(facts));
}

function pair(evidence, signal) {
  function draw({ rows }) {
    const facts = explained(rows);
    // A concordance reads both words in one layer.
    const shown = () => (evidence.collocate_layer ? sampleLines(facts) : lines(evidence, signal));
    return [
      scoreParts(evidence, facts, ...namesOf(evidence)),
      facts.observed[0] > 0 ? shown() : h("p.hints", "The two words never meet here."),
      textParts(evidence, facts),
      otherMeasures(facts.measures.filter((measure) => measure.item !== evidence.measure)),
    ];
  }
  return [
    (evidence.a || evidence.corpus_a) && sides(evidence),
    panel({ title: "The score", call: explanationCall(evidence), draw, signal }),
  ];
}

/** An n-gram's score, which is that of its weakest split. */
function ngram(evidence, signal) {
  const { word, measure } = evidence;
  const columns = [
    textColumn("item", "Split"),
    { key: "detail", label: "Frequencies of the parts", cell: (row) => row.detail },
    numberColumn("value", measureName(measure), { format: (n) => measureValue(measure, n) }),
  ];
  function draw({ rows }) {
    const facts = explained(rows);
    const parts = facts.weakest.find(({ item }) => item === measure).detail.split(" | ");
    return [
      scoreParts(evidence, facts, ...parts.map((part) => [corpusText(part), "others"])),
      table({ label: "Splits", name: "splits_order", columns, rows: facts.splits }),
      lines(evidence, signal),
    ];
  }
  const call = { command: "explain", options: { word, measures: measure, ...counting(evidence) } };
  return panel({ title: "The score at the weakest split", call, draw, signal });
}

function body(evidence, signal) {
  const { from, collocate } = evidence;
  if (from === "similar") {
    const alone = { word: collocate, ...pick(evidence, ["layer", "subcorpus"]) };
    return [similarity(evidence, signal), lines(alone, signal)];
  }
  if (from === "translations") return translation(evidence, signal);
  if (from === "ngrams" && evidence.measure) return ngram(evidence, signal);
  if (evidence.table) return keyword(evidence, signal);
  return (collocate ? pair : lines)(evidence, signal);
}

function titleOf(evidence) {
  const { word, collocate, subcorpus } = evidence;
  const other = evidence.corpus !== corpus.name && evidence.corpus;
  const scope = [other, evidence.about, subcorpus && described(subcorpus)].filter(Boolean);
  const joiner = h("span.soft", { similar: " and ", translations: " as " }[evidence.from] ?? " + ");
  return [
    named(word),
    collocate && [joiner, evidence.to ? textIn(evidence.to, unescaped(collocate)) : named(collocate)],
    scope.length > 0 && [" ", h("small", h("bdi", scope.join("; ")))],
  ];
}

/** Opens the drawer on this evidence, or with null closes it. */
export function showEvidence(evidence) {
  const key = evidence && JSON.stringify(evidence);
  if (key === (open?.key ?? null)) return;
  const last = open;
  open = null;
  last?.dialog.close();
  if (!evidence) return;
  const dialog = openDialog({
    kind: "drawer",
    title: titleOf(evidence),
    content: ({ signal }) => body(evidence, signal),
    onClose: () => open?.dialog === dialog && visit(evidenceLink({})),
  });
  open = { key, dialog };
}

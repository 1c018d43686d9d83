// A word or phrase in its contexts.

import { coder } from "../coding/coder.js";
import { chooseScheme, schemeIn } from "../coding/scheme.js";
import { corpus } from "../core/corpus.js";
import { button } from "../core/dom.js";
import { otherLanguages } from "../core/languages.js";
import { go, pick } from "../core/router.js";
import { asChoices } from "../widgets/elements.js";
import * as field from "../widgets/fields.js";
import { WHOLE_UNIT, linesPanel } from "../widgets/lines.js";
import { needsText, wordTitle } from "./word.js";

const ORDERS = [
  ["position", "Place in the corpus"],
  ["left", "Words before"],
  ["right", "Words after"],
  ["match", "The match"],
  ["good", "Best examples"],
];
const CONTEXTS = [
  ["", "Words"],
  ["true", "Sentence"],
];
const isGood = (state) => state.sort === "good";
const isWhole = (state) => isGood(state) || Boolean(state.sentence);
const isUnit = (state) => state.sentence === "unit";
const isNear = (state) => Boolean(state.near);

function otherSide() {
  const filter = (name, label, help) =>
    field.text(name, label, { placeholder: "anything", help, isMinor: true, when: ({ to }) => Boolean(to) });
  return [
    field.target("Beside", "No translation", { resets: ["aligned", "not_aligned"] }),
    filter("aligned", "Translated as", "Keep the lines whose translation has this word or phrase."),
    filter("not_aligned", "Not translated as", "Keep the lines whose translation lacks it."),
  ];
}

function fields() {
  const isParallel = otherLanguages().length > 0;
  const contexts = [...CONTEXTS, isParallel && ["unit", "Whole unit"]];
  const sources = [["", "Document"], ...asChoices(corpus.columns.map(({ name }) => name))];
  return [
    field.select("sort", "Sort by", ORDERS, { initial: "position" }),
    field.select("sentence", "Context", contexts, { when: (state) => !isGood(state) }),
    isParallel && otherSide(),
    field.text("near", "Near", {
      placeholder: "any word",
      help: "Keep the lines that have this word or phrase nearby.",
    }),
    field.pairing(5, 5, isNear),
    corpus.columns.length > 0 && field.select("show", "Label by", sources),
    field.subcorpus(),
    field.extra(
      field.layer(),
      field.within(),
      field.number("width", "Context words", {
        initial: 12,
        max: 100,
        when: (state) => !isWhole(state),
      }),
      field.number("sample", "Random sample", { min: 1, placeholder: "all" }),
      field.rows(25),
    ),
  ];
}

function coding(state, signal) {
  const scheme = schemeIn(state);
  const title = "Give each line a code from the keyboard";
  if (!scheme) return { action: button(".link.annotate", () => chooseScheme(), { title }, "Annotate") };
  const stop = () => go({ coding: null, values: null });
  return { ...coder(scheme, signal), action: button(".link.annotate", stop, "Stop annotating") };
}

function show(state, signal) {
  const chosen = pick(state, ["near", "sort", "show", "width", "sample", "top", "page"]);
  const sides = pick(state, ["to", "aligned", "not_aligned"]);
  const extent = isUnit(state) ? WHOLE_UNIT : { sentence: isWhole(state) || null };
  const options = { query: state.word, ...field.counting(state), ...chosen, ...sides, ...extent };
  const how = { isWhole: isWhole(state), isAddressed: true, ...coding(state, signal) };
  return linesPanel({ title: "Lines", options, signal, ...how });
}

export const concordance = {
  tab: () => "Concordance",
  title: wordTitle("concordance"),
  obstacle: needsText,
  fields,
  help: () =>
    "Click a line for more of its text. The search box takes phrases, wildcards (voyag*), alternatives (ship|boat) and CQL.",
  show,
};

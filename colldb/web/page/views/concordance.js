// A word or phrase in its contexts.

import { corpus } from "../core/corpus.js";
import { pick } from "../core/router.js";
import { asChoices } from "../widgets/elements.js";
import * as field from "../widgets/fields.js";
import { linesPanel } from "../widgets/lines.js";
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
const isNear = (state) => Boolean(state.near);

function fields() {
  const sources = [["", "Document"], ...asChoices(corpus.columns.map(({ name }) => name))];
  return [
    field.select("sort", "Sort by", ORDERS, { initial: "position" }),
    field.select("sentence", "Context", CONTEXTS, { when: (state) => !isGood(state) }),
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

function show(state, signal) {
  const chosen = pick(state, ["near", "sort", "show", "width", "sample", "top", "page"]);
  const sentence = isWhole(state) ? true : null;
  const options = { query: state.word, ...field.counting(state), ...chosen, sentence };
  return linesPanel({ title: "Lines", options, isAddressed: true, signal });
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

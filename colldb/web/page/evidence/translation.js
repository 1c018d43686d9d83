// What lies behind a translation: its table of translation units, and the units side by side.

import { given } from "../core/api.js";
import { corpusText, h, textIn } from "../core/dom.js";
import { ngramQuery, unescaped } from "../core/items.js";
import { link, pick } from "../core/router.js";
import { WHOLE_UNIT, linesPanel } from "../widgets/lines.js";
import { panel } from "../widgets/panel.js";
import { explained } from "./facts.js";
import { measureWorking, otherMeasures, twoByTwo } from "./sections.js";

const LINES = 5;
const SCOPE = ["to", "cql", "layer", "subcorpus"];

/** `word` is a query, and `translation` the text of a row. */
export const translationEvidence = (word, translation, state) => ({
  from: "translations",
  word,
  collocate: ngramQuery(translation),
  ...pick(state, SCOPE),
});

/** The concordance of the units with the translation (`aligned`), or without it (`not_aligned`). */
export function unitsLink({ word, collocate, ...rest }, filter) {
  const scope = { layer: null, subcorpus: null, ...given(pick(rest, SCOPE)) };
  return link("concordance", { word, ...scope, [filter]: collocate, sentence: "unit" });
}

export function translation(evidence, signal) {
  const { word, collocate, to } = evidence;
  const scope = pick(evidence, SCOPE);
  function draw({ rows }) {
    const facts = explained(rows);
    const [chosen, ...others] = facts.measures;
    const names = [corpusText(unescaped(word)), textIn(to, unescaped(collocate))];
    const options = { query: word, ...scope, aligned: collocate, ...WHOLE_UNIT, top: LINES };
    const onward = (href, text) => h("a.onward", { href }, text);
    return [
      h("div.parts", measureWorking(chosen), twoByTwo(facts, ...names.map((name) => [name, "others"]))),
      h(
        "div.part",
        linesPanel({ title: "Lines", options, isWhole: true, hasCaption: false, isSample: true, signal }),
        h(
          "div.actions",
          onward(unitsLink(evidence, "aligned"), "All the lines"),
          onward(unitsLink(evidence, "not_aligned"), "Translated otherwise"),
        ),
      ),
      otherMeasures(others),
    ];
  }
  const call = { command: "explain", options: { word, collocate, ...scope } };
  return panel({ title: "The score", call, draw, signal });
}

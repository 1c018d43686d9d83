// What lies behind a cosine: the contexts that two words share most, and each word's weight there.

import { corpusText, h } from "../core/dom.js";
import { score } from "../core/format.js";
import { escaped, unescaped } from "../core/items.js";
import { scoreLink } from "../widgets/columns.js";
import { counting } from "../widgets/fields.js";
import { panel } from "../widgets/panel.js";
import { columnHead, numberHead, plainTable } from "../widgets/table.js";
import { working } from "./sections.js";

const WEIGHT = "ppmi_alpha";
const ABOUT =
  "Each word is a list of weights (u and v), one for each context. The weights are PPMI α.";

export function similarity(evidence, signal) {
  const words = [evidence.word, evidence.collocate];
  const options = {
    rows: words.join(","),
    columns: evidence.contexts,
    weight: WEIGHT,
    ...counting(evidence),
  };
  function draw({ rows }) {
    const labels = [...new Set(rows.map((row) => row.word))];
    function cell(row, word) {
      if (!row) return h("td.number", "–");
      const pair = { ...counting(evidence), word, collocate: escaped(row.context), measure: WEIGHT };
      return h("td.number", scoreLink(score(row.value), pair));
    }
    const line = ([context, its]) => [
      h("td", corpusText(context)),
      labels.map((label, i) => cell(its.find((row) => row.word === label), words[i])),
    ];
    const heads = [columnHead("Context"), words.map(unescaped).map(corpusText).map(numberHead)];
    return plainTable(".data", heads, [...Map.groupBy(rows, (row) => row.context)].map(line));
  }
  const call = { command: "matrix", options };
  return [
    working("Cosine", Number(evidence.score).toFixed(3), ["sum of u * v / (|u| * |v|)"], ABOUT),
    evidence.contexts && panel({ title: "The contexts that add most", call, draw, signal }),
  ];
}

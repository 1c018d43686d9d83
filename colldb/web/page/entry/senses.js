// A word's senses, each with its collocates, an example and the way to its lines. They go by their
// collocates and not by numbers, which an entry gives to senses of its own.

import { changed } from "../core/api.js";
import { button, corpusText, h } from "../core/dom.js";
import { counted, percent } from "../core/format.js";
import { unescaped } from "../core/items.js";
import { meter } from "../widgets/charts.js";
import { panel } from "../widgets/panel.js";
import { openLines } from "./lines.js";

export function sensesPanel(options, signal) {
  const call = { command: "senses", options };
  function item({ sense, freq, share, collocates, example }) {
    const [name, times] = [collocates || "No collocate stands out", counted(freq, "line")];
    const title = [corpusText(unescaped(options.query)), " ", h("small", corpusText(name))];
    const open = () => openLines({ title, call: changed(call, { lines: true, sense }), signal });
    const lines = button(".link.fine", open, { "aria-label": `${times}: ${name}` }, times);
    return h(
      "li",
      h("h3", corpusText(name)),
      meter(share),
      h("p.apart.fine", lines, percent(share)),
      h("p.quotation", corpusText(example)),
    );
  }
  const draw = ({ rows }) => h("ol.senses", rows.map(item));
  return panel({ title: "Senses", call, draw, signal, doing: "Grouping the lines…" });
}

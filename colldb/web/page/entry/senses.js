// A word's senses, each with its collocates, an example and the way to its lines.

import { changed } from "../core/api.js";
import { button, corpusText, h } from "../core/dom.js";
import { counted, percent } from "../core/format.js";
import { meter } from "../widgets/charts.js";
import { panel } from "../widgets/panel.js";
import { openLines } from "./lines.js";

export function sensesPanel(options, signal) {
  const call = { command: "senses", options };
  function item({ sense, freq, share, collocates, example }) {
    const [name, times] = [`Sense ${sense}`, counted(freq, "line")];
    const title = [name, " ", h("small", corpusText(collocates))];
    const open = () => openLines({ title, call: changed(call, { lines: true, sense }), signal });
    const lines = button(".link.fine", open, { "aria-label": `${times}: ${name}` }, times);
    return h(
      "li",
      h("div.apart", h("h3", name, " ", h("small", percent(share))), lines),
      meter(share),
      h("p", corpusText(collocates)),
      h("p.quotation", corpusText(example)),
    );
  }
  const draw = ({ rows }) => h("ol.senses", rows.map(item));
  return panel({ title: "Senses", call, draw, signal, doing: "Grouping the lines…" });
}

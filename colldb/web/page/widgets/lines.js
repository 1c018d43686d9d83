// Concordance lines. Each runs in the direction of its own script, with the match in the middle.

import { h } from "../core/dom.js";
import { panel } from "./panel.js";

const MARK = "\uE000";
const RIGHT_TO_LEFT =
  /[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC\u{10800}-\u{10FFF}\u{1E800}-\u{1EFFF}]/u;
const CLOSING = /^[.,;:!?)\]”’،؛؟。，、]/;

function direction(text) {
  const letters = text.match(/\p{L}/gu) ?? [];
  const leftward = letters.filter((letter) => RIGHT_TO_LEFT.test(letter));
  return 2 * leftward.length > letters.length ? "rtl" : "ltr";
}

const marked = (text) => text.split(MARK).map((part, i) => (i % 2 ? h("mark", part) : part));

function line(row, shown) {
  const [before, after] = [row.left_context ?? "", row.right_context ?? ""];
  // Documents that share a file differ only after the #.
  const source = shown ? String(row[shown] ?? "–") : row.document.replace(/^.*#(?=\D)/, "");
  return h(
    "li",
    h("span.source", { title: `${row.document}, position ${row.position}` }, h("bdi", source)),
    h(
      "span.line",
      { dir: direction(before + row.match + after) },
      h("span.before", h("span", marked(before), " ")),
      h("b.match", marked(row.match)),
      h("span.after", h("span", !CLOSING.test(after) && " ", marked(after))),
    ),
  );
}

/** A panel of the lines that `kwic` gives with these options. */
export function linesPanel({ options, ...more }) {
  function draw({ rows, columns, caption }) {
    const shown = options.show && columns.at(-1);
    return [
      h("p.caption.tally", caption),
      h(
        options.sentence ? "ol.lines.whole" : "ol.lines",
        { "aria-label": "Concordance lines" },
        rows.map((row) => line(row, shown)),
      ),
    ];
  }
  const display = { mark: options.near && MARK };
  const advice = "Try a wildcard, as in voyag*, or a wider window.";
  const call = { command: "kwic", options };
  return panel({ call, display, draw, advice, hasCaption: false, ...more });
}

// Concordance lines. Each runs in the direction of its own script, with the match in the middle.

import { SPEAKER, corpus, fieldNamed } from "../core/corpus.js";
import { h } from "../core/dom.js";
import { current, pick, record } from "../core/router.js";
import { panel } from "./panel.js";
import { passage } from "./passage.js";

const MARK = "\uE000";
const MARKED_WORDS = new RegExp(`((?:${MARK}[^${MARK}]*${MARK} ?)+)`);
const RIGHT_TO_LEFT =
  /[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC\u{10800}-\u{10FFF}\u{1E800}-\u{1EFFF}]/u;
const CLOSING = /^[.,;:!?)\]”’،؛؟。，、]/;

/** One side of a line. Where it is too long, all gives way but the marked piece at `nearest`. */
function context(text, nearest) {
  const pieces = text.split(MARKED_WORDS);
  if (pieces.length === 1) return h("span", text);
  const part = (some) => h("span.part-of-line", h("span", marked(some.join(""))));
  return [
    part(pieces.slice(0, nearest)),
    h("span.partner", marked(pieces.at(nearest))),
    part(pieces.slice(nearest + 1)),
  ];
}

function direction(text) {
  const letters = text.match(/\p{L}/gu) ?? [];
  const leftward = letters.filter((letter) => RIGHT_TO_LEFT.test(letter));
  return 2 * leftward.length > letters.length ? "rtl" : "ltr";
}

const marked = (text) => text.split(MARK).map((part, i) => (i % 2 ? h("mark", part) : part));

/** A passage's turns and paragraphs. A speaker is named where a turn starts, or goes on. */
function quote(rows) {
  function part(row, i) {
    const { left_context: before, match, right_context: after, [SPEAKER]: speaker } = row;
    const isNamed = row.opens === "turn" || speaker !== rows[i - 1]?.[SPEAKER];
    const found = match && [" ", h("mark", match), !CLOSING.test(after) && " "];
    return [
      isNamed && speaker && h("b.speaker", h("bdi", speaker)),
      h("p", { dir: direction(before + match + after) }, before, found, after),
    ];
  }
  return h(rows.some((row) => row[SPEAKER]) ? "blockquote.spoken" : "blockquote", rows.map(part));
}

/** Opens one line at a time. With `isAddressed`, the address says which. */
function opener(where, isAddressed, signal) {
  let shown = null;
  function show(item, row) {
    shown?.querySelector(".passage").remove();
    shown?.querySelector(".source").setAttribute("aria-expanded", "false");
    shown = item;
    item?.append(passage({ ...where, ...pick(row, ["document", "position", "length"]) }, quote, signal));
    item?.querySelector(".source").setAttribute("aria-expanded", "true");
  }
  return function attach(item, row) {
    const key = `${row.position}@${row.document}`;
    item.addEventListener("click", ({ target }) => {
      // One who has dragged over a line wants to copy it.
      const isCopying = target.closest(".line") && !getSelection().isCollapsed;
      if (!target.closest(".source, .line") || isCopying) return;
      show(item === shown ? null : item, row);
      item.scrollIntoView({ block: "nearest" });
      if (isAddressed) record({ line: shown && key });
    });
    if (isAddressed && current().params.line === key) show(item, row);
    return item;
  };
}

function line(row, shown, action) {
  const [before, after] = [row.left_context ?? "", row.right_context ?? ""];
  // Documents that share a file differ only after the #.
  const source = shown ? String(row[shown] ?? "–") : row.document.replace(/^.*#(?=\D)/, "");
  const title = `More context: ${row.document}, position ${row.position}`;
  const speaker = shown !== SPEAKER && row[SPEAKER] != null && String(row[SPEAKER]);
  const label = [
    speaker && [h("b.speaker", h("bdi", speaker)), " "],
    (!speaker || shown || corpus.documents > 1) && h("bdi", source),
  ];
  return h(
    "li",
    h("button.source.clip", { type: "button", title, "aria-expanded": "false" }, label),
    h(
      "span.line",
      { dir: direction(before + row.match + after) },
      h("span.before", context(`${before} `, -2)),
      h("b.match", marked(row.match)),
      h("span.after", context(CLOSING.test(after) ? after : ` ${after}`, 1)),
    ),
    action,
  );
}

/** Lines that open into their passages. `action(row)` is a control to stand with each. */
export function lineList(rows, { shown, isWhole, where, isAddressed, action, signal }) {
  const opening = opener(where, isAddressed, signal);
  return h(
    isWhole ? "ol.lines.whole" : "ol.lines",
    { "aria-label": "Concordance lines" },
    rows.map((row) => opening(line(row, shown, action?.(row)), row)),
  );
}

/** A panel of the lines that `kwic` gives with these options. */
export function linesPanel({ options, isAddressed = false, ...more }) {
  function draw({ rows, columns, caption }) {
    const shown = options.show && columns.at(-1);
    const [where, isWhole] = [pick(options, ["corpus"]), options.sentence];
    return [
      h("p.caption.tally", caption),
      lineList(rows, { shown, isWhole, where, isAddressed, signal: more.signal }),
    ];
  }
  const display = { lengths: true, mark: options.near && MARK };
  const advice = "Try a wildcard, as in voyag*.";
  const hasSpeakers = (options.corpus ?? corpus.name) === corpus.name && fieldNamed(SPEAKER);
  const show = [...new Set([hasSpeakers && SPEAKER, options.show])].filter(Boolean).join(",");
  const call = { command: "kwic", options: { ...options, show, show_near: Boolean(options.near) } };
  return panel({ call, display, draw, advice, hasCaption: false, ...more });
}

// Concordance lines. Each runs in the direction of its own script, with the match in the middle.

import { SPEAKER, corpus, fieldNamed } from "../core/corpus.js";
import { h } from "../core/dom.js";
import { writing } from "../core/languages.js";
import { current, pick, record } from "../core/router.js";
import { panel } from "./panel.js";
import { passage } from "./passage.js";

const MARK = "\uE000";
const MARKED_WORDS = new RegExp(`((?:${MARK}[^${MARK}]*${MARK} ?)+)`);
const CLOSING = /^[.,;:!?)\]”’،؛؟。，、]/;
const OPENING = /(?:[([“]|(?<!\p{L})(?:[cdjlmnst]|qu)['’])$/iu;
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\uFF01-\uFF60]/u;

/** The options with which a line holds all of its translation unit, unless that is very long. */
export const WHOLE_UNIT = { width: 100, sentence: null };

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

/** What stands between a match and the text beside it, which come without their spaces. */
function gap(left, right) {
  const isUnspaced = UNSPACED.test(left.slice(-1)) || UNSPACED.test(right.slice(0, 1));
  return isUnspaced || OPENING.test(left) || CLOSING.test(right) ? "" : " ";
}

const marked = (text) => text.split(MARK).map((part, i) => (i % 2 ? h("mark", part) : part));

/** A passage's turns and paragraphs. A speaker is named where a turn starts, or goes on. */
function quote(rows) {
  function part(row, i) {
    const { left_context: before, match, right_context: after, [SPEAKER]: speaker } = row;
    const isNamed = row.opens === "turn" || speaker !== rows[i - 1]?.[SPEAKER];
    const found = match && [gap(before ?? "", match), h("mark", match), gap(match, after ?? "")];
    return [
      isNamed && speaker && h("b.speaker", h("bdi", speaker)),
      h("p", writing(before + match + after), before, found, after),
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

function otherSide({ aligned }, to) {
  if (aligned === null) return h("p.aligned.soft", "No translation");
  return h("p.aligned", writing(aligned, to), marked(aligned));
}

function line(row, { shown, to }, action) {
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
      writing(before + row.match + after),
      h("span.before", context(before + gap(before, row.match), -2)),
      h("b.match", marked(row.match)),
      h("span.after", context(gap(row.match, after) + after, 1)),
    ),
    to && otherSide(row, to),
    action,
  );
}

/**
 * Lines that open into their passages. `action(row)` is a control to stand with each, and `to` the
 * language of their other sides.
 */
export function lineList(rows, { shown, to, isWhole, where, isAddressed, action, signal }) {
  const opening = opener(where, isAddressed, signal);
  return h(
    isWhole ? "ol.lines.whole" : "ol.lines",
    { "aria-label": "Concordance lines" },
    rows.map((row) => opening(line(row, { shown, to }, action?.(row)), row)),
  );
}

/**
 * A panel of the lines that `kwic` gives with these options. `decorate(list, answer, call)` may add
 * to the lines, and gives what stands above them.
 */
export function linesPanel({ options, isWhole = options.sentence, isAddressed = false, ...more }) {
  function draw(answer) {
    const { rows, columns, caption } = answer;
    const shown = options.show && columns.findLast((name) => !options.to || name !== "aligned");
    const [where, to] = [pick(options, ["corpus"]), options.to];
    const list = lineList(rows, { shown, to, isWhole, where, isAddressed, signal: more.signal });
    return [h("p.caption.tally", caption), more.decorate?.(list, answer, call), list];
  }
  const display = { lengths: true, mark: (options.near || options.to) && MARK };
  const advice = "Try a wildcard, as in voyag*.";
  const hasSpeakers = (options.corpus ?? corpus.name) === corpus.name && fieldNamed(SPEAKER);
  const show = [...new Set([hasSpeakers && SPEAKER, options.show])].filter(Boolean).join(",");
  const call = { command: "kwic", options: { ...options, show, show_near: Boolean(options.near) } };
  return panel({ call, display, draw, advice, hasCaption: false, ...more });
}

// What a concordance line opens into: more of its text, what is known of its document and its
// speaker, and its tokens.

import { ask, changed } from "../core/api.js";
import { corpus } from "../core/corpus.js";
import { button, corpusText, h } from "../core/dom.js";
import { count } from "../core/format.js";
import { atMost } from "./panel.js";
import { awaited } from "./states.js";
import { columnHead, plainTable, rowHead, scroller } from "./table.js";
import { takeaway } from "./takeaway.js";

const WIDTHS = [60, 200, 600, 2000];
const TOKENS_A_SIDE = 100;
const HEADINGS = {
  position: "Place",
  form: "Token",
  lemma: "Lemma",
  cased_lemma: "Lemma",
  pos: "Part of speech",
  upos: "Universal tag",
  xpos: "Fine tag",
  feats: "Features",
  deprel: "Relation",
  head: "Head",
};
const isAnnotated = () => corpus.attributes.length > 0 || corpus.layers.includes("lemma");

/** The columns of the document and the turn come after the text. */
function metadata(row, columns) {
  const names = ["document", ...columns.slice(columns.indexOf("tokens"))];
  const value = (name) => (name === "tokens" ? count(row.tokens) : String(row[name]));
  const fact = (name) => h("div", h("dt", name), h("dd", h("bdi", value(name))));
  return h("dl.metadata.row", names.filter((name) => row[name] !== null).map(fact));
}

/** The tokens of the match's sentence, less the columns that are empty or say the same as another. */
function annotation({ rows: all, columns }, { position, length }) {
  const isMatch = (row) => row.position >= position && row.position < position + length;
  const sentences = new Set(all.filter(isMatch).map((row) => row.sentence));
  const rows = all.filter((row) => sentences.has(row.sentence));
  const isFilled = (name) => rows.some((row) => row[name] !== null);
  const needless = {
    sentence: true,
    lemma: columns.includes("cased_lemma") && isFilled("cased_lemma"),
    upos: rows.every((row) => row.upos === row.pos),
  };
  const names = [...new Set([...Object.keys(HEADINGS), ...columns])].filter(
    (name) => columns.includes(name) && needless[name] !== true && isFilled(name),
  );
  const forms = new Map(all.map((row) => [row.position, row.form]));
  function cell(row, name) {
    if (row[name] === null) return h("td");
    if (name === "form") return rowHead(corpusText(row.form));
    if (name === "head") return h("td", corpusText(forms.get(row.head)), " ", h("small", row.head));
    return h("td", h("bdi", row[name]));
  }
  const heading = (name) => columnHead(Object.hasOwn(HEADINGS, name) ? HEADINGS[name] : name);
  const cells = (row) => names.map((name) => cell(row, name));
  const line = (row) => h(isMatch(row) ? "tr.is-match" : "tr", cells(row));
  const table = plainTable(".data.tokens", names.map(heading), rows.map(line));
  const reach = Math.max(position - rows[0].position, rows.at(-1).position - position - length + 1);
  return [
    scroller("The sentence’s tokens", table),
    reach >= TOKENS_A_SIDE &&
      h("p.note", `At most ${TOKENS_A_SIDE} tokens on each side are listed.`),
  ];
}

/** `place` has a line's `document`, `position` and `length`. `quote(rows)` sets its paragraphs. */
export function passage(place, quote, signal) {
  const holder = h("div.passage.card", { tabindex: -1 });
  async function content(step) {
    const width = WIDTHS[step];
    const call = { command: "context", options: { ...place, width } };
    const tokensCall = changed(call, { annotation: true, width: TOKENS_A_SIDE });
    const [text, paragraphs, tokens] = await Promise.all([
      ask(call, signal),
      ask(atMost(changed(call, { paragraphs: true })), signal),
      isAnnotated() && ask(tokensCall, signal),
    ]);
    const [row] = text.rows;
    const hasEarlier = place.position - width > 1;
    const hasLater = place.position + place.length - 1 + width < row.tokens;
    const canWiden = (hasEarlier || hasLater) && step + 1 < WIDTHS.length;
    function widen() {
      show(step + 1);
      holder.focus({ preventScroll: true });
    }
    return [
      quote(paragraphs.rows),
      h(
        "div.actions",
        canWiden && button(".button", widen, "More context"),
        h("p.note", h("bdi", text.caption)),
        takeaway(call),
      ),
      metadata(row, text.columns),
      tokens && annotation(tokens, place),
    ];
  }
  const show = (step) => holder.replaceChildren(awaited(() => content(step), signal));
  show(0);
  return holder;
}

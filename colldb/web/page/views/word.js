// The head of a word's page: the word, its frequency, and the tabs.

import { ask } from "../core/api.js";
import { corpus } from "../core/corpus.js";
import { corpusText, fill, h, joined } from "../core/dom.js";
import { count, counted, score } from "../core/format.js";
import { isPhrase, unescaped } from "../core/items.js";
import { link, pick } from "../core/router.js";

const named = ({ word, cql }) => (cql ? word : unescaped(word));

export const wordTitle = (what) => (state) => `${named(state)}: ${what}`;

export const needsText = () =>
  !corpus.hasText && "This needs running text, and the database holds only imported counts.";

function frequency(state, signal) {
  const line = h("p.lede");
  function say({ rows: [row] }) {
    if (!row?.freq) return;
    const facts = [
      counted(row.freq, "occurrence"),
      `${row.per_million < 100 ? score(row.per_million) : count(Math.round(row.per_million))} per million`,
      counted(row.docs, "document"),
    ];
    fill(line, joined(facts, " · "));
  }
  if (corpus.hasText && !state.cql && !isPhrase(state.word)) {
    const rows = state.word.replace(/\\.|,/gs, (found) => (found === "," ? "\\," : found));
    const options = { rows, ...pick(state, ["layer", "subcorpus"]) };
    // What goes wrong here goes wrong in the results too, and is told there.
    ask({ command: "words", options }, signal).then(say, () => {});
  }
  return line;
}

export function wordHeading(active, views, state, signal) {
  const tab = ([name, view]) =>
    h(
      "a",
      {
        id: `to-${name}`,
        href: link(name, pick(state, ["word", "cql"])),
        "aria-current": name === active && "page",
      },
      view.tab(),
    );
  return [
    h("div.title", h("h1.headword", corpusText(named(state))), frequency(state, signal)),
    h("nav.tabs", { "aria-label": "Views of the word" }, views.map(tab)),
  ];
}

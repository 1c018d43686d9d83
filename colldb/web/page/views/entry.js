// A draft of a word's entry in a collocation dictionary, to edit and download, beside its senses.

import { fileFrom } from "../core/api.js";
import { corpus } from "../core/corpus.js";
import { button, corpusText, fill, h } from "../core/dom.js";
import { count, counted } from "../core/format.js";
import { escaped, unescaped } from "../core/items.js";
import { pick } from "../core/router.js";
import { draftOf } from "../entry/draft.js";
import { collocation } from "../entry/row.js";
import { sensesPanel } from "../entry/senses.js";
import { asChoices } from "../widgets/elements.js";
import * as field from "../widgets/fields.js";
import { panel } from "../widgets/panel.js";
import { saveButton, takeaway } from "../widgets/takeaway.js";
import { needsText, wordTitle } from "./word.js";

const PARTS_OF_SPEECH = { NOUN: "noun", VERB: "verb", ADJ: "adjective", ADV: "adverb" };
const FORMATS = [
  ["Markdown", "markdown", "md"],
  ["HTML", "html", "html"],
  ["CSV", "csv", "csv"],
  ["Excel", "xlsx", "xlsx"],
];

const groups = (rows, name) => [...Map.groupBy(rows, (row) => row[name]).values()];

function senseHeading({ sense, sense_name: name }) {
  return h("h4.sense", `Sense ${sense}`, name && [": ", corpusText(name)]);
}

/** A part of speech, its senses if it has several, and their relations. */
function article(rows, item) {
  const [{ word, pos }] = rows;
  const senses = groups(rows, "sense");
  const relation = (its) => [
    h(senses.length > 1 ? "h5.relation-name" : "h4.relation-name", its[0].relation),
    h("ul", its.map(item)),
  ];
  return h(
    "article.entry",
    h("h3", corpusText(word), " ", h("i", PARTS_OF_SPEECH[pos] ?? pos)),
    senses.map((its) => [senses.length > 1 && senseHeading(its[0]), groups(its, "relation").map(relation)]),
  );
}

function show(state, signal) {
  const word = unescaped(state.word);
  const chosen = pick(state, ["pos", "top", "lang", "sample", "min_freq", "min_docs", "subcorpus"]);
  const [call, draft] = [{ command: "entry", options: { word, ...chosen } }, draftOf(state)];
  const [files, aside] = [h("span.formats"), h("aside")];

  function draw({ rows, caption, stamp }) {
    const items = new Map(rows.map((row) => [row, collocation(row, { call, draft, edit, signal })]));
    const kept = () => rows.map(draft.edited).filter((row) => !row.isDropped);
    const tally = h("span", { role: "status" });
    const undo = button(".link", undoAll, "Undo all edits");
    function follow() {
      const left = kept();
      const swapped = rows.filter((row) => draft.edited(row).example !== row.example).length;
      for (const item of items.values()) item.follow();
      fill(tally, `${count(left.length)} of ${counted(rows.length, "row")} kept`);
      if (swapped) tally.append(`, ${counted(swapped, "example")} swapped`);
      undo.hidden = left.length === rows.length && !swapped;
      for (const control of files.children) control.disabled = !left.length;
    }
    function edit(row, change) {
      draft.edit(row, change);
      follow();
    }
    function undoAll() {
      draft.clear();
      follow();
      document.getElementById("results").focus({ preventScroll: true });
    }
    function offer([label, format, extension]) {
      const edited = () => ({ caption, stamp, format, bom: true, rows: kept() });
      const name = `entry-${word}.${extension}`;
      return saveButton("the edited entry", label, () => fileFrom("layout", edited(), name));
    }
    fill(files, FORMATS.map(offer));
    follow();
    return [
      h("p.kept.row.fine", tally, undo),
      groups(rows, "pos").map((its) => article(its, (row) => items.get(row).element)),
    ];
  }
  // Asked at once, the senses would start a second worker, which has not parsed the rows' lines.
  function onAnswer({ rows }) {
    const query = escaped(rows[0]?.word ?? word);
    const layer = corpus.layers.includes("lemma") && "lemma";
    fill(aside, sensesPanel({ query, layer, subcorpus: state.subcorpus }, signal));
  }
  const [doing, tools] = ["Reading the word’s sentences…", takeaway(call, files)];
  const draftPanel = panel({ title: "Entry", call, draw, signal, doing, tools, onAnswer });
  return h("div.with-aside", draftPanel, aside);
}

export const entry = {
  tab: () => "Entry",
  title: wordTitle("entry"),
  obstacle: needsText,
  fields: () => [
    field.select("pos", "Part of speech", [["", "Any"], ...Object.entries(PARTS_OF_SPEECH)], {
      help: "That of the word itself.",
    }),
    field.select("top", "Rows", asChoices([10, 20, 40, 60, 100, 200]), { initial: 40 }),
    field.subcorpus(),
    field.extra(
      field.text("lang", "Language", {
        placeholder: "auto",
        help: "A code such as en or fr, which chooses the parser.",
      }),
      field.number("sample", "Most sentences", { min: 1, placeholder: "auto" }),
      field.number("min_freq", "Least freq.", { min: 1, placeholder: "auto" }),
      corpus.documents > 1 && field.number("min_docs", "Least documents", { placeholder: "auto" }),
    ),
  ],
  help: () => "Drop rows and swap examples, then download the entry as you left it.",
  show,
};

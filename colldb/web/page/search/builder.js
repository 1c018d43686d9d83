// A form that writes CQL: a row for each word of the match, or for a gap between words.

import { ask } from "../core/api.js";
import { described } from "../core/conditions.js";
import { corpus } from "../core/corpus.js";
import { button, fill, h, newId } from "../core/dom.js";
import { counted } from "../core/format.js";
import { latest, pause } from "../core/latest.js";
import { current } from "../core/router.js";
import { openDialog } from "../widgets/dialog.js";
import { asChoices, checkbox, labelled, selectOf, textInput } from "../widgets/elements.js";
import { reworded } from "../widgets/messages.js";
import { valuesOf } from "./completion.js";
import { attributes, literal } from "./cql.js";
import { isPossiblePlace, newPlace, placeFields, placed } from "./place.js";

const PAUSE_MS = 400;
// Each has its name, the operator, and what stands before and after the text.
const TESTS = {
  is: ["is", "=", "", ""],
  not: ["is not", "!=", "", ""],
  starts: ["starts with", "=", "", ".*"],
  ends: ["ends with", "=", ".*", ""],
  holds: ["contains", "=", ".*", ".*"],
};
const TIMES = [
  ["", "once"],
  ["?", "optional"],
  ["+", "once or more"],
  ["*", "any number"],
];
const GAPS = [
  ["", "one word"],
  ["?", "up to one word"],
  ...[2, 3, 5, 10].map((most) => [`{0,${most}}`, `up to ${most} words`]),
];

// After an elided word, and before 's and n't. French also has a cut before the pronoun in dit-il.
const CUT = /(?<=\p{L}')(?=\p{L})(?![st]$)|(?<=\p{L})(?='s$|n't$)/iu;
const FRENCH_CUT = new RegExp(String.raw`${CUT.source}|(?<=\p{L})(?=-\p{L})`, "iu");

const newWord = () => ({ kind: "any case", test: "is", text: "", pos: "", times: "" });
const newGap = () => ({ isGap: true, times: "{0,3}" });
// The form is as it was left when it is opened again.
const draft = { slots: [newWord()], isInSentence: true, place: newPlace() };

/** What a row can ask about, by name. */
function kinds() {
  const named = new Map(attributes().map((attribute) => [attribute.name, attribute]));
  const lemma = named.has("lemma") ? "lemma" : "lemma_lc";
  const found = new Map([["any case", { name: "word", layer: "word", label: "Word", flag: "%c" }]]);
  found.set("word", { ...named.get("word"), label: "Exact form" });
  if (named.has(lemma))
    found.set("lemma", { name: lemma, layer: "lemma", label: "Lemma", flag: "%c" });
  const labels = { tag: "Fine tag", feats: "Features", deprel: "Relation" };
  for (const [name, attribute] of named)
    if (name in labels || !attribute.about)
      found.set(name, { ...attribute, label: labels[name] ?? name });
  return found;
}

function tokenOf({ kind, test, pos }, values) {
  const { name, flag = "" } = kinds().get(kind);
  const [, operator, start, end] = TESTS[test];
  const pattern = values.map((value) => start + literal(value) + end).join("|");
  const conditions = [
    pattern && `${name}${operator}"${pattern}"${flag}`,
    pos && `pos="${literal(pos)}"`,
  ];
  return `[${conditions.filter(Boolean).join(" & ")}]`;
}

/** The tokens of a text that the corpus may have cut, as it does l'amour, John's and dit-il. */
function cutUp(slot, value) {
  const { name } = kinds().get(slot.kind);
  const parts = value.split(corpus.stopwords === "fr" ? FRENCH_CUT : CUT);
  if (parts.length === 1 || slot.test === "not" || !/^(word|lemma)/.test(name)) return null;
  const main = parts.findLastIndex((part) => !/'$|^['-]|^n't$/i.test(part));
  const [, , start, end] = TESTS[slot.test];
  function token(part, i) {
    const isOpen = [start && i === 0, end && i === parts.length - 1];
    const test = isOpen[0] ? "ends" : isOpen[1] ? "starts" : "is";
    const clitic = { kind: slot.kind === "word" ? "word" : "any case" };
    const spellings = part[0] === "-" ? [part.slice(1), part] : [part]; // a treebank keeps the hyphen
    return tokenOf({ ...(i === main ? slot : clitic), test }, spellings);
  }
  return parts.map(token).join(" ");
}

function partOf(slot) {
  if (slot.isGap) return `[]${slot.times}`;
  const text = slot.text.replaceAll("’", "'");
  // The comma in 1,000 parts nothing, and one by itself is looked for.
  const parts = text.split(/,(?!\d)/).map((part) => part.trim());
  const values = (parts.some(Boolean) ? parts : [text.trim()]).filter(Boolean);
  const ways = [tokenOf(slot, values), ...values.map((value) => cutUp(slot, value)).filter(Boolean)];
  return (ways.length > 1 ? `(${ways.join(" | ")})` : ways[0]) + slot.times;
}

function queryOf({ slots, isInSentence, place }) {
  if (!place.kind && !slots.some((slot) => slot.text?.trim() || slot.pos)) return "";
  const isLong = slots.length > 1 || slots[0].times;
  return placed(slots.map(partOf).join(" "), place) + (isInSentence && isLong ? " within s" : "");
}

function choice(slot, key, label, choices) {
  const oninput = (event) => (slot[key] = event.target.value);
  return labelled(label, selectOf(choices, { oninput }, slot[key]));
}

function wordFields(slot, signal) {
  const offers = h("datalist", { id: newId() });
  async function oninput({ target }) {
    const typed = (slot.text = target.value);
    const rows = await valuesOf(kinds().get(slot.kind), typed, signal).catch(() => []);
    const options = rows.map(({ word }) => h("option", { value: word }));
    if (typed === slot.text) fill(offers, options);
  }
  const about = { value: slot.text, placeholder: "anything", list: offers.id, dir: "auto" };
  const kindChoices = [...kinds()].map(([key, { label }]) => [key, label]);
  const testChoices = Object.entries(TESTS).map(([key, [label]]) => [key, label]);
  return [
    choice(slot, "kind", "Look at", kindChoices),
    choice(slot, "test", "Which", testChoices),
    labelled("Text", textInput({ ...about, autocomplete: "off", oninput })),
    offers,
    corpus.tags.length > 0 &&
      choice(slot, "pos", "Part of speech", [["", "Any"], ...asChoices(corpus.tags)]),
    choice(slot, "times", "How often", TIMES),
  ];
}

function form(onChoose, signal) {
  const [rows, written] = [h("div"), h("code", { dir: "ltr" })];
  const tally = h("p.note", { role: "status" });
  const search = h("button.button.primary", { type: "submit" }, "Search");
  const renewRequest = latest(signal);

  async function preview() {
    const query = queryOf(draft);
    const isSpaced = draft.slots.some((slot) => /[^\s,]\s+[^\s,]/.test(slot.text ?? ""));
    const advice = isSpaced && " For a phrase, give each word a row of its own.";
    const own = renewRequest();
    search.disabled = !query;
    fill(written, query);
    fill(tally, query ? "Counting…" : "Fill in a row.");
    await pause(PAUSE_MS);
    if (!query || own.aborted) return;
    const { layer, subcorpus } = current().params;
    const options = { query, cql: true, group: "none", layer, subcorpus };
    const where = subcorpus ? ` where ${described(subcorpus)}` : "";
    const say = (...text) => own.aborted || fill(tally, text);
    ask({ command: "hits", options }, own).then(
      ({ rows: [{ freq }] }) => say(`${counted(freq, "hit")}${where}.`, !freq && advice),
      (error) => say(reworded(error.message.split("\n")[0])),
    );
  }

  function row(slot, i) {
    const number = draft.slots.slice(0, i + 1).filter(({ isGap }) => isGap === slot.isGap).length;
    const name = `${slot.isGap ? "Gap" : "Word"} ${number}`;
    const remove = () => change(draft.slots.toSpliced(i, 1), Math.max(0, i - 1));
    return h(
      "fieldset",
      h("legend", name),
      h(
        "div.fields",
        slot.isGap ? choice(slot, "times", "Skip", GAPS) : wordFields(slot, signal),
        draft.slots.length > 1 &&
          button(".link", remove, { "aria-label": `Remove ${name}` }, "Remove"),
      ),
    );
  }

  function change(slots, focused) {
    draft.slots = slots;
    fill(rows, slots.map(row));
    const fields = rows.children[focused];
    (fields.querySelector("input") ?? fields.querySelector("select")).focus();
    preview();
  }

  const adder = (label, make) =>
    button(".button", () => change([...draft.slots, make()], draft.slots.length), label);
  const inSentence = checkbox({
    checked: draft.isInSentence,
    oninput: () => (draft.isInSentence = inSentence.checked),
  });
  // Another corpus may lack what the last one had.
  const isPossible = (slot) =>
    slot.isGap || (kinds().has(slot.kind) && ["", ...corpus.tags].includes(slot.pos));
  if (!isPossiblePlace(draft.place)) draft.place = newPlace();
  queueMicrotask(() => change(draft.slots.every(isPossible) ? draft.slots : [newWord()], 0));
  return h(
    "form.builder",
    { onsubmit: () => onChoose(queryOf(draft)), oninput: preview },
    h(
      "p.note",
      "A row for each word, in order. For any of several, put commas between: tea, coffee.",
    ),
    rows,
    h(
      "div.actions",
      adder("Add a word", newWord),
      adder("Add a gap", newGap),
      h("label.boxed.cql", inSentence, "Within one sentence"),
    ),
    placeFields(draft.place),
    h("div.written.shaded", written, tally),
    h("div.actions", search),
  );
}

/** `onChoose` gets the query, in CQL. */
export function openBuilder(onChoose) {
  function content({ signal, close }) {
    return form((query) => {
      close();
      onChoose(query);
    }, signal);
  }
  openDialog({ title: "Build a query", content });
}

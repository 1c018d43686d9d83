// The search box: an ARIA combobox for words, phrases and CQL.

import { corpus } from "../core/corpus.js";
import { button, corpusText, fill, h } from "../core/dom.js";
import { latest, pause } from "../core/latest.js";
import { checkbox, textInput } from "../widgets/elements.js";
import { openBuilder } from "./builder.js";
import { offersAt } from "./completion.js";
import { looksLikeCql } from "./cql.js";

const PAUSE_MS = 90;

const cql = checkbox({ id: "cql", onchange: chooseLanguage });
const list = h("ul.offers.card", {
  id: "offers",
  role: "listbox",
  "aria-label": "Completions",
  hidden: true,
  tabindex: -1,
  onmousedown: (event) => event.preventDefault(),
});
const input = textInput({
  type: "text",
  role: "combobox",
  dir: "auto",
  autocomplete: "off",
  enterkeyhint: "search",
  "aria-label": "Look up a word, phrase or query",
  "aria-autocomplete": "list",
  "aria-controls": list.id,
  "aria-expanded": "false",
  "aria-keyshortcuts": "/",
  oninput: onInput,
  onblur: dismiss,
  onkeydown: onKey,
});
const renewRequest = latest();
let [offers, active, onChoose] = [[], -1, null];
// "CQL" follows what is typed, until the reader has said otherwise.
let isLanguageChosen = false;

function chooseLanguage() {
  isLanguageChosen = true;
  dismiss();
}

function activate(index) {
  active = index;
  [...list.children].forEach((item, i) => item.setAttribute("aria-selected", i === index));
  if (index < 0) return input.removeAttribute("aria-activedescendant");
  input.setAttribute("aria-activedescendant", list.children[index].id);
  list.children[index].scrollIntoView({ block: "nearest" });
}

function showOffers(found) {
  const item = (offer, i) =>
    h(
      "li.apart",
      { id: `offer-${i}`, role: "option", onclick: () => take(offer) },
      corpusText(offer.label),
      h("span.fine", offer.note),
    );
  fill(list, (offers = found).map(item));
  list.hidden = !offers.length;
  input.setAttribute("aria-expanded", !list.hidden);
  activate(-1);
}

function dismiss() {
  renewRequest();
  showOffers([]);
}

async function complete() {
  const signal = renewRequest();
  activate(-1);
  const { value, selectionStart: caret } = input;
  await pause(PAUSE_MS);
  if (signal.aborted) return;
  const asked = offersAt(value.slice(0, caret), value.slice(caret), cql.checked, signal);
  // Without completions the box still works, and the search itself then says what is wrong.
  const found = await asked.catch(() => []);
  if (!signal.aborted) showOffers(found);
}

function onInput() {
  input.removeAttribute("aria-invalid");
  if (!input.value) isLanguageChosen = false;
  if (!isLanguageChosen) cql.checked = corpus.hasText && looksLikeCql(input.value.trim());
  // Taking an offer that was made for the earlier text would undo the typing since.
  if (!offers[0]?.isWhole) showOffers([]);
  complete();
}

function search(text) {
  dismiss();
  input.value = text;
  onChoose(text, cql.checked);
}

function take({ before, after, isWhole, goesOn }) {
  if (isWhole) return search(before);
  dismiss();
  input.value = before + after;
  input.setSelectionRange(before.length, before.length);
  if (goesOn) complete();
}

function submit() {
  const typed = input.value.trim();
  // A word of the corpus stands for itself, though it has a * or a slash.
  const same = offers.find(({ label, isWhole }) => isWhole && label === typed);
  if (active >= 0 || same) take(offers[active] ?? same);
  else if (typed) search(typed);
}

function onKey(event) {
  if (event.isComposing) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (["Escape", "ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) dismiss();
  if (!step) return;
  event.preventDefault();
  if (list.hidden) complete();
  else activate((Math.max(active, step > 0 ? -1 : 0) + step + offers.length) % offers.length);
}

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.closest("input, textarea, select, dialog")) return;
  event.preventDefault();
  input.focus();
  input.select();
});

/** Puts the query that the page shows in the box, to be refined. */
export function showQuery(text = "", isCql = false) {
  dismiss();
  input.value = text;
  input.removeAttribute("aria-invalid");
  cql.checked = isCql;
  isLanguageChosen = isCql !== looksLikeCql(text);
}

/** Puts the caret at a mistake, if it is in the box's text and the reader has not moved on. */
export function pointAt({ mistake }) {
  if (!mistake || mistake.join("") !== input.value) return;
  input.setAttribute("aria-invalid", "true");
  if (!document.activeElement.matches("body, #results")) return;
  input.focus();
  input.setSelectionRange(mistake[0].length, mistake[0].length);
}

/** `choose` gets the text as typed or an offered word escaped, and whether it is CQL. */
export function searchBox(choose) {
  onChoose = choose;
  input.placeholder = corpus.hasText ? "Word, phrase or CQL" : "Look up a word";
  function useBuilt(query) {
    showQuery(query, true);
    search(query);
  }
  const about = 'Read it as the Corpus Query Language, as in "as" [] "as"';
  return [
    h("form.search", { onsubmit: submit }, input, button("", submit, "Search"), list),
    corpus.hasText && [
      h("label.boxed.cql", { title: about }, cql, "CQL"),
      button(".link", () => openBuilder(useBuilt), { "aria-label": "Build a query" }, "Build"),
    ],
  ];
}

// The search box: an ARIA combobox that completes the corpus's words.

import { ask } from "../core/api.js";
import { corpus } from "../core/corpus.js";
import { button, corpusText, fill, h } from "../core/dom.js";
import { count } from "../core/format.js";
import { escaped } from "../core/items.js";
import { current } from "../core/router.js";

const PAUSE_MS = 90;
const OFFERS = 8;

/** `onChoose` gets the text as typed or an offered word escaped, and whether it is CQL. */
export function searchBox(onChoose) {
  const cql = h("input", { id: "cql", type: "checkbox", onchange: () => dismiss() });
  const list = h("ul.offers", {
    id: "offers",
    role: "listbox",
    "aria-label": "Words",
    hidden: true,
  });
  const input = h("input", {
    type: "text",
    role: "combobox",
    dir: "auto",
    placeholder: "Look up a word",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    enterkeyhint: "search",
    "aria-label": "Look up a word",
    "aria-autocomplete": "list",
    "aria-controls": list.id,
    "aria-expanded": "false",
    "aria-keyshortcuts": "/",
    oninput: () => complete(),
    onblur: () => dismiss(),
    onkeydown: onKey,
  });
  let [words, active, timer, requests] = [[], -1, 0, null];

  function activate(index) {
    active = index;
    [...list.children].forEach((item, i) => item.setAttribute("aria-selected", i === index));
    if (index < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", list.children[index].id);
  }

  function offer(rows) {
    words = rows.map((row) => row.word);
    const item = ({ word, freq }, i) =>
      h(
        "li",
        { id: `offer-${i}`, role: "option", onclick: () => choose(escaped(word)) },
        corpusText(word),
        h("span", count(freq)),
      );
    fill(list, rows.map(item));
    list.hidden = !rows.length;
    input.setAttribute("aria-expanded", !list.hidden);
    activate(-1);
  }

  function stop() {
    clearTimeout(timer);
    requests?.abort();
  }

  function dismiss() {
    stop();
    offer([]);
  }

  function complete() {
    const options = { prefix: input.value.trim(), top: OFFERS, layer: current().params.layer };
    if (!options.prefix || cql.checked) return dismiss();
    stop();
    activate(-1);
    const { signal } = (requests = new AbortController());
    // Without completions the box still works, and the search itself then says what is wrong.
    const find = () => ask({ command: "complete", options }, signal).catch(() => ({ rows: [] }));
    timer = setTimeout(() => find().then(({ rows }) => signal.aborted || offer(rows)), PAUSE_MS);
  }

  function choose(item) {
    dismiss();
    // A query in CQL stays in the box, to be refined.
    if (!cql.checked) input.value = "";
    onChoose(item, cql.checked);
  }

  function submit(event) {
    event.preventDefault();
    const typed = input.value.trim();
    if (active >= 0) choose(escaped(words[active]));
    else if (typed) choose(words.includes(typed) ? escaped(typed) : typed);
  }

  function onKey(event) {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") dismiss();
    if (!step) return;
    event.preventDefault();
    if (list.hidden) complete();
    else activate((Math.max(active, step > 0 ? -1 : 0) + step + words.length) % words.length);
  }

  list.addEventListener("mousedown", (event) => event.preventDefault());
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.closest("input, textarea, select, dialog")) return;
    event.preventDefault();
    input.focus();
  });
  const about = 'Search in the Corpus Query Language, as in "as" [] "as"';
  return [
    h("form.search", { onsubmit: submit }, input, button("", submit, "Search"), list),
    corpus.hasText && h("label.cql", { title: about }, cql, "CQL"),
  ];
}

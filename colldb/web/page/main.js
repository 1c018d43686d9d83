// Starts the page, and shows the view that the address names.
//
// A view is `{ title(state), heading(state, signal), fields(), help(state), show(state, signal) }`,
// and may have a `tab` on a word's page and an `obstacle()` that says why this corpus lacks it.

import { corpus, isMerged, learnCorpus } from "./core/corpus.js";
import { fill, h } from "./core/dom.js";
import { counted } from "./core/format.js";
import { isPhrase } from "./core/items.js";
import { current, link, start, visit } from "./core/router.js";
import { split } from "./evidence/address.js";
import { showEvidence } from "./evidence/drawer.js";
import { breakdown } from "./views/breakdown.js";
import { collocates } from "./views/collocates.js";
import { compare } from "./views/compare.js";
import { concordance } from "./views/concordance.js";
import { ngrams } from "./views/ngrams.js";
import { pairs } from "./views/pairs.js";
import { similar } from "./views/similar.js";
import { sketch } from "./views/sketch.js";
import { sql } from "./views/sql.js";
import { terms } from "./views/terms.js";
import { time } from "./views/time.js";
import { wordHeading } from "./views/word.js";
import { controls, stateOf } from "./widgets/controls.js";
import { searchBox } from "./widgets/search.js";
import { awaited, empty } from "./widgets/states.js";

const CQL_VIEWS = { collocates, concordance, breakdown };
const WORD_VIEWS = { ...CQL_VIEWS, sketch, similar, time };
const SECTIONS = { pairs, ngrams, terms, compare, sql };
const VIEWS = new Map(Object.entries({ ...SECTIONS, ...WORD_VIEWS }));

const part = (id) => document.getElementById(id);
const offered = (views) => Object.entries(views).filter(([, view]) => !view.obstacle?.());
const shown = {};

function notice(title, advice) {
  return { title: () => title, fields: () => [], show: () => empty(title, advice) };
}

function viewFor(name, params) {
  const view = VIEWS.get(name);
  if (!view)
    return notice("No such page", h("p", h("a", { href: "#/" }, "Start from the ranked pairs.")));
  if (view.obstacle?.()) return notice("Not available here", view.obstacle());
  return view.tab && !params.word ? notice("No word yet", "Look one up in the box above.") : view;
}

function showView(name, params) {
  shown.requests?.abort();
  const { signal } = (shown.requests = new AbortController());
  const [view, focused] = [viewFor(name, params), document.activeElement];
  if (view !== shown.view) {
    shown.fields = view.fields().flat().filter(Boolean);
    shown.controls = controls(shown.fields, view.help);
    fill(part("controls"), shown.controls.element);
  }
  const state = stateOf(shown.fields, params);
  shown.controls.follow(state);
  document.title = `${view.title(state)} · ${corpus.source}`;
  const tabs = offered(state.cql ? CQL_VIEWS : WORD_VIEWS);
  const heading = view.tab ? wordHeading(name, tabs, state, signal) : view.heading?.(state);
  fill(part("heading"), heading);
  fill(part("results"), view.show(state, signal));
  if (params.word !== shown.word && part("cql")) part("cql").checked = Boolean(state.cql);
  if (view !== shown.view || params.word !== shown.word || params.page !== shown.page)
    scrollTo(0, 0);
  if (!focused.isConnected) (part(focused.id) ?? part("results")).focus({ preventScroll: true });
  Object.assign(shown, { view, word: params.word, page: params.page });
}

function showSections(name) {
  const section = ([key, view]) =>
    h(
      "a",
      { id: `to-${key}`, href: link(key), "aria-current": key === name && "page" },
      view.label,
    );
  const focused = document.activeElement;
  fill(part("sections"), offered(SECTIONS).map(section));
  if (!focused.isConnected) part(focused.id)?.focus();
}

function render({ isShown }) {
  const { view, params } = current();
  const { own, evidence } = split(params);
  const key = JSON.stringify([view, own]);
  if (key !== shown.key && !isShown) {
    showSections(view);
    showView(view, own);
  }
  shown.key = key;
  showEvidence(evidence);
}

function lookUp(word, isCql) {
  const { view, params } = current();
  const isSequence = isCql || (isPhrase(word) && corpus.hasText && !isMerged(params.layer));
  const takesIt = isSequence ? view === "collocates" : VIEWS.get(view)?.tab;
  const usual = isSequence ? "concordance" : "collocates";
  visit(link(takesIt ? view : usual, { word, cql: isCql || null }));
  part("results").focus({ preventScroll: true });
}

async function begin() {
  await learnCorpus();
  const size = `${counted(corpus.tokens, "token")} in ${counted(corpus.documents, "document")}`;
  fill(part("source"), corpus.source);
  fill(part("search"), searchBox(lookUp));
  fill(
    part("colophon"),
    h("span", corpus.hasText ? size : "Imported counts"),
    h("span", `colldb ${corpus.version}`),
    h("a", { href: "openapi.json" }, "HTTP API"),
  );
  start(render);
}

part("skip").addEventListener("click", () => part("results").focus());
fill(part("results"), awaited(begin));

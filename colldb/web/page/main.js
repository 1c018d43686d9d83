// Starts the page, and shows the view that the address names.
//
// A view is `{ title(state), show(state, signal) }`. It may have `fields()` with their `help(state)`,
// a `heading(state)` with its `lede()` or else a `tab()` on a word's page, and an `obstacle()` that
// says why this corpus lacks it.
// One that is about the library `needsNoCorpus`, and one that fills a corpus `takesEmptyCorpus`.

import { resume } from "./coding/outbox.js";
import { watchUnstored } from "./coding/unstored.js";
import { corpus, learnCorpus } from "./core/corpus.js";
import { fill, h } from "./core/dom.js";
import { languages } from "./core/languages.js";
import { latest } from "./core/latest.js";
import { canChange, learnLibrary, library, service } from "./core/library.js";
import { onRevision, revisionOf } from "./core/revisions.js";
import { address, amend, current, link, start, visit } from "./core/router.js";
import { split } from "./evidence/address.js";
import { showEvidence } from "./evidence/drawer.js";
import { dismissEnded, resumeJobs } from "./library/jobs.js";
import { searchBox, showQuery } from "./search/box.js";
import { breakdown } from "./views/breakdown.js";
import { collocates } from "./views/collocates.js";
import { compare } from "./views/compare.js";
import { concordance } from "./views/concordance.js";
import { documents } from "./views/documents.js";
import { entry } from "./views/entry.js";
import { addTexts, libraryView, newCorpus } from "./views/library.js";
import { ngrams } from "./views/ngrams.js";
import { pairs } from "./views/pairs.js";
import { similar } from "./views/similar.js";
import { sketch } from "./views/sketch.js";
import { sql } from "./views/sql.js";
import { terms } from "./views/terms.js";
import { time } from "./views/time.js";
import { translations } from "./views/translations.js";
import { isSequence, wordHeading } from "./views/word.js";
import { controls, stateOf } from "./widgets/controls.js";
import { viewLink } from "./widgets/elements.js";
import { byId, refill, showBar, showFrame } from "./widgets/frame.js";
import { awaited, empty } from "./widgets/states.js";

const QUERY_VIEWS = { collocates, concordance, translations, breakdown, time, sketch };
const WORD_VIEWS = { ...QUERY_VIEWS, entry, similar };
const SECTIONS = { pairs, ngrams, terms, compare, sql };
const LIBRARY_VIEWS = { library: libraryView, new: newCorpus, add: addTexts, documents };
const VIEWS = new Map(Object.entries({ ...SECTIONS, ...LIBRARY_VIEWS, ...WORD_VIEWS }));

const offered = (views) => Object.entries(views).filter(([, view]) => !view.obstacle?.());
const shown = {};
const renewRequests = latest();

const notice = (title, advice) => ({ title: () => title, show: () => empty(title, advice) });

const headingOf = (view, state) =>
  view.heading && h("div.title.row", h("h1", view.heading(state)), h("p.lede", view.lede()));

function viewFor(name, params) {
  const view = VIEWS.get(name);
  const way = (to, text, of) =>
    h("p", h("a", { href: address(to, { corpus: of, lang: of && languages.own }) }, text));
  if (!view) return notice("No such page", way("", "Start from the ranked pairs.", corpus.name));
  if (!corpus.isOpen && !view.needsNoCorpus) {
    if (!params.corpus) return libraryView;
    return notice(`No corpus is named ${params.corpus}`, way("library", "See the library."));
  }
  if (corpus.lacksLanguage && !view.needsNoCorpus)
    return notice(`No one language of this corpus is ${params.lang}`, "Choose a language above.");
  if (corpus.isEmpty && !view.needsNoCorpus && !view.takesEmptyCorpus)
    return notice("This corpus is empty", canChange() && way("add", "Add texts.", corpus.name));
  if (view.obstacle?.()) return notice("Not available here", view.obstacle());
  return view.tab && !params.word ? notice("No word yet", "Look one up in the box above.") : view;
}

function showView(name, params) {
  const signal = renewRequests();
  const [view, focused] = [viewFor(name, params), document.activeElement];
  if (view !== shown.view) {
    shown.fields = view.fields?.().flat().filter(Boolean) ?? [];
    shown.controls = controls(shown.fields, view.help);
    fill(byId("controls"), shown.controls.element);
  }
  const state = stateOf(shown.fields, params);
  shown.controls.follow(state);
  document.title = `${view.title(state)} · ${corpus.source}`;
  const tabs = view.tab && offered(isSequence(state) ? QUERY_VIEWS : WORD_VIEWS);
  const heading = view.tab ? wordHeading(name, tabs, state, signal) : headingOf(view, state);
  fill(byId("heading"), heading);
  fill(byId("results"), view.show(state, signal));
  if (params.word !== shown.word || params.cql !== shown.cql)
    showQuery(params.word, Boolean(params.cql));
  if (view !== shown.view || params.word !== shown.word || params.page !== shown.page)
    scrollTo(0, 0);
  if (!focused.isConnected) (byId(focused.id) ?? byId("results")).focus({ preventScroll: true });
  Object.assign(shown, { view, word: params.word, cql: params.cql, page: params.page });
}

function showSections(name) {
  const section = ([key, view]) => viewLink(key, link(key), view.label, name);
  refill("sections", corpus.isOpen && offered(SECTIONS).map(section));
  showBar();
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
  const isLong = isSequence({ word, cql: isCql, layer: params.layer });
  const takesIt = Object.hasOwn(isLong ? QUERY_VIEWS : WORD_VIEWS, view);
  const usual = isLong ? "concordance" : "collocates";
  visit(link(takesIt ? view : usual, { word, cql: isCql || null }));
  byId("results").focus({ preventScroll: true });
}

/** Learns the corpus that the address names, anew, and then shows the view. */
function begin() {
  const signal = renewRequests();
  Object.assign(shown, { isReady: false, key: null, view: null });
  async function learn() {
    const [isFirst, before] = [!corpus.version, corpus.isOpen && corpus.source];
    await learnLibrary(signal);
    signal.throwIfAborted();
    const named = current().params.corpus;
    const only = library.names.length === 1 ? library.names[0] : undefined;
    const name = service.is_library ? named || only : undefined;
    if (name !== named) amend({ corpus: name });
    showBar();
    await learnCorpus(name, current().params.lang, signal);
    if (languages.own) amend({ lang: languages.own });
    shown.lang = current().params.lang;
    shown.revision = revisionOf(name);
    resume();
    showFrame();
    if (!corpus.isOpen) fill(byId("search"));
    else if (corpus.source !== before) fill(byId("search"), searchBox(lookUp));
    if (isFirst && canChange()) resumeJobs().catch(() => {});
    shown.isReady = true;
    render({});
  }
  showEvidence(null);
  for (const id of ["heading", "controls"]) fill(byId(id));
  fill(byId("results"), awaited(learn, signal, "Opening…"));
}

// Kept answers would hide a load. If the service has gone, the next query says so.
const lookForChanges = () => shown.isReady && learnLibrary().catch(() => {});

function follow(change) {
  dismissEnded();
  const { view, params } = current();
  const isCoding = view === "concordance" && params.coding;
  const isOtherLanguage = languages.all.length > 0 && params.lang !== shown.lang;
  // New codes are new choices for the controls. While lines are being coded, those can wait.
  const isStale = !isCoding && !change.isShown && shown.revision !== revisionOf(corpus.name);
  if (!shown.isReady || params.corpus !== corpus.name || isOtherLanguage || isStale) return begin();
  render(change);
  lookForChanges();
}

onRevision((name) => {
  const { params } = current();
  const isShown = name === params.corpus || name === params.reference || shown.view === libraryView;
  if (isShown) begin();
  else showBar();
});
addEventListener("focus", lookForChanges);
// The page handles each of its forms itself.
addEventListener("submit", (event) => event.preventDefault());
byId("skip").addEventListener("click", () => byId("results").focus());
watchUnstored();
start(follow);

// The address holds all that is shown: `#/view?name=value`. A name left out has its default.

import { isPhrase } from "./items.js";
import { languages } from "./languages.js";

const HOME = "pairs";
// What a reader has chosen for the corpus stays chosen from one view to the next.
const CARRIED = ["layer", "subcorpus", "stopwords", "counts"];
// A view's other settings stay for the next word that it shows. These belong to one word.
const OF_ONE_WORD = /^(word|cql|versus|page|near|follow|grown|line|(not_)?aligned|.*order.*|why\..*)$/;
const lastShown = new Map();
let listener = () => {};

function parsed(target) {
  const [, view, query] = target.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { view: view || HOME, params: Object.fromEntries(new URLSearchParams(query)) };
}

export const current = () => parsed(location.hash);

export function address(view, params) {
  const pairs = Object.entries(params).filter(([, value]) => value !== null && value !== undefined);
  return `#/${view}${pairs.length ? `?${new URLSearchParams(pairs)}` : ""}`;
}

export const pick = (from, names) => Object.fromEntries(names.map((name) => [name, from[name]]));

const placeOf = (view) => `${current().params.corpus}/${languages.own}/${view}`;

function remember() {
  const { view, params } = current();
  // The address changes before its language is learnt.
  if (!languages.own || params.lang === languages.own) lastShown.set(placeOf(view), params);
}

function settingsOf(view) {
  const last = lastShown.get(placeOf(view)) ?? {};
  // The link to a phrase's lines sets `within`, which the reader did not choose.
  const isBrought = (name) =>
    name === "within" && (view === "concordance" || isPhrase(last.word ?? ""));
  const lasting = ([name]) => !OF_ONE_WORD.test(name) && !isBrought(name);
  return Object.fromEntries(Object.entries(last).filter(lasting));
}

/** The address of another view. One that names only a query keeps that view's last settings. */
export function link(view, params = {}) {
  const corpus = params.corpus ?? current().params.corpus;
  const isOfQuery = (name) => ["word", "cql", "within"].includes(name);
  const isLookUp = params.word && Object.keys(params).every(isOfQuery);
  const carried = pick({ ...current().params, ...params }, CARRIED);
  const lang = corpus === current().params.corpus ? languages.own : languages.wanted;
  const place = { corpus, ...(lang && { lang }) };
  return address(view, { ...(isLookUp && settingsOf(view)), ...params, ...carried, ...place });
}

/** A link as it would have been made after these changes to the view that is shown. */
export function changedIn(target, changes) {
  const [now, { view, params }] = [current(), parsed(target)];
  if (view !== now.view) return target;
  const applies = ([name]) => params.word === now.params.word || !OF_ONE_WORD.test(name);
  return address(view, { ...params, ...Object.fromEntries(Object.entries(changes).filter(applies)) });
}

/** The address of this view, with changes. A null takes a name out. */
export function here(changes) {
  const { view, params } = current();
  return address(view, { ...params, ...changes });
}

export function visit(target, { isShown = false } = {}) {
  if (target !== location.hash) history.pushState(null, "", target);
  listener({ isShown });
}

/** Completes the address, with no step in the history. */
export function amend(changes) {
  history.replaceState(null, "", here(changes));
  remember();
}

export const go = (changes) => visit(here(changes));

/** Puts in the address a change that its widget shows by itself. */
export const record = (changes) => visit(here(changes), { isShown: true });

export function start(onChange) {
  listener = (how) => {
    remember();
    onChange(how);
  };
  addEventListener("hashchange", () => listener({}));
  listener({});
}

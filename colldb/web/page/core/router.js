// The address holds all that is shown: `#/view?name=value`. A name left out has its default.

const HOME = "pairs";
// What a reader has chosen for the corpus stays chosen from one view to the next.
const CARRIED = ["layer", "subcorpus", "stopwords", "counts"];
let listener = () => {};

export function current() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { view: view || HOME, params: Object.fromEntries(new URLSearchParams(query)) };
}

export function address(view, params) {
  const pairs = Object.entries(params).filter(([, value]) => value !== null && value !== undefined);
  return `#/${view}${pairs.length ? `?${new URLSearchParams(pairs)}` : ""}`;
}

export const pick = (from, names) => Object.fromEntries(names.map((name) => [name, from[name]]));

/** The address of another view. */
export function link(view, params = {}) {
  const corpus = params.corpus ?? current().params.corpus;
  return address(view, { ...params, ...pick({ ...current().params, ...params }, CARRIED), corpus });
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
export const amend = (changes) => history.replaceState(null, "", here(changes));

export const go = (changes) => visit(here(changes));

/** Puts in the address a change that its widget shows by itself. */
export const record = (changes) => visit(here(changes), { isShown: true });

export function start(onChange) {
  listener = onChange;
  addEventListener("hashchange", () => listener({}));
  listener({});
}

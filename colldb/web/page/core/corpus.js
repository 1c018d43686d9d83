// What the served corpus holds, and so what the page can offer.

import { ask } from "./api.js";
import { languages } from "./languages.js";
import { library, service } from "./library.js";

const TIME_NAMES = /year|date|time|decade|century|period|jahr|ann[eéo]|año/i;
const MOST_GROUPS = 60;
export const SPEAKER = "turn.speaker";

/** The answers of `service` and `overview`, and `measures` by name. In a library, also `name`. */
export const corpus = {};

function forget(name) {
  for (const key of Object.keys(corpus)) delete corpus[key];
  Object.assign(languages, { all: [], own: undefined, wanted: undefined });
  Object.assign(corpus, service, { name }, service.is_library && { source: name ?? "colldb" });
}

/** With a `lang` that a parallel corpus lacks, it says so in `lacksLanguage`. */
async function overviewIn(lang, signal) {
  const about = async (lang) => (await ask({ command: "overview", options: { lang } }, signal)).rows[0];
  const usual = await about(null);
  if (!lang || !usual.languages.length || lang === usual.language) return usual;
  return about(lang).catch((error) => {
    if (error.status !== 400) throw error;
    return { ...usual, language: null, lacksLanguage: true };
  });
}

/** Where a library has no corpus of that name, `corpus.isOpen` is left false. */
export async function learnCorpus(name, lang, signal) {
  if (service.is_library && !library.names.includes(name)) return forget(name);
  const [overview, measures] = await Promise.all([
    overviewIn(lang, signal),
    ask({ command: "measures", options: { lang: null } }, signal),
  ]);
  signal.throwIfAborted();
  forget(name);
  Object.assign(corpus, overview, { isOpen: true });
  const [all, wanted] = [corpus.languages, corpus.language ?? undefined];
  Object.assign(languages, { all, wanted, own: all.length ? wanted : undefined });
  corpus.measures = new Map(measures.rows.map((row) => [row.measure, row]));
  corpus.hasText = corpus.tokens > 0;
  corpus.isEmpty = service.is_library && !corpus.documents && !corpus.counts.length;
  corpus.fields = corpus.fields.filter((field) => field.distinct > 0);
  // The documents' metadata, and then the regions' attributes, of which the speaker leads.
  const rank = (field) => (field.name === SPEAKER ? 0 : field.kind === "turn" ? 1 : 2);
  const ofRegions = corpus.region_fields.filter((field) => field.distinct > 0);
  corpus.region_fields = ofRegions.sort((a, b) => rank(a) - rank(b));
  corpus.columns = [...corpus.fields, ...corpus.region_fields];
  corpus.hasParts = corpus.documents > 1 || corpus.region_fields.length > 0;
  const hasFewValues = (field) => field.values.length > 0 && field.distinct <= MOST_GROUPS;
  corpus.splits = corpus.columns.filter((f) => f.distinct > 1 && (isRange(f) || hasFewValues(f)));
  const ranges = corpus.splits.filter(isRange);
  corpus.time =
    ranges.find((field) => TIME_NAMES.test(field.name)) ?? ranges.find((f) => f.type === "date");
}

export function isRange(field) {
  return field.type === "number" || field.type === "date";
}

/** The least and greatest value; for dates, in years. */
export const extent = (field) => [field.low, field.high].map(parseFloat);

export const fieldNamed = (name) => corpus.columns.find((field) => field.name === name);

export const columnNames = () => corpus.fields.map(({ name }) => name);

const KIND_NAMES = { s: "sentence", p: "paragraph" };

export const kindName = (kind) => (Object.hasOwn(KIND_NAMES, kind) ? KIND_NAMES[kind] : kind);

/** Whether a layer's words may hold spaces. */
export const isMerged = (layer) => Boolean(layer) && !["word", "form", "lemma"].includes(layer);

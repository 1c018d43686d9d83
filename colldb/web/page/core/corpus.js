// What the served corpus holds, and so what the page can offer.

import { ask } from "./api.js";

const TIME_NAMES = /year|date|time|decade|century|period|jahr|ann[eéo]|año/i;

/** The answers of `service` and `overview`, and `measures` by name. */
export const corpus = {};

export async function learnCorpus() {
  const [service, overview, measures] = await Promise.all([
    ask({ command: "service" }),
    ask({ command: "overview" }),
    ask({ command: "measures" }),
  ]);
  Object.assign(corpus, service, overview.rows[0]);
  corpus.measures = new Map(measures.rows.map((row) => [row.measure, row]));
  corpus.hasText = corpus.tokens > 0;
  corpus.fields = corpus.fields.filter((field) => field.distinct > 0);
  corpus.splits = corpus.fields.filter((f) => f.distinct > 1 && (isRange(f) || f.values.length));
  const ranges = corpus.splits.filter(isRange);
  corpus.time =
    ranges.find((field) => TIME_NAMES.test(field.name)) ?? ranges.find((f) => f.type === "date");
}

export function isRange(field) {
  return field.type === "number" || field.type === "date";
}

/** The least and greatest value; for dates, in years. */
export const extent = (field) => [field.low, field.high].map(parseFloat);

export const fieldNamed = (name) => corpus.fields.find((field) => field.name === name);

/** Whether a layer's words may hold spaces. */
export const isMerged = (layer) => Boolean(layer) && !["word", "form", "lemma"].includes(layer);

// The service's messages name parameters, as in `min_freq=3`. A reader here has controls instead,
// and only those of the view that is shown.
//
// A field stands for the parameter of its own name. With `standsFor` it names others, each with the
// field's choice that means the same: `{ "significance=1": "all", collocates: null }`.

import { corpus } from "../core/corpus.js";

// These are options of a load, which no view of a corpus has.
const OF_A_LOAD = new Map([
  ["tagger", "a tagger"],
  ["metadata", "a metadata table"],
  ["keep_punctuation", "its punctuation kept"],
  ["replace", "the old ones replaced"],
  ["vrt_columns", "the columns that a load is given"],
]);
const PARAMETER = String.raw`[a-z_]+=(?:"[^"\n]*"|'[^'\n]*'|[\w*](?:[\w*=/-]|[.,:](?=[\w/]))*)?`;
// An excerpt of a query, or quoted text. Or else parameters, with the verb that asks for them.
const PARTS = new RegExp(
  String.raw`^(?: {2}|LINE \d+:).*$|(?<!\w)'[^'\n]*'(?!\w)|"[^"\n]*"|\x60[^\x60\n]*\x60|\[[^\]\n]*\]` +
    String.raw`|(?<![^\s(])([Aa]dd )?(${PARAMETER}(?:&${PARAMETER})*)`,
  "gm",
);
const ABSENT = "\0"; // stands before a parameter that has no control

let onScreen = [];

/** Tells which fields the reader now has. */
export function noteFields(fields) {
  onScreen = fields;
}

/** The control for a parameter, with the value as the control shows it. */
function controlFor(name, value) {
  if (name === "cql") return { verb: "tick", text: "“CQL”" };
  const keys = [`${name}=${value}`, name];
  const keyIn = (field) => keys.find((key) => Object.hasOwn(field.standsFor ?? {}, key));
  const field = onScreen.find(keyIn) ?? onScreen.find((one) => one.name === name);
  if (!field) {
    const label = document.querySelector(`#results [name="${name}"]`)?.labels?.[0]?.textContent;
    return label && { verb: "set", text: `“${label}”${value && value !== "true" ? ` ${value}` : ""}` };
  }
  const wanted = field.standsFor?.[keyIn(field)] ?? (value || null);
  const [, choice] = field.choices?.find(([one]) => String(one) === wanted) ?? [];
  const place = field.isExtra ? " (under “More”)" : "";
  if (choice) return { verb: "choose", text: `“${field.label}: ${choice}”${place}` };
  return { verb: "set", text: `“${field.label}”${value && ` ${value}`}${place}` };
}

function inWords(found, add, parameters) {
  if (!parameters) return found;
  const given = parameters.split(/&(?=[a-z_]+=)/).map((one) => one.split(/=(.*)/s));
  // A reader's own condition, such as year=1900.
  const isColumn = ([name, value]) => value && corpus.columns?.some((field) => field.name === name);
  if (given.some(isColumn)) return found;
  const ofLoad = (name) => OF_A_LOAD.has(name) && { verb: "add", text: OF_A_LOAD.get(name) };
  const known = given.map(([name, value]) => controlFor(name, value) || ofLoad(name)).filter(Boolean);
  if (!known.length) return ABSENT + found.replace(/=(true)?/g, " ").replaceAll("_", " ").trim();
  const { verb } = known[0];
  const lead = add === "Add " ? verb[0].toUpperCase() + verb.slice(1) : verb;
  return (add ? `${lead} ` : "") + known.map(({ text }) => text).join(" and ");
}

/** Past the first part, those that name what the reader cannot set are left out. */
function rewordedParts(text, between) {
  const parts = text.replace(PARTS, inWords).split(between);
  const kept = parts.filter((part, i) => i === 0 || !part.includes(ABSENT));
  return kept.join("").replaceAll(ABSENT, "");
}

export function reworded(message) {
  const source = (found, name) => {
    const control = controlFor(name, "");
    return control ? `${control.text}: ` : found;
  };
  const own = message.replace(/^(QUERY|WORD): /, "").replace(/^([a-z_]+): /, source);
  return rewordedParts(own, /(?<=[.?])(?=\s+[\0A-Z“])/);
}

export const rewordedCaption = (caption) => rewordedParts(caption, /(?=; )/);

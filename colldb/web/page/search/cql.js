// What the page knows of CQL. Only the service parses it.

import { corpus } from "../core/corpus.js";

/** A regular expression that fits just this text, to stand in quotes. */
export const literal = (text) => text.replace(/[\\.*+?()[\]{}|^$"]/g, "\\$&");

/** Whether a text, perhaps half typed, is CQL. "cold war" in quotes and [Applause] are not. */
export function looksLikeCql(text) {
  if (/\[[\s(!]*[\w.-]+\s*!?=|\[\]|^\[[\w.]*$/.test(text)) return true;
  const isKind = (name) => [...(corpus.kinds ?? []), "u", "sp", "speech"].includes(name);
  const tags = [...text.matchAll(/<\/?([\w-]+)/g)];
  if (tags.some(([, name]) => isKind(name)) && /"|\/>/.test(text)) return true;
  const parts = text
    .replace(/!?within [\w-]+$/, " ")
    .trim()
    .split(/\s+/);
  const isToken = (part, i) =>
    /^[(|]*"[^"]+"[^,.]*$|^[(|)]+$/.test(part) ||
    (i > 0 && i === parts.length - 1 && /^["[]/.test(part));
  return text.includes('"') && parts.every(isToken);
}

const KNOWN = [
  { name: "word", layer: "form", about: "as written" },
  { name: "lc", layer: "word", about: "in lower case" },
  { name: "lemma", layer: "cased_lemma", about: "dictionary form" },
  { name: "lemma_lc", layer: "lemma", about: "dictionary form, in lower case" },
  { name: "pos", layer: "pos", about: "part of speech", isTag: true },
  { name: "tag", layer: "tag", about: "fine tag", isTag: true },
  { name: "upos", layer: "upos", about: "universal tag", isTag: true },
  { name: "xpos", layer: "xpos", about: "the language’s own tag", isTag: true },
  { name: "feats", layer: "feats", about: "features" },
  { name: "deprel", layer: "deprel", about: "relation to its head", isTag: true },
];

/** This corpus's attributes, each with the `layer` that holds its values. */
export function attributes() {
  const present = [...corpus.layers, ...corpus.attributes];
  const further = corpus.attributes.filter((layer) => !KNOWN.some((a) => a.layer === layer));
  return [
    ...KNOWN.filter(({ layer }) => present.includes(layer)),
    ...further.map((name) => ({ name, layer: name, about: "" })),
  ];
}

// The service's words about a load, in the terms of the form.

import { count, counted } from "../core/format.js";

export const LABELS = {
  lang: "Language",
  tagger: "Tagger",
  clean: "Take out",
  metadata: "Metadata table",
  input_format: "Read as",
  encoding: "Encoding",
  text_column: "Column of text",
  vrt_columns: "Vertical columns",
  document_tag: "Document element",
  token_pattern: "Word pattern",
  keep_punctuation: "Count punctuation marks as tokens",
  replace: "Replace files that have changed",
};
export const CLEANINGS = {
  html: "HTML tags in the text",
  gutenberg: "Project Gutenberg’s header and licence",
  hyphens: "Hyphens at line ends",
  duplicates: "Repeated documents",
};
const OPTION = new RegExp(
  String.raw`(?<![^\s(&])(${Object.keys(LABELS).join("|")})=(?:true\b|([\w:,-]*\w))?`,
  "g",
);

export function inFormTerms(message) {
  function asControl(_, name, value) {
    if (name === "clean" && Object.hasOwn(CLEANINGS, value)) return `“${CLEANINGS[value]}”`;
    return value ? `“${LABELS[name]}: ${value}”` : `“${LABELS[name]}”`;
  }
  return message
    .replace(OPTION, asControl)
    .replace(/\b([Gg])ive (?=“)/g, (_, g) => (g === "G" ? "Choose " : "choose "))
    .replaceAll("a new database", "a new corpus");
}

/** A load's notice once it is done, when its cleaning can no longer be changed. */
export function afterLoad(notice) {
  const needsNew = notice.includes("give clean=") && !notice.includes("a new database");
  return inFormTerms(notice) + (needsNew ? " That takes a new corpus." : "");
}

export const sizeOf = ({ documents, tokens }) =>
  `${counted(tokens, "token")} in ${counted(documents, "document")}`;

/** In the units of the service's limits, where a kilobyte is 1,000 bytes. */
export function bytes(n) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(n, 1)) / 3));
  if (!power) return counted(n, "byte");
  return `${count(Number((n / 1000 ** power).toPrecision(3)))} ${["kB", "MB", "GB"][power - 1]}`;
}

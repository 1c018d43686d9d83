// The service's messages about a load, in the words of the form.

import { count, counted } from "../core/format.js";

export const LABELS = {
  lang: "Language",
  tagger: "Tagger",
  clean: "Also take out",
  metadata: "Metadata table",
  input_format: "Read as",
  encoding: "Encoding",
  metadata_encoding: "The table’s encoding",
  date_order: "Order in dates",
  decimal_mark: "Decimal mark",
  text_column: "Column of text",
  document_column: "Column of documents",
  key: "Column of IDs",
  metadata_key: "Join the table on",
  tiers: "Tiers to read",
  vrt_columns: "Vertical columns",
  document_tag: "Document element",
  token_pattern: "Word pattern",
  keep_punctuation: "Count punctuation marks as tokens",
  replace: "Replace files and values that have changed",
};
/** The boxes to tick. Project Gutenberg's licence needs none, as it is taken out anyway. */
export const CLEANINGS = {
  html: "All tags, not only HTML’s own",
  hyphens: "Line-end hyphens, in any file",
  duplicates: "Repeated documents",
  none: "Keep licences, tags and broken words",
};
/** What a load says that it took out. */
export const CLEANED = {
  html: "HTML tags in the text",
  gutenberg: "Project Gutenberg’s header and licence",
  hyphens: "Hyphens at line ends",
  duplicates: "Repeated documents",
};
export const VALUES = {
  date_order: { dmy: "Day first", mdy: "Month first" },
  decimal_mark: { point: "Point: 1,234.5", comma: "Comma: 1.234,5" },
};
const OPTION = new RegExp(
  String.raw`(?<![^\s(&])(${Object.keys(LABELS).join("|")})=(?:true\b|([\w:,-]*\w))?`,
  "g",
);

export function inFormWords(message) {
  function asControl(_, name, value) {
    if (name === "clean" && Object.hasOwn(CLEANINGS, value)) return `“${CLEANINGS[value]}”`;
    return value ? `“${LABELS[name]}: ${VALUES[name]?.[value] ?? value}”` : `“${LABELS[name]}”`;
  }
  return message
    .replace(OPTION, asControl)
    .replace(/\b([Gg])ive (?=“)/g, (_, g) => (g === "G" ? "Choose " : "choose "))
    .replaceAll("a new database", "a new corpus")
    .replace("load the folder above it.", "rename one.")
    .replace("Load the folder above it,", "Choose the folder that holds it,")
    .replace(/leave out (?=“Replace)/, "untick ")
    .replace(/(?<=[\p{L}\p{M}\p{N}_-])\.duckdb(?= (?:already )?(?:holds|was|has|is)\b)/gu, "");
}

/** A load's notice once it is done, when its cleaning can no longer be changed. */
export function afterLoad(notice) {
  const needsNew = notice.includes("give clean=") && !notice.includes("a new database");
  return inFormWords(notice) + (needsNew ? " That takes a new corpus." : "");
}

export const sizeOf = ({ documents, tokens }) =>
  `${counted(tokens, "token")} in ${counted(documents, "document")}`;

/** As in the service's limits, a kilobyte is 1,000 bytes. */
export function bytes(n) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(n, 1)) / 3));
  if (!power) return counted(n, "byte");
  return `${count(Number((n / 1000 ** power).toPrecision(3)))} ${["kB", "MB", "GB"][power - 1]}`;
}

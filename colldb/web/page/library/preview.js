// How a load would read its files: their formats, the first documents and the first tokens.

import { SPEAKER } from "../core/corpus.js";
import { corpusText, h } from "../core/dom.js";
import { count, counted } from "../core/format.js";
import { languageName } from "../core/languages.js";
import { hintBox } from "../widgets/elements.js";
import { columnHead, plainTable, scroller } from "../widgets/table.js";
import { CLEANED, LABELS, bytes, inFormWords, sizeOf } from "./wording.js";

const NAMED = 5;
const ANNOTATION = ["lemma", "pos"];

function listed(names) {
  const more = names.length > NAMED ? ` and ${count(names.length - NAMED)} more` : "";
  return names.slice(0, NAMED).join(", ") + more;
}

function grid(label, heads, rows) {
  const row = (cells) => cells.map((cell) => h("td", h("bdi", String(cell ?? "–"))));
  const head = heads.map((text) => columnHead(h("bdi", text)));
  return [h("h3", label), scroller(label, plainTable(".data", head, rows.map(row)))];
}

function formats(files) {
  const rows = [...Map.groupBy(files, (file) => file.format)].map(([format, its]) => [
    format,
    bytes(its.reduce((sum, file) => sum + file.bytes, 0)),
    listed(its.map(({ file }) => file)),
  ]);
  return grid("Files", ["Read as", "Size", "Names"], rows);
}

function documents({ first_documents: rows, metadata }) {
  const names = Object.keys(metadata);
  const cells = (row) => [row.document, count(row.tokens), ...names.map((name) => row[name])];
  return grid("First documents", ["Document", "Tokens", ...names], rows.map(cells));
}

function regions(rows) {
  const cells = (row) => [row.kind, count(row.regions), row.attributes];
  return grid("Regions", ["Kind", "Number", "Attributes"], rows.map(cells));
}

function sides(languages) {
  const cells = ([code, sizes]) => [languageName(code), code, ...sizes.map(count)];
  const heads = ["Language", "Code", "Translation units", "Tokens"];
  return grid("Languages, the source first", heads, Object.entries(languages).map(cells));
}

/** What the metadata table would do. */
function joining(join) {
  const { rows, files, new_columns: added, key } = join;
  const noun = new Map([["file", "file"], [SPEAKER, "speaker"]]).get(key);
  const described = noun ? counted(files, noun) : `${counted(files, "value")} of ${key}`;
  const facts = [
    `It has ${counted(rows, "row")}, and describes ${described}.`,
    added.length > 0 && `New columns: ${listed(added)}.`,
  ];
  const changes = join.changes.map((one) => [one.document, one.column, one.old, one.new]);
  return [
    h("h3", LABELS.metadata),
    h("p.summary", facts.filter(Boolean).join(" ")),
    changes.length > 0 &&
      grid("Values that differ", [key === "file" ? "Document" : key, "Column", "Stored", "In the table"], changes),
  ];
}

function tokens(rows) {
  const token = (row) =>
    h(
      "li",
      corpusText(row.form),
      ANNOTATION.map((name) => row[name] && h("small", h("bdi", row[name]))),
    );
  const start = ([name, its]) => [
    h("h3", "First tokens of ", h("bdi", name)),
    h("ol.first-tokens", { dir: "auto", "aria-label": `First tokens of ${name}` }, its.map(token)),
  ];
  return [...Map.groupBy(rows, (row) => row.document)].map(start);
}

export function previewOf(preview) {
  const { files, skipped, imported, cleaned } = preview;
  const unsaid = skipped.filter((name) => !preview.notices.some((text) => text.includes(name)));
  const remarks = [
    ...preview.notices.map(inFormWords),
    unsaid.length > 0 && `Left out: ${listed(unsaid)}.`,
  ].filter(Boolean);
  const facts = [
    preview.documents > 0 &&
      (preview.is_whole
        ? `${sizeOf(preview)}.`
        : `Only a sample was read for this preview: ${sizeOf(preview)}.`),
    ...Object.entries(imported).map(([name, pairs]) => `${name}: ${counted(pairs, "pair")}.`),
    ...Object.entries(cleaned).map(
      ([name, n]) => n > 0 && `${CLEANED[name] ?? name}: ${count(n)} taken out.`,
    ),
  ];
  return [
    h("p.summary", facts.filter(Boolean).join(" ")),
    hintBox(remarks),
    Object.keys(preview.languages).length > 0 && sides(preview.languages),
    preview.join && joining(preview.join),
    files.length > 0 && formats(files),
    preview.regions.length > 0 && regions(preview.regions),
    preview.first_documents.length > 0 && documents(preview),
    tokens(preview.first_tokens),
  ];
}

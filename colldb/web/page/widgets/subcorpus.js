// Chooses text by its documents' metadata and its regions' attributes: ranges, choices and parts of
// names, or a written condition.

import { both, described, partsOf, written } from "../core/conditions.js";
import { corpus, isRange, kindName } from "../core/corpus.js";
import { button, fill, h } from "../core/dom.js";
import { capitalised, count, fieldSize } from "../core/format.js";
import { openDialog } from "./dialog.js";
import { checkbox, labelled } from "./elements.js";
import { keeper, namedList } from "./named.js";

const DOCUMENT = { name: "document", type: "text", values: [] };

// Each kind of row takes the values chosen so far, by operator, and gives its own by `read`.

function range(field, chosen) {
  const hasTime = field.type === "date" && field.low.length > "2000-01-01".length;
  const type = hasTime ? "datetime-local" : field.type;
  const end = (operator, placeholder) =>
    h("input", { type, step: "any", placeholder, value: chosen(operator)[0] });
  const [low, high] = [end(">=", field.low), end("<=", field.high)];
  return {
    content: h("div.range.row", h("label.boxed", "from", low), h("label.boxed", "to", high)),
    read: () => ({ ">=": [low.value].filter(Boolean), "<=": [high.value].filter(Boolean) }),
  };
}

function choices(field, chosen) {
  const boxes = field.values.map((value) => checkbox({ value, checked: chosen("IN").includes(value) }));
  const size = (i) =>
    field.sizes && [" ", h("small.size", { title: "Tokens" }, count(field.sizes[i]))];
  const places = [...boxes.keys()];
  if (field.sizes) places.sort((a, b) => field.sizes[b] - field.sizes[a]);
  const labels = places.map((i) => h("label.boxed", boxes[i], h("bdi", boxes[i].value), size(i)));
  return {
    content: h("div.choices.card", labels),
    read: () => ({ IN: boxes.filter((box) => box.checked).map((box) => box.value) }),
  };
}

function containing(_, chosen) {
  const input = h("input", { dir: "auto", value: chosen("LIKE")[0] });
  return {
    content: h("div.range.row", h("label.boxed", "contains", input)),
    read: () => ({ LIKE: [input.value].filter(Boolean) }),
  };
}

function rowOf(field, known) {
  const { name } = field;
  const chosen = (operator) =>
    known.find((c) => c.name === name && c.operator === operator)?.values ?? [];
  const kind = isRange(field) ? range : field.values.length ? choices : containing;
  const { content, read } = kind(field, chosen);
  const clauses = () =>
    Object.entries(read())
      .map(([operator, values]) => ({ name, operator, values }))
      .filter(({ values }) => values.length);
  const legend = h("legend", h("bdi", name), field.kind && [" ", h("small.size", fieldSize(field))]);
  return { field, element: h("fieldset", legend, content), clauses };
}

/** The documents' rows, and those of each kind of region. The first, and what is in use, lie open. */
function sections(rows) {
  const groups = [...Map.groupBy(rows, (row) => row.field.kind)];
  if (groups.length === 1) return rows.map((row) => row.element);
  return groups.map(([kind, its], i) =>
    h(
      "details",
      { open: i === 0 || !kind || its.some((row) => row.clauses().length) },
      h("summary", h("bdi", capitalised(kindName(kind ?? "document")))),
      its.map((row) => row.element),
    ),
  );
}

/** Turns lead, where there are any. A lone document has nothing to choose from. */
function offered() {
  const ofTurns = corpus.region_fields.filter((field) => field.kind === "turn");
  const ofDocuments = corpus.documents > 1 ? [...corpus.fields, DOCUMENT] : [];
  return [...new Set([...ofTurns, ...ofDocuments, ...corpus.region_fields])];
}

/** The rows that show as much of a condition as they can, and the `rest` of it. */
function rowsFor(condition) {
  const { typed, clauses } = partsOf(condition);
  const rowsOf = (known) => offered().map((field) => rowOf(field, known));
  const read = rowsOf(clauses).flatMap((row) => row.clauses());
  const isShown = (clause) => read.some((one) => written([one]) === written([clause]));
  const others = clauses.filter((clause) => !isShown(clause));
  return { rows: rowsOf(clauses.filter(isShown)), rest: both(typed, written(others)) };
}

function editor(condition, apply, choose) {
  const holder = h("div", { oninput: rewrite });
  const text = h("textarea", { rows: 2, spellcheck: "false", oninput: reread }, condition);
  let shown;
  function reread() {
    shown = rowsFor(text.value.trim());
    fill(holder, sections(shown.rows));
  }
  function rewrite() {
    text.value = both(shown.rest, written(shown.rows.flatMap((row) => row.clauses())));
  }
  /** Text that was chosen by the name stays chosen, by its condition. */
  function dropped(name, its) {
    if (text.value.trim() === name) text.value = its;
    reread();
    if (condition === name) choose(its);
  }
  reread();
  const limit = corpus.allows_sql
    ? "any SQL condition"
    : "AND, OR, NOT, IN, BETWEEN, LIKE and IS NULL";
  return h(
    "form.subcorpus",
    { onsubmit: () => apply(text.value.trim()) },
    namedList(apply, dropped),
    holder,
    labelled("Condition", text),
    h("p.note", `Your choices above are added to what you type here, which may hold ${limit}.`),
    keeper(() => text.value.trim(), apply),
    h(
      "div.actions",
      h("button.button.primary", "Apply"),
      button(".button", () => apply(""), "Clear"),
    ),
  );
}

export function subcorpusPicker({ label, placeholder }, choose) {
  let condition = "";
  const content = ({ close }) =>
    editor(condition, (chosen) => (close(), choose(chosen)), choose);
  const what = corpus.region_fields.length ? "the text" : "documents";
  const open = () => openDialog({ title: `${label}: choose ${what}`, content });
  const element = button(".picker.clip", open, { "aria-haspopup": "dialog" });
  function set(value) {
    condition = value;
    const summary = value ? described(value) : placeholder;
    fill(element, summary);
    element.setAttribute("aria-label", `${label}: ${summary}`);
    element.classList.toggle("is-set", Boolean(value));
  }
  return { element, set };
}

// A console for read-only SQL, with the schema beside it.

import { ask } from "../core/api.js";
import { corpus } from "../core/corpus.js";
import { button, fill, h } from "../core/dom.js";
import { latest } from "../core/latest.js";
import { current, record } from "../core/router.js";
import { panel } from "../widgets/panel.js";
import { awaited, empty } from "../widgets/states.js";
import { table } from "../widgets/table.js";

const PAGE_ROWS = 50;
const NON_FINITE = new Map([
  ["inf", Infinity],
  ["-inf", -Infinity],
  ["nan", NaN],
]);
const KINDS = { view: "Views", "table macro": "Table macros", measure: "Measures" };

function firstQuery() {
  const [source, floor] = corpus.hasText
    ? ["bigrams", corpus.tokens > 1e5 ? 20 : 2]
    : ["associations", 1];
  return `SELECT word, collocate, f12, round(pmi, 2) AS pmi\nFROM ${source}\nWHERE f12 >= ${floor}\nORDER BY pmi DESC, f12 DESC\nLIMIT 15`;
}

// The draft outlasts a visit to another view, and a reload. It is `{ query, text }`: the query that
// was last run or opened, and what the editor has made of it.
const draftKey = () => `colldb draft ${current().params.corpus ?? corpus.source}`;
const savedDraft = () => JSON.parse(sessionStorage.getItem(draftKey()));
const saveDraft = (draft) => sessionStorage.setItem(draftKey(), JSON.stringify(draft));

const isNumber = (value) => ["number", "bigint"].includes(typeof value);

function valueOf(value) {
  if (value === null) return h("span.null", "NULL");
  if (typeof value === "number" && !Number.isFinite(value))
    return h("bdi.value", String(value).toLowerCase().replace("infinity", "inf"));
  const digits = (_, inner) => (typeof inner === "bigint" ? String(inner) : inner);
  return h("bdi.value", typeof value === "object" ? JSON.stringify(value, digits) : String(value));
}

function resultTable({ columns, rows }) {
  // JSON has inf and nan only as text. They are to sort as numbers.
  for (const key of columns.filter((name) => rows.some((row) => isNumber(row[name]))))
    for (const row of rows) row[key] = NON_FINITE.get(row[key]) ?? row[key];
  const column = (key) => ({
    key,
    label: key,
    isNumber: rows.some((row) => isNumber(row[key])),
    cell: (row) => valueOf(row[key]),
  });
  return table({ label: "Result", columns: columns.map(column), rows });
}

function schema(insert, signal) {
  const name = (text, title) => button(".link.name", () => insert(text), { title }, text);
  const column = (about) =>
    h("li.apart", name(about.name, about.comment), h("span.soft", about.type.toLowerCase()));
  const entry = (about) =>
    h(
      "details",
      h("summary", about.name),
      h("p.soft", about.comment),
      name(about.usage, "Put this in the query"),
      h("ul", about.columns.map(column)),
    );
  async function content() {
    const { rows } = await ask({ command: "schema" }, signal);
    return [...Map.groupBy(rows, (row) => row.kind)].map(([kind, its]) => [
      h("h3", KINDS[kind]),
      its.map(entry),
    ]);
  }
  return h("aside.schema", h("h2", "Schema"), awaited(content, signal));
}

function show(state, signal) {
  const draft = savedDraft();
  let query = state.query ?? (draft ? null : firstQuery());
  const editor = h(
    "textarea",
    { rows: 7, spellcheck: "false", autocapitalize: "off", "aria-label": "SQL query" },
  );
  editor.value = draft && (query === null || query === draft.query) ? draft.text : query;
  const keep = () => saveDraft({ query: query ?? draft.query, text: editor.value });
  const output = h("div");
  const renewRequest = latest(signal);

  function answer(text, page) {
    const options = { query: text, top: PAGE_ROWS, page, non_finite: true };
    const call = { command: "sql", options };
    const advice = "The query gave no rows.";
    const signal = renewRequest();
    fill(output, panel({ title: "Result", call, draw: resultTable, signal, advice }));
  }
  function run(event) {
    event.preventDefault();
    query = editor.value;
    keep();
    record({ query, page: null, order: null });
    answer(query);
  }
  function insert(text) {
    editor.setRangeText(text, editor.selectionStart, editor.selectionEnd, "end");
    editor.focus();
    keep();
  }
  editor.oninput = keep;
  editor.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run(event);
  };
  if (query === null) fill(output, empty("Your draft is kept", "Run it to see its rows."));
  else answer(query, state.page);
  const actions = h(
    "div.actions",
    h("button.button.primary", "Run"),
    h("span.note", "or Ctrl+Enter"),
  );
  return h(
    "div.with-aside",
    h("div", h("form.console", { onsubmit: run }, editor, actions), output),
    schema(insert, signal),
  );
}

export const sql = {
  label: "SQL",
  title: () => "SQL",
  heading: () => "Ask in SQL",
  lede: () => `One read-only DuckDB query at a time, for at most ${corpus.time_limit} seconds.`,
  obstacle: () =>
    !corpus.allows_sql && "This service takes no SQL. Whoever runs it can allow that.",
  show,
};

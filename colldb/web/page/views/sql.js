// A console for read-only SQL, with the schema beside it.

import { ask } from "../core/api.js";
import { corpus } from "../core/corpus.js";
import { button, fill, h } from "../core/dom.js";
import { record } from "../core/router.js";
import { panel } from "../widgets/panel.js";
import { awaited } from "../widgets/states.js";
import { table } from "../widgets/table.js";

const PAGE_ROWS = 50;
const KINDS = { view: "Views", "table macro": "Table macros", measure: "Measures" };

function firstQuery() {
  const [source, floor] = corpus.hasText
    ? ["bigrams", corpus.tokens > 1e5 ? 20 : 2]
    : ["associations", 1];
  return `SELECT word, collocate, f12, round(pmi, 2) AS pmi\nFROM ${source}\nWHERE f12 >= ${floor}\nORDER BY pmi DESC, f12 DESC\nLIMIT 15`;
}

const isNumber = (value) => ["number", "bigint"].includes(typeof value);

function valueOf(value) {
  if (value === null) return h("span.null", "NULL");
  const digits = (_, inner) => (typeof inner === "bigint" ? String(inner) : inner);
  return h("bdi.value", typeof value === "object" ? JSON.stringify(value, digits) : String(value));
}

function resultTable({ columns, rows }) {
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
    h("li", name(about.name, about.comment), h("span", about.type.toLowerCase()));
  const entry = (about) =>
    h(
      "details",
      h("summary", about.name),
      h("p", about.comment),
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
  const query = state.query ?? firstQuery();
  const editor = h(
    "textarea",
    { rows: 7, spellcheck: "false", autocapitalize: "off", "aria-label": "SQL query" },
    query,
  );
  const output = h("div");
  let running;

  function answer(text, page) {
    running?.abort();
    running = new AbortController();
    const call = { command: "sql", options: { query: text, top: PAGE_ROWS, page } };
    const advice = "The query gave no rows.";
    fill(
      output,
      panel({ title: "Result", call, draw: resultTable, signal: running.signal, advice }),
    );
  }
  function run(event) {
    event.preventDefault();
    record({ query: editor.value, page: null, order: null });
    answer(editor.value);
  }
  function insert(text) {
    editor.setRangeText(text, editor.selectionStart, editor.selectionEnd, "end");
    editor.focus();
  }
  editor.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run(event),
  );
  signal.addEventListener("abort", () => running.abort());
  answer(query, state.page);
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
  heading: () =>
    h(
      "div.title",
      h("h1", "Ask in SQL"),
      h(
        "p.lede",
        `One read-only DuckDB query at a time, for at most ${corpus.time_limit} seconds.`,
      ),
    ),
  obstacle: () =>
    !corpus.allows_sql && "This service takes no SQL. Whoever runs it can allow that.",
  fields: () => [],
  show,
};

// A table whose rows can be sorted by any column. The order is kept in the address.
//
// A column is `{ key, label, help, cell(row), isNumber, isMinor }`. A minor one is left out where
// there is little room, and one that is false always.

import { button, h } from "../core/dom.js";
import { current, record } from "../core/router.js";

const collator = new Intl.Collator(undefined, { numeric: true });

function sorted(rows, key, sign) {
  const compare = (a, b) => (typeof a === "string" ? collator.compare(a, b) : (a > b) - (a < b));
  const isMissing = (row) => row[key] === null;
  return rows.toSorted((a, b) => isMissing(a) - isMissing(b) || sign * compare(a[key], b[key]));
}

const kind = (column) => (column.isNumber ? ".number" : "") + (column.isMinor ? ".minor" : "");

/** `rankedBy` names the column by which the rows come, and `name` the order in the address. */
export function table({ columns: offered, rows, label, rankedBy, name = "order" }) {
  const [columns, body] = [offered.filter(Boolean), h("tbody")];
  const cells = (row) => columns.map((column) => h(`td${kind(column)}`, column.cell(row)));
  const lines = new Map(rows.map((row) => [row, h("tr", cells(row))]));
  const heads = columns.map((column) => {
    const title = [column.help, "Click to sort the rows shown."].filter(Boolean).join(" ");
    const control = button("", () => sortBy(column), { title }, column.label);
    return h(`th${kind(column)}`, { scope: "col" }, control);
  });
  let order = current().params[name];

  function ordering() {
    const [, key, way] = order?.match(/^(.*)\.(asc|desc)$/s) ?? [];
    const isChosen = columns.some((column) => column.key === key);
    return isChosen
      ? { key, isRising: way === "asc", isChosen }
      : { key: rankedBy, isRising: false };
  }

  function arrange() {
    const { key, isRising, isChosen } = ordering();
    const way = isRising ? "ascending" : "descending";
    columns.forEach((column, i) => (heads[i].ariaSort = column.key === key ? way : null));
    const inOrder = isChosen ? sorted(rows, key, isRising ? 1 : -1) : rows;
    body.replaceChildren(...inOrder.map((row) => lines.get(row)));
  }

  function sortBy(column) {
    const { key, isRising } = ordering();
    const rises = column.key === key ? !isRising : !column.isNumber;
    order = `${column.key}.${rises ? "asc" : "desc"}`;
    arrange();
    record({ [name]: order });
  }

  arrange();
  return scroller(label, h("table.data", h("thead", h("tr", heads)), body));
}

export const columnHead = (text) => h("th", { scope: "col" }, text);
export const numberHead = (text) => h("th.number", { scope: "col" }, text);
export const rowHead = (text) => h("th", { scope: "row" }, text);

/** A table that keeps its order. A row is a list of cells, or a whole `tr`. */
export function plainTable(selector, heads, rows) {
  const lines = rows.map((row) => (Array.isArray(row) ? h("tr", row) : row));
  return h(`table${selector}`, h("thead", h("tr", heads)), h("tbody", lines));
}

/** Lets something wide scroll by itself, also by keyboard. */
export function scroller(label, content) {
  return h("div.scroller", { role: "group", "aria-label": label, tabindex: 0 }, content);
}

// Subcorpus conditions. Those written here only compare columns with values, so a service that
// takes no SQL takes them too. A clause is `{ name, operator, values }`.

import { extent, fieldNamed, isRange } from "./corpus.js";

const VALUE = String.raw`'(?:[^']|'')*'|-?[\d.]+(?:e[+-]?\d+)?`;
const CLAUSE = new RegExp(
  String.raw`"((?:[^"]|"")+)" (>=|<=|<|=|IN|LIKE) (${VALUE}|\((?:(?:${VALUE})(?:, )?)+\))(?: AND |$)`,
  "gy",
);
const WORDING = { ">=": "from ", "<=": "to ", "<": "until ", LIKE: "has " };

const quoted = (text, mark) => mark + text.replaceAll(mark, mark + mark) + mark;
const unquoted = (text) => (text[0] === "'" ? text.slice(1, -1).replaceAll("''", "'") : text);

function clauseText({ name, operator, values }) {
  const isNumber = fieldNamed(name)?.type === "number";
  const literal = (value) => (isNumber ? Number(value) : quoted(String(value), "'"));
  const list = (operator === "LIKE" ? [`%${values[0]}%`] : values).map(literal).join(", ");
  return `${quoted(name, '"')} ${operator} ${operator === "IN" ? `(${list})` : list}`;
}

export const written = (clauses) => clauses.map(clauseText).join(" AND ");

/** The clauses of a condition that `written` could have made, or else null. */
export function clausesOf(condition) {
  const clauses = [...condition.matchAll(CLAUSE)].map(([, name, operator, list]) => {
    const values = list.match(new RegExp(VALUE, "g")).map(unquoted);
    if (operator === "LIKE") values[0] = values[0].slice(1, -1);
    return { name: name.replaceAll('""', '"'), operator, values };
  });
  return written(clauses) === condition ? clauses : null;
}

export function described(condition) {
  const [, excepted] = condition.match(/^NOT \((.*)\) OR \(\1\) IS NULL$/s) ?? [];
  if (excepted) return `all but ${described(excepted)}`;
  const clauses = clausesOf(condition);
  if (!clauses) return condition;
  const parts = clauses.map(({ name, operator, values }, i) => {
    const lead = name === clauses[i - 1]?.name ? " " : `${i ? "; " : ""}${name} `;
    return lead + (WORDING[operator] ?? "is ") + values.join(" or ");
  });
  return parts.join("");
}

export function both(first, second) {
  const parts = [first, second].filter(Boolean);
  const needsBrackets = (part) => parts.length > 1 && !clausesOf(part);
  return parts.map((part) => (needsBrackets(part) ? `(${part})` : part)).join(" AND ");
}

/** Whether each bracket that is not in quotes closes one that was opened. */
function isBalanced(text) {
  let depth = 0;
  for (const [part] of text.matchAll(/'[^']*'|"[^"]*"|[()]/g)) {
    depth += { "(": 1, ")": -1 }[part] ?? 0;
    if (depth < 0) return false;
  }
  return depth === 0;
}

/** Undoes `both`: the part of a condition that was `typed`, and the `clauses` after it. */
export function partsOf(condition) {
  const whole = clausesOf(condition);
  if (whole) return { typed: "", clauses: whole };
  for (const { index } of condition.matchAll(/\) AND /g)) {
    const typed = condition.slice(1, index);
    const clauses = clausesOf(condition.slice(index + ") AND ".length));
    if (condition[0] === "(" && clauses && isBalanced(typed)) return { typed, clauses };
  }
  return { typed: condition, clauses: [] };
}

export const allBut = (condition) => `NOT (${condition}) OR (${condition}) IS NULL`;

const boundary = (field, n) =>
  field.type === "date"
    ? `${String(Math.ceil(n)).padStart(4, "0")}-01-01`
    : Number(n.toPrecision(14));

/** The text in one bin of `across`. With no width, a bin is one value. */
export function inBin(field, start, width) {
  const clause = (operator, value) => ({ name: field.name, operator, values: [value] });
  if (!width) return written([clause(isRange(field) ? "=" : "IN", start)]);
  return written([
    clause(">=", boundary(field, start)),
    clause("<", boundary(field, start + width)),
  ]);
}

/** A first subcorpus to look at: the upper half of a range, or else the largest or first value. */
export function someOf(field) {
  const largest = field.sizes?.indexOf(Math.max(...field.sizes)) ?? 0;
  if (!isRange(field)) return inBin(field, field.values[largest]);
  const [low, high] = extent(field);
  const step = high - low > 40 ? 10 : 1;
  const middle = Math.ceil((low + high) / 2 / step) * step;
  const from = middle > low && middle <= high ? boundary(field, middle) : field.high;
  return written([{ name: field.name, operator: ">=", values: [from] }]);
}

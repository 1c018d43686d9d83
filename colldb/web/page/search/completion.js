// What could stand at the caret: a word, a part of speech, or in CQL an attribute or its value.
//
// An offer is `{ label, note, before, after }`, where the last two are the text on each side of the
// caret once it is taken. One that `isWhole` is a query by itself.

import { ask } from "../core/api.js";
import { corpus, isMerged } from "../core/corpus.js";
import { count } from "../core/format.js";
import { escaped, unescaped } from "../core/items.js";
import { current } from "../core/router.js";
import { attributes, literal } from "./cql.js";

const WORDS = 8;
const TAGS = 2000;
const CLOSED_VALUE = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(["'].*)/gs;

const startsSo = (text, typed) => text.toLowerCase().startsWith(typed.toLowerCase());

/** Rows of `word` and `freq`. Tags are few, so all are offered, in whichever case is typed. */
export async function valuesOf({ layer, isTag }, typed, signal) {
  const options = isTag ? { layer, top: TAGS } : { layer, prefix: typed, top: WORDS };
  const { rows } = await ask({ command: "complete", options }, signal);
  return isTag ? rows.filter(({ word }) => startsSo(word, typed)) : rows;
}

const offerOf = ({ word, freq }, more) => ({ label: word, note: count(freq), ...more });
const without = (text, ending) => text.slice(0, text.length - ending.length);

async function inPlainText(before, after, signal) {
  const { layer } = current().params;
  const [, tag] = before.match(/(?<!\\)\/(?:[^\s|]*\|)?([^\s|]*)$/) ?? [];
  if (tag !== undefined && corpus.tags.length) {
    const rows = await valuesOf({ layer: "pos", isTag: true }, tag, signal);
    return rows.map((row) =>
      offerOf(row, { before: without(before, tag) + escaped(row.word), after }),
    );
  }
  const isWhole = !after && (isMerged(layer) || !corpus.hasText || !/[\s|]/.test(before));
  const typed = isWhole ? before : before.match(/[^\s|]*$/)[0];
  if (!typed || /^[^\s|]/.test(after)) return [];
  const rows = await valuesOf({ layer }, typed, signal);
  const start = without(before, typed);
  return rows.map((row) => offerOf(row, { before: start + escaped(row.word), after, isWhole }));
}

/** `open` is the value so far, from its opening quote. */
async function inValue(before, after, open, signal) {
  const [, name = "word"] = without(before, open).match(/([\w-]+)\s*!?=\s*$/) ?? [];
  const attribute = attributes().find((known) => known.name === name);
  const [typed] = open.slice(1).match(/(?:\\.|[^\\|(])*$/s);
  if (!attribute) return [];
  const quote = open[0];
  // A value that goes on after the caret is closed there already.
  const rest = after.replace(/^[^"'|)\s\]]*/, "");
  const [closing, left] = /^[|)]/.test(rest) ? ["", rest] : [quote, rest.replace(/^["']/, "")];
  const spelt = (word) => (quote === "'" ? literal(word).replaceAll("'", "\\'") : literal(word));
  const rows = await valuesOf(attribute, unescaped(typed), signal);
  const start = without(before, typed);
  return rows.map((row) =>
    offerOf(row, { before: start + spelt(row.word) + closing, after: left }),
  );
}

function inBrackets(before, after, bare) {
  const isInside = bare.split("[").length > bare.split("]").length;
  const [, typed] = bare.match(/[[&|(!]\s*(?:\w+\.)*([\w-]*)$/) ?? [];
  if (!isInside || typed === undefined || /^[\w!=-]/.test(after)) return [];
  const names = attributes().map(({ name, about }) => [name, about, '="']);
  if (corpus.relations.length) {
    names.push(["head", "an attribute of its head", "."]);
    names.push(["dependent", "a token that depends on it", "=["]);
  }
  return names
    .filter(([name]) => startsSo(name, typed))
    .map(([label, note, next]) => {
      return { label, note, before: without(before, typed) + label + next, after, goesOn: true };
    });
}

export async function offersAt(before, after, isCql, signal) {
  if (!isCql) return inPlainText(before.trimStart(), after, signal);
  const open = [...before.matchAll(CLOSED_VALUE)].at(-1)?.[1];
  if (open) return inValue(before, after, open, signal);
  return inBrackets(before, after, before.replace(CLOSED_VALUE, '""'));
}

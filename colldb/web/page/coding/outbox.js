// Codes on their way to the corpus. Each stays in the browser's storage until the service has it,
// so none goes with a closed tab or a stopped service.
//
// An entry is `{ source, corpus, lang, kind, attribute, line, value, refusal }`. Its `line` is a row
// of `kwic`, and a `value` of null clears the code.

import { store } from "../core/api.js";
import { corpus } from "../core/corpus.js";
import { languages } from "../core/languages.js";
import { library, service } from "../core/library.js";
import { pick } from "../core/router.js";

const PREFIX = "colldb.code ";
const GATHER_MS = 1500;
const LONGEST_WAIT_MS = 15_000;
const MOST_AT_ONCE = 100; // a request that outlives its tab holds at most 64 KB
const REFUSED = [400, 413, 422];
const PLACE = ["document", "position", "length"];

const overflow = new Map(); // what the browser's storage did not take
const listeners = new Set();
let [timer, wait, isSending] = [null, GATHER_MS, false];

/** `trouble` is why the last try failed. */
export const outbox = { trouble: null };

export const placeOf = (line) => JSON.stringify(PLACE.map((name) => line[name]));
const batchOf = ({ source, lang, kind }) => JSON.stringify([source, lang, kind]);
const keyOf = (entry) => PREFIX + batchOf(entry) + entry.attribute + placeOf(entry.line);

function held() {
  try {
    const own = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
    return new Map([...own, ...overflow]);
  } catch {
    return overflow;
  }
}

function put(entry) {
  const [key, text] = [keyOf(entry), JSON.stringify(entry)];
  try {
    localStorage.setItem(key, text);
    overflow.delete(key);
  } catch {
    overflow.set(key, text);
  }
}

function remove(entry) {
  overflow.delete(keyOf(entry));
  if (held().has(keyOf(entry))) localStorage.removeItem(keyOf(entry));
}

/** Those that have not been coded anew since. */
function unchanged(some) {
  const now = held();
  return some.filter((entry) => now.get(keyOf(entry)) === JSON.stringify(entry));
}

/** Those of the corpora that this service has. Another may have had its address before. */
export function entries() {
  const isServed = (entry) =>
    service.is_library ? library.names.includes(entry.corpus) : entry.source === service.source;
  return [...held().values()].map((text) => JSON.parse(text)).filter(isServed);
}

export const waiting = () => entries().filter((entry) => !entry.refusal);

/** `listener(stored)` hears of each change, and gets the entries that have just been stored. */
export function onOutbox(listener, signal) {
  listeners.add(listener);
  signal?.addEventListener("abort", () => listeners.delete(listener));
}

const tell = (stored = []) => listeners.forEach((listener) => listener(stored));

function post(batch, keepalive = false) {
  const row = ({ line, attribute, value }) => ({
    ...pick(line, [...PLACE, "match"]),
    attributes: { [attribute]: value },
  });
  const json = { ...pick(batch[0], ["corpus", "lang", "kind"]), rows: batch.map(row) };
  return store("annotate", json, keepalive);
}

/** A batch is stored whole or not at all, so one that is refused is halved to find the cause. */
async function send(asked) {
  const batch = unchanged(asked);
  if (!batch.length) return;
  try {
    await post(batch);
    unchanged(batch).forEach(remove);
    tell(batch);
  } catch (error) {
    if (!REFUSED.includes(error.status)) throw error;
    if (batch.length === 1)
      return unchanged(batch).forEach((entry) => put({ ...entry, refusal: error.message }));
    await send(batch.slice(0, batch.length >> 1));
    await send(batch.slice(batch.length >> 1));
  }
}

const batches = () =>
  [...Map.groupBy(waiting(), batchOf).values()].map((all) => all.slice(0, MOST_AT_ONCE));

/** One corpus that is held does not keep another's codes back. */
async function sendAll() {
  outbox.trouble = null;
  for (const batch of batches()) await send(batch).catch((error) => (outbox.trouble = error.message));
}

async function flush() {
  clearTimeout(timer);
  timer = null;
  if (isSending) return;
  isSending = true;
  // Two tabs take turns. A page served over plain HTTP to another machine has no such lock.
  await (navigator.locks?.request(PREFIX, sendAll) ?? sendAll());
  isSending = false;
  wait = outbox.trouble ? Math.min(2 * wait, LONGEST_WAIT_MS) : GATHER_MS;
  resume();
}

/** Sends what is waiting, after a moment in which more may come. */
export function resume() {
  if (waiting().length) timer ??= setTimeout(flush, wait);
  tell();
}

/** Says whose a code is. */
export const owner = () => ({ source: corpus.source, corpus: corpus.name, lang: languages.own });

export function add(entry) {
  put(entry);
  resume();
}

export function tryAgain() {
  for (const { refusal: _, ...entry } of entries()) put(entry);
  flush();
}

export function discard(some) {
  some.forEach(remove);
  tell();
}

// The entries stay until an answer comes, and to send one twice does no harm.
addEventListener("pagehide", () => batches().forEach((batch) => post(batch, true).catch(() => {})));
addEventListener("beforeunload", (event) => overflow.size && event.preventDefault());
addEventListener("storage", ({ key, oldValue, newValue }) => {
  // Another tab has stored it.
  const gone = key?.startsWith(PREFIX) && !newValue && JSON.parse(oldValue);
  if (gone && !gone.refusal) tell([gone]);
  resume();
});

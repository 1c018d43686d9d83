// The HTTP API. A call is `{ command, options }`. In a library it is about the corpus that the
// address names, and in a parallel corpus about the language shown, unless its options name another.

import { languages } from "./languages.js";
import { pause } from "./latest.js";
import { noteRevision, revisionOf } from "./revisions.js";
import { current } from "./router.js";

// Answers are kept a while, to make Back and Forward quick.
const KEEP_MS = 30_000;
const POLL_MS = 400;
const kept = new Map();

export class ApiError extends Error {
  /** `status` is 0 if no answer came. A `mistake` is a query, cut in two where it goes wrong. */
  constructor(message, status, mistake) {
    super(message);
    this.status = status;
    this.mistake = mistake;
  }
}

const isGiven = ([, value]) => ![undefined, null, "", false].includes(value);

export const given = (options) => Object.fromEntries(Object.entries(options).filter(isGiven));

async function refusal(response) {
  const { error, query, at } = await response.json().catch(() => ({}));
  const { status } = response;
  const mistake = query && [[...query].slice(0, at).join(""), [...query].slice(at).join("")];
  return new ApiError(error ?? `The service answered with status ${status}.`, status, mistake);
}

async function request(path, { method = "GET", json, signal, ticket, keepalive } = {}) {
  const headers = given({ "Content-Type": json && "application/json", "Colldb-Ticket": ticket });
  const body = json && JSON.stringify(json);
  const how = { method, signal, headers, body, keepalive };
  const response = await fetch(`api/${path}`, how).catch((error) => {
    throw signal?.aborted ? error : new ApiError("The service does not answer.", 0);
  });
  if (!response.ok) throw await refusal(response);
  return response;
}

/** The answer of a route that is no query, such as `corpora`. `how` is `{ method, json, signal }`. */
export const route = async (path, how) => (await request(path, how)).json();

/** Posts codes or a named subcorpus. Answers that were kept before that no longer count. */
export async function store(command, json, keepalive) {
  const { revision } = await route(command, { method: "POST", json, keepalive });
  noteRevision(json.corpus, revision);
}

/** Posts a form. `onProgress` gets the share that is sent, which `fetch` cannot tell. */
export function postForm(path, form, signal, onProgress) {
  return new Promise((resolve, reject) => {
    const sending = new XMLHttpRequest();
    sending.open("POST", `api/${path}`);
    sending.upload.onprogress = ({ loaded, total }) => onProgress?.(loaded / total);
    sending.onload = async () => {
      const response = new Response(sending.responseText, { status: sending.status });
      if (response.ok) resolve(response.json());
      else reject(await refusal(response));
    };
    sending.onerror = () =>
      reject(new ApiError("The files were not sent. If one has changed, choose it again.", 0));
    sending.onabort = () => reject(signal.reason);
    signal.addEventListener("abort", () => sending.abort());
    sending.send(form);
  });
}

const corpusOf = ({ options }) => options?.corpus ?? current().params.corpus;

const langOf = ({ options }) => (options?.lang === undefined ? languages.own : options.lang);

/** Another corpus that is parallel is read in the language of this one, as a reference is. */
async function langIn(corpus, signal) {
  const { wanted } = languages;
  if (!wanted) return null;
  const { rows } = await ask({ command: "overview", options: { corpus, lang: null } }, signal);
  return rows[0].languages.length ? wanted : null;
}

async function send(call, signal, ticket) {
  const corpus = corpusOf(call);
  const isElsewhere = corpus !== current().params.corpus && call.options.lang === undefined;
  const lang = isElsewhere ? await langIn(corpus, signal) : langOf(call);
  const options = given({ ...call.options, corpus, lang });
  const response = await (call.command === "sql"
    ? request("sql", { method: "POST", json: options, signal })
    : request(`${call.command}?${new URLSearchParams(options)}`, { signal, ticket }));
  noteRevision(corpus, response.headers.get("Colldb-Revision"));
  return response;
}

/** Sends a call, and until its answer comes gives `onProgress` its `{ step, fraction }`. */
function followed(call, signal, onProgress) {
  const ticket = crypto.getRandomValues(new Uint32Array(4)).join("-");
  let isRunning = true;
  async function follow() {
    await pause(POLL_MS);
    if (!isRunning) return;
    onProgress(await route(`progress/${ticket}`, { signal }));
    await follow();
  }
  follow().catch(() => {}); // the call itself tells what went wrong
  return send(call, signal, ticket).finally(() => (isRunning = false));
}

/** A whole number too large for a double, such as a hash, keeps its digits. */
function exactly(_, value, context) {
  const isRounded = typeof value === "number" && !Number.isSafeInteger(value);
  return isRounded && /^-?\d+$/.test(context?.source) ? BigInt(context.source) : value;
}

export async function ask(call, signal, onProgress) {
  if (call.command === "sql") return JSON.parse(await (await send(call, signal)).text(), exactly);
  const [corpus, reference] = [corpusOf(call), call.options?.reference];
  const theirs = reference && revisionOf(reference);
  const asked = [call, corpus, langOf(call), current().params.corpus];
  const keyAt = (revision) => JSON.stringify([asked, revision, theirs]);
  const known = kept.get(keyAt(revisionOf(corpus)));
  if (known) return known;
  const sending = onProgress ? followed(call, signal, onProgress) : send(call, signal);
  const answer = await (await sending).json();
  const key = keyAt(answer.revision);
  kept.set(key, answer);
  setTimeout(() => kept.delete(key), KEEP_MS);
  return answer;
}

export const changed = (call, options) => ({ ...call, options: { ...call.options, ...options } });

/** The `top` rows, or with null all, as a file with the name that the service gives it. */
export async function download(call, format, top) {
  const response = await send(changed(call, { top, page: null, format, bom: true }));
  const [, name] = response.headers.get("Content-Disposition").match(/=(?:utf-8''|")([^"]+)/);
  return new File([await response.blob()], decodeURIComponent(name));
}

/** The file that a route makes of `json`. */
export async function fileFrom(path, json, name) {
  return new File([await (await request(path, { method: "POST", json })).blob()], name);
}

// The HTTP API. A call is `{ command, options }`.

// Long enough to make Back and Forward quick, and short enough to show newly loaded text.
const KEEP_MS = 30_000;
const kept = new Map();

export class ApiError extends Error {
  /** `status` is 0 if no answer came. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

const isGiven = ([, value]) => ![undefined, null, "", false].includes(value);

export const given = (options) => Object.fromEntries(Object.entries(options).filter(isGiven));

async function send({ command, options = {} }, signal) {
  const isPosted = command === "sql";
  const url = `api/${command}${isPosted ? "" : `?${new URLSearchParams(given(options))}`}`;
  const body = isPosted && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(given(options)),
  };
  const response = await fetch(url, { signal, ...body }).catch((error) => {
    throw signal?.aborted ? error : new ApiError("The service does not answer.", 0);
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new ApiError(
    error ?? `The service answered with status ${response.status}.`,
    response.status,
  );
}

/** A whole number too large for a double, such as a hash, keeps its digits. */
function exactly(_, value, context) {
  const isRounded = typeof value === "number" && !Number.isSafeInteger(value);
  return isRounded && /^-?\d+$/.test(context?.source) ? BigInt(context.source) : value;
}

export async function ask(call, signal) {
  if (call.command === "sql") return JSON.parse(await (await send(call, signal)).text(), exactly);
  const key = JSON.stringify(call);
  if (kept.has(key)) return kept.get(key);
  const answer = await (await send(call, signal)).json();
  kept.set(key, answer);
  setTimeout(() => kept.delete(key), KEEP_MS);
  return answer;
}

export const changed = (call, options) => ({ ...call, options: { ...call.options, ...options } });

/** All the rows, as a file with the name that the service gives it. */
export async function download(call, format, signal) {
  const response = await send(changed(call, { top: null, page: null, format }), signal);
  const [, name] = response.headers.get("Content-Disposition").match(/=(?:utf-8''|")([^"]+)/);
  return new File([await response.blob()], decodeURIComponent(name));
}

export const asCode = (call, signal) => ask(changed(call, { page: null, show_sql: true }), signal);

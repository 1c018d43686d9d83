// Changes to a corpus. Each has a strip above the view: its progress while it runs, then its end.

import { route } from "../core/api.js";
import { button, fill, h } from "../core/dom.js";
import { counted } from "../core/format.js";
import { pause } from "../core/latest.js";
import { learnLibrary } from "../core/library.js";
import { address, current, visit } from "../core/router.js";
import { afterLoad, inFormWords, sizeOf } from "./wording.js";

const POLL_MS = 400;
const isActive = (job) => ["waiting", "running"].includes(job.state);
const strips = document.getElementById("jobs");

/** The names of the corpora that are being changed. */
export const changing = new Set();

/** Takes away the strips of the jobs that have ended. */
export function dismissEnded() {
  for (const ended of strips.querySelectorAll(".ended")) ended.remove();
}

function achieved({ removed, column, documents, tokens, unchanged, replaced, imported = {}, join, ...rest }) {
  if (column) return `Removed the column ${column}.`;
  if (removed !== undefined) return `Removed ${counted(removed, "document")}.`;
  const pairs = Object.values(imported).reduce((sum, n) => sum + n, 0);
  const parts = [
    documents > 0 && `Loaded ${sizeOf({ documents, tokens })}.`,
    pairs > 0 && `Imported ${counted(pairs, "pair")}.`,
    !documents && !pairs && !join && "No text was added.",
    join && `The table describes ${counted(join.files, "file")}.`,
    join?.changed > 0 && `Overwrote ${counted(join.changed, "value")}.`,
    replaced > 0 && `Replaced ${counted(replaced, "file")}.`,
    unchanged > 0 && `Passed over ${counted(unchanged, "unchanged file")}.`,
    rest.replaced_rows > 0 && `Replaced ${counted(rest.replaced_rows, "row")}.`,
    rest.unchanged_rows > 0 && `Passed over ${counted(rest.unchanged_rows, "unchanged row")}.`,
  ];
  return parts.filter(Boolean).join(" ");
}

function outcome({ state, report, error }) {
  if (state === "done") return achieved(report);
  if (state === "cancelled") return "Cancelled. Nothing was changed.";
  if (state === "lost") return `${error} The library shows what is stored.`;
  return `Nothing was changed. ${inFormWords(error)}`;
}

function stripFor(name, cancel) {
  const [step, bar] = [h("span"), h("progress", { "aria-label": `Progress of ${name}` })];
  const line = h("p", { role: "status" }, h("b", name), " ", step);
  const control = button(".button", cancel, "Cancel");
  const element = h("div.job.row.middle", line, bar, control);
  strips.append(element);
  function advance(text, fraction) {
    if (step.textContent !== `${text}…`) fill(step, `${text}…`);
    if (fraction === null) bar.removeAttribute("value");
    else bar.value = fraction;
  }
  function end(job) {
    const hadFocus = document.activeElement === control;
    const close = button(".button.quiet", () => element.remove(), "Dismiss");
    const isElsewhere = job.state === "done" && current().params.corpus !== name;
    fill(step, outcome(job));
    if (isElsewhere)
      line.append(" ", h("a", { href: address("pairs", { corpus: name }) }, "Open it"));
    bar.remove();
    control.replaceWith(close);
    const remarks = (job.notices ?? []).map((text) => h("p", afterLoad(text)));
    if (remarks.length) element.append(h("div.remarks", { tabindex: 0 }, remarks));
    element.classList.add("ended", job.state);
    if (hadFocus) close.focus();
  }
  return { advance, end };
}

/**
 * Follows a change to its end. `start(signal, onProgress)` resolves to the job
 * once the service has it. If it succeeds, `onDone` is called, and `next` is visited unless the
 * reader has moved on.
 */
export async function runJob(name, start, { next, onDone } = {}) {
  const [sending, from] = [new AbortController(), current().view];
  let [job, isSent, isCancelled] = [null, false, false];
  dismissEnded();
  const strip = stripFor(name, () => {
    isCancelled = true;
    // Once the service has all the files, only it can stop the job.
    if (!isSent) sending.abort();
  });
  changing.add(name);
  strip.advance("Starting", null);
  try {
    job = await start(sending.signal, (share) => {
      isSent = share === 1;
      strip.advance("Sending the files", share);
    });
    while (isActive(job)) {
      const step = job.state === "waiting" ? "Waiting for another job" : job.step;
      strip.advance(step ?? "Starting", job.fraction);
      await pause(POLL_MS);
      job = await route(`jobs/${job.job}`, { method: isCancelled ? "DELETE" : "GET" });
    }
  } catch (error) {
    const state = job ? "lost" : sending.signal.aborted ? "cancelled" : "failed";
    job = { state, error: error.message };
  }
  changing.delete(name);
  if (job.state === "done") onDone?.();
  await learnLibrary().catch(() => {}); // the next query tells of a service that has gone
  if (job.state === "done" && next && current().view === from) visit(next);
  strip.end(job);
}

/** Takes up the jobs that were started before this page was opened. */
export async function resumeJobs() {
  const { jobs } = await route("jobs");
  for (const job of jobs.filter(isActive)) runJob(job.corpus, () => job);
}

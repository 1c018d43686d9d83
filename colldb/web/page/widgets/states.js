// Loading, empty and error states, and the service's hints in the page's own words.

import { ApiError } from "../core/api.js";
import { button, corpusText, fill, h, joined } from "../core/dom.js";
import { escaped } from "../core/items.js";
import { pause } from "../core/latest.js";
import { current, here } from "../core/router.js";
import { reworded } from "./messages.js";

const ADVICE = {
  0: "Check that colldb serve is still running, then try again.",
  400: "Change what you asked for, or go back.",
  422: "Change what you asked for, or go back.",
  401: "Reload the page, which then asks for the token.",
  403: "Choose from the controls instead of writing a condition.",
  503: "Wait a moment or ask for less, then try again.",
};
const PATIENCE = "A large corpus takes a while. Changing a control stops this query.";
const RETRY_MS = 2000;

export function hint(message) {
  const [, missing, lead, words] = message.match(/^(?='(.*?)' )(.*Did you mean )(.*)\?$/s) ?? [];
  if (!words || escaped(missing) !== current().params.word) return h("p", reworded(message));
  const offer = (word) => h("a", { href: here({ word: escaped(word) }) }, corpusText(word));
  return h("p", lead, joined(words.split(", ").map(offer), ", "), "?");
}

export function empty(title, ...advice) {
  const paragraphs = advice.flat().map((line) => (typeof line === "string" ? hint(line) : line));
  return h("div.state", { role: "status" }, h("p.state-title", title), paragraphs);
}

/** The query with its wrong part marked, in place of the message's own excerpt and caret. */
function mistakeIn({ message, mistake: [before, rest] }) {
  const [, wrong, after] = rest.match(/^([\p{L}\p{N}_]+|.?)(.*)$/su);
  const problem = reworded(message.split("\n")[0]);
  return [
    h("code.mistake", { dir: "ltr" }, before, h("mark", wrong || "\u00a0"), after),
    h("p.message", problem[0].toUpperCase() + problem.slice(1)),
  ];
}

export function failure(error, retry) {
  if (!(error instanceof ApiError)) console.error(error);
  return h(
    "div.state.failure",
    { role: "alert" },
    h("p.state-title", "That did not work"),
    error.mistake
      ? mistakeIn(error)
      : [h("p.message", reworded(error.message)), h("p", ADVICE[error.status])],
    retry && ![400, 403].includes(error.status) && button(".button", retry, "Try again"),
  );
}

const loading = (doing, note) => h("div.state.loading", { role: "status" }, h("p", doing), note);

/**
 * An element that shows what `make(onProgress)` resolves to, and until then, that it is on its way.
 */
export function awaited(make, signal, doing = "Counting…") {
  const holder = h("div.awaited");
  const bar = h("progress", { "aria-label": "Progress", hidden: true });
  function onProgress({ step, fraction }) {
    const [line, text] = [bar.previousSibling, fraction === null ? doing : `${step}…`];
    if (line.textContent !== text) fill(line, text);
    bar.hidden = fraction === null;
    bar.value = fraction;
  }
  // A service that is busy, as with a load, is asked again until it answers.
  async function patiently() {
    for (let tries = 0; ; tries++) {
      try {
        return await make(onProgress);
      } catch (error) {
        if (error.status !== 503 || !holder.isConnected) throw error;
        const cause = error.message.replace(/ Try again.*/, "");
        if (!tries) fill(holder, loading(cause, h("p", "This page goes on by itself.")));
        await pause(RETRY_MS);
        signal?.throwIfAborted();
      }
    }
  }
  async function attempt() {
    holder.setAttribute("aria-busy", "true");
    fill(holder, loading(doing, [bar, h("p.late.fine", PATIENCE)]));
    try {
      fill(holder, await patiently());
    } catch (error) {
      if (!signal?.aborted) fill(holder, failure(error, attempt));
    }
    holder.removeAttribute("aria-busy");
  }
  attempt();
  return holder;
}

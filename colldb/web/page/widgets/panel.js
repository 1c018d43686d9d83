// One call's result, with its caption, hints, pages, downloads and code.

import { ask, changed } from "../core/api.js";
import { button, h } from "../core/dom.js";
import { count } from "../core/format.js";
import { go } from "../core/router.js";
import { awaited, empty, hint } from "./states.js";
import { takeaway } from "./takeaway.js";

const LOOSEN = "Lower “Least freq.”, widen the window, or choose more documents.";

function pager({ page, next_page: next, rows }, size) {
  const turn = (to) => go({ page: to > 1 ? to : null });
  if (page === 1 && !next) return null;
  const first = (page - 1) * size + 1;
  return h(
    "nav.pager",
    { "aria-label": "Pages" },
    button(".button", () => turn(page - 1), { disabled: page === 1 }, "Previous"),
    rows.length > 0 && h("span", `${count(first)}–${count(first + rows.length - 1)}`),
    button(".button", () => turn(next), { disabled: !next }, "Next"),
  );
}

/**
 * `draw(answer)` makes the content where there are rows. `display` holds options that only serve
 * the drawing, which downloads and code go without.
 */
export function panel({ title, call, display, draw, signal, advice = LOOSEN, hasCaption = true }) {
  async function content() {
    const answer = await ask(changed(call, display), signal);
    const remarks = [...answer.notices, ...answer.hints];
    const pages = "page" in call.options && pager(answer, call.options.top);
    if (!answer.rows.length) {
      if (answer.page > 1) return [empty("No more rows", "Go back a page."), pages];
      return empty("Nothing to show", remarks.length ? remarks : advice);
    }
    return [
      remarks.length > 0 && h("div.hints", remarks.map(hint)),
      draw(answer),
      h("footer", h("p.caption", hasCaption && answer.caption), pages),
    ];
  }
  const header = h("header", h("h2", title), takeaway(call, signal));
  return h("section.panel", header, awaited(content, signal));
}

// One call's result, with its caption, hints, pages, downloads and code.

import { ask, changed } from "../core/api.js";
import { corpus } from "../core/corpus.js";
import { button, h } from "../core/dom.js";
import { count, counted } from "../core/format.js";
import { go } from "../core/router.js";
import { hintBox } from "./elements.js";
import { rewordedCaption } from "./messages.js";
import { awaited, empty, hint } from "./states.js";
import { table } from "./table.js";
import { takeaway } from "./takeaway.js";

const LOOSEN = "Loosen the options above, or choose more documents.";

const cutAt = (rows) => `This shows the first ${counted(rows, "row")}. A download of all rows has the rest.`;

/** The call for as many rows as one answer may hold. */
export const atMost = (call) => changed(call, { page_size: corpus.max_page_rows });

function pager({ page, next_page: next, rows }, size) {
  const open = (to) => go({ page: to > 1 ? to : null });
  if (page === 1 && !next) return null;
  const first = (page - 1) * size + 1;
  return h(
    "nav.pager.row.middle.fine",
    { "aria-label": "Pages" },
    button(".button", () => open(page - 1), { disabled: page === 1 }, "Previous"),
    rows.length > 0 && h("span", `${count(first)}–${count(first + rows.length - 1)}`),
    button(".button", () => open(next), { disabled: !next }, "Next"),
  );
}

/**
 * `draw(answer)` makes the content where there are rows. `display` holds options that only serve
 * the drawing, which downloads and code go without. A result that is cut has pages or says so,
 * unless it `isSample`: a few rows, beside a link to them all. One that says what it is `doing`
 * also shows the service's progress. `tools` stand in place of the usual downloads.
 * `onAnswer(answer)` is called even where there are no rows. The rows wait for `prepare()`.
 */
export function panel({ title, call, display, draw, signal, ...more }) {
  const { advice = LOOSEN, hasCaption = true, isSample = false, doing, tools } = more;
  async function content(onProgress) {
    const hasPages = "page" in call.options;
    const shown = changed(hasPages ? call : atMost(call), display);
    const [answer] = await Promise.all([ask(shown, signal, doing && onProgress), more.prepare?.()]);
    more.onAnswer?.(answer);
    const remarks = [...answer.notices, ...answer.hints];
    const pages = hasPages && pager(answer, call.options.top);
    const isCut = answer.next_page && !hasPages && !isSample;
    const caption = h("p.caption", hasCaption && rewordedCaption(answer.caption ?? ""));
    const footer = () => h("footer.row.middle", caption, pages);
    if (!answer.rows.length) {
      if (answer.page > 1) return [empty("No more rows", "Go back a page."), pages];
      // That nothing holds up is a finding, so it says what was tested, and how.
      const isTest = ["keywords", "compare"].includes(call.command);
      return [empty("Nothing to show", remarks.length ? remarks : advice), isTest && footer()];
    }
    return [
      hintBox(remarks, hint),
      isCut && h("p.caption.cut", cutAt(answer.rows.length)),
      draw(answer),
      footer(),
    ];
  }
  const header = h("header.row.apart", h("h2", title), more.action, tools ?? takeaway(call));
  return h("section.panel", header, awaited(content, signal, doing));
}

/** A panel that is one table, of `columns(answer)`. It takes what `panel` and `table` take. */
export function tablePanel({ columns, ...more }) {
  const draw = (answer) =>
    table({ label: more.title, ...more, columns: columns(answer), rows: answer.rows });
  return panel({ ...more, draw });
}

// Ways to take a result away: as a file, or as the code that makes it.

import { ask, changed, download } from "../core/api.js";
import { button, fill, h } from "../core/dom.js";
import { counted } from "../core/format.js";
import { openDialog } from "./dialog.js";
import { checkbox } from "./elements.js";
import { awaited, failure } from "./states.js";

const FORMATS = { csv: "CSV", tsv: "TSV", xlsx: "Excel", tbx: "TBX" };
const LANGUAGES = { cli: "Command line", python: "Python", sql: "SQL" };

// By command, whether a download has all the rows. The tail of a list of terms is no termbase.
const takesAll = new Map([["terms", false]]);

/** A download is of what was asked for at the click, so it goes on when the view changes. */
export function saveButton(what, format, makeFile) {
  let isBusy = false;
  async function save() {
    if (isBusy) return;
    isBusy = true;
    fill(control, "Preparing…");
    try {
      const file = await makeFile();
      const href = URL.createObjectURL(file);
      h("a", { href, download: file.name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      openDialog({ title: "Download", content: () => failure(error) });
    }
    isBusy = false;
    fill(control, format);
  }
  const label = `Download ${what} as ${format}`;
  const control = button(".link", save, { "aria-label": label, title: label }, format);
  return control;
}

function downloadButton(call, format, top) {
  const each = call.command === "sketch" ? " of each relation" : "";
  const rows = top ? `the first ${counted(top, "row")}${each}` : "all rows";
  return saveButton(rows, FORMATS[format], () => download(call, format, top));
}

/** Where the page shows only some rows, a box chooses between those up to here and all. */
function downloads(call) {
  const { command, options } = call;
  const formats = Object.keys(FORMATS).filter((name) => name !== "tbx" || command === "terms");
  const reached = options.top ? options.top * (options.page ?? 1) : null;
  const all = checkbox({ checked: takesAll.get(command) ?? true, onchange: offerAll });
  const buttons = h("span.formats");
  const offer = (format) => downloadButton(call, format, all.checked ? null : reached);
  function offerAll() {
    takesAll.set(command, all.checked);
    fill(buttons, formats.map(offer));
  }
  offerAll();
  const title = "Without this, a download ends with the last row that is shown.";
  return [buttons, reached && h("label", { title }, all, "all rows")];
}

function listing(title, code, note) {
  const text = h("pre.shaded", { tabindex: 0, role: "group", "aria-label": title }, code);
  async function copy() {
    try {
      await navigator.clipboard.writeText(code);
      fill(control, "Copied");
    } catch {
      // A page served over plain HTTP to another machine has no clipboard.
      getSelection().selectAllChildren(text);
      fill(control, "Selected: now copy it");
    }
  }
  const control = button(".link", copy, { "aria-live": "polite" }, "Copy");
  return h("section.listing", h("header.apart", h("h3", title), control), text, note);
}

function showCode(call) {
  const listings = (code) =>
    Object.entries(LANGUAGES).map(([name, title]) =>
      code[name]
        ? listing(title, code[name], name === "cli" && code.note && h("p.note", code.note))
        : h("p.note", `This result has no ${title} form.`),
    );
  const content = ({ signal }) =>
    awaited(() => ask(changed(call, { show_sql: true }), signal).then(listings), signal);
  openDialog({ title: "The same query as code", content });
}

export function takeaway(call, files = downloads(call)) {
  const title = "As a command, in Python and in SQL";
  const code = button(".link.code", () => showCode(call), { title }, "Code");
  return h("div.takeaway.row.fine", h("span", "Download"), files, code);
}

// Ways to take a result away: as a file, or as the code that makes it.

import { asCode, changed, download } from "../core/api.js";
import { button, fill, h } from "../core/dom.js";
import { openDialog } from "./dialog.js";
import { awaited, failure } from "./states.js";

const FORMATS = { csv: "CSV", tsv: "TSV", xlsx: "Excel", tbx: "TBX" };
const LANGUAGES = { cli: "Command line", python: "Python", sql: "SQL" };

function downloadButton(call, format, signal) {
  let isBusy = false;
  async function save() {
    if (isBusy) return;
    isBusy = true;
    fill(control, "Preparing…");
    try {
      const file = await download(changed(call, { bom: true }), format, signal);
      const href = URL.createObjectURL(file);
      h("a", { href, download: file.name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      if (!signal.aborted) openDialog({ title: "Download", content: () => failure(error) });
    }
    isBusy = false;
    fill(control, FORMATS[format]);
  }
  const label = `Download all rows as ${FORMATS[format]}`;
  const control = button(".link", save, { "aria-label": label, title: label }, FORMATS[format]);
  return control;
}

function listing(title, code, note) {
  const text = h("pre", { tabindex: 0, role: "group", "aria-label": title }, code);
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
  return h("section.listing", h("header", h("h3", title), control), text, note);
}

function showCode(call) {
  const listings = (code) =>
    Object.entries(LANGUAGES).map(([name, title]) =>
      code[name]
        ? listing(title, code[name], name === "cli" && code.note && h("p.note", code.note))
        : h("p.note", `This result has no ${title} form.`),
    );
  openDialog({
    title: "The same query as code",
    content: ({ signal }) => awaited(async () => listings(await asCode(call, signal)), signal),
  });
}

export function takeaway(call, signal) {
  const formats = Object.keys(FORMATS).filter((name) => name !== "tbx" || call.command === "terms");
  return h(
    "div.takeaway",
    h("span", "Download"),
    formats.map((format) => downloadButton(call, format, signal)),
    button(
      ".link.code",
      () => showCode(call),
      { title: "As a command, in Python and in SQL" },
      "Code",
    ),
  );
}

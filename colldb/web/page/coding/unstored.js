// The sign, on every view, of codes that are not stored yet; and the list of them.

import { button, fill, h } from "../core/dom.js";
import { counted } from "../core/format.js";
import { openDialog } from "../widgets/dialog.js";
import { byId } from "../widgets/frame.js";
import { columnHead, plainTable, scroller } from "../widgets/table.js";
import { discard, entries, onOutbox, outbox, tryAgain } from "./outbox.js";

const ADVICE =
  "They stay in this browser until they are stored or you discard them. Where the text has changed, find the line and code it again.";

function row(entry) {
  const { line, kind, attribute, value, refusal } = entry;
  const text = [line.left_context, " ", h("b", line.match), " ", line.right_context];
  return [
    h("td", h("p.corpus", { dir: "auto" }, text), h("p.note", h("bdi", line.document), `, ${line.position}`)),
    h("td", h("bdi", `${kind}.${attribute}: ${value ?? "none"}`)),
    h("td", refusal ?? outbox.trouble ?? "On its way"),
    h("td", button(".link", () => discard([entry]), "Discard")),
  ];
}

function content({ signal, close }) {
  const holder = h("div");
  function draw() {
    if (!entries().length) return close();
    const heads = ["Line", "Code", "Why", ""].map(columnHead);
    fill(holder, scroller("Codes", plainTable(".data.unstored", heads, entries().map(row))));
  }
  onOutbox(draw, signal);
  draw();
  return [h("p.note", ADVICE), holder, h("div.actions", button(".button", tryAgain, "Try again now"))];
}

function showSign() {
  const all = entries();
  const refused = all.filter((entry) => entry.refusal).length;
  const parts = [
    all.length > refused && `${counted(all.length - refused, "code")} not stored yet`,
    refused > 0 && `${counted(refused, "code")} refused`,
  ];
  const sign = byId("unstored");
  fill(sign, parts.filter(Boolean).join("; "));
  sign.hidden = !all.length;
  sign.classList.toggle("is-stuck", Boolean(refused || outbox.trouble));
}

export function watchUnstored() {
  byId("unstored").onclick = () => openDialog({ title: "Codes that are not stored", content });
  onOutbox(showSign);
}

// The corpus's documents with their metadata. In a library they can be removed.

import { columnNames, corpus } from "../core/corpus.js";
import { button, fill, h } from "../core/dom.js";
import { counted } from "../core/format.js";
import { canChange } from "../core/library.js";
import { pick } from "../core/router.js";
import { removeColumn, removeDocuments } from "../library/removal.js";
import { sizeOf } from "../library/wording.js";
import { numberColumn } from "../widgets/columns.js";
import { asChoices, checkbox, selectOf } from "../widgets/elements.js";
import * as field from "../widgets/fields.js";
import { panel } from "../widgets/panel.js";
import { table } from "../widgets/table.js";
import { needsText } from "./word.js";

function columnRemover() {
  const choice = selectOf(asChoices(columnNames()), { "aria-label": "Column to remove" });
  const remove = button(".button", () => removeColumn(choice.value), "Remove the column");
  return corpus.fields.length > 0 && h("span.column-remover", choice, remove);
}

/** A box for each row, and the controls that act on them. */
function selection(rows) {
  const boxes = new Map(rows.map((row) => [row, checkbox({ onchange: follow })]));
  const ticked = () => rows.filter((row) => boxes.get(row).checked).map((row) => row.document);
  const all = checkbox({ onchange: tickAll });
  const remove = button(".button", () => removeDocuments(ticked()));
  function follow() {
    const { length } = ticked();
    all.checked = length === rows.length;
    remove.disabled = !length;
    fill(remove, length ? `Remove ${counted(length, "document")}` : "Remove");
  }
  function tickAll() {
    for (const box of boxes.values()) box.checked = all.checked;
    follow();
  }
  follow();
  const tick = h("label.boxed", all, "All on this page");
  return { boxes, controls: h("div.actions", tick, remove, columnRemover()) };
}

function draw({ rows }) {
  const { boxes, controls } = canChange() ? selection(rows) : {};
  const name = (row) => h(boxes ? "label.boxed" : "span", boxes?.get(row), h("bdi", row.document));
  const known = (key) => ({ key, label: key, cell: (row) => h("bdi", String(row[key] ?? "–")) });
  const columns = [
    { key: "document", label: "Document", cell: name },
    numberColumn("tokens", "Tokens"),
    ...columnNames().map(known),
  ];
  return h("div.documents", controls, table({ label: "Documents", columns, rows }));
}

function show(state, signal) {
  const call = { command: "documents", options: pick(state, ["containing", "top", "page"]) };
  const advice = "No document’s name holds that.";
  return panel({ title: "Documents", call, draw, signal, advice, hasCaption: false });
}

export const documents = {
  title: () => "Documents",
  heading: () => h("bdi", corpus.source),
  lede: () => sizeOf(corpus),
  obstacle: needsText,
  fields: () => [field.text("containing", "Name contains"), field.rows(50)],
  show,
};

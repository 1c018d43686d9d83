// The corpus's documents with their metadata. In a library they can be removed.

import { route } from "../core/api.js";
import { corpus } from "../core/corpus.js";
import { button, fill, h } from "../core/dom.js";
import { counted } from "../core/format.js";
import { canChange, routeOf } from "../core/library.js";
import { pick } from "../core/router.js";
import { columnRemover } from "../library/columns.js";
import { confirmed } from "../library/confirm.js";
import { runJob } from "../library/jobs.js";
import { sizeOf } from "../library/wording.js";
import { numberColumn } from "../widgets/columns.js";
import * as field from "../widgets/fields.js";
import { panel } from "../widgets/panel.js";
import { table } from "../widgets/table.js";
import { needsText } from "./word.js";

function askToRemove(documents) {
  const { name } = corpus;
  const how = { method: "POST", json: { documents } };
  const start = () => route(`${routeOf(name, "remove")}?wait=false`, how);
  confirmed({
    title: `Remove ${counted(documents.length, "document")} from ${name}?`,
    warning: "To have a document back, you must add its file again.",
    verb: "Remove",
    act: () => void runJob(name, start),
  });
}

/** A box for each row, and the controls that act on them. */
function selection(rows) {
  const boxes = new Map(
    rows.map((row) => [row, h("input", { type: "checkbox", onchange: follow })]),
  );
  const ticked = () => rows.filter((row) => boxes.get(row).checked).map((row) => row.document);
  const all = h("input", { type: "checkbox", onchange: tickAll });
  const remove = button(".button", () => askToRemove(ticked()));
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
  const known = ({ name: key }) => ({
    key,
    label: key,
    cell: (row) => h("bdi", String(row[key] ?? "–")),
  });
  const columns = [
    { key: "document", label: "Document", cell: name },
    numberColumn("tokens", "Tokens"),
    ...corpus.fields.map(known),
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
  heading: () => h("div.title", h("h1", h("bdi", corpus.source)), h("p.lede", sizeOf(corpus))),
  obstacle: needsText,
  fields: () => [field.text("containing", "Name contains"), field.rows(50)],
  show,
};

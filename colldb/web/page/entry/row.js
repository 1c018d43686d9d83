// One collocation of an entry, with the controls that edit it.

import { ask, changed } from "../core/api.js";
import { button, corpusText, fill, h } from "../core/dom.js";
import { counted } from "../core/format.js";
import { pick } from "../core/router.js";
import { openDialog } from "../widgets/dialog.js";
import { failure } from "../widgets/states.js";
import { SOME_LINES, openLines } from "./lines.js";

/** Gives the `element`, and `follow()` to bring it up to date. `edit(row, change)` calls that. */
export function collocation(row, { call, draft, edit, signal }) {
  const form = row.form ?? row.collocate;
  const ofLines = changed(call, { lines: true, top: null, ...pick(row, ["pos", "relation", "collocate"]) });
  const shown = () => draft.edited(row).example;

  function choice({ example }, close) {
    if (example === shown()) return h("span.choice.fine", "The example");
    function choose() {
      edit(row, { example });
      close();
    }
    return button(".choice.link.fine", choose, "Use as the example");
  }
  function showLines() {
    const title = [corpusText(form), " ", h("small", row.relation)];
    openLines({ title, call: ofLines, isWhole: true, action: choice, signal });
  }
  async function takeNextExample() {
    if (quotation.ariaBusy) return;
    quotation.ariaBusy = true;
    try {
      const { rows } = await ask(changed(ofLines, SOME_LINES), signal);
      const examples = [...new Set(rows.map((line) => line.example))];
      edit(row, { example: examples[(examples.indexOf(shown()) + 1) % examples.length] });
      if (examples.length === 1) quotation.append(" ", h("small", "(All its lines are alike.)"));
    } catch (error) {
      if (!signal.aborted) openDialog({ title: "Another example", content: () => failure(error) });
    }
    quotation.ariaBusy = null;
  }

  const named = (label) => ({ "aria-label": `${label}: ${form}` });
  const times = counted(row.f12, "line");
  const spread = { title: `In ${counted(row.docs, "document")}`, ...named(times) };
  const swap = button(".link", takeNextExample, named("Swap example"), "Swap example");
  const drop = button(".link.strike", () => edit(row, { isDropped: !draft.edited(row).isDropped }));
  const quotation = h("p.quotation", { "aria-live": "polite" });
  const element = h(
    "li.collocation",
    h("p.form", h("b", corpusText(form)), " ", button(".link.fine", showLines, spread, times)),
    h("div.edits.fine", swap, drop),
    quotation,
  );
  function follow() {
    const { isDropped = false, example } = draft.edited(row);
    const label = isDropped ? "Restore" : "Drop";
    element.classList.toggle("is-dropped", isDropped);
    swap.hidden = isDropped || row.f12 < 2;
    quotation.hidden = isDropped;
    fill(drop, label);
    drop.ariaLabel = `${label}: ${form}`;
    if (quotation.textContent !== example) fill(quotation, corpusText(example));
  }
  return { element, follow };
}

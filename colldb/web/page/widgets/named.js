// Named subcorpora, in the subcorpus dialog: choose one, keep the condition as one, or drop one.

import { store } from "../core/api.js";
import { described } from "../core/conditions.js";
import { corpus } from "../core/corpus.js";
import { button, fill, h } from "../core/dom.js";
import { whyUnchangeable } from "../core/library.js";
import { labelled, textInput } from "./elements.js";

const post = (json) => store("subcorpus", { corpus: corpus.name, ...json });

/** Gives an action that says in `problem` why it failed. */
const reported = (problem, action) => () => {
  fill(problem);
  return action().catch((error) => fill(problem, error.message));
};

function forget(name) {
  corpus.subcorpora = corpus.subcorpora.filter((one) => one.name !== name);
}

/** `onDrop(name, condition)` hears of one that has gone. */
export function namedList(apply, onDrop) {
  const problem = h("p.problem", { role: "alert" });
  function item({ name, condition }) {
    async function drop() {
      await post({ name, drop: true });
      forget(name);
      element.remove();
      onDrop(name, condition);
    }
    const element = h(
      "li.row",
      button(".button", () => apply(name), h("bdi", name)),
      h("span.note.clip", { title: condition }, described(condition)),
      !whyUnchangeable(corpus.name) &&
        button(".link", reported(problem, drop), { "aria-label": `Drop ${name}` }, "Drop"),
    );
    return element;
  }
  return (
    corpus.subcorpora.length > 0 &&
    h("fieldset.named", h("legend", "Named subcorpora"), h("ul", corpus.subcorpora.map(item)), problem)
  );
}

/** `read()` gives the condition as it now stands. */
export function keeper(read, apply) {
  const reason = whyUnchangeable(corpus.name);
  if (reason) return h("p.note", `A condition cannot be kept under a name here. ${reason}`);
  const problem = h("p.problem", { role: "alert" });
  const keep = reported(problem, async () => {
    const [name, condition] = [named(), read()];
    if (!name || !condition) throw new Error("Choose some text above, and give it a name.");
    await post({ name, condition });
    forget(name);
    corpus.subcorpora.push({ name, condition });
    apply(name);
  });
  const named = () => input.value.trim().normalize().toLowerCase().replace(/\s+/g, "_");
  const isTaken = () => corpus.subcorpora.some(({ name }) => name === named());
  const control = button(".button", keep, "Keep");
  const input = textInput({
    dir: "auto",
    oninput: () => fill(control, isTaken() ? "Replace" : "Keep"),
    onkeydown: (event) => event.key === "Enter" && (event.preventDefault(), keep()),
  });
  return [h("div.fields.keeper", labelled("Keep it under a name", input), control), problem];
}

// A view's controls. They are built once and then follow the address, so the focus stays put.
//
// A field is `{ name, label, kind, initial, when(state), isExtra, isMinor }` and what its kind
// needs. Extra ones wait behind "More", and on a phone so do minor ones until they are changed.

import { button, fill, h, newId } from "../core/dom.js";
import { commit } from "./clicks.js";
import { labelled, selectOf, textInput } from "./elements.js";
import { noteFields } from "./messages.js";
import { subcorpusPicker } from "./subcorpus.js";

function plain(element, choose) {
  element.onchange = () => element.reportValidity() && choose(element.value.trim());
  return { element, set: (value) => (element.value = value) };
}

function select({ choices }, choose) {
  const element = selectOf(choices);
  function set(value) {
    if (![...element.options].some((o) => o.value === value)) element.add(new Option(value, value));
    element.value = value;
  }
  return { ...plain(element, choose), set };
}

const KINDS = {
  select,
  subcorpus: subcorpusPicker,
  number: ({ min = 0, max, step, placeholder, initial }, choose) =>
    plain(h("input", { type: "number", min, max, step, placeholder }), (v) => choose(v || initial)),
  text: ({ placeholder }, choose) => plain(textInput({ placeholder, dir: "auto" }), choose),
};

const initialOf = (field) => String(field.initial ?? "");

/** The address's parameters, with a value for each field. That of a field not in use is empty. */
export function stateOf(fields, params) {
  const state = { ...params };
  for (const field of fields) state[field.name] ??= initialOf(field);
  for (const field of fields) if (field.when && !field.when(state)) state[field.name] = "";
  return state;
}

function control(field) {
  function choose(value) {
    const text = String(value ?? "");
    const stale = Object.fromEntries(["page", ...(field.resets ?? [])].map((name) => [name, null]));
    commit({ ...stale, [field.name]: text === initialOf(field) ? null : text });
  }
  const { element, set } = KINDS[field.kind](field, choose);
  const holder = labelled(field.label, element);
  holder.classList.add(`${field.kind}-field`);
  holder.title = field.help ?? "";
  let shown;
  function follow(state) {
    holder.hidden = Boolean(field.when) && !field.when(state);
    const isInitial = state[field.name] === initialOf(field);
    holder.classList.toggle("can-wait", Boolean(field.isMinor) && isInitial);
    // An unchanged value is left alone, as the reader may be typing there.
    if (state[field.name] !== shown) set((shown = state[field.name]));
  }
  return { field, holder, follow };
}

/** `help(state)` is a line to stand under the controls. */
export function controls(fields, help) {
  const all = fields.map(control);
  const holders = (isExtra) =>
    all.filter((c) => !c.field.isExtra === !isExtra).map((c) => c.holder);
  const extras = h("div.fields", { id: newId(), hidden: true }, holders(true));
  const helpLine = h("p.help.fine");
  const about = { "aria-expanded": "false", "aria-controls": extras.id };
  const more = button(".link.more", () => reveal(extras.hidden), about, "More");
  function reveal(isOpen) {
    extras.hidden = !isOpen;
    more.ariaExpanded = isOpen;
  }
  const element = h(
    "div.controls",
    { role: "group", "aria-label": "Options", hidden: !fields.length },
    h("div.fields", holders(false), extras.children.length > 0 && more),
    extras,
    helpLine,
  );
  function follow(state) {
    for (const { field, follow: followOne } of all) {
      followOne(state);
      if (field.isExtra && state[field.name] && state[field.name] !== initialOf(field))
        reveal(true);
    }
    noteFields(fields.filter((field) => !field.when || field.when(state)));
    fill(helpLine, help?.(state));
  }
  return { element, follow };
}

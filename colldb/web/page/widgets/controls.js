// A view's controls. They are built once and then follow the address, so the focus stays put.
//
// A field is `{ name, label, kind, initial, when(state), isExtra, isMinor }` and what its kind
// needs. Extra ones wait behind "More", and on a phone so do minor ones until they are changed.

import { button, fill, h, newId } from "../core/dom.js";
import { commit } from "./clicks.js";
import { noteFields } from "./messages.js";
import { subcorpusPicker } from "./subcorpus.js";

function plain(element, choose) {
  element.addEventListener(
    "change",
    () => element.reportValidity() && choose(element.value.trim()),
  );
  return { element, set: (value) => (element.value = value) };
}

function select({ choices }, choose) {
  const option = ([value, label]) => h("option", { value }, label);
  const element = h("select", choices.map(option));
  function set(value) {
    if (![...element.options].some((o) => o.value === value))
      element.append(option([value, value]));
    element.value = value;
  }
  return { ...plain(element, choose), set };
}

const KINDS = {
  select,
  subcorpus: subcorpusPicker,
  number: ({ min = 0, max, step, placeholder, initial }, choose) =>
    plain(h("input", { type: "number", min, max, step, placeholder }), (v) => choose(v || initial)),
  text: ({ placeholder }, choose) =>
    plain(
      h("input", { placeholder, dir: "auto", autocapitalize: "off", spellcheck: "false" }),
      choose,
    ),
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
  element.id = newId();
  const label = h("label", { for: element.id }, field.label);
  const holder = h(`div.field.${field.kind}-field`, { title: field.help }, label, element);
  let shown;
  function follow(state) {
    holder.hidden = Boolean(field.when) && !field.when(state);
    holder.classList.toggle(
      "can-wait",
      Boolean(field.isMinor) && state[field.name] === initialOf(field),
    );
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
  const helpLine = h("p.help");
  const reveal = (isOpen) => {
    extras.hidden = !isOpen;
    more.setAttribute("aria-expanded", isOpen);
  };
  const toggle = () => reveal(extras.hidden);
  const more = button(
    ".link.more",
    toggle,
    { "aria-expanded": "false", "aria-controls": extras.id },
    "More",
  );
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

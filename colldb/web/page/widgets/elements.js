// Small elements that many parts of the page use. A choice is `[value, label]`.

import { h, newId } from "../core/dom.js";

export const asChoices = (names) => names.map((name) => [name, name]);

export const byLabel = (choices) => choices.toSorted((a, b) => a[1].localeCompare(b[1]));

export function selectOf(choices, attributes = {}, chosen) {
  const option = ([value, label]) => h("option", { value, selected: value === chosen }, label);
  return h("select", attributes, choices.filter(Boolean).map(option));
}

export const textInput = (attributes) =>
  h("input", { autocapitalize: "off", spellcheck: "false", ...attributes });

export const checkbox = (attributes) => h("input", { type: "checkbox", ...attributes });

export function labelled(label, control, ...more) {
  control.id = newId();
  return h("div.field", h("label", { for: control.id }, label), control, more);
}

/** A link to the view `name`. Its id lets it keep the focus when its bar is drawn anew. */
export const viewLink = (name, href, label, shown) =>
  h("a", { id: `to-${name}`, href, "aria-current": name === shown && "page" }, label);

export const paragraph = (text) => h("p", text);

export const hintBox = (texts, line = paragraph) =>
  texts.length > 0 && h("div.hints", texts.map(line));

// Builds elements. A string always becomes a text node, so no text is ever read as markup.

import { languageTag, languages, writing } from "./languages.js";

const isShown = (child) => ![undefined, null, false, ""].includes(child);
const nodes = (children) => children.flat(Infinity).filter(isShown);
let lastId = 0;

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") setStyle(element, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodes(children));
  return element;
}

export function setStyle(element, properties) {
  for (const [name, value] of Object.entries(properties)) element.style.setProperty(name, value);
}

/** `h("td.number", { title }, child, ...)`. The attributes may be left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  const element = build(document.createElement(tag), attributes, rest);
  element.classList.add(...classes);
  return element;
}

export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export const fill = (element, ...children) => element.replaceChildren(...nodes(children));

export const newId = () => `id-${++lastId}`;

/** Text from the corpus, kept from reordering the text around it. */
export const corpusText = (text) => textIn(languages.own, text);

/** The same, in one of a parallel corpus's languages. */
export const textIn = (code, text) => h("bdi.corpus", { lang: languageTag(code) }, text);

/** A sentence or more from the corpus, as a paragraph that runs in its own direction. */
export const runningText = (text, code) => h("p.corpus", writing(text ?? "", code), text);

export function button(selector, onclick, ...children) {
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  return h(`button${selector}`, { type: "button", onclick, ...attributes }, children);
}

export const joined = (items, between) => items.map((item, i) => [i > 0 && between, item]);

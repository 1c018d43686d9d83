// What lines are coded with: `{ kind, attribute, values }`. The address holds it, as `coding` and
// `values`, and the browser remembers a corpus's last one.

import { corpus, fieldNamed } from "../core/corpus.js";
import { h } from "../core/dom.js";
import { whyUnchangeable } from "../core/library.js";
import { go } from "../core/router.js";
import { openDialog } from "../widgets/dialog.js";
import { labelled, textInput } from "../widgets/elements.js";

export const MOST_VALUES = 9;
const NAME = /^\p{L}[\p{L}\p{N}_]{0,63}$/u;
const IN_ALL_TEXT = ["s", "p", "sentence", "phrase", "document", "u", "sp", "speech"];

const listed = (text) => [...new Set(text.split("\n").map((one) => one.trim()))].filter(Boolean);
const memory = () => `colldb.scheme ${corpus.source}`;

function problemOfKind(kind) {
  const isAmong = (names) => names.some((name) => name.toLowerCase() === kind);
  const taken = [...IN_ALL_TEXT, ...corpus.kinds, ...corpus.subcorpora.map(({ name }) => name)];
  return isAmong(taken) && !isAmong(corpus.code_kinds) ? `The corpus has its own ${kind}. Choose another name.` : "";
}

const problemOfName = (name) =>
  NAME.test(name) ? "" : "Give one word of letters, digits and _, with a letter first.";

/** Null where the address has none, or this reader cannot code. */
export function schemeIn({ coding = "", values = "" }) {
  const [kind, attribute = ""] = coding.toLowerCase().split(".");
  const problem = problemOfName(kind) || problemOfName(attribute) || problemOfKind(kind);
  return problem || whyUnchangeable(corpus.name) ? null : { kind, attribute, values: listed(values) };
}

function lastUsed() {
  const held = corpus.region_fields.find((field) => corpus.code_kinds.includes(field.kind));
  const otherwise = { coding: held?.name ?? "code.use", values: held?.values.join("\n") };
  try {
    return JSON.parse(localStorage.getItem(memory())) ?? otherwise;
  } catch {
    return otherwise;
  }
}

function remember(chosen) {
  try {
    localStorage.setItem(memory(), JSON.stringify(chosen));
  } catch {
    // The address has it too.
  }
}

function form(start, close) {
  const [kind, attribute] = start.coding.split(".").map((value) => textInput({ value, oninput: renamed }));
  const values = h("textarea", { rows: 5, dir: "auto", required: true, autofocus: true, oninput: check }, start.values);
  const named = (input) => input.value.trim().normalize().toLowerCase();
  const coding = () => `${named(kind)}.${named(attribute)}`;
  function check() {
    kind.setCustomValidity(problemOfName(named(kind)) || problemOfKind(named(kind)));
    attribute.setCustomValidity(problemOfName(named(attribute)));
    const isTooMany = listed(values.value).length > MOST_VALUES;
    values.setCustomValidity(isTooMany ? `Give at most ${MOST_VALUES}, one for each digit.` : "");
  }
  function renamed() {
    const held = fieldNamed(coding())?.values;
    if (held?.length) values.value = held.join("\n");
    check();
  }
  function onsubmit() {
    const chosen = { coding: coding(), values: listed(values.value).join("\n") };
    remember(chosen);
    close();
    go(chosen);
  }
  check();
  return h(
    "form.scheme",
    { onsubmit },
    h("div.fields", labelled("Kind", kind), labelled("Attribute", attribute)),
    labelled("Values, one a line", values),
    h("p.note", "The first value has the key 1. Codes are kept in the corpus, where you can then count, compare and search them."),
    h("div.actions", h("button.button.primary", "Start coding")),
  );
}

/** `now` is the address's `coding` and `values`, if it has them. */
export function chooseScheme(now) {
  const reason = whyUnchangeable(corpus.name);
  const content = ({ close }) => (reason ? h("p", reason) : form(now ?? lastUsed(), close));
  openDialog({ title: reason ? "Lines cannot be coded here" : "Code these lines", content });
}

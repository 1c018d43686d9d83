// The options of a load, as fields of a form.

import { h, newId } from "../core/dom.js";
import { languageName } from "../core/languages.js";
import { service } from "../core/library.js";
import { byLabel, checkbox, labelled, selectOf, textInput } from "../widgets/elements.js";
import { CLEANINGS, LABELS, VALUES } from "./wording.js";

const ENCODINGS = "utf-8 cp1252 latin1 mac-roman cp1250 cp1251 gb18030 shift-jis".split(" ");

function select(name, unset, values, describe = String) {
  const choices = byLabel(values.map((value) => [value, describe(value)]));
  return labelled(LABELS[name], selectOf([["", unset], ...choices], { name }));
}

function text(name, placeholder, offers = []) {
  const options = offers.map((value) => h("option", { value }));
  const list = h("datalist", { id: newId() }, options);
  return labelled(LABELS[name], textInput({ name, placeholder, list: list.id }), list);
}

const tick = (name, value, label = LABELS[name]) =>
  h("label.boxed", checkbox({ name, value }), label);

const cleaning = (name) => tick("clean", name, CLEANINGS[name]);

const reading = (name) =>
  select(name, "By the values", Object.keys(VALUES[name]), (value) => VALUES[name][value]);

const taggerName = (name) =>
  name === "simplemma"
    ? "Lemmas (simplemma)"
    : `Lemmas, tags and syntax (${name.replace("spacy:", "")})`;

function wordRules() {
  const { lang, tagger } = service.choices;
  return [
    h(
      "div.fields",
      select("lang", "General rules", lang, languageName),
      select("tagger", tagger.length ? "None" : "None is installed", tagger, taggerName),
    ),
    h("p.note", "Gutenberg’s licence and HTML’s tags are taken out, and PDFs’ broken words joined."),
    h("fieldset.ticks", h("legend", LABELS.clean), ["html", "hyphens", "duplicates"].map(cleaning)),
  ];
}

export const tableSettings = () =>
  h(
    "div.fields",
    text("metadata_key", "file or speaker"),
    text("metadata_encoding", "such as cp1252", ENCODINGS),
  );

/** A corpus that exists keeps its word rules, so only a new one is offered them. */
export function settings(isNew) {
  const kept = "New texts get the language, tagger and cleaning that the corpus has.";
  return [
    isNew ? wordRules() : [h("p.note", kept), tick("replace", "true")],
    h(
      "details",
      h("summary", "More about the files"),
      h(
        "div.fields",
        select("input_format", "What it is", service.choices.input_format),
        text("encoding", "utf-8", ENCODINGS),
        text("text_column", "text, or languages: en,fr"),
        text("document_column", "if each row is a turn"),
        text("key", "if it names each row"),
        text("tiers", "of ELAN or TextGrid"),
        text("document_tag", "such as speech"),
        text("vrt_columns", "such as word,pos,lemma"),
        reading("date_order"),
        reading("decimal_mark"),
        isNew && text("token_pattern", "such as \\w+"),
      ),
      isNew && [tick("keep_punctuation", "true"), cleaning("none")],
    ),
  ];
}

/** Opens "More about the files" if the service's message names a field in there. */
export function revealNamed(form, message) {
  const more = form.querySelector("details");
  const fields = [...more.querySelectorAll("[name]")];
  if (fields.some(({ name }) => message.includes(`${name}=`))) more.open = true;
}

// The builder's row for where a match lies: inside a region, at its edge, or outside any.

import { corpus, kindName } from "../core/corpus.js";
import { fill, h, newId } from "../core/dom.js";
import { counted } from "../core/format.js";
import { labelled, selectOf, textInput } from "../widgets/elements.js";
import { literal } from "./cql.js";

const RELATIONS = [
  ["inside", "inside a"],
  ["start", "at the start of a"],
  ["end", "at the end of a"],
  ["outside", "outside any"],
];
const CQL_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]*$/u;

export const newPlace = () => ({ relation: "inside", kind: "", attribute: "", value: "" });

/** A kind's attributes, by their names in a tag. */
function attributesOf(kind) {
  const fields = corpus.region_fields.filter((field) => field.kind === kind);
  const named = fields.map((field) => [field.name.slice(kind.length + 1), field]);
  return new Map(named.filter(([name]) => CQL_NAME.test(name)));
}

export const isPossiblePlace = ({ kind, attribute }) =>
  corpus.kinds.includes(kind) && (!attribute || attributesOf(kind).has(attribute));

/** A query, kept to a place. */
export function placed(query, { relation, kind, attribute, value }) {
  if (!kind) return query;
  const condition = attribute && value.trim() ? ` ${attribute}="${literal(value.trim())}"` : "";
  const within = `within <${kind}${condition}/>`;
  if (relation === "start") return `<${kind}${condition}> ${query}`;
  if (relation === "end") return `${query} </${kind}>${condition && ` ${within}`}`;
  return `${query} ${relation === "outside" ? "!" : ""}${within}`;
}

/** The fields change `place` itself. */
export function placeFields(place) {
  const [ofKind, ofAttribute] = [h("span.contents"), h("span.contents")];
  function select(key, label, choices, then) {
    function oninput({ target }) {
      place[key] = target.value;
      then?.();
    }
    return labelled(label, selectOf(choices, { oninput }, place[key]));
  }
  function showValue() {
    const field = attributesOf(place.kind).get(place.attribute);
    if (!field) return fill(ofAttribute);
    const option = (value, i) => h("option", { value, label: counted(field.sizes[i], "token") });
    const offers = h("datalist", { id: newId() }, field.values.map(option));
    const oninput = ({ target }) => (place.value = target.value);
    const about = { value: place.value, placeholder: "anything", list: offers.id, dir: "auto" };
    fill(ofAttribute, labelled("Is", textInput({ ...about, autocomplete: "off", oninput }), offers));
  }
  function showAttributes() {
    const names = [...attributesOf(place.kind).keys()];
    const choices = [["", "–"], ...names.map((name) => [name, name])];
    function onAttribute() {
      place.value = "";
      showValue();
    }
    fill(ofKind, names.length > 0 && select("attribute", "Whose", choices, onAttribute));
    showValue();
  }
  function onKind() {
    place.attribute = place.value = "";
    showAttributes();
  }
  showAttributes();
  const kinds = corpus.kinds.filter((kind) => CQL_NAME.test(kind));
  const choices = [["", "–"], ...kinds.map((kind) => [kind, kindName(kind)])];
  return h(
    "fieldset.place",
    h("legend", "Inside a…"),
    h(
      "div.fields",
      select("relation", "The match is", RELATIONS),
      select("kind", "Region", choices, onKind),
      ofKind,
      ofAttribute,
    ),
  );
}

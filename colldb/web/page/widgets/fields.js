// The controls that views share. Each gives nothing where this corpus has no use for it.

import { SPEAKER, corpus, kindName } from "../core/corpus.js";
import { h } from "../core/dom.js";
import { capitalised, fieldSize, measureName } from "../core/format.js";
import { languageChoices, otherLanguages } from "../core/languages.js";
import { library } from "../core/library.js";
import { pick } from "../core/router.js";
import { asChoices, byLabel } from "./elements.js";

const STOP_LISTS = ["nl", "en", "fr", "de", "it", "pt", "es"];
const LAYERS = { word: "Lower case", form: "As written", lemma: "Lemmas" };
const UNSEGMENTED = ["window", "pattern", "relation"];
const MOST_WORDS_A_SIDE = 100;
const MODES = {
  window: "Window",
  pattern: "Pattern",
  relation: "Relation",
  sentence: "Same sentence",
  document: "Same document",
};

const ofKind = (kind) => (name, label, more) => ({ kind, name, label, ...more });
export const number = ofKind("number");
export const text = ofKind("text");
export const documents = ofKind("subcorpus");
export const select = (name, label, choices, more) =>
  ofKind("select")(name, label, { choices: choices.filter(Boolean), ...more });
export const extra = (...fields) =>
  fields.flat().map((field) => field && { ...field, isExtra: true });

/** Metadata columns, and attributes of regions with their sizes. */
export const columnChoices = (fields) =>
  fields.map((one) => [one.name, one.kind ? `${one.name} (${fieldSize(one)})` : one.name]);

/** The corpus's kinds of region, less those whose names are choices already. */
export function kindChoices(label = capitalised) {
  const taken = ["s", "phrase", ...Object.keys(MODES)];
  const kinds = corpus.kinds.filter((kind) => !taken.includes(kind));
  return kinds.map((kind) => [kind, label(kindName(kind))]);
}

const segmentOf = ({ mode }) => (mode && !UNSEGMENTED.includes(mode) ? mode : null);

/** What a test takes as independent. Left unset, the service chooses. */
export function independent(when) {
  const isOffered = (one) => one.distinct > 1 && one.name !== SPEAKER && !one.has_fractions;
  const choices = [
    ["", "Automatic"],
    ["documents", "Documents"],
    corpus.columns.some(({ name }) => name === SPEAKER) && [SPEAKER, "Speakers"],
    ...asChoices(corpus.columns.filter(isOffered).map(({ name }) => name)),
  ];
  const help =
    "What the test takes as independent. Automatic is speakers where turns tell the sides apart, and else documents.";
  return select("test", "Test by", choices, { when, help, isMinor: true });
}

export function measure(initial, names = [...corpus.measures.keys()]) {
  const choices = byLabel(names.map((name) => [name, measureName(name)]));
  return select("by", "Rank by", choices, { initial, resets: ["order"] });
}

export function measureHelp({ by }) {
  const about = corpus.measures.get(by);
  return about && [about.description, " ", h("span", about.bias.replace(/; use it with .*/, "."))];
}

export function minFreq(initial = 3) {
  const help = "Leave out what occurs less often than this.";
  return number("min_freq", "Least freq.", { initial, isMinor: true, help });
}

export const minDocs = () =>
  corpus.documents > 1 && number("min_docs", "Least documents", { placeholder: "any" });

export function stopwords(initial = corpus.stopwords) {
  const choices = [["", "None"], ...languageChoices(STOP_LISTS)];
  const help = "Leave out function words.";
  return select("stopwords", "Stop list", choices, { initial, isMinor: true, help });
}

export const rows = (initial) =>
  select("top", "Rows", asChoices([10, 20, 25, 50, 100, 500]), { initial });

export function subcorpus() {
  const placeholder = corpus.region_fields.length ? "All the text" : "All documents";
  return corpus.hasParts && documents("subcorpus", "Subcorpus", { placeholder, isMinor: true });
}

export const otherCorpora = () => library.names.filter((name) => name !== corpus.name);

/** Another corpus of the library. `unset` names what stands in for none, where anything can. */
export function reference(unset) {
  const others = otherCorpora();
  const choices = [...(unset ? [["", unset]] : []), ...asChoices(others)];
  const help = "Another corpus of the library can be the reference.";
  return others.length > 0 && select("reference", "Against", choices, { initial: choices[0][0], help });
}

/** Another language of a parallel corpus. `unset` names the choice of none, where there is one. */
export function target(label, unset, more) {
  const others = languageChoices(otherLanguages());
  const choices = unset ? [["", unset], ...others] : others;
  return others.length > 0 && select("to", label, choices, { initial: choices[0][0], ...more });
}

export function layer() {
  const choices = corpus.layers.map((name) => [name === "word" ? "" : name, LAYERS[name] ?? name]);
  return corpus.hasText && select("layer", "Count as", choices, { standsFor: { "layer=word": "" } });
}

/** A sketch goes by lemmas where there are any. */
export function sketchLayer() {
  if (!corpus.layers.includes("lemma")) return layer();
  const choices = corpus.layers.map((name) => [name, LAYERS[name] ?? name]);
  return select("layer", "Count as", choices, { initial: "lemma" });
}

export function collocateLayer() {
  const spelt = corpus.layers.filter((name) => name in LAYERS).map((name) => [name, LAYERS[name]]);
  const choices = [
    ["", "The same"],
    ...spelt,
    corpus.tags.length > 0 && ["pos", "Parts of speech"],
    corpus.relations.length > 0 && ["deprel", "Dependency labels"],
  ];
  return corpus.hasText && select("collocate_layer", "Collocates as", choices);
}

export function partOfSpeech() {
  const choices = [["", "Any"], ...asChoices(corpus.tags)];
  return (
    corpus.tags.length > 0 &&
    select("pos", "Part of speech", choices, {
      when: (state) => !state.collocate_layer,
      help: "That of the collocate.",
    })
  );
}

export function within() {
  const choices = [
    ["", "Document"],
    ["sentence", "Sentence"],
    ["phrase", "Phrase"],
    ...kindChoices(),
  ];
  return (
    corpus.hasText &&
    select("within", "Within", choices, {
      when: (state) => !segmentOf(state),
      help: "What no pair may cross.",
      standsFor: { "within=document": "" },
    })
  );
}

export function filters() {
  const help = "The frequency of each word by itself.";
  return [
    number("min_word_freq", "Least word freq.", { placeholder: "any", help }),
    number("max_word_freq", "Most word freq.", { placeholder: "any", help }),
    minDocs(),
    partOfSpeech(),
  ];
}

function firstPattern() {
  if (["ADJ", "NOUN"].every((tag) => corpus.tags.includes(tag))) return "X/ADJ Y/NOUN";
  return corpus.stopwords === "en" ? "X of Y" : "X * Y";
}

/** How two words come to be a pair: in a window, a pattern, a relation, a region or a document. */
export function pairing(left, right, isInUse = () => true) {
  const { counts, relations, hasText } = corpus;
  if (!hasText)
    return [
      counts.length > 1 && select("counts", "Counts", asChoices(counts), { initial: counts[0] }),
    ];
  const named = [...relations, ...corpus.sketch_relations];
  const inMode = (mode) => (state) => isInUse(state) && state.mode === mode;
  const side = (initial, help) => ({
    initial,
    help,
    isMinor: true,
    max: MOST_WORDS_A_SIDE,
    when: inMode("window"),
  });
  return [
    select("mode", "Pair by", [...Object.entries(MODES), ...kindChoices((name) => `Same ${name}`)], {
      initial: "window",
      isMinor: true,
      when: isInUse,
      standsFor: { segment: null },
    }),
    number("left", "Before", side(left, "How many words before it count as near.")),
    number("right", "After", side(right, "How many words after it count as near.")),
    text("pattern", "Pattern", {
      initial: firstPattern(),
      when: inMode("pattern"),
      help: "X is the word and Y its collocate. * is any word, a|b is either, and ? makes a word optional.",
    }),
    select("relation", "Relation", asChoices(named), {
      initial: named.includes("amod") ? "amod" : named[0],
      when: inMode("relation"),
      help: "A relation of the sketch; or a dependency, in which the word is the head.",
    }),
  ];
}

/** The options that decide a pair's counts. Its explanation and its lines need the same. */
export function counting(state) {
  if (!corpus.hasText) return pick(state, ["counts"]);
  const pairing = ["left", "right", "pattern", "relation", "segment", "within"];
  const segment = segmentOf(state) ?? state.segment;
  // With no layer named, a sketch's relation would go by lemmas, though "Lower case" is shown.
  const needsLayer = state.mode === "relation" && corpus.layers.includes("lemma");
  const layer = state.layer || (needsLayer ? "word" : state.layer);
  return pick({ ...state, segment, layer }, [...pairing, "layer", "subcorpus", "cql", "corpus"]);
}

export const filtering = (state) =>
  pick(state, ["min_freq", "stopwords", "min_word_freq", "max_word_freq", "min_docs", "pos"]);

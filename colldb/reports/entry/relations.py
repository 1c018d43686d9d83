"""The relations of an entry, in a dictionary's order and words, and what may stand in them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from colldb.reports.entry.citing import is_broken
from colldb.reports.entry.language import VERB_LAST, Lexicon
from colldb.reports.entry.words import PARTICLES, Link, Sentence, Word

CLASSES = ("NOUN", "VERB", "ADJ", "ADV")
SMALL = "small word"  # as a collocate's class: a preposition or a particle


class Relation(NamedTuple):
    pos: str  # the headword's
    name: str
    links: str  # their kinds. After ^ the collocate is the head; else it is the dependent
    other: str  # the collocate's class
    weight: float = 1  # its claim to an entry's rows


RELATIONS = (
    Relation("NOUN", "adjectives", "attribute", "ADJ"),
    Relation("NOUN", "verbs with it as object", "^object", "VERB"),
    Relation("NOUN", "verbs with it as subject", "^subject", "VERB", 0.6),
    Relation("NOUN", "verbs with a preposition", "^phrase", "VERB", 0.6),
    Relation("NOUN", "nouns", "compound ^compound phrase ^phrase", "NOUN", 0.35),
    Relation("NOUN", "prepositions before", "governor", SMALL, 0.3),
    Relation("NOUN", "prepositions after", "preposition", SMALL, 0.3),
    Relation("NOUN", "and/or", "conjunct ^conjunct", "NOUN", 0.35),
    Relation("VERB", "adverbs", "adverb", "ADV"),
    Relation("VERB", "objects", "object", "NOUN"),
    Relation("VERB", "subjects", "subject", "NOUN", 0.7),
    Relation("VERB", "adjectives", "predicate", "ADJ"),
    Relation("VERB", "nouns with a preposition", "phrase", "NOUN", 0.5),
    Relation("VERB", "prepositions", "preposition", SMALL, 0.5),
    Relation("VERB", "particles", "particle", SMALL),
    Relation("VERB", "and/or", "conjunct ^conjunct", "VERB", 0.5),
    Relation("ADJ", "nouns", "^attribute", "NOUN"),
    Relation("ADJ", "verbs", "^predicate", "VERB"),
    Relation("ADJ", "adverbs", "adverb", "ADV"),
    Relation("ADJ", "prepositions", "preposition", SMALL),
    Relation("ADJ", "and/or", "conjunct ^conjunct", "ADJ", 0.7),
    Relation("ADV", "verbs", "^adverb", "VERB"),
    Relation("ADV", "adjectives", "^adverb", "ADJ"),
    Relation("ADV", "and/or", "conjunct ^conjunct", "ADV", 0.7),
    Relation("", "words before", "before", ""),
    Relation("", "words after", "after", ""),
    Relation("", "prepositions before", "governor", SMALL, 0.5),
    Relation("", "prepositions and particles after", "preposition", SMALL, 0.7),
    Relation("", "and/or", "conjunct", "", 0.5),
)
_NUMBERS = {
    (relation.pos, kind, relation.other): number
    for number, relation in enumerate(RELATIONS)
    for kind in relation.links.split()
}


class Meeting(NamedTuple):
    relation: int  # its place in `RELATIONS`
    collocate: str
    first: int  # the places of the wording's ends
    last: int


def meetings(
    words: Sentence, own: int, links: Iterable[Link], lexicon: Lexicon
) -> Iterator[Meeting]:
    """The collocates of the word at `own`, each once."""
    seen = set()
    for link in links:
        if own not in (link.head, link.dependent):
            continue
        is_head = link.head == own
        place = link.dependent if is_head else link.head
        kind = link.kind if is_head else f"^{link.kind}"
        found = _collocate(words[place], kind, lexicon, is_first=place == 0)
        if found is None:
            continue
        collocate, other = found
        is_fronted = link.dependent < link.head and lexicon.lang not in VERB_LAST
        if is_fronted and link.kind in ("preposition", "phrase"):
            continue  # it opens the sentence, and would go with any verb
        if link.kind == "subject" and _is_passive_after_all(words, link, lexicon):
            continue
        if kind == "adverb" and other == SMALL:
            kind = "particle"
        if other == "VERB" and lexicon.lang in VERB_LAST:  # fand statt is of stattfinden
            prefixes = [words[at].lemma for at in link.also if words[at].label in PARTICLES]
            collocate = "".join([*prefixes, collocate])
        number = _NUMBERS.get((words[own].pos, kind, other))
        if number is None or collocate == words[own].lemma or (number, collocate) in seen:
            continue
        ends = (own, place, *link.also)
        if link.kind in ("attribute", "conjunct") or not is_broken(words[min(ends) : max(ends)]):
            seen.add((number, collocate))
            yield Meeting(number, collocate, min(ends), max(ends))


def _is_passive_after_all(words: Sentence, link: Link, lexicon: Lexicon) -> bool:
    """Whether a verb that needs an object follows its "subject" without one: a decision made."""
    verb = words[link.head]
    if verb.lemma not in lexicon.transitive or link.also or link.head != link.dependent + 1:
        return False
    labels = {word.label for word in words if word.head == link.head}
    return bool(labels) and not labels & {"obj", "dobj", "ccomp", "xcomp"}


def _collocate(word: Word, kind: str, lexicon: Lexicon, is_first: bool) -> tuple[str, str] | None:
    """A word as an entry lists it, and its class; or None for one that no entry lists."""
    form = word.form.lower()
    if not word.lemma[:1].isalpha() or not form[:1].isalpha() or form.endswith((".", "-")):
        return None
    if kind == "particle":
        return form, SMALL
    if kind in ("preposition", "governor"):
        preposition = lexicon.preposition(word)
        # Any noun follows "of".
        is_empty = kind == "governor" and preposition == lexicon.genitive
        return None if preposition is None or is_empty else (preposition, SMALL)
    if kind == "adverb" and form in lexicon.particles:
        return form, SMALL
    if word.form[0].isupper() and not is_first and not lexicon.is_capital_usual(word):
        return None  # a name, or part of one
    if kind == "subject" and word.lemma in lexicon.anyone:
        return None
    if word.pos == "VERB" and kind == "attribute":  # a participle: a lasting peace
        return form, "ADJ"
    if word.pos == "VERB" and kind == "^object" and word.lemma in lexicon.light_verbs:
        return word.lemma, "VERB"
    if word.pos == "NOUN" and word.lemma in lexicon.also_nouns:
        return word.lemma, "NOUN"
    if word.lemma in lexicon.function_words or {form, word.lemma} & lexicon.empty_words:
        return None
    if word.pos == "ADV" and form in lexicon.function_words:  # muy, whose lemma is mucho
        return None
    return word.lemma, word.pos

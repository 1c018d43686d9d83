"""Links where there is no tree: from the word classes of a sentence, or from bare neighbours."""

from collections.abc import Iterator

from colldb.reports.entry.language import VERB_LAST
from colldb.reports.entry.words import NOMINAL, Link, Sentence

_BEFORE_A_NOUN = ("DET", "ADJ", "NUM", "ADV")
_BEFORE_A_VERB = ("AUX", "ADV", "PART")
_ADJECTIVE_FOLLOWS = ("fr", "es", "it", "pt", "ca", "ro")
_PASSIVE_AUXILIARIES = ("be", "werden", "ser", "essere")
_REACH = 3


class Tagged:
    """A sentence's links by its tags. None crosses punctuation: `opens` tells where a phrase does."""

    def __init__(self, words: Sentence, opens: list[bool], lang: str, joiners: set[str]) -> None:
        self._words, self._opens, self._lang, self._joiners = words, opens, lang, joiners

    def links(self) -> Iterator[Link]:
        for place, word in enumerate(self._words):
            if word.pos == "NOUN":
                yield from self._of_noun(place)
            elif word.pos == "ADJ":
                yield from self._of_adjective(place)
            elif word.pos == "ADV":
                after = self._next(place, 1)
                if self._is(after, "ADJ", "VERB"):
                    yield Link(after, "adverb", place)
                elif self._is(before := self._next(place, -1, "PRON"), "VERB"):
                    yield Link(before, "adverb", place)
            elif word.pos == "ADP" and (before := self._next(place, -1)) >= 0:
                yield Link(before, "preposition", place)
            elif word.pos == "PRT" and self._is(verb := self._next(place, -1, "PRON"), "VERB"):
                yield Link(verb, "particle", place)
            elif word.lemma in self._joiners:
                first, second = self._next(place, -1), self._next(place, 1, "DET")
                if min(first, second) >= 0:
                    yield Link(first, "conjunct", second)

    def _next(self, place: int, step: int, *passed: str) -> int:
        """The nearest word of the phrase on one side that is of none of some classes, or -1."""
        while 0 <= (other := place + step) < len(self._words):
            if self._opens[max(place, other)]:
                break
            if self._words[other].pos not in passed:
                return other
            place = other
        return -1

    def _is(self, place: int, *classes: str) -> bool:
        return place >= 0 and self._words[place].pos in classes

    def _of_noun(self, noun: int) -> Iterator[Link]:
        if self._is(after := self._next(noun, 1), "NOUN") and self._lang == "en":
            yield Link(after, "compound", noun)
            return
        modifiers = (*_BEFORE_A_NOUN, "NOUN") if self._lang == "en" else _BEFORE_A_NOUN
        before = self._next(noun, -1, *modifiers)
        if self._is(before, "PRT") and self._is(verb := self._next(before, -1), "VERB"):
            yield Link(verb, "object", noun)
        elif self._is(before, "VERB"):
            yield Link(before, "object", noun)
        elif self._is(before, "ADP"):
            yield Link(noun, "governor", before)
            if self._is(head := self._next(before, -1, "ADV"), "VERB", "NOUN"):
                yield Link(head, "phrase", noun)
            return  # and so is no subject
        verb = self._next(noun, 1, *_BEFORE_A_VERB, "ADJ")
        if self._is(verb, "VERB") and not self._is(before, "VERB"):
            between = self._words[noun + 1 : verb]
            if any(word.lemma in _PASSIVE_AUXILIARIES for word in between):
                is_active = self._words[verb].form.endswith("ing")
                yield Link(verb, "subject" if is_active else "object", noun)
            elif self._lang in VERB_LAST and self._next(verb, 1, "AUX") < 0:
                yield Link(verb, "object", noun)
            elif all(word.pos != "PART" for word in between):
                yield Link(verb, "subject", noun)

    def _of_adjective(self, adjective: int) -> Iterator[Link]:
        before, after = self._next(adjective, -1, "ADV"), self._next(adjective, 1, "ADJ")
        if self._lang in _ADJECTIVE_FOLLOWS and self._is(before, "NOUN"):
            yield Link(before, "attribute", adjective)
        elif self._is(after, *NOMINAL[:2]):
            while self._lang == "en" and self._is(self._next(after, 1), "NOUN"):
                after += 1
            yield Link(after, "attribute", adjective)
        elif self._is(before, "VERB"):
            yield Link(before, "predicate", adjective)
        elif self._is(before, "AUX") and self._is(noun := self._next(before, -1), "NOUN"):
            yield Link(noun, "attribute", adjective)


def beside(
    words: Sentence, opens: list[bool], own: int, function_words: set[str], joiners: set[str]
) -> Iterator[Link]:
    """With no tags: a preposition next to the word, and on each side the nearest content word of its
    phrase. Here the prepositions alone have a class."""
    for step, side in ((-1, "before"), (1, "after")):
        for place in range(own + step, own + step * (_REACH + 1), step):
            if not 0 <= place < len(words) or opens[max(place, place - step)]:
                break
            word = words[place]
            if word.pos == "ADP" and place == own + 1:
                yield Link(own, "preposition", place)
            elif word.pos == "ADP" and step < 0 and place >= own - 2:
                yield Link(own, "governor", place)
            elif word.pos != "ADP" and word.form.lower() not in function_words:
                is_joined = abs(place - own) > 1 and words[own + step].lemma in joiners
                yield Link(own, "conjunct" if is_joined else side, place)
                break

"""How fit a wording is to be a row's `form`, and how it is spelt there."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from colldb.reports.entry.language import Lexicon
from colldb.reports.entry.words import Sentence, Word

_CONTENT = ("NOUN", "VERB", "ADJ", "ADV", "NUM")
_LETTERS = re.compile(r"\w+")
_NEARLY_ALWAYS = 0.8


def plainness(words: Sentence, first: int, last: int, lexicon: Lexicon) -> float:
    """1 with only small words between the ends, less with another, and 0 if it cannot be cited."""
    wording, inner = words[first : last + 1], words[first + 1 : last]
    has_name = any(
        word.form.istitle() and word.pos != "PRON" and not lexicon.is_capital_usual(word)
        for word in inner
        if word.pos in ("PROPN", "NOUN", "") and len(word.form) > 1
    )
    is_cut = any(  # at the end of a printed line: en- forced
        word.form.endswith("-") and word.form != "-" and after.pos != "CCONJ"
        for word, after in pairwise(wording)
    )
    # As in "made the decision easy", which needs its verb.
    lacks_verb = (
        not inner and words[first].head == last and words[first].label.startswith("nsubj")
    ) and words[last].pos == "ADJ"
    further = sum(word.pos in _CONTENT for word in inner)
    pronouns = sum(word.pos == "PRON" for word in inner)
    has_figure = any(word.form[:1].isdigit() for word in inner)
    if has_name or has_figure or is_cut or (lacks_verb and lexicon.lang == "en"):
        return 0
    if max(further, pronouns) > 1 or is_broken(wording):
        return 0
    return 0.4 if further else 1


def is_broken(words: Sentence) -> bool:
    """Whether a mark other than a hyphen, or a comma between adjectives, stands among some words."""
    return any(
        word.pos == "PUNCT" and word.form != "-" and before.pos != "ADJ"
        for before, word in pairwise(words)
    )


class Capitals:
    """The words that some sentences nearly always capitalise, and not just at their start."""

    def __init__(self, sentences: Iterable[Sentence], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        inside = (
            word.form
            for words in sentences
            for before, word in pairwise(words)
            if before.pos != "PUNCT" or before.form == ","
        )
        written = Counter(_LETTERS.findall(" ".join(inside)))
        in_any_case = Counter(map(str.lower, written.elements()))
        self._usual = {
            word.lower(): word
            for word, freq in written.items()
            if word != word.lower() and freq >= _NEARLY_ALWAYS * in_any_case[word.lower()]
        }

    def is_name(self, word: Word) -> bool:
        return word.form.lower() in self._usual and not self._lexicon.is_capital_usual(word)

    def headword(self, lemma: str, pos: str) -> str:
        """American, or the German Herz."""
        if self._lexicon.lang == "de" and pos:
            return lemma.capitalize() if pos == "NOUN" else lemma
        return self._respelt(lemma)

    def cited(self, wording: str, first: Word) -> str:
        """Without the capitals that open a sentence or make a title."""
        wording = " ".join(wording.split())
        if self._lexicon.lang != "de":
            return self._respelt(wording.lower())
        is_noun = first.pos == "NOUN" or (not first.pos and first.form.lower() in self._usual)
        return wording if is_noun else wording[:1].lower() + wording[1:]

    def _respelt(self, text: str) -> str:
        return _LETTERS.sub(lambda found: self._usual.get(found[0], found[0]), text)

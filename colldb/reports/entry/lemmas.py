"""Lemmas where the corpus has none. A model and simplemma each err, so one checks the other."""

import re
import unicodedata
from functools import cache, cached_property

from colldb.reports.entry.words import Word
from colldb.store.executor import SqlExecutor
from colldb.text.tagging import is_known_word, known_lemmas

# The words that may be forms of a lemma: they start as it does, or hold its start (gemacht), or are
# so common that they may be irregular (went).
_POSSIBLE_FORMS = """
SELECT term FROM terms JOIN word_frequencies USING (term_id)
QUALIFY strip_accents(replace(term[1], 'œ', 'o')) = $initial OR contains(term, $start)
    OR term LIKE 'ge' || $initial || '%' OR row_number() OVER (ORDER BY freq DESC, term) <= 2000
"""
_FREQUENCIES = """
SELECT term, freq FROM terms JOIN word_frequencies USING (term_id) ORDER BY freq DESC, term LIMIT 20000
"""
_FAR_COMMONER = 10
# Mistakes of simplemma's English that no ending tells.
_MISLISTED = {"bade": "bid", "gone": "go", "swore": "swear", "wives": "wife"}
# An English form, and what its lemma adds to the stem. A short stem would double its consonant, so
# "noted" is no form of "not"; nor is "clothed" one of "cloth".
_REGULAR = [
    (re.compile(r"(?![^aeiou]*[aeiou][^aeiouwxy](?:ed|ing)$)(.{3,})(?<!th)(?:ed|ing)"), ""),
    (re.compile(r"(.+[aeiou]([lr]))\2(?:ed|ing)"), ""),
    (re.compile(r"(.+(?:[sxz]|[cs]h))es"), ""),
    (re.compile(r"(.{2,})ie[sd]"), "y"),
]


class Lemmatiser:
    """It does nothing unless simplemma is installed and knows the language."""

    def __init__(self, executor: SqlExecutor, lang: str) -> None:
        self._executor, self._lang = executor, lang
        self.lemma_of = cache(self._lemma_of)

    @property
    def is_at_hand(self) -> bool:
        return known_lemmas(self._lang) is not None

    def _lemma_of(self, word: str) -> str:
        """Out of context."""
        if (look_up := known_lemmas(self._lang)) is None:
            return word.lower()
        lemma = look_up(word)
        if self._lang == "en" and lemma != word:  # it has such as thinke for thinking
            stems = (found[1] + end for form, end in _REGULAR if (found := form.fullmatch(word)))
            return _MISLISTED.get(word) or self._likeliest(lemma, *stems)
        return self._with_ligature(lemma)

    def forms_of(self, lemma: str) -> set[str]:
        """Those in the corpus."""
        if not self.is_at_hand:
            return {lemma}
        initial = unicodedata.normalize("NFD", lemma.replace("œ", "oe"))[0]
        possible = [
            w for (w,) in self._executor.rows(_POSSIBLE_FORMS, initial=initial, start=lemma[:4])
        ]
        forms = {lemma, *(word for word in possible if self.lemma_of(word) == lemma)}
        if self._lang == "de":  # its nouns are known by their capitals
            forms.update(word for word in possible if self.lemma_of(word.title()) == lemma)
        return forms

    def mend(self, word: Word) -> None:
        """Put the dictionary's lemma in place of a model's bad guess."""
        if word.pos not in ("NOUN", "VERB", "ADJ") or not self.is_at_hand:
            return
        spelt = str.title if self._lang == "de" and word.pos == "NOUN" else str.lower
        form = spelt(word.form)
        if "-" in form:  # no model has learnt these
            word.lemma = form if word.pos == "ADJ" and self._lang == "en" else self.lemma_of(form)
        elif self._lang == "en":
            word.lemma = self._in_english(form, word.lemma, word.pos)
        elif is_known_word(spelt(word.lemma), self._lang):
            word.lemma = self._with_ligature(word.lemma)
        else:
            word.lemma = self.lemma_of(form)

    def _in_english(self, form: str, guess: str, pos: str) -> str:
        if guess == form:
            return guess
        if (guess, pos) == ("well", "ADJ"):
            return "good"
        if (listed := self.lemma_of(form)) != form:
            return self._likeliest(guess, listed)  # not taxis for taxes
        # Not specie for species, but feel for felt.
        return form if pos == "NOUN" and is_known_word(form, "en") else guess

    def _likeliest(self, lemma: str, *others: str) -> str:
        """The first, unless the corpus has another far more often."""
        rivals = [other for other in others if other != lemma]
        if not rivals:
            return lemma
        freq = self._frequencies
        best = max(rivals, key=lambda other: freq.get(other, 0))
        return best if freq.get(best, 0) > _FAR_COMMONER * freq.get(lemma, 0) else lemma

    @cached_property
    def _frequencies(self) -> dict[str, int]:
        return dict(self._executor.facts(_FREQUENCIES))

    def _with_ligature(self, lemma: str) -> str:
        """French texts, models and dictionaries have both coeur and cœur."""
        return re.sub("oe(?=u|il)", "œ", lemma) if self._lang == "fr" else lemma

"""What is known of the corpus's language: its small words, and the forms of a lemma."""

import tomllib
import unicodedata
from collections.abc import Callable
from functools import cache
from pathlib import Path

from colldb.reports.entry.words import Word
from colldb.store.executor import SqlExecutor
from colldb.text import stopwords
from colldb.text.tagging import is_known_word, known_lemmas

VERB_LAST = ("de", "nl")
# The words that may be forms of a lemma: they start as it does, or hold its start (gemacht), or are
# so common that they may be irregular (went).
_POSSIBLE_FORMS = """
SELECT term FROM terms JOIN word_frequencies USING (term_id)
QUALIFY strip_accents(term[1]) = $initial OR contains(term, $start) OR term LIKE 'ge' || $initial || '%'
    OR row_number() OVER (ORDER BY freq DESC, term) <= 2000
"""
_COMMONEST = """
SELECT term, freq / sum(freq) OVER () FROM terms JOIN word_frequencies USING (term_id)
ORDER BY freq DESC, term LIMIT 300
"""


def plain_language(executor: SqlExecutor) -> str:
    """The one whose function words make most of the text, if that is a fifth; else nothing."""
    shares = dict(executor.facts(_COMMONEST))
    found = {
        lang: [shares[word] for word in shares.keys() & stopwords.function_words(lang)]
        for lang in stopwords.LANGUAGES
    }
    best = max(found, key=lambda lang: sum(found[lang]))
    return best if len(found[best]) >= 3 and sum(found[best]) >= 0.2 else ""


class Lexicon:
    def __init__(self, lang: str) -> None:
        self.lang = lang
        own = tomllib.loads(Path(__file__).with_name("languages.toml").read_text("utf-8"))
        own = own.get(lang, {})
        self._fused: dict[str, str] = own.get("fused", {})
        self.prepositions = {*own.get("prepositions", "").split(), *self._fused}
        self.genitive: str | None = own.get("genitive")
        self.particles = set(own.get("particles", "").split())
        self.joiners = set(own.get("joiners", "").split())
        self.light_verbs = set(own.get("light_verbs", "").split())
        self.transitive = set(own.get("transitive", "").split())
        self.anyone = set(own.get("anyone", "").split())
        self.empty_words = set(own.get("empty_words", "").split())
        has_list = lang in stopwords.LANGUAGES
        self.function_words = set(stopwords.function_words(lang) if has_list else ())

    def preposition(self, word: Word) -> str | None:
        """Without the article that is fused with it. None for such as "than" and "like"."""
        form = word.form.lower()
        known = (self._fused.get(each, each) for each in (form, word.lemma.split()[0]))
        usual = None if self.prepositions else word.lemma
        return next((each for each in known if each in self.prepositions), usual)

    def mend(self, word: Word) -> None:
        """Some models guess at lemmas. Put the dictionary's in place of one that it does not know."""
        if self.lang == "en" or word.pos not in ("NOUN", "VERB", "ADJ") or not self.lemma_of:
            return
        spelt = str.title if self.lang == "de" and word.pos == "NOUN" else str.lower
        if not is_known_word(spelt(word.lemma), self.lang):
            word.lemma = self.lemma_of(spelt(word.form))

    def is_capital_usual(self, word: Word) -> bool:
        return self.lang == "de" and word.pos in ("NOUN", "")

    @property
    def lemma_of(self) -> Callable[[str], str] | None:
        """For a word out of context, where simplemma is installed and knows the language."""
        return known_lemmas(self.lang)

    def forms_of(self, executor: SqlExecutor, lemma: str) -> set[str]:
        """Those in the corpus."""
        if (lemma_of := self.lemma_of) is None:
            return {lemma}
        initial = unicodedata.normalize("NFD", lemma)[0]
        possible = executor.rows(_POSSIBLE_FORMS, initial=initial, start=lemma[:4])
        if self.lang == "de":  # its nouns are known by their capitals
            return {lemma, *(w for (w,) in possible if lemma in (lemma_of(w), lemma_of(w.title())))}
        return {lemma, *(word for (word,) in possible if lemma_of(word) == lemma)}


lexicon_of = cache(Lexicon)

"""What is known of the corpus's language: its small words."""

import tomllib
from functools import cache
from pathlib import Path

from colldb.reports.entry.words import Word
from colldb.store.executor import SqlExecutor
from colldb.text import stopwords

VERB_LAST = ("de", "nl")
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
        fused = own.get("fused", {}).items()
        self._fused: dict[str, str] = {
            spelt: plain
            for plain, forms in fused
            for form in forms.split()
            for spelt in (form, form.replace("'", "’"))
        }
        self.prepositions = {*own.get("prepositions", "").split(), *self._fused}
        self.genitive: str | None = own.get("genitive")
        self.particles = set(own.get("particles", "").split())
        self.joiners = set(own.get("joiners", "").split())
        self.light_verbs = set(own.get("light_verbs", "").split())
        self.transitive = set(own.get("transitive", "").split())
        self.anyone = set(own.get("anyone", "").split())
        self.also_nouns = set(own.get("also_nouns", "").split())
        self.empty_words = set(own.get("empty_words", "").split())
        has_list = lang in stopwords.LANGUAGES
        self.function_words = set(stopwords.function_words(lang) if has_list else ())

    def preposition(self, word: Word) -> str | None:
        """Without the article that is fused with it. None for such as "than" and "like"."""
        form = word.form.lower()
        known = (self._fused.get(each, each) for each in (form, word.lemma.split()[0]))
        usual = None if self.prepositions else word.lemma
        return next((each for each in known if each in self.prepositions), usual)

    def is_capital_usual(self, word: Word) -> bool:
        return self.lang == "de" and word.pos in ("NOUN", "")


lexicon_of = cache(Lexicon)

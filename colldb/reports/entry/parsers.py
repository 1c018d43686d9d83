"""Which spaCy model parses a word's sentences, and the parse itself."""

import re
import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from colldb.errors import UsageError, flag
from colldb.reports.entry.words import Word
from colldb.text.tagging import installed_models, spacy_model

_UNUSED = ("ner", "senter", "entity_ruler", "entity_linker", "textcat")
_QUICKEST_FIRST = ("sm", "md", "lg", "trf")
_WITH_MODELS = "ca da de el en es fi fr hr it ja ko lt mk nb nl pl pt ro ru sl sv uk zh".split()
_HYPHENATED = re.compile(r"\w+(?:-(?:[dl]')?\w+)+")  # well-being, chef-d'œuvre
_one_at_a_time = threading.Lock()  # a model's vocabulary grows as it reads


def model_named(parser: str | None, lang: str) -> str | None:
    """The model that --parser names, or else the quickest one installed for the language."""
    if parser == "none":
        return None
    if parser is None:
        own = [name for name in installed_models() if re.match(f"{lang}_(core|dep)_", name)]
        sized = (name for size in _QUICKEST_FIRST for name in own if name.endswith(f"_{size}"))
        return next(sized, None)
    if not re.fullmatch("spacy:.+", parser):
        raise UsageError(f"{flag('parser')} is spacy:MODEL or none, not {parser!r}.")
    return parser.removeprefix("spacy:")


def usual_model(lang: str) -> str | None:
    """The smallest that spaCy offers for download, if any."""
    if lang not in _WITH_MODELS:
        return None
    return f"{lang}_core_{'web' if lang in ('en', 'zh') else 'news'}_sm"


class Parser:
    def __init__(self, model: str) -> None:
        self._nlp = spacy_model(model, exclude=_UNUSED)
        if "parser" not in self._nlp.pipe_names:
            raise UsageError(f"spaCy's {model} has no parser. Name another with {flag('parser')}.")
        self.lang: str = self._nlp.lang
        # The corpus has a hyphenated word as one token, and it parses better so.
        if cuts := getattr(self._nlp.tokenizer, "infix_finditer", None):
            self._nlp.tokenizer.infix_finditer = lambda text: (
                () if _HYPHENATED.fullmatch(text) else cuts(text)
            )
        has_lemmatizer = "lemmatizer" in self._nlp.pipe_names
        self._lookups = has_lemmatizer and getattr(
            self._nlp.get_pipe("lemmatizer"), "lookups", None
        )
        if self._lookups:
            # spaCy searches these long lists for each new word.
            index = self._lookups.get_table("lemma_index", {})
            for pos, lemmas in list(index.items()):
                index[pos] = frozenset(lemmas)

    def forms_of(self, lemma: str) -> set[str]:
        """Those that the model's own tables of exceptions know, such as felt for feel."""
        if not self._lookups:
            return set()
        tables = self._lookups.get_table("lemma_exc", {}).values()
        return {form for table in tables for form, lemmas in table.items() if lemma in lemmas}

    def parse(self, texts: Sequence[str]) -> list[list[Word]]:
        with _one_at_a_time:
            return [list(map(_word, doc)) for doc in self._nlp.pipe(texts, batch_size=len(texts))]


def _word(token: Any) -> Word:
    form, head, pos = token.text, token.head.i, token.pos_
    is_participle = pos == "VERB" and (
        token.tag_ in ("VBN", "VVPP") or {"VerbForm=Part", "Tense=Past"} <= set(token.morph)
    )
    return Word(
        form,
        (token.lemma_ or form).lower(),
        pos,
        token.idx,
        token.idx + len(form) - 1,
        -1 if head == token.i else head,
        token.dep_,
        is_participle,
    )


parser_of = lru_cache(maxsize=2)(Parser)

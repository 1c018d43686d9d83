"""Turns what readers give into the token stream, by a corpus's own settings."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

import pyarrow as pa

from colldb.runtime.waiting import ahead
from colldb.text import given, running, tagging
from colldb.text.cutter import cut, cut_by_pattern
from colldb.text.language import Language
from colldb.text.marks import at_word_edges
from colldb.text.punctuation import with_punctuation
from colldb.text.stream import DOCUMENT_END, RUNNING_TEXT, without_reserved
from colldb.text.words import WordRules, user_pattern

# Larger batches repeat less work on common words; each one in flight takes about 100 MB.
BATCH_CHARACTERS = 6_000_000
BATCH_TOKENS = 400_000
_MOST_THREADS = 3


class Tokeniser:
    def __init__(
        self, language: Language, threads: int | None = None, needs_gaps: bool = True
    ) -> None:
        """Unless it `needs_gaps`, running text may come without them, and without breaks."""
        lang, tagger = language.lang, language.tagger or ""
        tagging.check(language.tagger, lang, language.token_pattern)
        self._keeps_punctuation = language.keep_punctuation
        self._keeps_gaps = needs_gaps or self._keeps_punctuation
        self._add_lemmas = tagging.lemmatiser(lang or "") if tagger == "simplemma" else None
        self._parse = tagging.parser(tagger[6:]) if tagger.startswith("spacy:") else None
        if language.token_pattern:
            pattern = user_pattern(language.token_pattern)
            self._cut = partial(cut_by_pattern, pattern=pattern)
        else:
            self._cut = partial(cut, rules=WordRules(lang), keeps_gaps=self._keeps_gaps)
        self._has_ordinals = lang == "de"
        self._threads = min(threads or os.cpu_count() or 1, _MOST_THREADS)
        self.was_given_tokens = False  # whether any text was cut by others than the word rules

    def stream(self, contents: Iterable[Any]) -> Iterator[pa.Table]:
        """`contents` are pieces of running text, and `Tokens`."""
        for kind, run in groupby(contents, type):
            tables = (self._of_running_text if kind is str else self._of_tokens)(run)
            yield from map(self._add_lemmas, tables) if self._add_lemmas else tables

    def _of_tokens(self, tokens: Iterable[Any]) -> Iterator[pa.Table]:
        self.was_given_tokens = True
        return given.as_stream(_token_batches(tokens), self._keeps_punctuation)

    def _of_running_text(self, texts: Iterable[Any]) -> Iterator[pa.Table]:
        if self._parse:
            yield from self._of_tokens(self._parse(texts))
            return
        pieces = ahead(self._cut, map(at_word_edges, _text_batches(texts)), self._threads)
        if self._keeps_gaps:
            tables = running.with_gaps(pieces, self._has_ordinals)
        else:
            tables = running.words_alone(pieces)
        for table in with_punctuation(tables) if self._keeps_punctuation else tables:
            yield table.replace_schema_metadata(RUNNING_TEXT) if self._keeps_gaps else table


def words_of(texts: Iterable[str], language: Language) -> list[tuple[str, ...]]:
    """Short texts, each cut by a corpus's word rules. No tagger is asked."""
    found, words = [], list[str]()
    closed = (f"{without_reserved(text)} {DOCUMENT_END} " for text in texts)
    for tokens in Tokeniser(replace(language, tagger=None), 1).stream(closed):
        for form in tokens["form"].to_pylist():
            if form is None:
                found.append(tuple(words))
                words = []
            else:
                words.append(form)
    return found


def _text_batches(texts: Iterable[str]) -> Iterator[str]:
    batch: list[str] = []
    size = 0
    for text in texts:
        batch.append(text)
        size += len(text)
        if size >= BATCH_CHARACTERS:
            yield "".join(batch)
            batch, size = [], 0
    if size:
        yield "".join(batch)


def _token_batches(pieces: Iterable[given.Tokens]) -> Iterator[given.Tokens]:
    batch = given.Tokens()
    for tokens in pieces:
        batch.extend(tokens)
        if len(batch) >= BATCH_TOKENS:
            yield batch
            batch = given.Tokens()
    if len(batch):
        yield batch

"""Where sentences end among ready-made tokens."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import regex

from colldb.text.breaks import is_shortened
from colldb.text.given import Tokens

# What TreeTagger's parameter files call the mark that ends a sentence.
_END_TAGS = frozenset(("SENT", "$.", "FS", "PT_SENT"))

_WORD, _MARK, _TERMINAL, _CLOSING, _PAUSE = range(5)
_KINDS = {
    _TERMINAL: regex.compile(r"[\p{Sentence_Terminal}…]++[\p{Pe}\p{Pf}\"']*+"),
    _CLOSING: regex.compile(r"[\p{Pe}\p{Pf}]++|''?"),
    _PAUSE: regex.compile(r"[,;:]"),
    _MARK: regex.compile(r"[^\p{L}\p{N}]*+"),
}


@lru_cache(maxsize=1 << 14)
def _kind(form: str) -> int:
    return next((kind for kind, pattern in _KINDS.items() if pattern.fullmatch(form)), _WORD)


def is_terminal(form: str) -> bool:
    return not form.isalnum() and _kind(form) == _TERMINAL


class Sentences:
    """Passes one file's tokens on, a run at a time, and notes where sentences start."""

    def __init__(self) -> None:
        self._has_end_tags = False
        self.end()

    def end(self) -> None:
        """The next token starts a sentence."""
        self._is_open = self._has_ended = self._in_quotation = False
        self._last = ""

    def add(
        self, tokens: Tokens, forms: Sequence[str], columns: dict[str, Any], *, is_marked: bool
    ) -> None:
        """Unless the file marks these tokens' sentences, punctuation ends them. The columns are
        those of `Tokens.add`."""
        if not is_marked:
            first = len(tokens)
            starts = self._starts(forms, columns.get("pos") or [None] * len(forms))
            tokens.sentence_starts += [first + place for place in starts]
        tokens.add(forms, self._is_open, None, **columns)
        self._is_open = True

    def _starts(self, forms: Sequence[str], tags: Sequence[str | None]) -> Iterator[int]:
        if not (self._has_end_tags or _END_TAGS.isdisjoint(tags)):
            self._has_end_tags = any(
                tag in _END_TAGS and _kind(form) != _WORD
                for form, tag in zip(forms, tags, strict=True)
            )
        for place, form in enumerate(forms):
            if form.isalnum() and not self._has_ended:  # as most are
                continue
            kind = _WORD if form.isalnum() else _kind(form)
            if form == '"':
                kind = _CLOSING if self._in_quotation else _MARK
                self._in_quotation = not self._in_quotation
            if self._has_ended and kind in (_WORD, _MARK):
                self._has_ended = False
                yield place
            if kind != _WORD:
                before = forms[place - 1] if place else self._last
                if self._ends(form, tags[place], before):
                    self._has_ended = True
                elif kind == _PAUSE:  # "Stop!", she said.
                    self._has_ended = False
        self._last = forms[-1]

    def _ends(self, mark: str, tag: str | None, before: str) -> bool:
        if self._has_end_tags and tag is not None:
            return tag in _END_TAGS
        # Tokenisers leave an initial its dot, so one after a single letter is a full stop.
        is_abbreviation = mark == "." and len(before) > 1 and is_shortened(before)
        return _kind(mark) == _TERMINAL and not is_abbreviation

"""From ready-made tokens to the token stream."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colldb.text.stream import (
    ATTRIBUTE,
    GAP_END,
    NO_BREAK,
    PHRASE,
    SENTENCE,
    Numbers,
    cut_at,
    offsets_and_bytes,
    running_total,
    strings,
    without_reserved,
)

ANNOTATIONS = ("lemma", "pos", "relation")
# What taggers write where they have no lemma. Korp's | is an empty set.
_NO_LEMMA = r"^(?:<[A-Za-z_ ]+>|@[a-z]+@|\[number\]|\[url\]|__UNDEF__|--?|_|\||)$"
_SET = r"^\|([^|]+)\|(?:.*\|)?$"  # Korp's |one|another|
_CLOSING = r"^[.,;:!?%…)\]}»”’]+$"
_OPENING = r"^[(\[{«“‘¿¡]+$"


@dataclass
class Tokens:
    """Sentences, collected column by column. A form of None closes a document."""

    forms: list[str | None] = field(default_factory=list)
    sentence_starts: list[int] = field(default_factory=list)
    columns: dict[str, list[object]] = field(default_factory=dict)
    contractions: list[tuple[int, int, str]] = field(default_factory=list)  # start, size and form
    marks: list[tuple[int, str]] = field(default_factory=list)  # each before the token at its place

    def __len__(self) -> int:
        return len(self.forms)

    def add(
        self,
        forms: Sequence[str | None],
        continues: bool = False,
        attributes: Mapping[str, Sequence[str | None]] | None = None,
        **columns: Any,
    ) -> None:
        """Add a sentence, or more of the last. The columns are `ANNOTATIONS`, `head` (as in the
        stream), and `space`: the white space after each token, where that is known."""
        if not continues:
            self.sentence_starts.append(len(self.forms))
        for name, values in (attributes or {}).items():
            columns[ATTRIBUTE + name] = values
        self._extend(forms, columns)

    def mark(self, mark: str, at: int | None = None) -> None:
        """Put a region's mark before the token at a place, or else before the next one to come."""
        self.marks.append((len(self.forms) if at is None else at, mark))

    def close_document(self) -> None:
        self.add([None])

    def extend(self, other: "Tokens") -> None:
        self.sentence_starts += [start + len(self) for start in other.sentence_starts]
        self.contractions += [(at + len(self), size, form) for at, size, form in other.contractions]
        self.marks += [(at + len(self), mark) for at, mark in other.marks]
        self._extend(other.forms, dict(other.columns))

    def _extend(
        self, forms: Sequence[str | None], columns: dict[str, Sequence[object] | None]
    ) -> None:
        for name, values in columns.items():
            if values is not None:
                self.column(name).extend(values)
        self.forms.extend(forms)

    def column(self, name: str) -> list[object]:
        """A column, filled up with None for the sentences that came without it."""
        values = self.columns.setdefault(name, [])
        if missing := len(self.forms) - len(values):
            values.extend([None] * missing)
        return values


def as_stream(batches: Iterable[Tokens], keep_punctuation: bool) -> Iterator[pa.Table]:
    open_gap, open_level = "", NO_BREAK
    for tokens in batches:
        table, open_gap, open_level = _table(tokens, keep_punctuation, open_gap, open_level)
        if len(table):
            yield table


def _encoded(values: Sequence[object]) -> pa.DictionaryArray:
    coded = pa.array(values, pa.string()).dictionary_encode()
    tidy = [unicodedata.normalize("NFC", without_reserved(v)) for v in coded.dictionary.to_pylist()]
    return pa.DictionaryArray.from_arrays(coded.indices, strings(tidy))


def _matching(forms: pa.DictionaryArray, pattern: str) -> Numbers:
    found = pc.match_substring_regex(forms.dictionary, pattern).take(forms.indices)
    return found.fill_null(False).to_numpy(zero_copy_only=False)


def _real_lemmas(lemmas: pa.DictionaryArray, forms: pa.DictionaryArray) -> pa.DictionaryArray:
    """Without placeholders, and with the first lemma of a set. A hyphen's own lemma stays."""
    is_missing = _matching(lemmas, _NO_LEMMA)
    spellings = pc.replace_substring_regex(lemmas.dictionary, _SET, r"\1")
    if not is_missing.any() and spellings.equals(lemmas.dictionary):
        return lemmas
    values = spellings.take(lemmas.indices)
    is_own = pc.equal(values, forms.dictionary_decode()).fill_null(False)
    return pc.if_else(pc.and_not(is_missing, is_own), None, values).dictionary_encode()


def _table(
    tokens: Tokens, keep_punctuation: bool, open_gap: str, open_level: int
) -> tuple[pa.Table, str, int]:
    """The stream's rows, and the punctuation and the break after the last of them."""
    forms = _encoded(tokens.forms)
    is_mark = _matching(forms, r"^[^\pL\pN]*$")
    dropped = _matching(forms, r"^\s*$") if keep_punctuation else is_mark
    kept = np.flatnonzero(~dropped)

    levels = np.full(len(forms) + 1, NO_BREAK, np.uint8)
    levels[1:][is_mark] = PHRASE
    levels[0] = open_level
    levels[tokens.sentence_starts] = SENTENCE
    # A break before dropped punctuation falls to the next token that stays.
    levels = np.maximum.reduceat(levels, np.concatenate([[0], kept + 1]))

    gaps, open_gap = _gaps(tokens, forms, dropped, open_gap)
    columns = {"form": forms.take(kept), "gap": gaps, "level": levels[:-1]}
    for name, values in tokens.columns.items():
        if (name in ANNOTATIONS or name.startswith(ATTRIBUTE)) and any(values):
            coded = _encoded(tokens.column(name))
            if name == "lemma":
                coded = _real_lemmas(coded, forms)
            if coded.null_count < len(coded):
                columns[name] = coded.take(kept)
    if tokens.contractions:
        columns |= _contractions(tokens, dropped, kept)
    if "head" in tokens.columns:
        heads = kept + pa.array(tokens.column("head"), pa.int32()).fill_null(0).to_numpy()[kept]
        row = np.cumsum(~dropped)
        columns["head"] = np.where(dropped[heads], 0, row[heads] - row[kept]).astype(np.int32)
    return pa.table(columns), open_gap, levels[-1]


def _contractions(tokens: Tokens, dropped: Numbers, kept: Numbers) -> dict[str, Any]:
    """The stream's columns for those whose tokens all take a position."""
    codes, sizes = np.full(len(tokens), -1, np.int32), np.zeros(len(tokens), np.int32)
    starts, lengths, forms = map(list, zip(*tokens.contractions, strict=True))
    dropped_before = running_total(dropped)
    is_whole = dropped_before[np.add(starts, lengths)] == dropped_before[starts]
    written = _encoded(forms)
    codes[starts] = np.where(is_whole, written.indices.to_numpy(), -1)
    sizes[starts] = np.where(is_whole, lengths, 0)
    return {
        "contraction": pa.DictionaryArray.from_arrays(
            codes[kept], written.dictionary, mask=codes[kept] < 0
        ),
        "contraction_size": sizes[kept],
    }


def _gaps(
    tokens: Tokens, forms: pa.DictionaryArray, dropped: Numbers, open_gap: str
) -> tuple[pa.Array, str]:
    # Where the input does not say, tokens are spaced as ordinary typing would space them.
    tight = _matching(forms, _OPENING)
    tight[:-1] |= _matching(forms, _CLOSING)[1:]
    spaces = pc.if_else(tight, "", " ")
    if "space" in tokens.columns:
        spaces = pc.coalesce(_encoded(tokens.column("space")).dictionary_decode(), spaces)
    shown = pc.if_else(dropped, forms.dictionary_decode(), GAP_END)
    parts, last_marks = [shown, spaces], ""
    if tokens.marks:
        before = [""] * (len(tokens) + 1)
        for at, mark in tokens.marks:
            before[at] += mark
        last_marks = before.pop()
        parts.insert(0, strings(before))
    bounds, data = offsets_and_bytes(pc.binary_join_element_wise(*parts, ""))
    skeleton = np.concatenate([np.frombuffer(open_gap.encode(), np.uint8), data[: bounds[-1]]])
    offsets = np.concatenate([[0], np.flatnonzero(skeleton == ord(GAP_END)) + 1])
    return cut_at(offsets, skeleton), skeleton[offsets[-1] :].tobytes().decode() + last_marks

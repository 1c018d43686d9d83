"""What stands at some places, and whether a table's cells quote it."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pyarrow as pa
import regex

from colldb.store.session import Session

Extent = tuple[int, int, int]  # a document's id, a position and a length

_EXTENTS = pa.schema(dict.fromkeys(("document_id", "position", "length"), pa.int32()))
_AT_ONCE = 1 << 14
_WIDTH = 3  # words on each side
_LINES = f"""
WITH placed AS MATERIALIZED (FROM _internal.with_addresses('asked', 'word', false)),
spans AS MATERIALIZED (
    SELECT line, document_id, first AS opening, last AS closing, []::BIGINT[] AS near,
        NULL::BIGINT AS sentence_first, NULL::BIGINT AS sentence_last
    FROM placed
)
SELECT left_context, match, right_context FROM _internal.span_texts('spans', {_WIDTH}) ORDER BY line
"""
# A spreadsheet drops a number's first zeros, and an encoding may lack the finer punctuation.
_NO_LETTER = regex.compile(r"[^\pL\pM\pN]|ʼ")
_SPACE = regex.compile(r"\s|^'(?=.)")


class Line(NamedTuple):
    left: str
    match: str
    right: str


def as_table(extents: Iterable[Extent]) -> pa.Table:
    return pa.table(list(zip(*extents, strict=True)) or [(), (), ()], schema=_EXTENTS)


def at(session: Session, extents: Sequence[Extent]) -> list[Line]:
    """As `kwic` gives them. Each extent must lie in its document."""
    found: list[Line] = []
    for start in range(0, len(extents), _AT_ONCE):
        asked = as_table(extents[start : start + _AT_ONCE])
        with session.showing("asked", asked.append_column("line", pa.array(range(len(asked))))):
            found += map(Line._make, session.rows(_LINES))
    return found


def letters(text: str) -> str:
    return _NO_LETTER.sub("", unicodedata.normalize("NFKC", text).casefold())


def is_same(cell: str, match: str) -> bool:
    """Case, spacing and punctuation aside, unless there is nothing else."""
    if letters(match):
        return letters(cell).lstrip("0") == letters(match).lstrip("0") and bool(letters(cell))
    return _SPACE.sub("", cell) == _SPACE.sub("", match)


def has_other_context(given: Line, found: Line) -> bool:
    """Whether no side that is given agrees with the text, as far as both go."""
    lefts = letters(given.left)[::-1], letters(found.left)[::-1]
    rights = letters(given.right), letters(found.right)
    stated = [(cell, text) for cell, text in (lefts, rights) if cell]
    agree = (text and all(map(str.__eq__, cell, text)) for cell, text in stated)
    return bool(stated) and not any(agree)

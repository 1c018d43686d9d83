"""Marks: how a reader says where a region opens and closes.

A mark stands in running text, or among `Tokens`, and travels to the store in the gap between two
tokens. It is written in control characters, which the word rules take for white space, so that no
cleaning or cutting has to know of it. A mark inside a word is moved to the word's edge.
"""

import json
import re
from collections import deque
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

import regex

_OPENS, _CLOSES, END = "\x16", "\x18", "\x17"
_DIGITS = "\x01\x02\x03\x04\x05\x06\x07\x08\x0e\x0f\x10\x11\x12\x13\x14\x15"
_HIDE, _SHOW = (
    str.maketrans("0123456789abcdef", _DIGITS),
    str.maketrans(_DIGITS, "0123456789abcdef"),
)
PATTERN = r"[\x16\x18][\x01-\x08\x0e-\x15]{8,}\x17"
MARK = re.compile(PATTERN)
_LETTER = r"[[\p{L}\p{N}\p{M}'’_\-\u2010\u2011\xad]--[\p{Han}\p{Hiragana}\p{Katakana}]]"
_INNER = r"[.,:&@/]"  # as in 3.5, AT&T or an address
_IN_A_WORD = regex.compile(
    rf"{PATTERN}(?<=({_LETTER}(?:{_LETTER}|{_INNER})*){PATTERN})(?:{PATTERN}|{_INNER})*+"
    rf"{_LETTER}(?:{_LETTER}|{_INNER}|{PATTERN})*+",
    regex.V1,
)


class Mark(NamedTuple):
    kind: str
    key: str
    attributes: Mapping[str, str] | None  # None where a region closes


def opening(kind: str, attributes: Mapping[str, str | None] | None = None, key: str = "") -> str:
    """An attribute with no value is left out. A `key` tells apart regions of one kind that overlap."""
    values = {name: value.strip() for name, value in (attributes or {}).items() if value}
    return _written(_OPENS, [kind, key, {name: value for name, value in values.items() if value}])


@lru_cache(maxsize=1 << 10)
def closing(kind: str, key: str = "") -> str:
    """Closes the last open region of this kind and key. A document's end closes all."""
    return _written(_CLOSES, [kind, key, None])


def _written(start: str, parts: list[object]) -> str:
    data = json.dumps(parts, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    return start + data.hex().translate(_HIDE) + END


# At a document's start, any mark says that its reader marks the paragraphs too, if it has any.
# Otherwise an empty line ends a paragraph. This one says no more than that.
OWN_PARAGRAPHS = closing("")
# Beside the marks at a document's start, this one says that empty lines still end its paragraphs.
PLAIN_PARAGRAPHS = closing("", "plain")


def found_in(text: str) -> Iterator[Mark]:
    return filter(None, map(_read, MARK.findall(text)))


@lru_cache(maxsize=1 << 14)
def _read(written: str) -> Mark | None:
    """None for control characters that only look like a mark."""
    try:
        kind, key, values = json.loads(bytes.fromhex(written[1:-1].translate(_SHOW)))
        attributes = None if values is None else {str(k): str(v) for k, v in values.items()}
    except (ValueError, TypeError, AttributeError, RecursionError):
        return None
    return Mark(str(kind), str(key), attributes)


def without_marks(text: str) -> str:
    return MARK.sub("", text) if END in text else text


def taken_out(text: str) -> tuple[str, deque[tuple[int, str]]]:
    """For a tokeniser that is not ours: the text without its marks, and each with its place there."""
    marks: deque[tuple[int, str]] = deque()
    skipped = 0
    for found in MARK.finditer(text):
        marks.append((found.start() - skipped, found[0]))
        skipped += len(found[0])
    return without_marks(text), marks


def before_word(marks: deque[tuple[int, str]], start: int, end: int) -> str:
    """Takes from the marks of `taken_out` those that go before the word at a place."""
    taken = ""
    while marks and (marks[0][0] <= start or (marks[0][0] < end and marks[0][1][0] == _OPENS)):
        taken += marks.popleft()[1]
    return taken


def at_word_edges(text: str) -> str:
    """Running text in which a region that holds a part of a word holds all of it."""
    if END not in text:
        return text
    parts, done = [], 0
    for found in _IN_A_WORD.finditer(text):
        inside = MARK.findall(found[0])
        parts.append(text[done : found.start(1)])
        parts += (mark for mark in inside if mark[0] == _OPENS)
        parts += (found[1], without_marks(found[0]))
        parts += (mark for mark in inside if mark[0] == _CLOSES)
        done = found.end()
    return "".join([*parts, text[done:]])

"""Plain text: a document a file."""

from collections.abc import Iterable, Iterator

import regex

from colldb.errors import bad_line
from colldb.readers.decoding import BLOCK_BYTES, decoded
from colldb.readers.files import InputFile
from colldb.readers.piece import CLOSE, Piece
from colldb.readers.settings import Settings
from colldb.text.stream import without_reserved

MAX_WORD = 4_000_000
TOO_LONG = f"a word is at most {MAX_WORD:,} characters long. Check that this is text."

# Searched from the end, in this order: a line's end, a space, punctuation that no word can hold,
# and punctuation that only an address or a word like EU:s can. That last is for long runs alone.
_CUTS = [
    regex.compile(pattern, regex.REVERSE)
    for pattern in (
        r"\n",
        r"\s",
        r"[<>{}…—“«»。、，！？]",
        r"[^\P{P}\-\u2010\u2011'’_&.,·\u05f3\u05f4\"”]|(?<!\p{Hebrew})[\"”]|,(?!\d|$)|(?<=\p{L}{2})\.",
    )
]
_LONG_RUN = 10_000  # characters


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    return running_text(decoded(file, settings.encoding), Piece(CLOSE, [file.name]), file)


def in_blocks(text: str) -> Iterator[str]:
    return (text[start : start + BLOCK_BYTES] for start in range(0, len(text), BLOCK_BYTES))


def running_text(blocks: Iterable[str], closing: Piece, origin: object) -> Iterator[Piece]:
    """One document's text, cut between words, and then its closing piece."""
    rest, line = "", 1
    for block in blocks:
        if rest:
            cuts = _CUTS if len(rest) > _LONG_RUN else _CUTS[:-1]
            end = next((found.end() for cut in cuts if (found := cut.search(rest))), 0)
            if len(rest) - end > MAX_WORD:
                raise bad_line(origin, line, TOO_LONG)
            line += rest.count("\n")
            yield Piece(rest[:end])
            rest = rest[end:]
        rest += without_reserved(block)
    yield Piece(rest)
    yield closing

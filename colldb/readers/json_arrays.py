"""A JSON array of objects, read an object at a time. Each is a row, as in JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from colldb.errors import DataError, bad_line
from colldb.options import Reading
from colldb.readers import records
from colldb.readers.decoding import decoded
from colldb.readers.files import InputFile
from colldb.readers.grids import MAX_CELL, key
from colldb.readers.piece import Piece

_FILLED = re.compile(r"[^ \t\r\n\ufeff]")
_DECODER = json.JSONDecoder()
_IN_PLACE_OF_AN_OBJECT = {
    "": "it ends too soon",
    "]": "a comma after the last object",
    "/": "a comment",
    "`": "a Markdown fence",
}


class NoObjectsError(DataError):
    """JSON that holds something other than rows."""


def read(file: InputFile, options: Reading) -> Iterator[Piece]:
    wanted = options.text_column or "text"
    rows = _objects(_Cursor(file, options.encoding), wanted)
    return records.documents(records.object_batches(file, rows, wanted), wanted, file.name)


def _objects(cursor: "_Cursor", wanted: str) -> Iterator[tuple[dict[str, Any], int]]:
    """Each with its length in the file. Exports also hold bare objects, one after another."""
    if not cursor.peek():
        raise cursor.broken("the file is empty")
    while cursor.peek():
        if not cursor.takes("["):
            whole, size = cursor.object()
            rows = _unwrapped(whole, wanted)
            yield from ((row, size // len(rows)) for row in rows)
        elif not cursor.takes("]"):
            yield cursor.object()
            while cursor.takes(","):
                yield cursor.object()
            if not cursor.takes("]"):
                raise cursor.broken("Expecting ',' or ']'")


def _unwrapped(whole: dict[str, Any], wanted: str) -> list[dict[str, Any]]:
    """The rows in {"data": [...]}, as services answer, or else the object itself."""

    def has_text(row: dict[str, Any]) -> bool:
        return key(wanted) in map(key, row)

    if has_text(whole):
        return [whole]
    lists = (value for value in whole.values() if isinstance(value, list))
    tables = (rows for rows in lists if all(isinstance(row, dict) for row in rows))
    return [row for rows in tables if any(map(has_text, rows)) for row in rows] or [whole]


class _Cursor:
    """A place in a file's text, of which only a part is held."""

    def __init__(self, file: InputFile, encoding: str) -> None:
        self._file, self._blocks = file, decoded(file, encoding)
        self._text, self._at, self._line = "", 0, 1

    def peek(self) -> str:
        """The next character after any white space, or nothing at the file's end."""
        while not (found := _FILLED.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._read_on():
                return ""
        self._at = found.start()
        return found[0]

    def takes(self, mark: str) -> bool:
        is_there = self.peek() == mark
        self._at += is_there
        return is_there

    def object(self) -> tuple[dict[str, Any], int]:
        if (first := self.peek()) != "{":
            if first and first in '["-0123456789':
                raise NoObjectsError(
                    f"{self._file}, line {self._line_of(self._at)}: the file must be an array of "
                    'objects, like [{"text": "..."}].'
                )
            raise self.broken(_IN_PLACE_OF_AN_OBJECT.get(first, f"{first!r} in place of an object"))
        while True:
            try:
                row, end = _DECODER.raw_decode(self._text, self._at)
                source, self._at = self._text[self._at : end], end
                if "\\ud" in source or "\\uD" in source:
                    row = json.loads(records.well_formed(json.dumps(row, ensure_ascii=False)))
                return row, len(source)
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterminated") or len(self._text) - error.pos < 16
                if is_cut and len(self._text) - self._at > 2 * MAX_CELL:
                    problem = f"an object holds at most {2 * MAX_CELL:,} characters."
                    raise bad_line(self._file, self._line_of(self._at), problem) from error
                if not (is_cut and self._read_on()):
                    self._at = error.pos
                    raise self.broken(error.msg) from error
            except (ValueError, RecursionError) as error:
                raise self.broken("nested too deeply, or a number too long") from error

    def broken(self, reason: str) -> DataError:
        problem = f"not JSON ({reason}). Mend it there, or check that the file is whole."
        return bad_line(self._file, self._line_of(self._at), problem)

    def _line_of(self, place: int) -> int:
        return self._line + self._text.count("\n", 0, place)

    def _read_on(self) -> bool:
        """Doubles what is left, so that a long object is tried only a few times."""
        rest, more = self._text[self._at :], ""
        for block in self._blocks:
            more += block
            if len(more) > len(rest) or len(more) + len(rest) > 2 * MAX_CELL:
                break
        if more:
            self._text, self._at, self._line = rest + more, 0, self._line_of(self._at)
        return bool(more)

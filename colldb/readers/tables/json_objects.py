"""JSON Lines, and JSON arrays, read an object at a time. Each object is a row."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from colldb.errors import DataError, bad_line
from colldb.readers.decoding import decoded, lines, well_formed
from colldb.readers.files import InputFile
from colldb.readers.grids import MAX_CELL, NoHeaderError, as_text, key
from colldb.readers.tables.sheet import Batch, grouped

_FILLED = re.compile(r"[^ \t\r\n\ufeff]")
_DECODER = json.JSONDecoder()
_TOO_MUCH = "nested too deeply, or a number too long"
_IN_PLACE_OF_AN_OBJECT = {
    "": "it ends too soon",
    "]": "a comma after the last object",
    "/": "a comment",
    "`": "a Markdown fence",
}


class NoObjectsError(DataError):
    """JSON that holds something other than rows."""


def batches(file: InputFile, encoding: str, wanted: str) -> Iterator[Batch]:
    is_array = file.format == "json"
    objects = _objects(_Cursor(file, encoding), wanted) if is_array else _in_lines(file, encoding)
    seen: dict[str, None] = {}
    for rows in grouped(objects):
        columns: dict[str, list[str]] = {}
        for name in dict.fromkeys(chain.from_iterable(rows)):
            cells = [as_text(row.get(name)) for row in rows]
            earlier = columns.get(key(name))  # the same key in another case
            columns[key(name)] = (
                [a or b for a, b in zip(earlier, cells, strict=True)] if earlier else cells
            )
        columns = columns or {"": [""] * len(rows)}
        seen |= dict.fromkeys(columns)
        yield list(columns), list(columns.values())
    if seen and key(wanted) not in seen:
        raise NoHeaderError(file, seen)


def _value_at(text: str, start: int) -> tuple[Any, int]:
    """A value, and where it ends. `json.loads` would take twice as long for a short line."""
    value, end = _DECODER.raw_decode(text, start)
    if "\\ud" in (source := text[start:end]) or "\\uD" in source:
        value = json.loads(well_formed(json.dumps(value, ensure_ascii=False)))
    return value, end


def _in_lines(file: InputFile, encoding: str) -> Iterator[tuple[dict[str, Any], int]]:
    """Each with its length in the file."""
    for number, raw in enumerate(lines(file, encoding), 1):
        if not raw or raw.isspace():
            continue
        if len(raw) > 2 * MAX_CELL:
            raise bad_line(file, number, f"a line holds at most {2 * MAX_CELL:,} characters.")
        line = raw.lstrip("\ufeff").strip(" \t")
        try:
            row, end = _value_at(line, 0)
            if end < len(line):
                raise json.JSONDecodeError("Extra data", line, end)
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", _TOO_MUCH)
            problem = f"not JSON ({reason}). Each line must be one whole object."
            raise bad_line(file, number, problem) from error
        if not isinstance(row, dict):
            raise bad_line(file, number, 'each line must be an object, like {"text": "..."}.')
        yield row, len(raw)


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
                start = self._at
                row, self._at = _value_at(self._text, start)
                return row, self._at - start
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterminated") or len(self._text) - error.pos < 16
                if is_cut and len(self._text) - self._at > 2 * MAX_CELL:
                    problem = f"an object holds at most {2 * MAX_CELL:,} characters."
                    raise bad_line(self._file, self._line_of(self._at), problem) from error
                if not (is_cut and self._read_on()):
                    self._at = error.pos
                    raise self.broken(error.msg) from error
            except (ValueError, RecursionError) as error:
                raise self.broken(_TOO_MUCH) from error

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

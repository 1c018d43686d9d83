"""Tables in which a row is a turn, and the rows with one value in a column make a document.

A document's rows may lie anywhere, and a table may be a stream that comes only once. So its turns
wait in a scratch file, and memory holds only their places there.
"""

import unicodedata
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from tempfile import SpooledTemporaryFile
from typing import IO

from colldb.errors import DataError, flag
from colldb.readers.grids import NoHeaderError, key
from colldb.readers.piece import CLOSE, Piece
from colldb.readers.tables.sheet import BATCH_CHARACTERS, Batch
from colldb.runtime.progress import counted, notice, some
from colldb.store.metadata import field_names
from colldb.text import marks
from colldb.text.stream import without_reserved

_HELD_BYTES = 32 << 20  # of the scratch file, in memory
_TURN_END = f"{marks.closing('turn')}\n\n"  # the empty line ends a sentence and a paragraph


@dataclass(slots=True)
class _Document:
    first_row: dict[str, str]
    places: "array[int]" = field(default_factory=lambda: array("q"))  # each turn's start and size


def documents(
    table: Iterable[Batch], text_column: str, document_column: str, name: str, first: int | None
) -> Iterator[Piece]:
    """Documents are named by their value in the column, or else numbered from `first`."""
    with SpooledTemporaryFile(_HELD_BYTES) as scratch:
        rows = _rows(table, key(text_column), key(document_column), name)
        found, varying = _set_aside(rows, scratch)
        parts, size, closed = [], 0, dict[str, dict[str, str]]()
        for number, (value, document) in enumerate(found.items()):
            parts.append(marks.PLAIN_PARAGRAPHS)
            for start, length in zip(document.places[::2], document.places[1::2], strict=True):
                if size > BATCH_CHARACTERS:
                    yield Piece.closing("".join(parts), closed)
                    parts, size, closed = [], 0, {}
                scratch.seek(start)
                parts.append(scratch.read(length).decode())
                size += length
            parts.append(CLOSE)
            own = {column: v for column, v in document.first_row.items() if column not in varying}
            closed[f"{name}#{value if first is None else first + number}"] = own
        yield Piece.closing("".join(parts), closed)


def _set_aside(
    rows: Iterable[tuple[str, dict[str, str], str]], scratch: IO[bytes]
) -> tuple[dict[str, _Document], set[str]]:
    """Each document by its value, and the columns that vary within any of them."""
    found: dict[str, _Document] = {}
    varying: set[str] = set()
    end = 0
    for value, row, turn in rows:
        if value not in found:
            found[value] = _Document(row)
        document = found[value]
        varying.update(column for column, _ in row.items() ^ document.first_row.items())
        size = scratch.write(turn.encode())
        document.places.extend((end, size))
        end += size
    return found, varying


def _rows(
    table: Iterable[Batch], text_column: str, document_column: str, name: str
) -> Iterator[tuple[str, dict[str, str], str]]:
    """Each row's document, its filled cells besides the text, and its turn as running text."""
    if text_column == document_column:
        raise DataError(f"{flag('document_column')} takes another column than that of the text.")
    number, empty = 0, []
    for header, columns in table:
        keys = list(map(key, header))
        if document_column not in keys:
            raise DataError(
                f"{NoHeaderError(name, header).marked}. None is called {document_column}, which "
                f"{flag('document_column')} names."
            )
        at, names = keys.index(document_column), _column_names(keys)
        text_at = keys.index(text_column) if text_column in keys else None
        left_out = None if names[at] == "speaker" else names[at]
        if "speaker" not in keys and "who" in keys:
            who = keys.index("who")
            columns = [*columns]
            columns[who] = [cell.strip().removeprefix("#") for cell in columns[who]]
        for cells in zip(*columns, strict=True):
            number += 1
            text = "" if text_at is None else without_reserved(cells[text_at])
            value = unicodedata.normalize("NFC", cells[at].strip())
            if not text.strip():
                empty.append(str(number))
            elif not value:
                raise DataError(
                    f"{name}, row {number} under the header, has no {document_column}, and so "
                    f'belongs to no document. Fill it in. Its text starts "{text[:40]}".'
                )
            if value:
                row = {
                    names[i]: filled
                    for i, cell in enumerate(cells)
                    if i != text_at and (filled := cell.strip())
                } | {names[at]: value}
                attributes = {column: v for column, v in row.items() if column != left_out}
                yield value, row, f"{marks.opening('turn', attributes)}{text}{_TURN_END}"
    if empty:
        notice(f"{name} has {counted(len(empty), 'row')} with no text, and no turn: {some(empty)}")


def _column_names(keys: Sequence[str]) -> list[str]:
    return field_names("speaker" if k == "who" and "speaker" not in keys else k for k in keys)

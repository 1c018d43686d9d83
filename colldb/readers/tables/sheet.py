"""What every table offers, whatever holds it."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

import pyarrow as pa

from colldb.errors import DataError
from colldb.readers.grids import NoHeaderError, as_text, key
from colldb.text.stream import Numbers

# Ends the text of a fraction that was stored as a number, whose dot cannot mark thousands.
# It is white space, and so no part of a word.
STORED = "\x1f"

BLOCK_CELLS = 400_000
BATCH_ROWS = 10_000
BATCH_CHARACTERS = 2_000_000

# Column names, and for each the cells of some rows.
Batch = tuple[Sequence[str], Sequence[Sequence[str]]]


def row_names(batch: Batch, table: str, first: int, key_column: str | None) -> Sequence[str]:
    """Those of the rows' documents: their keys, or their numbers among the rows with content."""
    header, columns = batch
    if key_column is not None:
        return columns[list(map(key, header)).index(key(key_column))]
    return [f"{table}#{number}" for number in range(first, first + len(columns[0]))]


def cell_text(value: object) -> str:
    text = as_text(value)
    return text + STORED if isinstance(value, float | Decimal) and "." in text else text


def grouped(sized: Iterable[tuple[Any, int]]) -> Iterator[list[Any]]:
    """Rows, each with its length, in batches."""
    rows, characters = [], 0
    for row, size in sized:
        rows.append(row)
        characters += size
        if len(rows) >= BATCH_ROWS or characters >= BATCH_CHARACTERS:
            yield rows
            rows, characters = [], 0
    if rows:
        yield rows


class Block(NamedTuple):
    lines: Numbers
    labels: pa.Array  # the chosen cells, row after row
    counts: pa.Array


@dataclass
class Sheet:
    """This class itself stands for a file in which the header was not found."""

    source: str
    header: list[str]
    title: str = field(default="", kw_only=True)  # in a workbook that has several such tables

    may_have_total = True

    def texts(self) -> Iterator[Batch]:
        """Every row as it stands, since any may be a document."""
        raise NoHeaderError(self.source, self.header)

    def blocks(self, labels: Sequence[int], counts: Sequence[int]) -> Iterator[Block]:
        """Some columns of words and some of numbers, without any note under the table."""
        raise NoHeaderError(self.source, self.header)

    def columns(self) -> Iterator[list[pa.Array]]:
        """The same rows as `blocks`: their lines, then each column as text or as stored numbers."""
        raise NoHeaderError(self.source, self.header)

    def has_row_names(self) -> bool:
        """R writes them first, in a column with no header."""
        return False

    def called(self, name: str) -> str:
        """What the file calls one of the columns of a list of pairs."""
        return name

    def place(self, line: int) -> str:
        return f"row {line}"

    def fault(self, line: int, problem: str) -> DataError:
        return DataError(f"{self.source}, {self.place(line) if line else 'header'}: {problem}")

    def word(self, cell: str) -> str:
        return unicodedata.normalize("NFC", cell.strip().strip("\ufeff"))

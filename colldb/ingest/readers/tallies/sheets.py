"""Any container as a header and blocks of rows."""

import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain, islice
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from colldb.errors import DataError, bad_line
from colldb.ingest.readers import grids
from colldb.ingest.readers.decoding import BLOCK_BYTES
from colldb.ingest.readers.files import (
    DECOMPRESSORS,
    InputFile,
    check_expansion,
    format_by_extension,
)
from colldb.ingest.readers.grids import NoHeaderError, Numbered, as_text, filled
from colldb.ingest.readers.tallies.tally import Integers
from colldb.progress import notice

# Ends the text of a fraction that was stored as a number, whose dot cannot mark thousands.
# It is white space, and so no part of a word.
STORED = "\x1f"

_BLOCK_CELLS = 400_000
_FORMULA_GUARD = re.compile(r"^'(?= *[-=+@])")
_REMARK = re.compile(r"^```|^\s*[#*(]\s*\S+\s|:\s|\S+\s+\S+\s+\S+\s+\S")


def cell_text(value: object) -> str:
    text = as_text(value)
    return text + STORED if isinstance(value, float | Decimal) and "." in text else text


class Block(NamedTuple):
    lines: Integers
    labels: pa.Array  # the chosen cells, row after row
    counts: pa.Array


@dataclass
class Sheet:
    source: str
    header: list[str]

    may_have_total = True

    def blocks(self, labels: Sequence[int], counts: Sequence[int]) -> Iterator[Block]:
        raise NotImplementedError

    def called(self, name: str) -> str:
        """What the file calls one of the columns of a list of pairs."""
        return name

    def place(self, line: int) -> str:
        return f"row {line}"

    def fault(self, line: int, problem: str) -> DataError:
        return DataError(f"{self.source}, {self.place(line) if line else 'header'}: {problem}")

    def word(self, cell: str) -> str:
        return unicodedata.normalize("NFC", cell.strip().strip("\ufeff"))


@dataclass
class Typed(Sheet):
    """Delimited text or a workbook."""

    file: InputFile
    grid: grids.Grid
    top: list[list[str]]  # the first rows under the header, each as long as it was written

    def blocks(self, labels: Sequence[int], counts: Sequence[int]) -> Iterator[Block]:
        width = len(self.header)
        rows = grids.fitted(self.file, self.header, self._without_remarks(self.grid.rows))
        while True:
            lines, cells = [], []
            for line, row in islice(rows, _BLOCK_CELLS // width + 1):
                lines.append(line)
                cells += row
            if not lines:
                return
            flat, starts = pa.array(cells, pa.string()), np.arange(0, len(cells), width)
            chosen = (flat.take(np.add.outer(starts, at).ravel()) for at in (labels, counts))
            yield Block(np.array(lines), *chosen)

    def _without_remarks(self, rows: Iterator[Numbered]) -> Iterator[Numbered]:
        """A sentence alone in a row, with no counts after it, is a note under the table."""
        held: list[Numbered] = []
        for line, row in rows:
            is_alone = not (len(row) > 1 and row[0] and row[1].strip()) and filled(row) < 2
            if is_alone and (held or _REMARK.search("".join(row))):
                held.append((line, row))
                continue
            if held:
                yield from held
                held = []
            yield line, row
        if held:
            notice(f"{self.source}: the note from line {held[0][0]} on was left out.")

    def place(self, line: int) -> str:
        return f"line {line}"

    def fault(self, line: int, problem: str) -> DataError:
        return bad_line(self.source, line or self.grid.line, problem)

    def word(self, cell: str) -> str:
        if cell.startswith("'") and self.grid.separator in (",", ";"):
            cell = _FORMULA_GUARD.sub("", cell)
        return super().word(cell)


@dataclass
class Columnar(Sheet):
    """Parquet or an Arrow table."""

    schema: pa.Schema
    batches: Callable[[list[int], int], Iterator[Sequence[pa.Array]]]  # some columns, by size

    def blocks(self, labels: Sequence[int], counts: Sequence[int]) -> Iterator[Block]:
        chosen, line = [*labels, *counts], 1
        for columns in self.batches(chosen, max(256, _BLOCK_CELLS // len(chosen))):
            size = len(columns[0])
            words, numbers = columns[: len(labels)], columns[len(labels) :]
            if all(pa.types.is_integer(c.type) or pa.types.is_floating(c.type) for c in numbers):
                numbers = [column.cast(pa.float64(), safe=False) for column in numbers]
            else:
                numbers = list(map(_strings, numbers))
            lines = np.arange(line, line + size)
            yield Block(lines, _by_row(list(map(_strings, words))), _by_row(numbers))
            line += size


def is_text(kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return kind in (
        pa.string(),
        pa.large_string(),
        pa.string_view(),
        pa.binary(),
        pa.large_binary(),
    )


def _strings(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        return _strings(column.dictionary).take(column.indices).fill_null("")
    if column.type in (pa.string(), pa.large_string()) or pa.types.is_integer(column.type):
        return column.cast(pa.string()).fill_null("")
    return pa.array(map(cell_text, column.to_pylist()), pa.string())


def _by_row(columns: Sequence[pa.Array]) -> pa.Array:
    flat = pa.concat_arrays(columns)
    return flat.take(np.arange(len(flat)).reshape(len(columns), -1).T.ravel())


def of_table(table: pa.Table) -> Sheet:
    def batches(chosen: list[int], size: int) -> Iterator[Sequence[pa.Array]]:
        return (batch.columns for batch in table.select(chosen).to_batches(size) if len(batch))

    return Columnar("The table", table.column_names, table.schema, batches)


def of_file(file: InputFile, encoding: str, layout: grids.Layout) -> Sheet:
    container = format_by_extension(file.name)
    if container in ("xlsx", "parquet") and PurePath(file.name).suffix.lower() in DECOMPRESSORS:
        whole = b"".join(file.blocks(BLOCK_BYTES))
        file = InputFile(file.name, file.label, container, len(whole), lambda: io.BytesIO(whole))
    if container == "parquet":
        return _parquet(file)
    file = replace(file, format=container if container in ("tsv", "xlsx") else "csv")
    try:
        grid = grids.find(file, encoding, layout)
    except NoHeaderError as error:  # each kind of table says what it needs
        return Sheet(str(file), error.columns.split(", "))
    top = list(islice(grid.rows, 50))
    grid = grid._replace(rows=chain(top, grid.rows))
    return Typed(str(file), grid.header, file, grid, [row for _, row in top if filled(row) > 1])


def _parquet(file: InputFile) -> Sheet:
    from pyarrow import parquet

    def broken(error: Exception) -> DataError:
        return DataError(f"{file} is not a whole Parquet file ({error}).")

    with file.open() as stream:
        try:
            about = parquet.read_metadata(stream)
            schema = about.schema.to_arrow_schema()
        except pa.ArrowException as error:
            raise broken(error) from error
    groups = map(about.row_group, range(about.num_row_groups))
    check_expansion(file, file.size, sum(group.total_byte_size for group in groups))

    def batches(chosen: list[int], size: int) -> Iterator[Sequence[pa.Array]]:
        names = [schema.names[at] for at in chosen]
        with file.open() as stream:
            try:
                table = parquet.ParquetFile(stream, metadata=about, pre_buffer=False)
                for batch in table.iter_batches(size, columns=names):
                    file.advance(file.size * len(batch) / about.num_rows)
                    yield batch.select(names).columns
            except (pa.ArrowException, KeyError) as error:
                raise broken(error) from error

    return Columnar(str(file), schema.names, schema, batches)

"""Tables that come by columns: Parquet and Arrow."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colldb.errors import DataError
from colldb.readers.files import InputFile, check_expansion
from colldb.readers.grids import MAX_CELL, as_text
from colldb.readers.tables.sheet import (
    BATCH_CHARACTERS,
    BATCH_ROWS,
    BLOCK_CELLS,
    Batch,
    Block,
    Sheet,
    cell_text,
)
from colldb.text.stream import Numbers


@dataclass
class Columnar(Sheet):
    schema: pa.Schema
    batches: Callable[[list[int], int], Iterator[Sequence[pa.Array]]]  # some columns, by size
    row_bytes: int = 1  # on average

    def texts(self) -> Iterator[Batch]:
        size = max(1, min(BATCH_ROWS, BATCH_CHARACTERS // self.row_bytes))
        for columns in self.batches(list(range(len(self.header))), size):
            yield self.header, [cells(column, as_text) for column in columns]

    def blocks(self, labels: Sequence[int], counts: Sequence[int]) -> Iterator[Block]:
        for lines, columns in self._numbered([*labels, *counts]):
            words, numbers = columns[: len(labels)], columns[len(labels) :]
            if all(pa.types.is_integer(c.type) or pa.types.is_floating(c.type) for c in numbers):
                numbers = [column.cast(pa.float64(), safe=False) for column in numbers]
            else:
                numbers = list(map(_strings, numbers))
            yield Block(lines, _by_row(list(map(_strings, words))), _by_row(numbers))

    def columns(self) -> Iterator[list[pa.Array]]:
        for lines, columns in self._numbered(list(range(len(self.header)))):
            yield [pa.array(lines), *map(_numbers_or_strings, columns)]

    def _numbered(self, chosen: list[int]) -> Iterator[tuple[Numbers, Sequence[pa.Array]]]:
        line = 1
        for columns in self.batches(chosen, max(256, BLOCK_CELLS // len(chosen))):
            yield np.arange(line, line + len(columns[0])), columns
            line += len(columns[0])


def is_text(kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return kind in (
        pa.string(),
        pa.large_string(),
        pa.string_view(),
        pa.binary(),
        pa.large_binary(),
    )


def cells(column: pa.Array, text: Callable[[object], str]) -> list[str]:
    if pa.types.is_dictionary(column.type):  # a repeated value is held once, however long
        codes = column.indices.dictionary_encode()  # Parquet's has the values of earlier rows too
        values = cells(column.dictionary.take(codes.dictionary), text)
        return ["" if code is None else values[code] for code in codes.indices.to_pylist()]
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.timestamp("us"), safe=False)
    return list(map(text, column.to_pylist()))


def _strings(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if column.type in (pa.string(), pa.large_string()) or pa.types.is_integer(column.type):
        return column.cast(pa.string()).fill_null("")
    return pa.array(cells(column, cell_text), pa.string())


def _numbers_or_strings(column: pa.Array) -> pa.Array:
    kind = column.type
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return column.cast(pa.float64(), safe=False)
    return _strings(column)


def _by_row(columns: Sequence[pa.Array]) -> pa.Array:
    flat = pa.concat_arrays(columns)
    return flat.take(np.arange(len(flat)).reshape(len(columns), -1).T.ravel())


def of_table(table: pa.Table) -> Sheet:
    def batches(chosen: list[int], size: int) -> Iterator[Sequence[pa.Array]]:
        return (batch.columns for batch in table.select(chosen).to_batches(size) if len(batch))

    return Columnar("The table", table.column_names, table.schema, batches)


def streamed_texts(stream: Iterable[pa.RecordBatch]) -> Iterator[Batch]:
    for batch in stream:
        yield from of_table(pa.Table.from_batches([batch])).texts()


def of_parquet(file: InputFile) -> Columnar:
    from pyarrow import parquet

    with file.open() as stream, file.parsing("Parquet"):
        about = parquet.read_metadata(stream)
        schema = about.schema.to_arrow_schema()
    stored = sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
    check_expansion(file, file.size, stored)

    def batches(chosen: list[int], size: int) -> Iterator[Sequence[pa.Array]]:
        is_whole = chosen == list(range(len(schema)))  # then columns may share a name
        every = schema.names
        names = [every[at] for at in chosen]
        unpacked = 0
        with file.open() as stream, file.parsing("Parquet"):
            table = parquet.ParquetFile(
                stream,
                metadata=about,
                read_dictionary=names,
                buffer_size=min(2**20, 2**26 // len(names)),
                pre_buffer=False,
            )
            for batch in table.iter_batches(size, columns=None if is_whole else names):
                columns = (batch if is_whole else batch.select(names)).columns
                unpacked += len(batch) + sum(_length(file, column) for column in columns)
                check_expansion(file, file.size, unpacked)
                file.advance(file.size * len(batch) / about.num_rows)
                yield columns

    row_bytes = stored // max(about.num_rows, 1) + 1
    return Columnar(str(file), schema.names, schema, batches, row_bytes)


def _length(file: InputFile, column: pa.Array) -> int:
    """How much text a column of Parquet holds, found before its repeated values are written out."""
    if not pa.types.is_dictionary(column.type):
        return column.nbytes if pa.types.is_nested(column.type) else 0
    values = column.dictionary
    if not is_text(values.type):
        return 0
    lengths = pc.binary_length(values).take(column.indices)
    if (pc.max(lengths).as_py() or 0) > MAX_CELL and max(map(len, values.to_pylist())) > MAX_CELL:
        raise DataError(f"{file} has a cell above the limit of {MAX_CELL:,} characters.")
    return pc.sum(lengths).as_py() or 0

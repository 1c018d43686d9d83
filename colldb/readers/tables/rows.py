"""A table's rows as Arrow text, which can be hashed and filtered with no Python for each cell."""

import datetime
import hashlib
import tempfile
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc

from colldb.readers.decoding import well_formed
from colldb.readers.grids import as_text
from colldb.readers.tables.columnar import Columnar, cells
from colldb.readers.tables.sheet import Batch
from colldb.text.stream import Numbers

PART_BYTES = 16 << 20
_ARROW_TYPES = {
    str: pa.string(),
    int: pa.int64(),
    float: pa.float64(),
    bool: pa.bool_(),
    datetime.date: pa.date32(),
    datetime.datetime: pa.timestamp("us"),  # in UTC, where they have a zone
}

Column = Any  # an Arrow array, or a sequence of Python's values
Columns = tuple[Sequence[str], Sequence[Column]]  # of some rows, with their names


class Rows:
    """Comes in parts, each a table of text with no NULL. A part may have no rows. The source is
    read anew for each pass, until the rows are held."""

    def __init__(self, read: Callable[[], Generator[Columns, None, None]], stack: ExitStack):
        self._read, self._stack = read, stack
        self._scratch: IO[bytes] | None = None
        self._places: list[tuple[int, int, int]] = []  # each part's start, size and rows

    def hold(self) -> None:
        if self._scratch is None:
            deque(self.holding(), maxlen=0)

    def holding(self) -> Iterator[pa.Table]:
        """A pass that copies them to a scratch file, so that each later one gives the same."""
        if self._scratch is not None:
            yield from self
            return
        scratch = self._stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        for part in self:
            start = scratch.tell()
            with pa.ipc.new_stream(scratch, part.schema) as writer:
                writer.write_table(part)
            self._places.append((start, scratch.tell() - start, len(part)))
            yield part
        self._scratch = scratch

    def chosen(self, is_chosen: Numbers) -> Iterator[pa.Table]:
        """Some of the rows that are held."""
        first = 0
        for start, size, count in self._places:
            if (own := is_chosen[first : first + count]).any():
                yield self._part(start, size).filter(own)
            first += count

    def _part(self, start: int, size: int) -> pa.Table:
        assert self._scratch is not None
        self._scratch.seek(start)
        return pa.ipc.open_stream(self._scratch.read(size)).read_all()

    def __iter__(self) -> Iterator[pa.Table]:
        if self._scratch is None:
            yield from _gathered(self._stack.enter_context(closing(self._read())))
            return
        for start, size, _ in self._places:
            yield self._part(start, size)

    def digest(self) -> str:
        """Whatever the order of the rows, which a database does not promise."""
        total, header = 0, []
        for part in self.holding():
            header = part.column_names
            rows = pc.binary_join_element_wise(*part.columns, "\x1f").cast(pa.binary())
            total += sum(int.from_bytes(hashlib.sha256(row).digest()) for row in rows.to_pylist())
        return hashlib.sha256(ascii((header, total)).encode()).hexdigest()


def _gathered(batches: Iterable[Columns]) -> Iterator[pa.Table]:
    parts: list[pa.Table] = []
    size = 0
    for names, columns in batches:
        part = pa.Table.from_arrays(list(map(as_strings, columns)), list(map(well_formed, names)))
        if parts and (size > PART_BYTES or part.column_names != parts[0].column_names):
            yield pa.concat_tables(parts)
            parts, size = [], 0
        parts.append(part)
        size += part.nbytes
    if parts:
        yield pa.concat_tables(parts)


def batches_of(part: pa.Table) -> Iterator[Batch]:
    def batches(_: list[int], size: int) -> Iterator[Sequence[pa.Array]]:
        return (batch.columns for batch in part.combine_chunks().to_batches(size) if len(batch))

    row_bytes = part.nbytes // max(len(part), 1) + 1
    return Columnar("", part.column_names, part.schema, batches, row_bytes).texts()


def as_strings(column: Column) -> pa.Array:
    """`as_text` of each value."""
    if isinstance(column, pa.ChunkedArray):
        column = column.combine_chunks()
    if not isinstance(column, pa.Array):
        column = as_arrow(column)
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    kind, types = column.type, pa.types
    if types.is_timestamp(kind):
        written = column.cast(pa.timestamp("us"), safe=False).cast(pa.string())
        column = pc.replace_substring(written, " 00:00:00.000000", "")
        column = pc.replace_substring(column, ".000000", "")
    elif types.is_floating(kind):  # each value is written once
        column = pa.array(
            cells(column.cast(pa.float64()).dictionary_encode(), as_text), pa.string()
        )
    elif not (
        kind in (*_ARROW_TYPES.values(), pa.large_string(), pa.string_view())
        or types.is_integer(kind)
    ):
        column = pa.array(cells(column, as_text), pa.string())
    return column.cast(pa.string()).fill_null("")


def as_arrow(values: Sequence[Any], text: Callable[[Any], str] = as_text) -> pa.Array:
    """`text` writes the values, unless they are all of one plain type."""
    kinds = set(map(type, values)) - {type(None)} or {str}
    if len(kinds) == 1 and (kind := _ARROW_TYPES.get(kinds.pop())):
        try:
            return pa.array(values, kind)
        except (OverflowError, UnicodeError):
            pass
    return pa.array([well_formed(text(value)) for value in values], pa.string())

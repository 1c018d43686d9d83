"""Tables that come a row at a time: delimited text and workbooks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

import numpy as np
import pyarrow as pa

from colldb.errors import DataError, bad_line
from colldb.readers.grids import filled
from colldb.readers.tables.sheet import BLOCK_CELLS, Batch, Block, Sheet, grouped
from colldb.runtime.progress import notice

_FORMULA_GUARD = re.compile(r"""^'(?=[\s"]*[-=+@])""")
_REMARK = re.compile(r"^```|^\s*[#*(]\s*\S+\s|:\s|\S+\s+\S+\s+\S+\s+\S")

Numbered = tuple[int, list[str]]  # a row, with its line


@dataclass
class Lined(Sheet):
    line: int  # the header's
    rest: Iterator[Numbered]  # the rows under it, each as long as it was written

    def rows(self) -> Iterator[Numbered]:
        """Those that hold data, each as wide as the header."""
        raise NotImplementedError

    def blocks(self, labels: Sequence[int], counts: Sequence[int]) -> Iterator[Block]:
        for lines, flat in self._cells():
            starts = np.arange(0, len(flat), len(self.header))
            chosen = (flat.take(np.add.outer(starts, at).ravel()) for at in (labels, counts))
            yield Block(np.array(lines), *chosen)

    def columns(self) -> Iterator[list[pa.Array]]:
        width = len(self.header)
        for lines, flat in self._cells():
            starts = np.arange(0, len(flat), width)
            yield [pa.array(lines), *(flat.take(starts + at) for at in range(width))]

    def _cells(self) -> Iterator[tuple[list[int], pa.Array]]:
        rows = self.rows()
        while True:
            lines, cells = [], []
            for line, row in islice(rows, BLOCK_CELLS // len(self.header) + 1):
                lines.append(line)
                cells += row
            if not lines:
                return
            yield lines, pa.array(cells, pa.string())

    def place(self, line: int) -> str:
        return f"line {line}"

    def fault(self, line: int, problem: str) -> DataError:
        return bad_line(self.source, line or self.line, problem)


@dataclass
class Typed(Lined):
    """A table as people type and save it."""

    separator: str = ""

    @cached_property
    def top(self) -> list[list[str]]:
        """The first rows that have several cells. Ask before reading any."""
        first = list(islice(self.rest, 50))
        self.rest = chain(first, self.rest)
        return [row for _, row in first if filled(row) > 1]

    def texts(self) -> Iterator[Batch]:
        unfenced = (each for each in self.rest if each[1] != ["```"])  # as Markdown closes a table
        rows = self._fitted(unfenced)
        for batch in grouped((row, len("".join(row))) for _, row in rows):
            yield self.header, list(zip(*batch, strict=True))

    def rows(self) -> Iterator[Numbered]:
        return self._fitted(self._without_remarks())

    def _fitted(self, rows: Iterator[Numbered]) -> Iterator[Numbered]:
        header, width = self.header, len(self.header)
        for line, row in rows:
            if not "".join(row).strip() or (width > 1 and row == header):
                continue
            if len(row) != width:
                if filled(row[width:]):
                    fix = "Put a cell that holds the separator in quotes."
                    raise self.fault(line, f"{len(row)} cells, but the header has {width}. {fix}")
                row = row[:width] + [""] * (width - len(row))
            yield line, row

    def _without_remarks(self) -> Iterator[Numbered]:
        """A sentence alone in a row, with no counts after it, is a note under the table."""
        held: list[Numbered] = []
        for line, row in self.rest:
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

    def has_row_names(self) -> bool:
        return bool(self.top) and all(filled(row[len(self.header) :]) == 1 for row in self.top)

    def word(self, cell: str) -> str:
        if cell.startswith("'") and self.separator in (",", ";", "\t"):
            cell = _FORMULA_GUARD.sub("", cell)
        return super().word(cell)

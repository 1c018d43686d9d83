"""A matrix: its cells as rows, a grid, or a sparse array."""

from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, NamedTuple, Self

import numpy as np
import pyarrow as pa

from colldb.errors import UsageError, flag, require
from colldb.export import Listing, batches_of, files
from colldb.export.cells import without_controls
from colldb.results.rows import PREVIEW_ROWS, Result
from colldb.results.shaping import Shape
from colldb.runtime import overwriting
from colldb.store.database import Database
from colldb.store.session import Statement
from colldb.wording import caller

MAX_GRID_CELLS = 10_000_000
PREVIEW_COLUMNS = 8
_AS_ROWS = ("json", "jsonl", "parquet")


class Grid(NamedTuple):
    rows: list[str]
    columns: list[str]
    cells: pa.Table  # row and column, as places from 0, and value


class Matrix(Result):
    """The rows are the cells that have a value: `word, context, value`. Formats that people read
    show the grid, unless some of those three columns are selected."""

    def __init__(
        self,
        database: Database,
        cells: Statement,
        layout: Callable[[int | None], Grid],
        *,
        corner: str,
        weight: str,
        **how: Any,
    ) -> None:
        """`layout` takes the most cells that a grid may have, if it is for one."""
        super().__init__(database, cells, **how)
        self.weight = weight
        self._lay_out, self._corner = layout, corner
        self._layouts: dict[int | None, Grid] = {}

    def shaped(self, shape: Shape) -> Self:
        try:
            return super().shaped(shape)
        except UsageError as error:
            raise UsageError(
                f"{error.marked} To choose among the contexts, use {flag('columns')}."
            ) from error

    def _laid_out(self, most: int | None) -> Grid:
        if most not in self._layouts:
            with self._as_asked():
                self._layouts[most] = self._lay_out(most)
        layout = self._layouts[most]
        return layout._replace(cells=Shape(digits=self._shape.digits).applied(layout.cells))

    def _fetch(self, most_rows: int) -> None:
        super()._fetch(most_rows)
        if self._table is not None:
            rows, columns, _ = layout = self._laid_out(None)
            if len(rows) * len(columns) <= MAX_GRID_CELLS:
                self._layouts[MAX_GRID_CELLS] = layout

    def to_scipy(self) -> tuple[Any, list[str], list[str]]:
        """A CSR array, the labels of its rows, and those of its columns."""
        sparse = require("scipy.sparse", "scipy")
        rows, columns, cells = self._laid_out(None)
        row, column, values = (part.to_numpy() for part in cells.drop_null().columns)
        return sparse.csr_array((values, (row, column)), (len(rows), len(columns))), rows, columns

    def to_numpy(self) -> tuple[Any, list[str], list[str]]:
        """The same with a dense array, in which a cell with no value is NaN."""
        rows, columns, cells = self._laid_out(MAX_GRID_CELLS)
        return _dense(cells, len(rows), len(columns)), rows, columns

    def _advised_on(self) -> pa.Table:
        if self._layouts:  # which saves counting again
            return next(iter(self._layouts.values())).cells
        return super()._advised_on()

    def prepare(self) -> None:
        self._laid_out(MAX_GRID_CELLS)

    def grid(self) -> Result:
        """A row for each of the matrix's rows, and a column for each of its columns."""
        with overwriting.watching(self._inputs):
            grid = Result(None, self._grid(self._laid_out(MAX_GRID_CELLS)), caption=self.caption)
        grid._provenance = self._provenance
        return grid.shaped(Shape(digits=self._shape.digits))

    def _grid(self, layout: Grid) -> pa.Table:
        rows, columns, cells = layout
        kind = cells["value"].type
        dense = _dense(cells, len(rows), len(columns)).T
        arrays = [pa.array(line, from_pandas=True).cast(kind) for line in dense]
        corner = self._corner
        while corner in columns:
            corner += "_"
        return pa.Table.from_arrays([pa.array(rows, pa.string()), *arrays], [corner, *columns])

    def _shown(self, layout: Grid) -> Listing:
        grid = batches_of(self._grid(layout))
        return Listing(grid, self.caption, missing="-", digits=self._shape.digits)

    def _write(self, stream: IO[bytes], kind: str, path: Path | None) -> None:
        is_selected = self._shape.names is not None
        if is_selected and kind == "mtx":
            raise UsageError(f"Matrix Market has columns of its own. Leave out {flag('select')}.")
        if is_selected or kind in _AS_ROWS:
            super()._write(stream, kind, path)
        elif kind != "mtx":
            self._write_listing(self._shown(self._laid_out(MAX_GRID_CELLS)), stream, kind, path)
        elif path is None:
            target = "-o FILE.mtx" if caller.get() == "shell" else "a path that ends in .mtx"
            raise UsageError(f"Matrix Market keeps its labels in files beside it. Give {target}.")
        else:
            array, *labels = self.to_scipy()
            require("scipy.io", "scipy").mmwrite(stream, array, symmetry="general")
            for side, names in zip(("rows", "columns"), labels, strict=True):
                with files.replacing(path.with_suffix(f".{side}.txt")) as file:
                    lines = (without_controls(" ".join(name.splitlines())) for name in names)
                    file.writelines(f"{line}\n".encode() for line in lines)

    def _preview(self) -> Listing:
        if self._shape.names is not None:
            return super()._preview()
        rows, columns, cells = self._laid_out(None)
        is_shown = (cells["row"].to_numpy() < PREVIEW_ROWS) & (
            cells["column"].to_numpy() < PREVIEW_COLUMNS
        )
        corner = Grid(rows[:PREVIEW_ROWS], columns[:PREVIEW_COLUMNS], cells.filter(is_shown))
        return self._shown(corner)

    def _more(self, frame: str) -> str:
        if self._shape.names is not None:
            return super()._more(frame)
        rows, columns, _ = self._laid_out(None)
        is_cut = len(rows) > PREVIEW_ROWS or len(columns) > PREVIEW_COLUMNS
        return frame.format(f"A corner of {len(rows):,} by {len(columns):,}.") if is_cut else ""


def _dense(cells: pa.Table, height: int, width: int) -> Any:
    row, column, values = (part.to_numpy() for part in cells.columns)
    dense = np.full((height, width), np.nan)
    dense[row, column] = values
    return dense

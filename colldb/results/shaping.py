"""`--select` and `--digits`: which of a result's columns are given, and to how many decimals."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from colldb.errors import UsageError, flag, unknown
from colldb.export.cells import is_fraction
from colldb.options import Shaping
from colldb.store import definitions
from colldb.store.expressions import quoted
from colldb.store.session import around_last_statement


@dataclass(frozen=True)
class Shape:
    names: Sequence[str] | None = None  # all, if none are chosen
    digits: int | None = None
    unrounded: Collection[str] = ()  # numbers that name something, as a bin's does

    @classmethod
    def of(cls, options: Shaping) -> "Shape":
        if options.select is None:
            return cls(None, options.digits)
        given = options.select.split(",") if isinstance(options.select, str) else options.select
        names = [name for part in given if (name := str(part).strip())]
        if not names:
            raise UsageError(f"{flag('select')} takes the names of columns, with commas between.")
        return cls(list(dict.fromkeys(names)), options.digits)

    @property
    def changes_nothing(self) -> bool:
        return self.names is None and self.digits is None

    def places(self, columns: list[str]) -> list[int]:
        """Where the chosen columns stand."""
        if self.names is None:
            return list(range(len(columns)))
        for name in self.names:
            if name not in columns:
                error = unknown("column", name, columns)
                if "expected" in columns and name in definitions.measures():
                    raise UsageError(f"{error} A measure gets its column from {flag('measures')}.")
                raise error
        return [columns.index(name) for name in self.names]

    def _rounds(self, field: pa.Field) -> bool:
        is_measured = is_fraction(field.type) and field.name not in self.unrounded
        return self.digits is not None and is_measured

    def applied(self, rows: pa.Table | pa.RecordBatch) -> pa.Table | pa.RecordBatch:
        if self.changes_nothing:
            return rows
        rows = rows.select(self.places(rows.column_names))
        for place, field in enumerate(rows.schema):
            if self._rounds(field):
                rows = rows.set_column(place, field.name, self.rounded(rows.column(place)))
        return rows

    def rounded(self, numbers: pa.Array) -> pa.Array:
        """Step for step as DuckDB's `round`, so that `sql` gives the same: halves go away from 0."""
        scale, numbers = 10.0 ** (self.digits or 0), numbers.cast(pa.float64())
        whole = pc.round(pc.multiply(numbers, scale), round_mode="half_towards_infinity")
        rounded = pc.add(pc.divide(whole, scale), 0.0)  # adding 0 turns -0 into 0
        return pc.if_else(pc.is_finite(rounded), rounded, numbers)

    def sql(self, query: str, schema: pa.Schema) -> str:
        """A query that gives another's rows in this shape."""
        fields = [schema.field(place) for place in self.places(schema.names)]
        columns = ", ".join(
            f"round({quoted(field.name)}::DOUBLE, {self.digits}) AS {quoted(field.name)}"
            if self._rounds(field)
            else quoted(field.name)
            for field in fields
        )
        return around_last_statement(query, f"SELECT {columns} FROM (\n", "\n)")

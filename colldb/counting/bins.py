"""Documents in bins, by their values in some metadata columns or attributes."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import pyarrow as pa

from colldb.errors import UsageError, flag
from colldb.query.columns import (
    check_order,
    described_by,
    metadata_columns,
    region_columns,
    type_of,
)
from colldb.query.spans import Spans
from colldb.readers.grids import key
from colldb.runtime.progress import counted, notice, some
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import Expression, cast, func, quoted, sql
from colldb.store.queries import Query
from colldb.store.steps import Step, Steps, call, macro, rows_of

MOST_BINS = 1000
MARK = "*"  # after the name of a bin that has very little text

Key = tuple[Any, ...]  # a bin's value in each column


def binned(executor: SqlExecutor, option: str, name: str, width: float | None) -> Expression:
    """A metadata column, or the start of the bin that its value is in."""
    named = described_by(executor, option, name)
    if width is None:
        return named
    check_order(executor, name)
    kind = type_of(executor, name)
    if kind.startswith(("DATE", "TIMESTAMP")):
        named, kind = func.year(named), "BIGINT"
    if kind not in ("BIGINT", "DOUBLE"):
        raise UsageError(
            f"{name} holds neither numbers nor dates. Leave out {flag('bin')}, or name last in "
            f"{option} the column that it is for."
        )
    start = call("bin_start", named, width)
    return cast(start, "BIGINT") if width.is_integer() else start


class Bins:
    """`width` is for the last of the columns `names`. `columns` say where a result has their values."""

    def __init__(
        self,
        executor: SqlExecutor,
        spans: Spans,
        option: str,
        names: Sequence[str],
        width: float | None,
        columns: Sequence[str],
    ) -> None:
        self.names, self.width, self.columns, self._spans = names, width, columns, spans
        self._values = {
            f"across_{number}": described_by(executor, option, name)
            for number, name in enumerate(names[:-1])
        } | {"bin": binned(executor, option, names[-1], width)}
        self._has_fractions = type_of(executor, names[-1]) == "DOUBLE"
        steps = Steps()
        self._sizes = executor.table(
            steps.finish(rows_of(self._sized(steps)).order_by(sql("group_id")))
        )
        thin = self._sizes.filter(self._sizes["little_text"])
        self._thin = dict(zip(_keys(thin, self._values), thin["tokens"].to_pylist(), strict=True))

    @classmethod
    def across(
        cls,
        executor: SqlExecutor,
        spans: Spans,
        across: str | Sequence[str],
        width: float | None,
        taken: Collection[str],
    ) -> "Bins":
        """The result has the last column's value as `bin`. A first column keeps its own name,
        unless that is `taken`."""
        names = across_names(executor, across)
        check_order(executor, names[-1])
        taken = {*taken, "bin", "little_text"}
        columns = [f"{name}_2" if name in taken else name for name in map(key, names[:-1])]
        bins = cls(executor, spans, flag("across"), names, width, [*columns, "bin"])
        if len(bins._sizes) > MOST_BINS:
            raise UsageError(
                f"{' by '.join(names)} gives {len(bins._sizes):,} bins, and the most is "
                f"{MOST_BINS:,}. Join them with a wider {flag('bin')}."
            )
        lacking = f"with no {' or no '.join(names)}"
        if region_columns(executor, names):
            if missing := spans.tokens - sum(bins._sizes["tokens"].to_pylist()):
                notice(f"Left out {counted(missing, 'token')} {lacking}.")
        elif missing := spans.documents - sum(bins._sizes["documents"].to_pylist()):
            notice(f"Left out {counted(missing, 'document')} {lacking}.")
        return bins

    def __str__(self) -> str:
        width = f", in bins of {self.width:g}" if self.width else ""
        return f"across {' by '.join(self.names)}{width}"

    def groups(self, spans: Spans, *described: Expression) -> Query:
        """`Spans.groups` with `bin`, for the units that have values."""
        rows = spans.groups(self._values, *described)
        return rows.where(*(value.is_not(None) for value in self._values.values()))

    def _sized(self, steps: Steps) -> Step:
        return steps.add(
            "bin_sizes", macro("bin_sizes", steps.add("binned", self.groups(self._spans)))
        )

    def listed(self, steps: Steps, rows: Step, columns: Sequence[str], *order: str) -> Query:
        """Some columns of rows that have a `group_id`, and then those that describe its bin."""
        joined = rows.alias("r").join(self._sized(steps).alias("b"), sql("r.group_id = b.group_id"))
        first = (f"b.across_{n} AS {quoted(name)}" for n, name in enumerate(self.columns[:-1]))
        shown = [*(f"r.{name}" for name in columns), "b.little_text", *first]
        return rows_of(joined, *map(sql, shown)).order_by(*(sql(f"r.{name}") for name in order))

    def range_of(self, start: Any) -> str:
        """1900–1949 for whole numbers, and else 0.5–<1."""
        if self.width is None:
            return str(start)
        if self._has_fractions or not self.width.is_integer():
            low, high = f"{start:.12g}", f"<{round(start + self.width, 9) + 0.0:.12g}"
        else:
            low, high = str(start), str(start + int(self.width) - 1)
        if low == high:
            return low
        return f"{low} to {high}" if start < 0 else f"{low}–{high}"

    def is_thin(self, values: Key) -> bool:
        return values in self._thin

    def _marked(self, values: Key) -> str:
        return self.range_of(values[-1]) + (MARK if self.is_thin(values) else "")

    def name_of(self, values: Key) -> str:
        """The range comes first, as a picture cuts a long name short."""
        return " ".join([self._marked(values), *map(str, values[:-1])])

    def names_of_groups(self, groups: Sequence[int]) -> list[str]:
        keys = _keys(self._sizes, self._values)
        return [self.name_of(keys[group - 1]) for group in groups]

    @property
    def labels(self) -> Mapping[str, Any]:
        """For a `Result`: ranges and marks in place of the last column's values."""

        def label(batch: pa.RecordBatch) -> list[str]:
            keys = _keys(batch, self.columns)
            return ["-" if values[-1] is None else self._marked(values) for values in keys]

        return {self.columns[-1]: label}

    def hints(self) -> list[str]:
        if not self._thin:
            return []
        listed = [
            f"{self.name_of(values)} ({counted(tokens, 'token')})"
            for values, tokens in self._thin.items()
        ]
        return [f"Very little text, under a tenth of the median bin's: {some(listed)}."]


def across_names(executor: SqlExecutor, given: str | Sequence[str]) -> list[str]:
    if isinstance(given, str):  # a column's own name may hold a comma
        given = [given] if key(given) in metadata_columns(executor) else given.split(",")
    names = [str(name).strip() for name in given]
    if not 0 < len(names) <= 2 or len(set(map(key, names))) < len(names):
        raise UsageError(
            f"{flag('across')} takes a column, or two different ones, as in party,year."
        )
    return names


def _keys(rows: pa.Table | pa.RecordBatch, columns: Collection[str]) -> list[Key]:
    return list(zip(*(rows[name].to_pylist() for name in columns), strict=True))

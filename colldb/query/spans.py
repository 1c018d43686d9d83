"""Spans: which stretches of the text a question is about, and what it counts them by.

A span runs from a `first` to a `last` token of one document. A count runs inside spans, and never
across an edge of one. Each span belongs to a *unit*, which is what numbers are split by, and each
unit to a *group*: a side, a bin or a context. Unless spans are listed, each is a whole document, and
a unit of its own.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from typing import Self

import pyarrow as pa
from sqlalchemy import FromClause, func, table

from colldb.errors import UsageError, flag, unknown
from colldb.query.layers import base_of
from colldb.readers.grids import key
from colldb.runtime.progress import counted
from colldb.store import ordering
from colldb.store.executor import SqlExecutor
from colldb.store.session import parsed_expression, quoted
from colldb.store.sql_mistakes import kind_of
from colldb.store.steps import Expression, Query, Step, Steps, call, column, macro, rows_of, sql
from colldb.store.supplied import Supplied
from colldb.text.stream import Numbers

# Beside the metadata, whose columns a user names.
_UNIT, _SIZE = '"span:unit"', '"span:size"'


def metadata_columns(executor: SqlExecutor) -> dict[str, str]:
    """Each metadata column's type."""
    return {name: kind for name, kind, *_ in executor.facts("DESCRIBE typed_metadata")[3:]}


def metadata_column(
    executor: SqlExecutor, option: str, name: str | None, *others: str
) -> Expression:
    """The column that an option names. `others` are the option's own values, for the message."""
    known = metadata_columns(executor)
    if (found := key(str(name))) not in known:
        raise unknown(f"metadata column for {option}", name, [*others, *known])
    return sql(quoted(found))


@dataclass(frozen=True)
class ListedSpans:
    """Rows of `document_id, unit_id, first, last, is_edge`, as the macro `in_spans` takes them. They
    do not overlap, and a unit lies in one document."""

    rows: pa.Table = field(compare=False)
    digest: bytes  # of where they lie, which is all that a whole table's numbers depend on

    @classmethod
    def of(cls, rows: pa.Table) -> Self:
        rows = rows.sort_by("first").combine_chunks()
        places = (rows[name].to_numpy().tobytes() for name in ("first", "last", "is_edge"))
        return cls(rows, blake2b(b"".join(places)).digest())

    def __getitem__(self, name: str) -> Numbers:
        return self.rows[name].to_numpy()

    @property
    def supplied(self) -> FromClause:
        return Supplied(lambda: [self.rows])


@dataclass(frozen=True)
class Spans:
    layer: str = "word"  # whose tokens they hold
    is_merged: bool = False
    condition: str | None = None  # on the metadata of their documents
    documents: int = 0
    tokens: int = 0
    listed: ListedSpans | None = None

    @classmethod
    def where(
        cls,
        executor: SqlExecutor,
        written: str | None,
        layer: str = "word",
        option: str = "subcorpus",
    ) -> "Spans":
        """The documents that pass a user's condition, or all."""
        is_merged = base_of(executor, layer) != layer  # refuses a layer that does not exist
        given = (written or "").strip()
        condition = (
            ordering.checked(executor, parsed_expression(given, flag(option))) if given else None
        )
        # Read first: inside a transaction, nothing can be read after an error.
        known = metadata_columns(executor) if condition else {}
        spans = cls(layer, is_merged, condition)
        try:
            return executor.remembered(spans, lambda: spans._measured(executor))
        except UsageError as error:
            described = ", ".join(f"{n} ({kind_of(kind)})" for n, kind in known.items())
            raise UsageError(
                f"{flag(option, given)}: {error.marked.splitlines()[0]}\n"
                "The columns are document, tokens and the metadata: "
                f"{described or 'there is none; load it with ' + flag('metadata')}. Text and dates "
                "go in straight single quotes, as in 'Ann' and '1999-12-31'."
            ) from error

    def _measured(self, executor: SqlExecutor) -> "Spans":
        sizes = sql("count(DISTINCT document_id), coalesce(sum(tokens), 0)")
        ((documents, tokens),) = executor.rows(rows_of(self.units().subquery(), sizes))
        return replace(self, documents=documents, tokens=tokens)

    def narrowed(self, executor: SqlExecutor, condition: str | None) -> "Spans":
        conditions = (f"({each})" for each in (self.condition, condition) if each)
        return self.where(executor, " AND ".join(conditions), self.layer)

    def cut_into(self, executor: SqlExecutor, rows: pa.Table) -> "Spans":
        """Other spans within the same documents."""
        return replace(self, listed=ListedSpans.of(rows))._measured(executor)

    @property
    def is_everything(self) -> bool:
        return self.condition is None and self.listed is None

    @property
    def has_inner_edges(self) -> bool:
        return self.listed is not None and bool(self.listed["is_edge"].any())

    def units(self, *described: Expression) -> Query:
        """`document_id, unit_id, tokens` for each unit, and further columns from its metadata."""
        source: FromClause = table("typed_metadata")
        unit, size = column("document_id"), column("tokens")
        if self.listed:
            own = f"document_id AS listed_id, unit_id AS {_UNIT}, sum(last - first + 1) AS {_SIZE}"
            sized = rows_of(self.listed.supplied, sql(own)).group_by(sql("ALL")).subquery("listed")
            source = source.join(sized, sql("listed.listed_id = document_id"))
            unit, size = sql(_UNIT), sql(f"{_SIZE}::BIGINT")
        elif self.is_merged:  # in a condition, `tokens` are still words
            size = call("merged_size", self.layer, sql("typed_metadata.document_id"))
        own_columns = column("document_id"), unit.label("unit_id"), size.label("tokens")
        rows = rows_of(source, *own_columns, *described)
        return rows.where(sql(f"({self.condition})")) if self.condition else rows

    def groups(self, values: Mapping[str, Expression]) -> Query:
        """`units` with some values from their metadata, and `group_id`, which numbers those from 1."""
        number = func.dense_rank().over(order_by=[*values.values()]) if values else sql("1")
        named = (value.label(name) for name, value in values.items())
        return self.units(number.label("group_id"), *named)

    def document_ids(self) -> Query:
        return self.units().with_only_columns(column("document_id"))

    def stream(self, steps: Steps, blocks: Step) -> Step:
        """The rows of the macro `in_spans`, from a layer's blocks."""
        if self.listed:
            spans = steps.add("listed_spans", self.listed.supplied)
            return steps.add("stream", macro("in_spans", blocks, spans))
        if self.condition:
            chosen = steps.add("subcorpus", self.document_ids(), materialized=True)
            blocks = steps.where(
                "chosen_blocks", blocks, [column("document_id").in_(rows_of(chosen))]
            )
        return steps.add("stream", macro("whole_documents", blocks))

    def __str__(self) -> str:
        where = f" where {self.condition}" if self.condition else ""
        return f"{counted(self.tokens, 'token')} in {counted(self.documents, 'document')}{where}"

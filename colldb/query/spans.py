"""Spans: which stretches of the text a question is about, and what it counts them by.

A span runs from a `first` to a `last` token of one document. A count runs inside spans, and never
across an edge of one. Each span belongs to a *unit*, which is what numbers are split by, and each
unit to a *group*: a side, a bin or a context. Unless spans are listed, each is a whole document, and
a unit of its own.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from colldb.errors import UsageError, flag
from colldb.query import regions
from colldb.query.columns import metadata_columns, resolved
from colldb.query.layers import base_of
from colldb.query.listing import ListedSpans
from colldb.query.regions import Column, Layer
from colldb.results.commands import public_sql
from colldb.runtime.progress import counted, some
from colldb.store import languages, subcorpora
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import Expression, column, func, quoted, sql
from colldb.store.queries import FromClause, Query, table
from colldb.store.session import parsed_expression
from colldb.store.sql_mistakes import kind_of
from colldb.store.steps import Step, Steps, call, macro, rows_of
from colldb.store.supplied import Supplied

# What `ListedSpans.units` has, beside the metadata, whose columns a user names.
_OWN = {"unit_id": "span:unit", "document_id": "span:document", "tokens": "span:tokens"}
STRETCH = "span:stretch"


@dataclass(frozen=True)
class Spans:
    layer: str = "word"  # whose tokens they hold
    is_merged: bool = False
    condition: str | None = None  # on their documents' metadata and their regions' attributes
    named: tuple[Column, ...] = ()  # the attributes in it
    documents: int = 0
    tokens: int = 0
    listed: ListedSpans | None = None
    lang: str | None = None  # in a parallel corpus

    @classmethod
    def where(
        cls,
        executor: SqlExecutor,
        written: str | None,
        layer: str = "word",
        option: str = "subcorpus",
    ) -> "Spans":
        """The text that passes a user's condition, or all. It has an edge at each region of the kinds
        that the condition names."""
        spans = cls(layer, base_of(executor, layer) != layer)  # refuses a layer that does not exist
        if not (given := (written or "").strip()):
            return executor.remembered(spans, lambda: spans._measured(executor))
        condition, named = resolved(executor, parsed_expression(given, flag(option)))
        spans = replace(spans, condition=condition, named=named)
        # Read first: inside a transaction, nothing can be read after an error.
        known = metadata_columns(executor) | dict.fromkeys(subcorpora.listed(executor), "BOOLEAN")
        try:
            return executor.remembered(spans, lambda: spans._passing(executor)._measured(executor))
        except UsageError as error:
            described = ", ".join(f"{n} ({kind_of(kind)})" for n, kind in known.items())
            others = f" Regions give {some([*map(str, named)])}." if named else ""
            raise UsageError(
                f"{flag(option, given)}: {error.marked.splitlines()[0]}\n"
                "The columns are document, tokens and the metadata: "
                f"{described or 'there is none; load it with ' + flag('metadata')}.{others} Text "
                "and dates go in straight single quotes, as in 'Ann' and '1999-12-31'."
            ) from error

    def _passing(self, executor: SqlExecutor) -> "Spans":
        if not self.named:
            return self
        every = Spans(self.layer, self.is_merged).cut_at(executor, *(c.kind for c in self.named))
        every = every.divided_by(executor, self.named)
        passing = executor.table(every.units().where(sql(f"({self.condition})")))["unit_id"]
        listed = every._listing(executor)
        chosen = listed.only(np.isin(listed.unit_id, passing.to_numpy())).by_document()
        return replace(self, listed=replace(chosen, key=self.condition))

    def _measured(self, executor: SqlExecutor) -> "Spans":
        sizes = sql("count(DISTINCT document_id), coalesce(sum(tokens), 0)")
        ((documents, tokens),) = executor.rows(rows_of(self.units().subquery(), sizes))
        return replace(self, documents=documents, tokens=tokens, lang=languages.own(executor))

    def narrowed(self, executor: SqlExecutor, condition: str | None) -> "Spans":
        conditions = (f"({each})" for each in (self.condition, condition) if each)
        return self.where(executor, " AND ".join(conditions), self.layer)

    def cut_at(self, executor: SqlExecutor, *kinds: str) -> "Spans":
        """The same tokens and units, with an edge at each region of some kinds."""

        def cut(listed: ListedSpans) -> ListedSpans:
            for kind in dict.fromkeys(kinds):
                listed = listed.cut(self._extents(executor, Column(kind)), makes_edges=True)
            return listed

        return self._changed(executor, ("cut", kinds), cut) if kinds else self

    def inside(self, executor: SqlExecutor, kind: str) -> "Spans":
        """`cut_at` a kind, less the tokens that are in no region of it."""

        def within(listed: ListedSpans) -> ListedSpans:
            return listed.only(listed.codes_in(self._extents(executor, Column(kind))) >= 0)

        return (
            self.cut_at(executor, kind)._changed(executor, ("in", kind), within)._measured(executor)
        )

    def divided_by(self, executor: SqlExecutor, columns: Iterable[Column]) -> "Spans":
        """The same tokens and edges, in units that each have one value of some attributes."""
        known = self.listed.units.column_names if self.listed else []
        wanted = tuple(dict.fromkeys(each for each in columns if str(each) not in known))

        def divide(listed: ListedSpans) -> ListedSpans:
            for each in wanted:
                extents = self._extents(executor, each)
                listed = listed.cut(extents, makes_edges=False)
                values = regions.typed_values(executor, self._layer, each)
                listed = listed.divided(str(each), listed.codes_in(extents), values)
            return listed

        return self._changed(executor, ("divided", wanted), divide) if wanted else self

    def in_stretches(self, executor: SqlExecutor, rows: pa.Table) -> "Spans":
        """Those of the macro `long_stretches`, with each stretch of a unit as a unit."""
        first, last, is_edge, unit_id, numbers = (
            rows[name].to_numpy() for name in ("first", "last", "is_edge", "unit_id", "stretch")
        )
        listed = ListedSpans(object(), first, last, is_edge, unit_id, self._listing(executor).units)
        values = pa.array(np.arange(numbers.max(initial=0) + 1))
        return replace(self, listed=listed.divided(STRETCH, numbers, values))

    @property
    def _layer(self) -> Layer:
        return Layer(self.layer, self.is_merged)

    def _extents(self, executor: SqlExecutor, of: Column) -> regions.Extents:
        return regions.extents(executor, self._layer, of)

    def _changed(
        self, executor: SqlExecutor, how: Hashable, change: Callable[[ListedSpans], ListedSpans]
    ) -> "Spans":
        key = self.layer, self.condition, self.listed and self.listed.key, how
        listed = executor.remembered(key, lambda: replace(change(self._listing(executor)), key=key))
        return replace(self, listed=listed)

    def _listing(self, executor: SqlExecutor) -> ListedSpans:
        if self.listed:
            return self.listed
        steps, whole = Steps(), sql("document_id, 1 AS position, tokens AS length")
        documents = steps.add("whole", self.units().with_only_columns(whole))
        placed = macro("with_addresses", documents, self.layer, self.is_merged)
        rows = rows_of(placed, "document_id", "first", "last").order_by(column("first"))
        found = executor.table(steps.finish(rows))
        return ListedSpans.of_documents(None, *(part.to_numpy() for part in found.columns))

    @property
    def nbytes(self) -> int:
        return self.listed.nbytes if self.listed else 0

    @property
    def is_everything(self) -> bool:
        return self.condition is None and self.listed is None

    @property
    def has_inner_edges(self) -> bool:
        return self.listed is not None

    def units(self, *described: Expression) -> Query:
        """`document_id, unit_id, tokens` for each unit, and further columns that describe it."""
        source: FromClause = table("typed_metadata")
        unit, size = column("document_id"), column("tokens")
        if self.listed:
            units = self.listed.sized_units.rename_columns(_OWN)
            on = sql(f"{quoted(_OWN['document_id'])} = document_id")
            source = source.join(rows_of(Supplied(lambda: [units])).subquery("listed"), on)
            unit, size = sql(quoted(_OWN["unit_id"])), sql(quoted(_OWN["tokens"]))
        elif self.is_merged:  # in a condition, `tokens` are still words
            size = call("merged_size", self.layer, sql("typed_metadata.document_id"))
        own_columns = column("document_id"), unit.label("unit_id"), size.label("tokens")
        rows = rows_of(source, *own_columns, *described)
        return (
            rows.where(sql(f"({self.condition})")) if self.condition and not self.listed else rows
        )

    def groups(self, values: Mapping[str, Expression], *described: Expression) -> Query:
        """`units` with some values that describe them, and `group_id`, which numbers those from 1."""
        number = func.dense_rank().over(order_by=[*values.values()]) if values else sql("1")
        named = (value.label(name) for name, value in values.items())
        return self.units(number.label("group_id"), *named, *described)

    def document_ids(self) -> Query:
        return self.units().with_only_columns(column("document_id"))

    def stream(self, steps: Steps, blocks: Step) -> Step:
        """The rows of the macro `in_spans`, from a layer's blocks."""
        if listed := self.listed:
            spans = steps.add("listed_spans", Supplied(lambda: [listed.rows]))
            return steps.add("stream", macro("in_spans", blocks, spans))
        if self.condition:
            chosen = steps.add("subcorpus", self.document_ids(), materialized=True)
            is_chosen = column("document_id").in_(rows_of(chosen))
            blocks = steps.where("chosen_blocks", blocks, [is_chosen])
        return steps.add("stream", macro("whole_documents", blocks))

    def __str__(self) -> str:
        shown = self.condition
        for name in map(str, self.named):
            shown = (shown or "").replace(quoted(name), name)
        where = f" where {public_sql(shown)}" if shown else ""
        tokens = counted(self.tokens, "token") + (f" of {self.lang}" if self.lang else "")
        return f"{tokens} in {counted(self.documents, 'unit' if self.lang else 'document')}{where}"

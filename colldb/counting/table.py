"""A source's contingency relation, for any of its rows and columns, smoothed if that is asked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from sqlalchemy import func

from colldb.counting.filters import not_stopped, within_frequencies
from colldb.counting.nodes import NodeRows
from colldb.counting.plan import Plan, Units
from colldb.counting.smoothing import Smoothing, plain_mass
from colldb.counting.sources import PairSource, TextPairs, UnitPairs, source_of
from colldb.counting.sources.base import among
from colldb.counting.sources.stored import SparkPairs
from colldb.errors import UsageError
from colldb.ingest.text.stream import Numbers
from colldb.options import Matching, PairFilters, Weighing
from colldb.query import annotations
from colldb.query.items import Item
from colldb.query.parsing import Parsed
from colldb.query.terms import has_tag
from colldb.query.view import SPELT_LAYERS, SqlExecutor
from colldb.store.steps import STAR, Expression, Query, Step, Steps, column, macro, rows_of, sql
from colldb.store.supplied import Supplied


@dataclass(frozen=True)
class Side:
    """Some of a table's rows, or of its columns."""

    terms: Step | None = None  # all, if None
    is_pooled: bool = False  # then `terms` has the members of pools, and ids are pools
    is_named: bool = False  # the pools are items, and so few
    nodes: NodeRows | None = None  # in place of terms: the rows are the hits of queries

    @property
    def wanted(self) -> list[Expression]:
        """The conditions on the side's margins."""
        return among("term_id", None if self.is_pooled else self.terms)

    def holdings(self, source: UnitPairs) -> Step:
        if self.nodes:
            return self.nodes.holdings
        return source.holdings(self.terms, is_pooled=self.is_pooled)


ALL = Side()


def _margins(source: PairSource, alpha: float) -> Step:
    other = {"is_other": True} if source.plan.collocate_layer else {}
    marginals = source.marginals()
    with_p = macro("with_probability", marginals, alpha, is_tagged=source.is_tagged, **other)
    sharing = "with_tagged_shares" if source.is_tagged else "with_shares"
    shared = macro(sharing, source.steps.add("with_p", with_p))
    return source.steps.add("margins", shared, materialized=True)


class Table:
    def __init__(
        self,
        executor: SqlExecutor,
        source: PairSource,
        options: Weighing,
        margins: Step | None = None,
    ) -> None:
        """`margins` are given where they are known already, with the terms' names."""
        self.source, self.steps, self.options = source, source.steps, options
        self._has_names = margins is not None and not source.is_tagged
        self.margins = _margins(source, options.alpha) if margins is None else margins
        self.smoothing = None
        if options.is_smoothed:
            self.smoothing = Smoothing(executor, source, self.margins, options)

    @classmethod
    def around(
        cls,
        executor: SqlExecutor,
        plan: Plan,
        nodes: Sequence[Parsed],
        options: Weighing,
        items: Sequence[Item] = (),
        *,
        only_seen: bool = False,
    ) -> "tuple[Table, Side]":
        """The table for some nodes, and their rows. `items` are those that will choose its columns.
        With `only_seen`, it may lack the columns that are empty in those rows."""
        words = [node.item for node in nodes if node.item]
        # Held counts have no hits, and smoothing is of the rows of words.
        is_by_words = len(words) == len(nodes) and bool(plan.held or options.is_smoothed)
        chosen = [*words, *items] if is_by_words else items
        source = source_of(executor, Steps(), plan, chosen, has_node=True)
        if is_by_words:
            table = cls(executor, source, options)
            return table, table.pooled(words)
        if options.good_turing:
            raise UsageError(
                "--good-turing fits the table of single words, in which a phrase or a CQL query has "
                "no row. Use --add-k."
            )
        assert isinstance(source, TextPairs)
        rows = NodeRows(
            source, nodes, options.matching if isinstance(options, Matching) else "longest"
        )
        margins = None
        if not options.is_smoothed:
            seen = rows.collocate_ids if only_seen else lambda: None
            margins = _remembered_margins(source, items, options.alpha, seen)
        return cls(executor, source, options, margins), Side(is_named=True, nodes=rows)

    @property
    def caption(self) -> str:
        if isinstance(self.source.plan.pairing, Units):
            return self.source.caption
        convention = self.source.convention
        sums = "its own marginals" if convention == "imported" else f"{convention} convention"
        return f"{self.source.caption}; {sums}{Smoothing.described(self.options)}"

    def pooled(self, items: Sequence[Item], *, are_words: bool = True) -> Side:
        return Side(self.source.members(items, are_words=are_words), True, True)

    def words(
        self,
        kinds: Sequence[Item] = (),
        conditions: Sequence[Expression] = (),
        *,
        are_words: bool = True,
    ) -> Side:
        """Every word, with its parts of speech, or those of `kinds`, pooled if they were apart."""
        if not self.source.is_tagged:
            return ALL
        of_kind = [has_tag(kind.tags, column("term_id")) for kind in kinds]
        is_other = not are_words and bool(self.source.plan.collocate_layer)
        pools = macro(
            "by_word", self.steps.where("of_kind", self.margins, of_kind), is_other=is_other
        )
        members = rows_of(pools, sql("term_id AS pool"), "label", sql("member AS term_id"))
        return Side(self.steps.add("by_words", members.where(*conditions), materialized=True), True)

    def passing(self, options: PairFilters, least: int = 1) -> tuple[Side, Side]:
        """The rows and the columns that pass the filters on words. Units are slow to pair, so there
        a word also goes if it is too rare for `least` of them to hold it."""
        is_narrowed = isinstance(self.source, UnitPairs) and least > 1
        if self.source.is_tagged:
            stops, conditions = not_stopped(options), within_frequencies(options, column("freq"))
            if is_narrowed:
                conditions.append(column("freq") >= least)
            kinds = annotations.part_of_speech(options.pos)
            if self.source.has_documents:
                return self.words(kinds, stops + conditions), ALL
            rows = self.words((), stops + conditions)
            if self.source.plan.collocate_layer not in (None, *SPELT_LAYERS):
                stops = []  # the tags IN and TO are no function words
            return rows, self.words(kinds, stops + conditions, are_words=False)

        def side(marginal: str) -> Side:
            freq = func.coalesce(column("freq"), column(marginal))
            conditions = not_stopped(options) + within_frequencies(options, freq)
            if is_narrowed:
                conditions.append(column(marginal) >= least)
            if not conditions:
                return ALL
            kept = rows_of(self.margins, "term_id").where(*conditions)
            return Side(self.steps.add("kept", kept, materialized=True))

        rows = side("f1")
        if not self.source.is_text:
            return rows, side("f2")
        return rows, ALL if self.source.has_documents else rows

    def narrowed(self, side: Side, chosen: Step) -> Side:
        """Some of a side's terms or pools."""
        if not side.is_pooled or side.terms is None:
            return Side(chosen)
        return Side(self.steps.where("fewer", side.terms, among("pool", chosen)), True)

    def side_margins(self, side: Side, *, smoothed: bool = False) -> Step:
        smoothing = self.smoothing if smoothed else None
        if side.nodes and smoothing:
            masses, is_weighted = (
                smoothing.with_mass(side.nodes.counts),
                self.source.plan.is_weighted,
            )
            smoothed_sums = macro(
                "smoothed_node_margins",
                side.nodes.margins,
                masses,
                self.margins,
                smoothing.padding,
                is_weighted,
            )
            return self.steps.add("smooth_node_sums", smoothed_sums)
        if side.nodes:
            return side.nodes.margins
        margins = smoothing.margins if smoothing else self.margins
        if side.is_pooled and isinstance(self.source, UnitPairs):
            members = self.source.once_each(side.holdings(self.source))
            pooled = macro("pooled_unit_margins", members, side.terms, margins, self.options.alpha)
            return self.steps.add("pool_margins", pooled, materialized=None)
        if side.is_pooled:
            pooled = macro("pooled_margins", margins, side.terms, self.options.alpha)
            return self.steps.add("pool_margins", pooled)
        if self._has_names:
            return margins
        return self.steps.add("named", macro("named_margins", margins, self.source.names))

    def counts(self, rows: Side = ALL, columns: Side = ALL) -> Step:
        source = self.source
        if isinstance(source, UnitPairs) and (rows.nodes or rows.is_pooled or columns.is_pooled):
            sides = rows.holdings(source), columns.holdings(source)
            met = source.meetings(*sides, is_few=rows.nodes is not None)
            return plain_mass(source, source.tallied(met))
        if rows.nodes:
            counts = self.steps.where(
                "wanted", rows.nodes.counts, among("collocate_id", columns.terms)
            )
            return self.prepared(counts, rows, columns)
        if rows.is_named and rows.terms is not None:
            return self.prepared(self.source.rows(rows.terms, columns.terms), rows, columns)
        return self.prepared(self.source.whole(rows.terms, columns.terms), rows, columns)

    def prepared(self, counts: Step, rows: Side = ALL, columns: Side = ALL) -> Step:
        """A source's counts in both orders, as `cells` takes them."""
        if self.smoothing:
            counts = self.smoothing.with_mass(counts)
        elif rows.is_named or rows.is_pooled or columns.is_pooled:
            counts = plain_mass(self.source, counts)
        for side, are_words in ((rows, True), (columns, False)):
            if side.is_pooled:
                pooled = macro("pooled_counts", counts, side.terms, are_words)
                counts = self.steps.add("pooled", pooled, materialized=None)
        return counts

    def with_candidates(self, cells: Step, nodes: Side | None = None) -> Step:
        """With the number of pairs before any filter: in the whole table, or in each node's row."""
        if isinstance(self.source, SparkPairs):
            self.source.say_what_is_lacking(has_candidates=True)
        columns = ALL if self.source.has_documents else self.words(are_words=False)
        every = self.counts(nodes or self.words(), columns)
        number = rows_of(every.alias("every_pair"), func.count())
        if nodes:
            number = number.where(sql("every_pair.word_id") == sql(f"{cells.name}.word_id"))
        candidates = number.scalar_subquery().label("candidates")
        return self.steps.add("with_candidates", rows_of(cells, STAR, candidates))

    def with_unseen(self, counts: Step, rows: Side, columns: Side) -> Step:
        if isinstance(self.source, SparkPairs):
            self.source.say_what_is_lacking(has_unseen=True)

        def chosen(side: Side) -> Step:
            return self.steps.where("chosen", self.side_margins(side), side.wanted)

        return self.steps.add("dense", macro("every_cell", counts, chosen(rows), chosen(columns)))

    def cells(self, counts: Step, rows: Side = ALL, columns: Side = ALL, min_freq: int = 1) -> Step:
        """With smoothing, the raw numbers are in `raw_f12` and so on."""
        steps = self.steps
        if min_freq > 1:
            counts = steps.where("frequent", counts, [column("f12") >= min_freq])
        sides = [self.side_margins(side) for side in (rows, columns)]
        cells = steps.add(
            "cells", macro("contingency", counts, *sides, is_window=self.source.window is not None)
        )
        cells = self.source.finished(cells, self.options.alpha)
        if not self.smoothing:
            return cells
        sides = [self.side_margins(side, smoothed=True) for side in (rows, columns)]
        return steps.add("smooth_cells", macro("smoothed", cells, *sides, self.smoothing.padding))


def _remembered_margins(
    source: TextPairs, items: Sequence[Item], alpha: float, wanted: Callable[[], Numbers | None]
) -> Step:
    """They are the same for every node, so they are worked out once while a corpus is open."""

    def query() -> Query:
        steps = Steps()
        again = source_of(source.executor, steps, source.plan, items, has_node=True)
        margins = _margins(again, alpha)
        if source.is_tagged:
            return steps.finish(rows_of(margins))
        return steps.finish(rows_of(macro("named_margins", margins, again.names)))

    def in_order() -> pa.Table:
        margins = source.executor.table(query())
        return margins.take(np.argsort(margins["term_id"].to_numpy())).combine_chunks()

    def rows() -> list[pa.Table]:
        key = "margins", source.plan, source.is_tagged, alpha
        margins = source.executor.remembered(key, in_order)
        if source.is_tagged or (ids := wanted()) is None or not len(ids):
            return [margins]
        return [margins.take(np.searchsorted(margins["term_id"].chunk(0).to_numpy(), ids))]

    return source.steps.add("margins", Supplied(rows, query), materialized=None)

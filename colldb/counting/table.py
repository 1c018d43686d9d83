"""A source's contingency relation, for any of its rows and columns, smoothed if that is asked."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import func

from colldb.counting.filters import not_stopped, within_frequencies
from colldb.counting.smoothing import Smoothing, plain_mass
from colldb.counting.sources import PairSource
from colldb.counting.sources.base import among
from colldb.options import PairFilters, Weighing
from colldb.query import annotations
from colldb.query.items import Item
from colldb.query.terms import has_tag
from colldb.query.view import SqlExecutor
from colldb.store.steps import STAR, Expression, Step, column, macro, rows_of, sql


@dataclass(frozen=True)
class Side:
    """Some of a table's rows, or of its columns."""

    terms: Step | None = None  # all, if None
    is_pooled: bool = False  # then `terms` has the members of pools, and ids are pools
    is_named: bool = False  # the pools are items, and so few

    @property
    def wanted(self) -> list[Expression]:
        """The conditions on the side's margins."""
        return among("term_id", None if self.is_pooled else self.terms)


ALL = Side()


class Table:
    def __init__(self, executor: SqlExecutor, source: PairSource, options: Weighing) -> None:
        self.source, self.steps, self.options = source, source.steps, options
        with_p = macro(
            "with_probability", source.marginals(), options.alpha, is_tagged=source.is_tagged
        )
        sharing = "with_tagged_shares" if source.is_tagged else "with_shares"
        shared = macro(sharing, self.steps.add("with_p", with_p))
        self.margins = self.steps.add("margins", shared, materialized=True)
        self.smoothing = None
        if options.is_smoothed:
            self.smoothing = Smoothing(executor, source, self.margins, options)

    @property
    def caption(self) -> str:
        convention = self.source.convention
        sums = "its own marginals" if convention == "imported" else f"{convention} convention"
        return f"{self.source.caption}; {sums}{Smoothing.described(self.options)}"

    def pooled(self, items: Sequence[Item], *, are_words: bool = True) -> Side:
        return Side(self.source.members(items, are_words=are_words), True, True)

    def words(self, kinds: Sequence[Item] = (), conditions: Sequence[Expression] = ()) -> Side:
        """Every word, with its parts of speech, or those of `kinds`, pooled if they were apart."""
        if not self.source.is_tagged:
            return ALL
        of_kind = [has_tag(kind.tags, column("term_id")) for kind in kinds]
        pools = macro("by_word", self.steps.where("of_kind", self.margins, of_kind))
        members = rows_of(pools, sql("term_id AS pool"), "label", sql("member AS term_id"))
        return Side(self.steps.add("by_words", members.where(*conditions), materialized=True), True)

    def passing(self, options: PairFilters) -> tuple[Side, Side]:
        """The rows and the columns that pass the filters on words."""
        if self.source.is_tagged:
            conditions = not_stopped(options) + within_frequencies(options, column("freq"))
            kinds = annotations.part_of_speech(options.pos)
            if self.source.has_documents:
                return self.words(kinds, conditions), ALL
            return self.words((), conditions), self.words(kinds, conditions)

        def side(marginal: str) -> Side:
            freq = func.coalesce(column("freq"), column(marginal))
            if not (conditions := not_stopped(options) + within_frequencies(options, freq)):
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
        margins = self.smoothing.margins if smoothed and self.smoothing else self.margins
        if side.is_pooled:
            pooled = macro("pooled_margins", margins, side.terms, self.options.alpha)
            return self.steps.add("pool_margins", pooled)
        return self.steps.add("named", macro("named_margins", margins, self.source.names))

    def counts(self, rows: Side = ALL, columns: Side = ALL) -> Step:
        if rows.is_named and rows.terms is not None:
            return self.prepared(self.source.rows(rows.terms, columns.terms), rows, columns)
        return self.prepared(self.source.whole(rows.terms, columns.terms), rows, columns)

    def prepared(self, counts: Step, rows: Side = ALL, columns: Side = ALL) -> Step:
        """A source's counts in both orders, as `cells` takes them."""
        if self.smoothing:
            counts = self.smoothing.with_mass(counts)
        elif rows.is_pooled or columns.is_pooled:
            counts = plain_mass(self.source, counts)
        for side, are_words in ((rows, True), (columns, False)):
            if side.is_pooled:
                pooled = macro("pooled_counts", counts, side.terms, are_words)
                counts = self.steps.add("pooled", pooled, materialized=None)
        return counts

    def with_candidates(self, cells: Step, nodes: Side | None = None) -> Step:
        """With the number of pairs before any filter: in the whole table, or in each node's row."""
        columns = ALL if self.source.has_documents else self.words()
        every = self.counts(nodes or self.words(), columns)
        number = rows_of(every.alias("every_pair"), func.count())
        if nodes:
            number = number.where(sql("every_pair.word_id") == sql(f"{cells.name}.word_id"))
        candidates = number.scalar_subquery().label("candidates")
        return self.steps.add("with_candidates", rows_of(cells, STAR, candidates))

    def with_unseen(self, counts: Step, rows: Side, columns: Side) -> Step:
        def chosen(side: Side) -> Step:
            return self.steps.where("chosen", self.side_margins(side), side.wanted)

        return self.steps.add("dense", macro("every_cell", counts, chosen(rows), chosen(columns)))

    def cells(self, counts: Step, rows: Side = ALL, columns: Side = ALL, min_freq: int = 1) -> Step:
        """With smoothing, the raw numbers are in `raw_f12` and so on."""
        steps = self.steps
        counts = steps.where("frequent", counts, [column("f12") >= min_freq] * (min_freq > 1))
        sides = [self.side_margins(side) for side in (rows, columns)]
        cells = steps.add(
            "cells", macro("contingency", counts, *sides, is_window=self.source.window is not None)
        )
        cells = self.source.finished(cells, self.options.alpha)
        if not self.smoothing:
            return cells
        sides = [self.side_margins(side, smoothed=True) for side in (rows, columns)]
        return steps.add("smooth_cells", macro("smoothed", cells, *sides, self.smoothing.padding))

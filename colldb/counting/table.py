"""A source's contingency relation, for any of its rows and columns, smoothed if that is asked."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa

from colldb.counting.filters import WordFilter
from colldb.counting.nodes import NodeRows
from colldb.counting.plan import Plan, Segments
from colldb.counting.smoothing import SmoothedTable, plain_mass
from colldb.counting.sources import PairSource, TextPairs, source_of
from colldb.counting.sources.base import ALL, Axis, among
from colldb.errors import UsageError, flag
from colldb.query.entries import has_tag
from colldb.query.items import Item
from colldb.query.layers import SPELT_LAYERS
from colldb.query.parsing import Parsed
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import Expression, column, func, sql
from colldb.store.queries import Query
from colldb.store.steps import STAR, Step, Steps, Varying, macro, rows_of
from colldb.store.supplied import Supplied
from colldb.text.stream import Numbers


def _margins(source: PairSource) -> Step:
    other = {"is_other": True} if source.plan.collocate_layer else {}
    marginals = source.marginals()
    with_p = macro(
        "with_probability", marginals, source.plan.alpha, is_tagged=source.is_tagged, **other
    )
    sharing = "with_tagged_shares" if source.is_tagged else "with_shares"
    shared = macro(sharing, source.steps.add("with_p", with_p))
    return source.steps.add("margins", shared, materialized=True)


class Table:
    def __init__(
        self,
        executor: SqlExecutor,
        source: PairSource,
        margins: Step | None = None,
    ) -> None:
        """`margins` are given where they are known already, with the terms' names."""
        self.source, self.steps, self.plan = source, source.steps, source.plan
        self._has_names = margins is not None and not source.is_tagged
        self.margins = _margins(source) if margins is None else margins
        self.smoothing = (
            SmoothedTable(executor, source, self.margins) if self.plan.smoothing else None
        )

    @classmethod
    def around(
        cls,
        executor: SqlExecutor,
        plan: Plan,
        nodes: Sequence[Parsed],
        items: Sequence[Item] = (),
        *,
        only_seen: bool = False,
    ) -> "tuple[Table, Axis]":
        """The table for some nodes, and their rows. `items` are those that will choose its columns.
        With `only_seen`, it may lack the columns that are empty in those rows."""
        words = [node.item for node in nodes if node.item]
        # Stored counts have no hits, and smoothing is of the rows of words.
        is_by_words = len(words) == len(nodes) and bool(plan.stored or plan.smoothing)
        chosen = [*words, *items] if is_by_words else items
        source = source_of(executor, Steps(), plan, chosen, has_node=True)
        if is_by_words:
            table = cls(executor, source)
            return table, table.pooled(words)
        if plan.smoothing.good_turing:
            raise UsageError(
                f"{flag('good_turing')} fits the table of single words, in which a phrase or a CQL "
                f"query has no row. Use {flag('add_k')}."
            )
        assert isinstance(source, TextPairs)  # `parse_nodes` has seen to that
        rows = NodeRows(source, nodes)
        margins = None
        if not plan.smoothing:
            seen = rows.collocate_ids if only_seen else lambda: None
            margins = _remembered_margins(source, items, seen)
        return cls(executor, source, margins), Axis(is_named=True, nodes=rows)

    @property
    def text(self) -> TextPairs:
        """The source, for a report whose plan counts tokens that meet."""
        assert isinstance(self.source, TextPairs)
        return self.source

    @property
    def caption(self) -> str:
        if isinstance(self.source.plan.pairing, Segments):
            return self.source.caption
        convention = self.source.convention
        sums = "its own marginals" if convention == "imported" else f"{convention} convention"
        shift = "" if self.plan.shift == 1 else f"; shift {self.plan.shift:g}"
        return f"{self.source.caption}; {sums}{self.plan.smoothing}{shift}"

    def pooled(self, items: Sequence[Item], *, are_words: bool = True) -> Axis:
        return Axis(self.source.members(items, are_words=are_words), True, True)

    def words(
        self,
        kinds: Sequence[Item] = (),
        conditions: Sequence[Expression] = (),
        *,
        are_words: bool = True,
    ) -> Axis:
        """Every word, with its parts of speech, or those of `kinds`, pooled if they were apart."""
        if not self.source.is_tagged:
            return ALL
        of_kind = [has_tag(kind.tags, column("term_id")) for kind in kinds]
        is_other = not are_words and bool(self.source.plan.collocate_layer)
        pools = macro(
            "by_word", self.steps.where("of_kind", self.margins, of_kind), is_other=is_other
        )
        members = rows_of(pools, sql("term_id AS pool"), "label", sql("member AS term_id"))
        return Axis(self.steps.add("by_words", members.where(*conditions), materialized=True), True)

    def passing(self, kept: WordFilter, least: int = 1) -> tuple[Axis, Axis]:
        """The rows and the columns that pass the filters on words. Segments are slow to pair, so there
        a word also goes if it is too rare for `least` of them to hold it."""
        is_narrowed = not self.source.pools_add_up and least > 1
        if self.source.is_tagged:
            stops, conditions = kept.not_stopped(), kept.within_frequencies(column("freq"))
            if is_narrowed:
                conditions.append(column("freq") >= least)
            kinds = kept.kinds
            if self.source.has_documents:
                return self.words(kinds, stops + conditions), ALL
            rows = self.words((), stops + conditions)
            if self.source.plan.collocate_layer not in (None, *SPELT_LAYERS):
                stops = []  # the tags IN and TO are no function words
            return rows, self.words(kinds, stops + conditions, are_words=False)

        def axis(marginal: str) -> Axis:
            freq = func.coalesce(column("freq"), column(marginal))
            conditions = kept.not_stopped() + kept.within_frequencies(freq)
            if is_narrowed:
                conditions.append(column(marginal) >= least)
            if not conditions:
                return ALL
            passed = rows_of(self.margins, "term_id").where(*conditions)
            return Axis(self.steps.add("kept", passed, materialized=True))

        rows = axis("f1")
        if not self.source.is_text:
            return rows, axis("f2")
        return rows, ALL if self.source.has_documents else rows

    def narrowed(self, axis: Axis, chosen: Step) -> Axis:
        """Some of a axis's terms or pools."""
        if not axis.is_pooled or axis.terms is None:
            return Axis(chosen)
        return Axis(self.steps.where("fewer", axis.terms, among("pool", chosen)), True)

    def axis_margins(self, axis: Axis, *, smoothed: bool = False) -> Step:
        smoothing = self.smoothing if smoothed else None
        if axis.nodes:
            label = func.list_extract(Varying(axis.nodes.labels), column("term_id")).label("term")
            sums = self.steps.add(
                "node_sums", rows_of(self.source.node_margins(axis.nodes), STAR, label)
            )
            if not smoothing:
                return sums
            masses, by_distance = (
                smoothing.with_mass(axis.nodes.counts),
                self.plan.smoothing.by_distance,
            )
            padded = macro(
                "smoothed_node_margins", sums, masses, self.margins, smoothing.padding, by_distance
            )
            return self.steps.add("smooth_node_sums", padded)
        margins = smoothing.margins if smoothing else self.margins
        if axis.is_pooled:
            return self.source.pool_margins(axis, margins)
        if self._has_names:
            return margins
        return self.steps.add("named", macro("named_margins", margins, self.source.names))

    def counts(self, rows: Axis = ALL, columns: Axis = ALL) -> Step:
        return self.prepared(self.source.between(rows, columns), rows, columns)

    def prepared(self, counts: Step, rows: Axis = ALL, columns: Axis = ALL) -> Step:
        """A source's counts in both orders, as `cells` takes them."""
        if self.smoothing:
            counts = self.smoothing.with_mass(counts)
        elif rows.is_named or rows.is_pooled or columns.is_pooled:
            counts = plain_mass(self.source, counts)
        return self.pooled_up(counts, rows, columns)

    def pooled_up(self, counts: Step, rows: Axis, columns: Axis) -> Step:
        """From counts that have their `mass`, as the source gives them, to those of the pools."""
        for axis, are_words in ((rows, True), (columns, False)):
            if axis.is_pooled and self.source.pools_add_up:
                pooled = macro("pooled_counts", counts, axis.terms, are_words)
                counts = self.steps.add("pooled", pooled, materialized=None)
        return counts

    def with_candidates(self, cells: Step, nodes: Axis | None = None) -> Step:
        """With the number of pairs before any filter: in the whole table, or in each node's row."""
        self.source.check_rare_pairs(are_counted=True)
        columns = ALL if self.source.has_documents else self.words(are_words=False)
        every = self.counts(nodes or self.words(), columns)
        number = rows_of(every.alias("every_pair"), func.count())
        if nodes:
            number = number.where(sql("every_pair.word_id") == sql(f"{cells.name}.word_id"))
        candidates = number.scalar_subquery().label("candidates")
        return self.steps.add("with_candidates", rows_of(cells, STAR, candidates))

    def with_unseen(self, counts: Step, rows: Axis, columns: Axis) -> Step:
        self.source.check_rare_pairs(are_counted=False)

        def chosen(axis: Axis) -> Step:
            return self.steps.where("chosen", self.axis_margins(axis), axis.wanted)

        return self.steps.add("dense", macro("every_cell", counts, chosen(rows), chosen(columns)))

    def cells(self, counts: Step, rows: Axis = ALL, columns: Axis = ALL, min_freq: int = 1) -> Step:
        """With smoothing, the raw numbers are in `raw_f12` and so on."""
        steps = self.steps
        if min_freq > 1:
            counts = steps.where("frequent", counts, [column("f12") >= min_freq])
        axes = [self.axis_margins(axis) for axis in (rows, columns)]
        cells = steps.add(
            "cells", macro("contingency", counts, *axes, is_window=self.source.window is not None)
        )
        cells = self.source.finished(cells)
        if not self.smoothing:
            return cells
        axes = [self.axis_margins(axis, smoothed=True) for axis in (rows, columns)]
        return steps.add("smooth_cells", macro("smoothed", cells, *axes, self.smoothing.padding))


def _remembered_margins(
    source: TextPairs, items: Sequence[Item], wanted: Callable[[], Numbers | None]
) -> Step:
    """They are the same for every node, so they are worked out once while a corpus is open."""

    def query() -> Query:
        steps = Steps()
        again = source_of(source.executor, steps, source.plan, items, has_node=True)
        margins = _margins(again)
        if source.is_tagged:
            return steps.finish(rows_of(margins))
        return steps.finish(rows_of(macro("named_margins", margins, again.names)))

    def every_term() -> pa.Table:
        return source.executor.table(query()).combine_chunks()

    def rows() -> list[pa.Table]:
        key = "margins", source.plan, source.is_tagged
        margins = source.executor.remembered(key, every_term)
        if source.is_tagged or (ids := wanted()) is None or not len(ids):
            return [margins]
        is_wanted = np.isin(margins["term_id"].chunk(0).to_numpy(), ids, kind="table")
        return [margins.take(np.flatnonzero(is_wanted))]

    return source.steps.add("margins", Supplied(rows, query), materialized=None)

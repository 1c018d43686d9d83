"""Words that share a *segment*, a sentence or a document: what `--segment` counts."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from colldb.counting.plan import Segments
from colldb.counting.sources.base import ALL, Axis, Nodes, among
from colldb.counting.sources.text import Partners, TextPairs
from colldb.errors import UsageError, flag
from colldb.query.hits import Hits
from colldb.query.view import CorpusView
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import sql
from colldb.store.queries import FromClause
from colldb.store.steps import STAR, Step, Steps, call, macro, rows_of
from colldb.text.stream import Numbers, running_total, runs

_TOKENS_AT_ONCE = 1 << 20


class SegmentPairs(TextPairs):
    """A segment counts once, so the counts of words do not add up to those of a pool. Each axis of a
    table is therefore given as its *holdings*, which the macro `segment_tokens` describes."""

    pools_add_up = False

    def __init__(
        self, executor: SqlExecutor, steps: Steps, view: CorpusView, segments: Segments
    ) -> None:
        super().__init__(executor, steps, view)
        self.kind = segments.name
        self.caption = f"{view.caption}; {segments}"

    @property
    def is_symmetric(self) -> bool:
        return True

    def partners(self, hits: Hits) -> Iterator[Partners]:
        return self.partners_where(hits, np.ones(len(hits.batch), bool))

    def partners_where(self, hits: Hits, is_wanted: Numbers) -> Iterator[Partners]:
        """Only the wanted tokens of a segment are read for each of its hits."""
        wanted = np.flatnonzero(is_wanted)
        opening, closing = hits.batch.bounds(hits.first, self.view.within)
        starts = np.searchsorted(wanted, opening)
        sizes = np.searchsorted(wanted, closing, "right") - starts
        parts = running_total(sizes)[:-1] // _TOKENS_AT_ONCE
        for part in np.split(np.arange(len(hits)), np.flatnonzero(np.diff(parts)) + 1):
            which, positions = np.repeat(part, sizes[part]), wanted[runs(starts[part], sizes[part])]
            distances = positions - np.clip(positions, hits.first[which], hits.last[which])
            is_outside = distances != 0
            yield Partners(which[is_outside], positions[is_outside], distances[is_outside])

    @cached_property
    def _tokens(self) -> Step:
        return self.steps.add(
            "in_segments", macro("segment_tokens", self.view.whole_stream(self.steps))
        )

    def holdings(self, axis: Axis = ALL) -> Step:
        if axis.nodes:
            return axis.nodes.holdings
        if axis.is_pooled:
            return self.steps.add("holdings", macro("pooled_holdings", self._tokens, axis.terms))
        return self.steps.where("holdings", self._tokens, among("term_id", axis.terms))

    def once_each(self, holdings: Step) -> Step:
        return self.steps.add("once_each", macro("segment_members", holdings), materialized=None)

    def unit_totals(self) -> Step:
        units = self.steps.add("counted_units", self.view.spans.units())
        return self.steps.add("totals", macro("segment_totals", self.view.stream, units, self.kind))

    def _sums(self, axis: Axis, by_unit: bool = False) -> FromClause:
        return macro("segment_margins", self.once_each(self.holdings(axis)), by_unit=by_unit)

    def margins(self) -> Step:
        total = rows_of(self.unit_totals(), sql("sum(n)::BIGINT")).scalar_subquery().label("n")
        return self.steps.add("marginals", rows_of(self._sums(ALL), STAR, total), materialized=True)

    def marginals(self) -> Step:
        return self.margins()

    def unit_margins(self) -> Step:
        return self.unit_marginals(ALL)

    def unit_marginals(self, axis: Axis) -> Step:
        return self.steps.add("unit_sums", self._sums(axis, by_unit=True))

    def node_margins(self, nodes: Nodes, unit_counts: Step | None = None) -> FromClause:
        return macro("with_shares", self.steps.add("held", self._sums(Axis(nodes=nodes))))

    def pool_margins(self, pools: Axis, margins: Step) -> Step:
        members = self.once_each(self.holdings(pools))
        pooled = macro("pooled_segment_margins", members, pools.terms, margins, self.plan.alpha)
        return self.steps.add("pool_margins", pooled, materialized=None)

    def between(self, rows: Axis, columns: Axis) -> Step:
        if not (rows.nodes or rows.is_pooled or columns.is_pooled):
            return super().between(rows, columns)
        return self.tallied(self.meetings(rows, columns, is_few=rows.nodes is not None))

    def unit_counts(self, rows: Axis, columns: Axis, pairs: Step | None = None) -> Step:
        met = self.meetings(rows, columns, is_few=pairs is not None or rows.nodes is not None)
        return self.steps.add("by_unit", macro("unit_counts", met))

    def meetings(self, rows: Axis, columns: Axis, *, is_few: bool) -> Step:
        """`unit_id, word_id, collocate_id` for each segment that has both."""
        holdings = self.holdings(rows), self.holdings(columns)
        if not is_few:
            self._check_size(*map(self.once_each, holdings))
        return self.steps.add("meetings", macro("segment_meetings", *holdings))

    def cooccurrences(self, nodes: Step | None = None) -> Step:
        if nodes is not None:
            return self.meetings(Axis(nodes), ALL, is_few=True)
        return self._all_pairs(None)

    def _all_pairs(self, terms: Step | None) -> Step:
        members = self.once_each(self.holdings(Axis(terms)))
        self._check_size(members, members)
        return self.steps.add("meetings", macro("segment_pairs", members))

    def counts(self, words: Step | None = None, collocates: Step | None = None) -> Step:
        assert words is collocates
        return self.tallied(self._all_pairs(words))

    def whole(self, words: Step | None = None, collocates: Step | None = None) -> Step:
        if words is collocates:
            return super().whole(words, collocates)
        return self.tallied(self.meetings(Axis(words), Axis(collocates), is_few=False))

    def tallied(self, meetings: Step) -> Step:
        return self.steps.add("tallied", macro("pair_counts", meetings), materialized=None)

    def _check_size(self, rows: Step, columns: Step) -> None:
        bound = macro("segment_pair_bound", rows, columns, rows is columns)
        query = self.steps.finish(rows_of(bound, "pairs", call("most_segment_pairs")))
        ((pairs, most),) = self.executor.rows(query)
        if pairs > most:
            shorter = f", or use {flag('segment', 'sentence')}" if self.kind == "document" else ""
            raise UsageError(
                f"These {self.kind}s hold {pairs:,} pairs of words, and the limit is {most:,}. "
                f"Where the command takes them, pair fewer words with {flag('min_word_freq')}, "
                f"{flag('max_word_freq')} or {flag('stopwords')}; lrc counts its candidates before "
                f"those. Or take a {flag('subcorpus')}, ask for one word's `collocates`{shorter}."
            )

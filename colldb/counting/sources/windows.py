"""Words that meet in a window."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from colldb.counting import partitions
from colldb.counting.plan import Window
from colldb.counting.sources.base import among
from colldb.counting.sources.text import Partners, TextPairs
from colldb.query.hits import Hits
from colldb.query.view import CorpusView
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import column, sql
from colldb.store.queries import FromClause
from colldb.store.steps import Step, Steps, macro, rows_of
from colldb.store.supplied import Supplied
from colldb.text.stream import Numbers

_OFFSETS = "SELECT _internal.window_offsets($left, $right, $min_distance)"
_TOKENS_AT_ONCE = 1 << 18


class WindowPairs(TextPairs):
    window: Window

    def __init__(
        self,
        executor: SqlExecutor,
        steps: Steps,
        view: CorpusView,
        window: Window,
        is_weighted: bool = False,
    ) -> None:
        super().__init__(executor, steps, view)
        self.window, self._is_weighted = window, is_weighted
        self.caption = f"{view.caption}; {window}{view.limits}"
        self._steps_of_view = steps.copy()

    @property
    def offsets(self) -> list[int]:
        return self.executor.facts(_OFFSETS, **self.window._asdict())[0][0]

    def partners(self, hits: Hits) -> Iterator[Partners]:
        """What the macro `hit_windows` gives, read from memory."""
        offsets = np.array(self.offsets, np.int32)
        before, after = hits.room(self.view.within)
        has_all = (before >= self.window.left) & (after >= self.window.right)
        size = _TOKENS_AT_ONCE // len(offsets)
        for chosen, is_cut in ((np.flatnonzero(has_all), False), (np.flatnonzero(~has_all), True)):
            for start in range(0, len(chosen), size):
                part = chosen[start : start + size, None]
                positions = np.where(offsets < 0, hits.first[part], hits.last[part]) + offsets
                columns = np.broadcast_arrays(part, positions, offsets)
                if is_cut:
                    is_there = (offsets >= -before[part]) & (offsets <= after[part])
                    yield Partners(*(values[is_there] for values in columns))
                else:
                    yield Partners(*(values.ravel() for values in columns))

    def collocates_of(self, hits: Hits) -> Iterator[pa.Table]:
        """The `collocate_id` of each of the `partners`, which is much less work than their places."""
        before, after = hits.room(self.view.within)
        has_all = (before >= self.window.left) & (after >= self.window.right)
        ids = partial(hits.batch.ids, is_tagged=self.is_tagged)
        whole, (left, right, nearest) = hits[has_all], self.window
        sides = [(whole.first - left, left), (whole.last + nearest, right)]
        for starts, side in sides:
            if side >= nearest and len(starts):
                yield pa.table({"collocate_id": ids(at=starts, width=side - nearest + 1)})
        for part in self.partners(hits[~has_all]):
            yield pa.table({"collocate_id": ids(at=part.positions)})

    def partners_where(self, hits: Hits, is_wanted: Numbers) -> Iterator[Partners]:
        size = _TOKENS_AT_ONCE // len(self.offsets)
        for start in range(0, len(hits), size):
            parts = self.partners(hits[np.arange(start, min(start + size, len(hits)))])
            wanted = [[values[is_wanted[part.positions]] for values in part] for part in parts]
            which, *others = map(np.concatenate, zip(*wanted, strict=True))
            yield Partners(which + start, *others)

    def margins(self) -> Step:
        return self.steps.add("sums", self._sums(self.frequencies, False), materialized=True)

    def unit_margins(self) -> Step:
        return self.steps.add("unit_sums", self._sums(self.unit_frequencies(), True))

    def _sums(self, frequencies: Step, by_unit: bool) -> FromClause:
        text = self.view.stream, frequencies, self.view.edges
        return macro("window_margins", *text, *self.window, by_unit=by_unit)

    def weighted_margins(self, margins: Step) -> Step:
        sums = macro("weighted_margins", self.view.stream, margins, self.view.edges, *self.window)
        return self.steps.add("weighted_sums", sums)

    def cooccurrences(self, nodes: Step | None = None) -> Step:
        if nodes is not None:
            left, right, _ = self.window
            wanted = self.view.blocks_holding(self.steps, nodes)
            tokens = macro("node_hits", self.view.stream, nodes, wanted, left, right)
            paired = macro("node_pairs", self.steps.add("node_tokens", tokens), *self.window)
            return self.steps.add("cooccurrences", paired)
        stream = self.view.whole_stream(self.steps)
        return self.steps.add("cooccurrences", macro("window_pairs", stream, stream, *self.window))

    def counts(self, words: Step | None = None, collocates: Step | None = None) -> Step:
        a_token = len(self.offsets) // (2 if self.is_symmetric else 1)
        number = partitions.number_of_parts(self.executor, self.view.spans.tokens * a_token)
        before = self.steps.copy()
        at_once = self._tally(_of_terms(self.steps, self.cooccurrences(), words, collocates))
        if number == 1 or self._is_weighted:  # sums of weights would depend on the parts
            return at_once

        def in_parts() -> Iterator[pa.Table]:
            ids = pa.int64() if self.is_tagged else pa.int32()
            yield pa.schema({"word_id": ids, "collocate_id": ids, "f12": pa.int64()}).empty_table()
            listed: dict[Step | None, pa.Table] = {
                side: self.executor.table(before.finish(rows_of(side, "term_id")))
                for side in {words, collocates}
                if side is not None
            }
            counted = partial(self._counted, listed.get(words), listed.get(collocates))
            ranges = partitions.block_ranges(self.executor, self.view, number)
            yield from partitions.added_up(self.executor, ranges, counted)

        return self.steps.add("tallied", Supplied(in_parts, lambda: rows_of(at_once)))

    def _counted(
        self, words: pa.Table | None, collocates: pa.Table | None, blocks: partitions.Blocks
    ) -> pa.Table:
        """The counts of the pairs whose earlier token is in these blocks."""
        steps, (first, last), block = self._steps_of_view.copy(), blocks, column("block_id")
        near = rows_of(self.view.stream).where(block.between(first, last + 1))
        around = steps.add("around", near, materialized=True)
        own = steps.where("own", around, [block <= last])
        met = steps.add("met", macro("window_pairs", own, around, *self.window))
        sides = [
            None if terms is None else steps.add("listed", Supplied(partial(list, [terms])))
            for terms in (words, collocates)
        ]
        counts = macro("pair_counts", _of_terms(steps, met, *sides))
        small = sql("f12::INTEGER AS f12")
        return self.executor.table(steps.finish(rows_of(counts, "word_id", "collocate_id", small)))

    def rows(self, nodes: Step, collocates: Step | None = None) -> Step:
        met, is_wanted = self.cooccurrences(nodes), among("collocate_id", collocates)
        return self._tally(self.steps.where("wanted_cooccurrences", met, is_wanted))

    def _tally(self, cooccurrences: Step) -> Step:
        counter = "weighted_pair_counts" if self._is_weighted else "pair_counts"
        return self.steps.add("tallied", macro(counter, cooccurrences), materialized=None)


def _of_terms(steps: Steps, met: Step, words: Step | None, collocates: Step | None) -> Step:
    """The margins do not come from these counts, so unwanted words can go before the grouping. For
    a join, unlike for IN, DuckDB looks ids up in an array."""
    for name, terms in (("word_id", words), ("collocate_id", collocates)):
        if terms is not None:
            ids = rows_of(terms, "term_id").distinct().subquery("ids")
            joined = met.alias("m").join(ids, sql(f"m.{name} = ids.term_id"))
            met = steps.add("wanted_cooccurrences", rows_of(joined, sql("m.*")))
    return met

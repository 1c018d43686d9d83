"""Sources whose sums run over their own co-occurrences alone."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pyarrow as pa

from colldb.counting.sources.base import among, among_both
from colldb.counting.sources.text import Partners, TextPairs
from colldb.query.batches import Batch, batches
from colldb.query.hits import Hits
from colldb.store.steps import Step, macro
from colldb.store.supplied import Supplied
from colldb.text.stream import Numbers, runs


def partners_among(hits: Hits, words: Numbers, collocates: Numbers) -> tuple[Numbers, Partners]:
    """The collocates of a hit's tokens, less those that are in the hit themselves; and before
    them, which of the pairs each is."""
    starts = np.searchsorted(words, hits.first)
    sizes = np.searchsorted(words, hits.last, "right") - starts
    which, paired = np.repeat(np.arange(len(hits)), sizes), runs(starts, sizes)
    positions, first, last = collocates[paired], hits.first[which], hits.last[which]
    is_outside = (positions < first) | (positions > last) | (first == last)
    distances = positions - np.where(positions < first, first, last)
    partners = Partners(which[is_outside], positions[is_outside], distances[is_outside])
    return paired[is_outside], partners


class MatchedPairs(TextPairs):
    @abstractmethod
    def pairs_in(self, batch: Batch) -> tuple[Numbers, Numbers]:
        """The positions of each word, ascending, and of its collocate. No pair is there twice."""

    def partners(self, hits: Hits) -> Iterator[Partners]:
        yield partners_among(hits, *self.pairs_in(hits.batch))[1]

    def _rows(self, by_unit: bool) -> Iterator[pa.Table]:
        ids = pa.int64() if self.is_tagged else pa.int32()
        columns = {"word_id": ids, "collocate_id": ids}
        if by_unit:
            columns["unit_id"] = pa.int32()
        schema = pa.schema(columns)
        yield schema.empty_table()
        for batch in batches(self.executor, self.view):
            pairs = self.pairs_in(batch)
            values = [batch.ids(is_tagged=self.is_tagged, at=positions) for positions in pairs]
            if by_unit:
                values.append(batch.unit_ids(pairs[1]))
            yield pa.table(values, schema=schema)

    @cached_property
    def _counts(self) -> Step:
        matched = self.steps.add("matched", Supplied(lambda: self._rows(by_unit=False)))
        return self.steps.add("tallied", macro("pair_counts", matched), materialized=True)

    @cached_property
    def _in_units(self) -> Step:
        return self.steps.add("matched", Supplied(lambda: self._rows(by_unit=True)))

    def cooccurrences(self, nodes: Step | None = None) -> Step:
        return self.steps.where("of_nodes", self._in_units, among("word_id", nodes))

    def margins(self) -> Step:
        sums = macro("counted_margins", self._counts, self.frequencies)
        return self.steps.add("sums", sums, materialized=True)

    def counts(self, words: Step | None = None, collocates: Step | None = None) -> Step:
        return self.steps.where("wanted", self._counts, among_both(words, collocates))

    def unit_margins(self) -> Step:
        counts = self.steps.add("by_unit", macro("unit_counts", self._in_units), materialized=None)
        return self.steps.add(
            "unit_sums", macro("counted_margins", counts, self.unit_frequencies())
        )

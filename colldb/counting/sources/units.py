"""Words that share a *unit*, a sentence or a document: what `--segment` counts."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from colldb.counting.plan import Units
from colldb.counting.sources.base import among
from colldb.counting.sources.text import Partners, TextPairs
from colldb.errors import UsageError
from colldb.ingest.text.stream import Numbers, running_total, runs
from colldb.query.hits import Hits
from colldb.query.view import CorpusView, SqlExecutor
from colldb.store.steps import Step, Steps, call, macro, rows_of

_TOKENS_AT_ONCE = 1 << 20


class UnitPairs(TextPairs):
    """A unit counts once, so the counts of words do not add up to those of a pool. Each side of a
    table is therefore given as its *holdings*, which the macro `unit_tokens` describes."""

    def __init__(self, executor: SqlExecutor, steps: Steps, view: CorpusView, units: Units) -> None:
        super().__init__(executor, steps, view)
        self.unit = units.name
        self.caption = f"{view.caption}; {units}"

    @property
    def is_symmetric(self) -> bool:
        return True

    def partners(self, hits: Hits) -> Iterator[Partners]:
        return self.partners_where(hits, np.ones(len(hits.segment), bool))

    def partners_where(self, hits: Hits, is_wanted: Numbers) -> Iterator[Partners]:
        """Only the wanted tokens of a unit are read for each of its hits."""
        wanted = np.flatnonzero(is_wanted)
        opening, closing = hits.segment.units(hits.first, self.unit)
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
        return self.steps.add("in_units", macro("unit_tokens", self.view.whole_stream(self.steps)))

    def holdings(self, terms: Step | None = None, *, is_pooled: bool = False) -> Step:
        """Those of all terms, of some, or of the members of pools."""
        if is_pooled:
            return self.steps.add("holdings", macro("pooled_holdings", self._tokens, terms))
        return self.steps.where("holdings", self._tokens, among("term_id", terms))

    def once_each(self, holdings: Step) -> Step:
        return self.steps.add("once_each", macro("unit_members", holdings), materialized=None)

    @cached_property
    def totals(self) -> Step:
        """`document_id, n`."""
        chosen = self.steps.add("counted_documents", self.view.documents.rows("document_id"))
        return self.steps.add("totals", macro("unit_totals", self.view.stream, chosen, self.unit))

    def margins(self) -> Step:
        sums = macro("unit_marginals", self.once_each(self.holdings()), self.totals)
        return self.steps.add("marginals", sums, materialized=True)

    def marginals(self) -> Step:
        return self.margins()

    def document_margins(self) -> Step:
        return self.in_documents(self.holdings())

    def in_documents(self, holdings: Step) -> Step:
        """`document_id, term_id, freq, f1, f2`."""
        sums = macro("document_unit_margins", self.once_each(holdings))
        return self.steps.add("document_sums", sums)

    def meetings(self, rows: Step, columns: Step, *, is_few: bool) -> Step:
        """`document_id, word_id, collocate_id` for each unit that has both, from two holdings."""
        if not is_few:
            self._check_size(self.once_each(rows), self.once_each(columns))
        return self.steps.add("meetings", macro("unit_meetings", rows, columns))

    def cooccurrences(self, nodes: Step | None = None) -> Step:
        if nodes is not None:
            return self.meetings(self.holdings(nodes), self.holdings(), is_few=True)
        return self._all_pairs(None)

    def _all_pairs(self, terms: Step | None) -> Step:
        members = self.once_each(self.holdings(terms))
        self._check_size(members, members)
        return self.steps.add("meetings", macro("unit_pairs", members))

    def counts(self, words: Step | None = None, collocates: Step | None = None) -> Step:
        assert words is collocates
        return self.tallied(self._all_pairs(words))

    def whole(self, words: Step | None = None, collocates: Step | None = None) -> Step:
        if words is collocates:
            return super().whole(words, collocates)
        sides = self.holdings(words), self.holdings(collocates)
        return self.tallied(self.meetings(*sides, is_few=False))

    def tallied(self, meetings: Step) -> Step:
        return self.steps.add("tallied", macro("pair_counts", meetings), materialized=None)

    def _check_size(self, rows: Step, columns: Step) -> None:
        bound = macro("unit_pair_bound", rows, columns, rows is columns)
        query = self.steps.finish(rows_of(bound, "pairs", call("most_unit_pairs")))
        ((pairs, most),) = self.executor.rows(query)
        if pairs > most:
            shorter = ", or use --segment sentence" if self.unit == "document" else ""
            raise UsageError(
                f"These {self.unit}s hold {pairs:,} pairs of words, and the limit is {most:,}. "
                "Where the command takes them, pair fewer words with --min-word-freq, "
                "--max-word-freq or --stopwords; lrc counts its candidates before those. Or take "
                f"a --subcorpus, ask for one word's `collocates`{shorter}."
            )

"""The hits that a concordance keeps, as rows that say where each stands."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from colldb.counting.plan import WIDE
from colldb.counting.sources import paired
from colldb.errors import UsageError, flag
from colldb.options import Bounded, Concordance, Cql, Pairing
from colldb.query.hits import Hits
from colldb.query.parsing import Parsed, parse_query
from colldb.reports.concordance import aligned, near, order
from colldb.reports.concordance.searches import Searches
from colldb.reports.examples import FEATURES, ExampleScorer
from colldb.reports.lines import SENTENCE_ENDS, sentences_of, shown_names
from colldb.reports.planning import plan_of, view_of
from colldb.store.database import Database
from colldb.store.steps import Steps

_MOST_HELD_BYTES = 32 << 20  # more rows than this are searched for again


class Tally(NamedTuple):
    hits: int
    kept: int  # by --near, --aligned and their opposites
    untranslated: int  # hits that --aligned or --not-aligned left out for having no other side


class KeptHits:
    """Tables of `document_id, unit_id, opening, closing`, in the order of the text. Further columns are
    `hits` for --near, `near` with their addresses, the sentence's ends, and what --sort goes by."""

    def __init__(
        self,
        executor: Database,
        query: str | Parsed,
        options: Concordance,
        partner: Parsed | None = None,
    ) -> None:
        """A `partner` is --near, parsed already."""
        _check_nearness(options)
        self._executor, self._options = executor, options
        self.shown = shown_names(executor, options.show)
        within = options.segment or options.within
        self.view = view_of(executor, Steps(), options, within, divided_by=self.shown)
        if options.segment and self.view.kind:
            self.view = replace(self.view, spans=self.view.spans.inside(executor, self.view.kind))
        if not isinstance(query, Parsed):
            query = parse_query(executor, self.view, query, options.cql)
        self.query = query
        searches = Searches(executor, self.view, options)
        self.near = partner or searches.further(options.near, flag("near"))
        self.not_near = searches.further(options.not_near, flag("not_near"))
        self._search = searches.of(self.query)
        self._wanted = self.near and searches.of(self.near)
        self._unwanted = self.not_near and searches.of(self.not_near)
        self.other: aligned.OtherSide | None = None
        if aligned.is_asked_for(options):
            self.other = aligned.OtherSide(executor, self._search, options)
        if self.near or self.not_near:
            self._pairs = paired(executor, Steps(), self.view, plan_of(executor, options, WIDE))
        self.has_addresses = bool(self.near and (options.mark or options.show_near))  # of its hits
        self._held: list[pa.Table] | None = None

    @cached_property
    def scorer(self) -> ExampleScorer:
        return ExampleScorer(self._executor, self.view)

    @cached_property
    def schema(self) -> pa.Schema:
        columns = {
            "document_id": pa.int32(),
            "unit_id": pa.int32(),
            "opening": pa.int64(),
            "closing": pa.int64(),
        }
        if self.near:
            columns["hits"] = pa.int64()
        if self.has_addresses:
            columns["near"] = pa.list_(pa.int64())
        if self._options.sentence or self._options.sort == "good":
            columns |= dict.fromkeys(SENTENCE_ENDS, pa.int64())
        if self._options.sort == "good":
            columns |= FEATURES
        elif self._options.sort != "position":
            columns |= dict.fromkeys(order.KEYS, pa.int32())
        return pa.schema(columns)

    @cached_property
    def tally(self) -> Tally:
        found = kept = untranslated = size = 0
        held = []
        for hits in self._hits():
            found += len(hits)
            if self.other and self.other.conditions:
                untranslated += int(self.other.lacks(hits.batch.document_ids(hits.first)).sum())
            for spans in self._kept(hits):
                kept, size = kept + len(spans), size + spans.nbytes
                if size <= _MOST_HELD_BYTES:
                    held.append(spans)
        if size <= _MOST_HELD_BYTES:
            self._held = held
        return Tally(found, kept, untranslated)

    def __iter__(self) -> Iterator[pa.Table]:
        if self._held is not None:
            return iter(self._held)
        return (spans for hits in self._hits() for spans in self._kept(hits))

    def _hits(self) -> Iterator[Hits]:
        if self.near or self.not_near or SENTENCE_ENDS[0] in self.schema.names:
            return iter(self._search)
        return self._search.with_neighbours(len(order.KEYS))

    def _kept(self, hits: Hits) -> Iterator[pa.Table]:
        if self.other:
            hits = hits[self.other.passes(hits.batch.document_ids(hits.first))]
        if self._unwanted and len(hits) and len(others := self._unwanted.in_batch(hits.batch)):
            hits = near.apart(self._pairs, hits, others)
        if not len(hits):
            return
        if not self._wanted:
            yield self._rows(hits)
        elif len(others := self._wanted.in_batch(hits.batch)):
            for met in near.meetings(self._pairs, hits, others):
                if self.has_addresses:
                    yield self._rows(met.hits, met.counts, met.addresses())
                else:
                    yield self._rows(met.hits, met.counts)

    def _rows(self, hits: Hits, *nearness: object) -> pa.Table:
        batch = hits.batch
        opening = batch.addresses(hits.first)
        closing = opening + (hits.last - hits.first)
        columns = [
            batch.document_ids(hits.first),
            batch.unit_ids(hits.first),
            opening,
            closing,
            *nearness,
        ]
        if self._options.sentence or self._options.sort == "good":
            columns += map(batch.addresses, sentences_of(hits))
        if self._options.sort == "good":
            columns += self.scorer.features(hits, np.zeros(len(hits), np.int64))
        elif self._options.sort != "position":
            columns += order.words_beside(hits, self._options.sort, self.view.within)
        return pa.table(columns, schema=self.schema)


def _check_nearness(options: Concordance) -> None:
    ways = options.given(Pairing).keys() - options.given(Bounded).keys() - options.given(Cql).keys()
    if ways and options.near is None and options.not_near is None:
        raise UsageError(
            f"{flag(min(ways))} says where to look for the word in {flag('near')} or "
            f"{flag('not_near')}. Add one."
        )
    if options.mark and options.near is None and not aligned.is_asked_for(options):
        raise UsageError(
            f"{flag('mark')} goes around the word in {flag('near')}. Add that, or {flag('to')} to "
            "mark a translation."
        )
    if options.show_near and options.near is None:
        raise UsageError(f"{flag('show_near')} shows the word in {flag('near')}. Add that.")

"""The steps from a text to its n-grams or frames, their counts, and their splits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import pyarrow as pa

from colldb.counting.scoring import Scores
from colldb.errors import UsageError, flag
from colldb.query.search import Search
from colldb.query.view import CorpusView
from colldb.store.expressions import Expression, column, func, sql
from colldb.store.steps import Step, Steps, call, macro, rows_of
from colldb.store.supplied import Supplied

MOST_WORDS = 12
_SIFTED_BELOW = 1e-5  # of the tokens; a higher floor leaves too few starts for a second pass to pay
_EDGES = pa.schema({"opening": pa.int64(), "closing": pa.int64()})


@dataclass(frozen=True)
class Shape:
    """Which sequences to count."""

    shortest: int
    longest: int
    open_slots: bool = False

    @classmethod
    def parse(cls, length: object, open_slots: bool = False) -> Self:
        found = re.fullmatch(r"\s*(\d{1,9})\s*(?:[-–]\s*(\d{1,9})\s*)?", str(length))
        if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]) <= MOST_WORDS:
            raise UsageError(
                f"{flag('length')} takes a number from 1 to {MOST_WORDS}, or a range "
                f"such as 3-5, not {length!r}."
            )
        shortest, longest = int(found[1]), int(found[2] or found[1])
        if open_slots and longest < 3:
            raise UsageError(
                f"A frame has a word on each side of its slot. Try {flag('length', 3)}."
            )
        return cls(max(shortest, 3) if open_slots else shortest, longest, open_slots)

    def __str__(self) -> str:
        sizes = "-".join(map(str, sorted({self.shortest, self.longest})))
        kind = "frames" if self.open_slots else "sequences"
        return f"{kind} of {sizes} {'word' if self.longest == 1 else 'words'}"


def _constant(given: int | bool) -> Expression:
    """Written into the query, so that DuckDB leaves out the branches that it rules out."""
    return sql(f"{given}")


class Sequences:
    """Adds steps whose rows have `ids`, a list of terms in which an open slot is 0."""

    def __init__(self, steps: Steps, view: CorpusView, shape: Shape, one_block_in: int = 1) -> None:
        """`one_block_in` thins the text out to a sample."""
        self._steps, self._view, self._shape = steps, view, shape
        self._shortest, self._longest = _constant(shape.shortest), _constant(shape.longest)
        self._sizes = self._shortest, self._longest
        self._slots = call("open_places", self._longest, shape.open_slots)
        stream, self._tokens = view.stream, view.spans.tokens // one_block_in
        if one_block_in > 1:
            stream = steps.where("sample", stream, [sql(f"block_id % {one_block_in:d} = 0")])
        padded = macro("ngram_blocks", stream, self._longest)
        self._blocks = steps.add("padded", padded, materialized=True)

    def counted(self, min_freq: int = 1, min_docs: int = 1, among: Step | None = None) -> Step:
        """`ids, freq, docs` of all sequences, or of those `among` some. Frames also have `variants`
        and `fillers`."""
        steps, floor = self._steps, _constant(max(min_freq, min_docs))
        opening = self._blocks, self._slots, self._shortest
        if among is None:
            bins = call("bins_for", _constant(self._tokens), self._slots, floor)
            full = macro("frequent_bins", *opening, floor, bins)
            frequent = steps.add("frequent_bins", full, materialized=True)
            starts = steps.add("starts", macro("frequent_starts", *opening, floor, bins, frequent))
        else:
            starts = steps.add("starts", macro("starts_of", *opening, among))
        sifts = 1 < max(min_freq, min_docs) < self._tokens * _SIFTED_BELOW
        least = floor, _constant(min_docs)
        counts = rows_of(macro("ngram_counts", starts, *self._sizes, *least, sifts))
        if among is not None:
            counts = counts.where(column("ids").in_(rows_of(among, "ids")))
        counted = steps.add("counted", counts, materialized=True)
        if not self._shape.open_slots:
            return counted
        frames = macro("with_fillers", counted, starts, *self._sizes)
        return steps.add("frames", frames, materialized=True)

    def by_unit(self, among: Step) -> Step:
        """`ids, unit_id, freq` of some sequences, and perhaps of others."""
        opening = self._blocks, self._slots, self._shortest
        starts = self._steps.add("starts", macro("starts_of", *opening, among))
        return self._steps.add("in_units", macro("unit_ngrams", starts, *self._sizes))

    def holding(self, search: Search) -> Step:
        """The sequences that hold a hit somewhere."""

        def edges() -> Iterator[pa.Table]:
            yield _EDGES.empty_table()
            for hits in search:
                ends = [hits.batch.addresses(end) for end in (hits.first, hits.last)]
                yield pa.table(ends, schema=_EDGES)

        hits = self._steps.add("hits", Supplied(edges))
        held = macro("holding_hits", self._blocks, self._slots, *self._sizes, hits)
        return self._steps.add("holding", held, materialized=True)

    def splits(self, counted: Step, scores: Scores, alpha: float) -> Step:
        """A contingency relation, with a row for each cut of each sequence."""
        steps, words = self._steps, self._view.frequencies(self._steps)
        slots = call("part_places", self._longest, self._shape.open_slots)
        cuts = macro("ngram_splits", counted, self._blocks, words, slots, self._longest, alpha)
        splits = steps.add("splits", cuts)
        if not scores.takes_candidates:
            return splits
        every = steps.add("all_starts", macro("ngram_starts", self._blocks, self._slots, sql("0")))
        return steps.add("splits", macro("with_ngram_candidates", splits, every, *self._sizes))

    def scored(self, counted: Step, scores: Scores, alpha: float) -> Step:
        """The counted sequences, with each measure at its weakest split."""
        if not scores.shown:
            return counted
        steps, splits = self._steps, self.splits(counted, scores, alpha)
        each = steps.add("split_scores", rows_of(splits, sql("ids AS scored_ids"), *scores.calls()))
        least = (func.min(column(name)).label(name) for name in scores.shown)
        weakest = rows_of(each, "scored_ids", *least).group_by(column("scored_ids"))
        joined = counted.outerjoin(steps.add("weakest", weakest), sql("scored_ids = ids"))
        return steps.add("scored", joined, materialized=True)

    def named(self, counted: Step) -> Step:
        """Adds `ngram, length, per_million`."""
        tokens = _constant(self._view.spans.tokens)
        return self._steps.add("named", macro("named_ngrams", counted, tokens))

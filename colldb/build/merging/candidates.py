"""Finds the candidates of a batch that a round's list would join."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colldb.counting.plan import ADJACENT, Pattern
from colldb.counting.sources import paired
from colldb.counting.sources.matched import MatchedPairs
from colldb.options import Pairing
from colldb.query.batches import Batch
from colldb.query.view import CorpusView
from colldb.reports.planning import plan_of
from colldb.store.session import Session
from colldb.store.steps import Steps
from colldb.text.stream import Numbers


class Candidates(NamedTuple):
    starts: Numbers
    sizes: Numbers
    priorities: Numbers


# It has read all that it needs, so it can run on any thread.
CandidateSearch = Callable[[], Candidates]


class ListedPairs:
    """The pairs of a pattern or a relation whose words are in the list."""

    def __init__(
        self, session: Session, view: CorpusView, how: dict[str, Any], listed: pa.Table
    ) -> None:
        """`how` holds the options that pair tokens, and `listed` has `parts, priority`."""
        plan = plan_of(session, Pairing.parse(Pairing.pick(how)), ADJACENT, strict=False)
        source = paired(session, Steps(), view, plan, strict=False)
        assert isinstance(source, MatchedPairs)
        self._source, self._is_pattern = source, isinstance(plan.pairing, Pattern)
        self._keys = _keys(_part(listed["parts"], 0), _part(listed["parts"], 1))
        self._priorities = listed["priority"].to_numpy()

    def search_of(self, batch: Batch) -> CandidateSearch:
        return partial(self._candidates, batch.values(), *self._source.pairs_in(batch))

    def _candidates(self, ids: Numbers, words: Numbers, collocates: Numbers) -> Candidates:
        found, entries = _looked_up(_keys(ids.take(words), ids.take(collocates)), self._keys)
        words, collocates = words[found], collocates[found]
        sizes = np.abs(collocates - words) + 1
        # The words of a relation make a unit only side by side.
        is_unit = sizes > 1 if self._is_pattern else sizes == 2
        starts = np.minimum(words, collocates)
        return Candidates(starts[is_unit], sizes[is_unit], self._priorities[entries[is_unit]])


class ListedExpressions:
    """A list may be far longer than a query, so all its entries are followed at once, word by word."""

    def __init__(self, view: CorpusView, listed: pa.Table) -> None:
        self._within = view.within
        # For each length from 2: the beginnings that are so long, and the priority of each that is
        # a whole expression, or else 0. A beginning is a shorter one's number, and one more word.
        self._levels: list[tuple[Numbers, Numbers]] = []
        numbers, size = _part(listed["parts"], 0), 2
        while len(listed):
            beginnings = _keys(numbers, _part(listed["parts"], size - 1))
            keys, numbers = np.unique(beginnings, return_inverse=True)
            goes_on = pc.list_value_length(listed["parts"]).to_numpy() > size
            priorities = np.zeros(len(keys), np.int64)
            priorities[numbers[~goes_on]] = listed["priority"].to_numpy()[~goes_on]
            self._levels.append((keys, priorities))
            listed, numbers, size = listed.filter(goes_on), numbers[goes_on], size + 1

    def search_of(self, batch: Batch) -> CandidateSearch:
        return partial(self._candidates, batch.values(), batch.starts(self._within))

    def _candidates(self, ids: Numbers, is_cut: Numbers) -> Candidates:
        starts, numbers = np.arange(len(ids), dtype=np.int32), ids
        parts = [Candidates(starts[:0], starts[:0], starts[:0])]
        for size, (keys, priorities) in enumerate(self._levels, 2):
            has_room = ~is_cut[starts + size - 1]
            starts, numbers = starts[has_room], numbers[has_room]
            found, numbers = _looked_up(_keys(numbers, ids[starts + size - 1]), keys)
            starts = starts[found]
            whole = np.flatnonzero(priorities[numbers])
            parts.append(
                Candidates(starts[whole], np.full(len(whole), size), priorities[numbers[whole]])
            )
        return Candidates(*map(np.concatenate, zip(*parts, strict=True)))


def _part(parts: pa.ChunkedArray, place: int) -> Numbers:
    return pc.list_element(parts, place).to_numpy()


def _keys(first: Numbers, second: Numbers) -> Numbers:
    """Two ids as one number."""
    return (first.astype(np.int64) << 32) | second


def _looked_up(keys: Numbers, listed: Numbers) -> tuple[Numbers, Numbers]:
    """The places of the keys that are listed, and their places in the list."""
    places = pc.index_in(keys, pa.array(listed)).fill_null(-1).to_numpy()
    found = np.flatnonzero(places >= 0)
    return found, places[found]

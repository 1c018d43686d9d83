"""Where the regions that a query asks for lie in a batch, and how matches are held against them."""

from functools import cached_property

import numpy as np

from colldb.query import regions
from colldb.query.batches import Batch
from colldb.query.regions import Column, Layer
from colldb.query.tree import And, Condition, Not, Or, Regions, Valued
from colldb.query.view import CorpusView
from colldb.query.vocabulary import Vocabulary
from colldb.store.executor import SqlExecutor
from colldb.text.stream import Numbers


class Wholes:
    """Stretches of a batch, which may nest and overlap, in the order of their first positions."""

    def __init__(self, first: Numbers, last: Numbers) -> None:
        self.first, self.last = first, last

    @cached_property
    def _reached(self) -> Numbers:
        return np.append(np.maximum.accumulate(self.last), -1)

    @cached_property
    def _soonest_end(self) -> Numbers:
        return np.append(np.minimum.accumulate(self.last[::-1])[::-1], np.iinfo(np.int32).max)

    def hold(self, first: Numbers, last: Numbers) -> Numbers:
        """Whether each of some matches lies within one."""
        return self._reached[np.searchsorted(self.first, first, "right") - 1] >= last

    def lie_in(self, first: Numbers, last: Numbers) -> Numbers:
        """Whether each of some matches contains one."""
        return self._soonest_end[np.searchsorted(self.first, first)] <= last


class RegionFinder:
    def __init__(
        self,
        executor: SqlExecutor,
        view: CorpusView,
        vocabulary: Vocabulary,
        asked: Regions,
        strict: bool,
    ) -> None:
        """Without `strict`, the corpus may have lost the kind or an attribute."""
        self._executor, self._layer, self._strict = (
            executor,
            Layer(view.layer, view.is_merged),
            strict,
        )
        self._vocabulary = vocabulary
        self._kind = regions.find_kind(executor, asked.kind) or asked.kind
        if strict:
            regions.kind_named(executor, asked.kind)
        every = regions.extents(executor, self._layer, Column(self._kind))
        is_kept = np.ones(len(every.first), bool)
        if asked.condition is not None:
            is_kept = self._holds(asked.condition)
        first, last = every.first[is_kept], every.last[is_kept]
        is_new = (np.diff(first, prepend=0) != 0) | (np.diff(last, prepend=0) != 0)
        self._first, self._last = first[is_new], last[is_new]

    def in_batch(self, batch: Batch) -> Wholes:
        here = slice(*np.searchsorted(self._first, [batch.first_address, batch.last_address + 1]))
        return Wholes(batch.positions(self._first[here]), batch.positions(self._last[here]))

    def _holds(self, condition: Condition) -> Numbers:
        match condition:
            case Not(inner):
                return ~self._holds(inner)
            case And(conditions):
                return np.logical_and.reduce([*map(self._holds, conditions)])
            case Or(conditions):
                return np.logical_or.reduce([*map(self._holds, conditions)])
        assert isinstance(condition, Valued)
        name = condition.name
        if self._strict or name == "who":
            name = regions.attribute_named(self._executor, self._kind, name)
        described = regions.extents(self._executor, self._layer, Column(self._kind, name))
        return np.append(self._vocabulary.fit(condition, described.values), False)[described.codes]

"""Permutes units among their groups, and adds up each side's counts for each permutation."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

MOST_BUNDLES = 4000  # more units than this are permuted in bundles
_SHARED = 0  # the label of a unit that is on both sides
_MOST_CELLS = 1_000_000  # permutations times items, in one query
_SEED = 0

Array = NDArray[Any]


class Sums(NamedTuple):
    """One group against the rest, for some items: a row for each permutation, and in it each item."""

    group: int
    items: slice
    sides: pa.Table


class Tallies:
    """Counts by unit. `rows` have `group_id, test_id, item` and the counts. Each unit has
    rows with a NULL item for its totals, and `totals` names each count's total."""

    def __init__(self, rows: pa.Table, totals: Mapping[str, str]) -> None:
        self._totals = totals
        items = rows["item"].combine_chunks().dictionary_encode()
        self.items = items.dictionary
        numbers = items.indices.fill_null(-1).to_numpy()
        ids, units = np.unique(rows["test_id"].to_numpy(), return_inverse=True)
        groups = rows["group_id"].to_numpy()

        labels = np.zeros(len(ids), np.int16)
        labels[units] = groups
        labels[units[groups != labels[units]]] = _SHARED
        self.units = len(ids)
        found, sizes = np.unique(
            np.unique([groups[numbers < 0], units[numbers < 0]], axis=1)[0], return_counts=True
        )
        self.sizes: dict[int, int] = dict(zip(found.tolist(), sizes.tolist(), strict=True))

        # A shared unit has its rows twice.
        once = np.flatnonzero((labels[units] != _SHARED) | (groups == 1))
        order = once[np.argsort(numbers[once], kind="stable")]
        bundle_ids, self._labels = _bundled(labels)
        self._numbers, self._bundles = numbers[order], bundle_ids[units[order]]
        self._counts = {name: rows[name].to_numpy()[order] for name in totals}

    def permutations(self, most: int) -> Array:
        """The true permutation, and then others: all that there are, or as many as make `most`."""
        labels = self._labels
        first = int((labels == 1).sum())
        if set(labels.tolist()) == {1, 2} and math.comb(len(labels), first) <= most:
            chosen = np.array(list(combinations(range(len(labels)), first)))
            every = np.full((len(chosen), len(labels)), 2, np.int16)
            np.put_along_axis(every, chosen, 1, axis=1)
            return every
        others = np.random.default_rng(_SEED).permuted(np.tile(labels, (most - 1, 1)), axis=1)
        return np.vstack([labels, others])

    def sums(self, permutations: Array, groups: Sequence[int]) -> Iterator[Sums]:
        """Each count and total as NAME_a and NAME_b, and each row's `place`."""
        step = max(1, _MOST_CELLS // len(permutations))
        shared = (permutations == _SHARED).astype(float) if _SHARED in self._labels else None
        for group in groups:
            own = (permutations == group).astype(float)
            for start in range(0, len(self.items), step):
                items = slice(start, min(start + step, len(self.items)))
                width = items.stop - start
                columns = {"place": np.arange(len(permutations) * width, dtype=np.int32)}
                for count, total in self._totals.items():
                    for name, wanted in ((count, items), (total, slice(-1, 0))):
                        sides = _sides(self._by_bundle(count, wanted), own, shared)
                        for side, sums in zip("ab", sides, strict=True):
                            spread = np.broadcast_to(sums, (len(permutations), width))
                            columns[f"{name}_{side}"] = spread.ravel()
                yield Sums(group, items, pa.table(columns))

    def _by_bundle(self, count: str, items: slice) -> Array:
        """A row a bundle, and a column an item."""
        rows = slice(*np.searchsorted(self._numbers, [items.start, items.stop]))
        height, width = len(self._labels), items.stop - items.start
        places = self._bundles[rows] * width + self._numbers[rows] - items.start
        return np.bincount(places, self._counts[count][rows], height * width).reshape(height, width)


def _sides(counts: Array, own: Array, shared: Array | None) -> tuple[Array, Array]:
    only_a = own @ counts
    a = only_a if shared is None else only_a + shared @ counts
    return a, counts.sum(axis=0) - only_a


def _bundled(labels: Array) -> tuple[Array, Array]:
    """Each unit's bundle, and each bundle's label, in rising order. A bundle is one unit, or
    some of one label that are drawn at random."""
    size = math.ceil(len(labels) / MOST_BUNDLES)
    random = np.random.default_rng(_SEED)
    bundle_ids = np.zeros(len(labels), np.int64)
    bundle_labels: list[int] = []
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        if size > 1:
            random.shuffle(members)
        bundles = math.ceil(len(members) / size)
        bundle_ids[members] = len(bundle_labels) + np.arange(len(members)) % bundles
        bundle_labels += [label] * bundles
    return bundle_ids, np.array(bundle_labels, np.int16)

"""Finds some words of a text again in its next version, or finds that one cannot be sure.

An old and a new occurrence of the words are one if they share more context than either shares with
any other occurrence: no less on the left, no less on the right, and more on one side. So a word is
never placed where its left side speaks for one occurrence and its right for another. Their
neighbourhoods must also be alike, lest the words be gone and have come up elsewhere.
"""

import operator
from difflib import SequenceMatcher

import numpy as np

from colldb.text.stream import Numbers

_NEAR, _FAR = 4, 8  # words on each side, of which most must agree, or all of one side
_MOST_RIVALS = 1000  # that are paired off one by one
_BASE = np.uint64(0x9E3779B97F4A7C15)
_EDGE = -1


class Versions:
    """Two texts as ids from 0, each with the places where its documents start."""

    def __init__(
        self, old: Numbers, new: Numbers, old_starts: Numbers, new_starts: Numbers
    ) -> None:
        self._is_same = np.array_equal(old, new)
        if self._is_same:
            return
        # One sequence holds both, between three ids that equal no other.
        self._ids = np.concatenate([[-2], old, [-3], new, [-4]]).astype(np.int64)
        self._new = len(old) + 2  # where that text starts
        self._ends = np.array([1, self._new - 1, self._new, len(self._ids) - 1])
        self._edges = np.sort(np.r_[self._ends, old_starts + 1, new_starts + self._new])
        self._powers = np.cumprod(np.full(len(self._ids), _BASE))
        mixed = (self._ids + 5).astype(np.uint64) * _BASE
        weighted = (mixed ^ (mixed >> np.uint64(29))) * self._powers
        self._sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(weighted)])
        self._order = np.argsort(self._ids, kind="stable")
        self._sorted = self._ids[self._order]
        self._phrases: dict[bytes, _Phrase] = {}

    def find(self, start: int, size: int) -> int | None:
        """Where the old text's words from `start` on stand in the new."""
        if self._is_same:
            return start
        words = self._ids[start + 1 : start + 1 + size]
        if (name := words.tobytes()) not in self._phrases:
            low, high = np.searchsorted(self._sorted, [words[0], words[0] + 1])
            places = self._order[low:high]
            places = places[self._are_equal(np.full(len(places), start + 1), places, size)]
            is_old = places < self._new
            self._phrases[name] = _Phrase(self, size, places[is_old], places[~is_old])
        found = self._phrases[name].partner(start + 1)
        return None if found is None else found - self._new

    def _are_equal(self, one: Numbers, other: Numbers, size: Numbers | int) -> Numbers:
        """Whether the runs from two places on are the same, by a rolling hash."""
        last = len(self._ids)
        fits = (np.minimum(one, other) >= 0) & (np.maximum(one, other) + size <= last)
        one, other, size = one * fits, other * fits, size * fits
        return fits & (
            (self._sums[one + size] - self._sums[one]) * self._powers[other]
            == (self._sums[other + size] - self._sums[other]) * self._powers[one]
        )

    def shared(self, place: int, others: Numbers, *, leftwards: bool) -> Numbers:
        """How many words each of the others has in common with a place: from it on, or before it."""
        lengths, steps = np.zeros(len(others), np.int64), np.ones(len(others), np.int64)
        active = np.arange(len(others))
        while len(active):
            step = steps[active]
            offset = -lengths[active] - step if leftwards else lengths[active]
            is_equal = self._are_equal(place + offset, others[active] + offset, step)
            lengths[active] += step * is_equal
            steps[active] = np.where(is_equal, step * 2, step // 2)
            active = active[steps[active] > 0]
        return lengths

    def anchored(self, old: Numbers, new: Numbers, size: int) -> dict[int, int]:
        """The occurrences whose wider context stands just once in each version."""
        unique = []
        for places in (old, new):
            places = places[(places >= _FAR) & (places + size + _FAR <= len(self._ids))]
            first = places - _FAR
            runs = self._sums[places + size + _FAR] - self._sums[first]
            hashes = runs * self._powers[len(self._ids) - 1 - first]
            values, at, times = np.unique(hashes, return_index=True, return_counts=True)
            unique.append((values[times == 1], places[at[times == 1]]))
        _, in_old, in_new = np.intersect1d(unique[0][0], unique[1][0], True, True)
        return dict(zip(unique[0][1][in_old].tolist(), unique[1][1][in_new].tolist(), strict=True))

    def are_alike(self, old: int, new: int, size: int) -> bool:
        """In the whole texts, and within their documents. An edge counts as a word."""
        whole = self._ids[1 : self._new - 1]
        if len(whole) > size and np.array_equal(whole, self._ids[new - old + 1 :][: len(whole)]):
            return True
        for edges in (self._ends, self._edges):
            for width in (_NEAR, _FAR):
                sides = [self._around(place, size, width, edges) for place in (old, new)]
                agreeing = sum(
                    block.size
                    for one, other in zip(*sides, strict=True)
                    for block in SequenceMatcher(None, one, other).get_matching_blocks()
                )
                excess = 4 * agreeing - sum(len(side) for both in sides for side in both)
                if excess < 0 or (excess == 0 and not any(map(operator.eq, *sides))):
                    return False
        return True

    def _around(self, place: int, size: int, width: int, edges: Numbers) -> list[list[int]]:
        start = edges[np.searchsorted(edges, place, "right") - 1]
        end = edges[np.searchsorted(edges, place + size)]
        before, after = self._ids[start:place][::-1], self._ids[place + size : end]
        return [[*side[:width].tolist(), _EDGE][:width] for side in (before, after)]


class _Phrase:
    """Pairs the old and the new occurrences of some words."""

    def __init__(self, versions: Versions, size: int, old: Numbers, new: Numbers) -> None:
        self._versions, self._size = versions, size
        self._pairs = versions.anchored(old, new, size)
        self._old = np.setdiff1d(old, list(self._pairs)).astype(np.int64)
        self._new = np.setdiff1d(new, list(self._pairs.values())).astype(np.int64)
        self._has_tried_all = False

    def partner(self, old: int) -> int | None:
        if old not in self._pairs and not self._pair(old) and not self._has_tried_all:
            self._has_tried_all = True
            # A rival that has a partner of its own is a rival no more.
            while len(self._old) <= _MOST_RIVALS and sum(map(self._pair, self._old.tolist())):
                pass
        return self._pairs.get(old)

    def _pair(self, old: int) -> bool:
        new = self._closest(old, self._new)
        if new is None or self._closest(new, self._old) != old:
            return False
        if not self._versions.are_alike(old, new, self._size):
            return False
        self._pairs[old] = new
        self._old, self._new = self._old[self._old != old], self._new[self._new != new]
        return True

    def _closest(self, place: int, others: Numbers) -> int | None:
        if len(others) < 2:
            return int(others[0]) if len(others) else None
        left = self._versions.shared(place, others, leftwards=True)
        right = self._versions.shared(place + self._size, others + self._size, leftwards=False)
        best = others[(left == left.max()) & (right == right.max())]
        return int(best[0]) if len(best) == 1 else None

"""How many senses there are.

Any contexts can be cut into groups. A cut is between senses if the words on a hit's left and those
on its right tell alike to which side of it the hit belongs, in documents that had no part in finding
the cut.
"""

import numpy as np

from colldb.reports.senses.arrays import k_means, normalised
from colldb.reports.senses.contexts import Contexts
from colldb.reports.senses.space import Space
from colldb.text.stream import Numbers

FEWEST_HITS = 20
_MOST_SENSES = 8
# Correlations, set so that most words of one sense fail and most pseudo-words pass: docs/senses.md.
_LEAST_AGREEMENT, _ENOUGH_AGREEMENT = 0.36, 0.55
_SHARE_OF_USUAL = 0.9
_STANDARD_ERRORS = 4
_HALVINGS = 3
MOST_TESTED = 1500
_ENOUGH_DOCUMENTS = 10
_STRETCH = 100  # tokens that stand for a document, where those are too few


def is_everywhere(hits: int, tokens: int) -> bool:
    """The contexts of a word like `the` are the whole text, whose topics are no senses."""
    return hits > max(10_000, tokens / 500)


def split(
    space: Space, sample: Contexts, elsewhere: Contexts | None, rng: np.random.Generator
) -> Numbers:
    """A group from 0 for each hit. Groups are cut in two for as long as the cuts hold. `elsewhere`
    has random places of the corpus: where periods or genres differ much, any word's sides agree."""
    least = _LEAST_AGREEMENT
    if elsewhere is not None:
        usual = _Trial(space, elsewhere, rng).agreement(np.arange(len(elsewhere)))
        least = min(max(least, _SHARE_OF_USUAL * usual), _ENOUGH_AGREEMENT)
    trial = _Trial(space, sample, rng)
    groups, count, waiting = np.zeros(len(sample), np.int64), 1, [0]
    while waiting and count < _MOST_SENSES:
        group = waiting.pop(0)
        rows = np.flatnonzero(groups == group)
        if trial.agreement(rows) < least:
            continue
        topics = trial.topics[rows]
        groups[rows[_centred(topics) @ _cut(topics, 4, rng) > 0]] = count
        waiting += [group, count]
        count += 1
    return groups


class _Trial:
    def __init__(self, space: Space, contexts: Contexts, rng: np.random.Generator) -> None:
        self.topics, self._left, self._right = space.topics(contexts)
        self._units, self._rng = contexts.documents, rng
        if len(np.unique(self._units)) < _ENOUGH_DOCUMENTS:
            self._units = contexts.addresses // _STRETCH

    def agreement(self, rows: Numbers) -> float:
        """The mean correlation of these hits' two sides, along a cut that was found in the other
        half of the units. It is 0 where chance might give as much."""
        rows = rows[self._left[rows].any(1) & self._right[rows].any(1)]
        rows = self._rng.permutation(rows)[:MOST_TESTED]
        if len(rows) < FEWEST_HITS:
            return 0
        distinct, unit = np.unique(self._units[rows], return_inverse=True)
        correlations = []
        for _ in range(_HALVINGS):
            is_first = (self._rng.permutation(len(distinct)) % 2 == 0)[unit]
            one, other = rows[is_first], rows[~is_first]
            correlations += [self._correlation(one, other), self._correlation(other, one)]
        mean = float(np.mean(correlations))
        return mean if mean * np.sqrt(len(rows)) > _STANDARD_ERRORS else 0

    def _correlation(self, learnt: Numbers, tested: Numbers) -> float:
        if min(len(learnt), len(tested)) < FEWEST_HITS // 4:
            return 0
        cut = _cut(self.topics[learnt], 2, self._rng)
        along = np.stack([self._left[tested] @ cut, self._right[tested] @ cut])
        left, right = normalised(along - along.mean(1, keepdims=True))
        return float(left @ right)


def _centred(topics: Numbers) -> Numbers:
    return normalised(topics - topics.mean(0))


def _cut(topics: Numbers, starts: int, rng: np.random.Generator) -> Numbers:
    """The direction from one of two groups to the other."""
    one, other = k_means(_centred(topics), 2, starts, rng)
    return one - other

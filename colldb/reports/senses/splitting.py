"""How many senses there are.

Any contexts can be cut into groups. A cut is between senses if the words on a hit's left and those
on its right tell alike to which side of it the hit belongs, in documents that had no part in finding
the cut.
"""

import numpy as np

from colldb.reports.senses.arrays import k_means, normalised
from colldb.reports.senses.contexts import Contexts
from colldb.text.stream import Numbers

FEWEST_HITS = 20
_MOST_SENSES = 8
_LEAST_AGREEMENT = 0.38  # a correlation. Most words of one sense stay below it: docs/senses.md
_STANDARD_ERRORS = 4
_HALVINGS = 3
_MOST_TESTED = 1500
_ENOUGH_DOCUMENTS = 10
_STRETCH = 100  # tokens that stand for a document, where those are too few


def is_everywhere(hits: int, tokens: int) -> bool:
    """The contexts of a word like `the` are the whole text, whose topics are no senses."""
    return hits > max(10_000, tokens / 500)


def split(
    sample: Contexts, topics: Numbers, sides: tuple[Numbers, Numbers], rng: np.random.Generator
) -> Numbers:
    """A group from 0 for each hit. Groups are cut in two for as long as the cuts hold."""
    units = sample.documents
    if len(np.unique(units)) < _ENOUGH_DOCUMENTS:
        units = sample.addresses // _STRETCH
    left, right = sides
    has_both = left.any(1) & right.any(1)
    groups, count, waiting = np.zeros(len(sample), np.int64), 1, [0]
    while waiting and count < _MOST_SENSES:
        group = waiting.pop(0)
        rows = np.flatnonzero(groups == group)
        tested = rng.permutation(rows[has_both[rows]])[:_MOST_TESTED]
        if len(tested) < FEWEST_HITS:
            continue
        needed = max(_LEAST_AGREEMENT, _STANDARD_ERRORS / np.sqrt(len(tested)))
        if agreement(topics[tested], left[tested], right[tested], units[tested], rng) < needed:
            continue
        is_moved = _centred(topics[rows]) @ _cut(topics[rows], 4, rng) > 0
        groups[rows[is_moved]] = count
        waiting += [group, count]
        count += 1
    return groups


def agreement(
    topics: Numbers, left: Numbers, right: Numbers, units: Numbers, rng: np.random.Generator
) -> float:
    """The mean correlation of the two sides along a cut, found in the other half of the units."""
    distinct, unit = np.unique(units, return_inverse=True)
    correlations = []
    for _ in range(_HALVINGS):
        is_first = (rng.permutation(len(distinct)) % 2 == 0)[unit]
        for half in (is_first, ~is_first):
            if min(half.sum(), (~half).sum()) < FEWEST_HITS // 4:
                correlations.append(0.0)
                continue
            cut = _cut(topics[half], 2, rng)
            along = np.stack([left[~half] @ cut, right[~half] @ cut])
            one, other = normalised(along - along.mean(1, keepdims=True))
            correlations.append(float(one @ other))
    return float(np.mean(correlations))


def _centred(topics: Numbers) -> Numbers:
    return normalised(topics - topics.mean(0))


def _cut(topics: Numbers, starts: int, rng: np.random.Generator) -> Numbers:
    """The direction from one of two groups to the other."""
    one, other = k_means(_centred(topics), 2, starts, rng)
    return one - other

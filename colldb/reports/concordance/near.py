"""Which hits of one query have a hit of another among their partners."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from colldb.counting.sources import TextPairs
from colldb.query.hits import Hits
from colldb.text.stream import Numbers, running_total, runs


class Meetings(NamedTuple):
    """Hits that have some of the other query's near them."""

    hits: Hits
    counts: Numbers  # for each hit
    others: Hits  # the first hit's, then the second's, and so on

    def addresses(self) -> pa.ListArray:
        """For each hit, those of all the tokens of its others."""
        sizes = self.others.last - self.others.first + 1
        tokens = runs(self.others.batch.addresses(self.others.first), sizes)
        return pa.ListArray.from_arrays(running_total(sizes)[running_total(self.counts)], tokens)


def meetings(pairs: TextPairs, hits: Hits, others: Hits) -> Iterator[Meetings]:
    """In the order of the hits. One of the `others` counts once, however many of its tokens are
    partners. One that is a single token counts as it does in f12."""
    is_covered = _covered(others)
    reach = np.maximum.accumulate(others.last)
    for partners in pairs.partners_where(hits, is_covered):
        is_met = is_covered[partners.positions]
        positions = partners.positions[is_met]
        # A token may lie in several of the others.
        starts = np.searchsorted(reach, positions)
        sizes = np.searchsorted(others.first, positions, "right") - starts
        met = runs(starts, sizes)
        holds_it = others.last[met] >= np.repeat(positions, sizes)
        which, met = np.repeat(partners.hits[is_met], sizes)[holds_it], met[holds_it]

        order = np.lexsort((met, which))
        which, met = which[order], met[order]
        is_new = (np.diff(which, prepend=-1) != 0) | (np.diff(met, prepend=-1) != 0)
        counts_too = is_new | (others.first[met] == others.last[met])
        chosen, counts = np.unique(which[counts_too], return_counts=True)
        yield Meetings(hits[chosen], counts, others[met[counts_too]])


def apart(pairs: TextPairs, hits: Hits, others: Hits) -> Hits:
    """The hits that have none of the `others` near them."""
    is_covered, is_apart = _covered(others), np.ones(len(hits), bool)
    for partners in pairs.partners_where(hits, is_covered):
        is_apart[partners.hits[is_covered[partners.positions]]] = False
    return hits[is_apart]


def _covered(hits: Hits) -> Numbers:
    """Whether each token of the batch lies in a hit."""
    reach = np.maximum.accumulate(hits.last)
    first_new = np.maximum(hits.first, np.append(0, reach[:-1] + 1))
    is_covered = np.zeros(len(hits.batch), bool)
    is_covered[runs(first_new, reach - first_new + 1)] = True
    return is_covered

"""What a search finds in one batch."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from colldb.query.batches import Batch
from colldb.query.tree import OWN
from colldb.text.stream import Numbers, lists, running_total, runs


@dataclass(frozen=True)
class Hits:
    """Each hit's first and last position, and those of its labels, which are -1 where unplaced."""

    batch: Batch
    first: Numbers
    last: Numbers
    labels: Mapping[str, Numbers]
    ids: tuple[int, ...] = ()  # of each hit's tokens, if those are known to be the same for all

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, chosen: Numbers | slice) -> "Hits":
        labels = {name: positions[chosen] for name, positions in self.labels.items()}
        return Hits(self.batch, self.first[chosen], self.last[chosen], labels, self.ids)

    def room(self, within: str) -> tuple[Numbers, Numbers]:
        """The numbers of tokens before and after each hit, in its document, sentence or phrase."""
        opening, closing = self.batch.bounds(self.first, within)
        return self.first - opening, closing - self.last

    def beside(self, distance: int, within: str) -> Numbers:
        """The position at a distance from each hit, or -1. A negative distance counts left from its
        first token, and a positive one right from its last."""
        before, after = self.room(within)
        if distance < 0:
            return np.where(before >= -distance, self.first + distance, -1)
        return np.where(after >= distance, self.last + distance, -1)

    def terms(self, attribute: str = OWN) -> pa.Array:
        """For each hit, the list of its tokens' term ids."""
        sizes = self.last - self.first + 1
        if self.ids and attribute == OWN:
            return lists(np.tile(np.array(self.ids, np.int32), len(self)), running_total(sizes))
        return lists(self.batch.values(attribute)[runs(self.first, sizes)], running_total(sizes))

    def in_parts(self) -> list["Hits"]:
        """Runs of hits that have about four million tokens, to bound the room that those take."""
        cuts = np.flatnonzero(np.diff(np.cumsum(self.last - self.first + 1) >> 22)) + 1
        return [self[part] for part in map(slice, [0, *cuts], [*cuts, len(self)])]

"""What a search finds in one segment."""

from collections.abc import Mapping
from dataclasses import dataclass

from colldb.ingest.text.stream import Numbers
from colldb.query.segments import Segment


@dataclass(frozen=True)
class Hits:
    """Each hit's first and last position, and those of its labels, which are -1 where unplaced."""

    segment: Segment
    first: Numbers
    last: Numbers
    labels: Mapping[str, Numbers]

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, chosen: Numbers | slice) -> "Hits":
        labels = {name: positions[chosen] for name, positions in self.labels.items()}
        return Hits(self.segment, self.first[chosen], self.last[chosen], labels)

    def room(self, within: str) -> tuple[Numbers, Numbers]:
        """The numbers of tokens before and after each hit, in its document, sentence or phrase."""
        opening, closing = self.segment.units(self.first, within)
        return self.first - opening, closing - self.last

    def beside(self, distance: int, room: tuple[Numbers, Numbers]) -> tuple[Numbers, Numbers]:
        """Which hits have a token at a distance, and its position. A negative distance counts left
        from a hit's first token, and a positive one right from its last."""
        has_one = room[distance > 0] >= abs(distance)
        return has_one, (self.last if distance > 0 else self.first)[has_one] + distance

"""Reads the index: where some terms stand, and where they stand near each other.

It lists a token under its word, its form and its lemma alike. So it gives all the places at which a
condition on one of them holds, and perhaps more.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from colldb.query.batches import block_size
from colldb.store.executor import SqlExecutor
from colldb.store.index import ROW_OFFSETS
from colldb.text.stream import Numbers, running_total

ADDRESSES_A_BLOCK = 50_000  # are read from the index while a lone block is fetched from the file
_MOST_TO_NARROW_BY = 10_000_000  # addresses
_COUNT = "SELECT count(*) FROM positions WHERE layer = $layer AND term_id = {}"
_POSITIONS = "SELECT first_block, offsets FROM positions WHERE layer = $layer AND term_id = {}"
_AS_WORD = "SELECT coalesce(sum(freq), 0) FROM word_frequencies WHERE term_id = {}"


@dataclass(frozen=True)
class _Stretches:
    """An entry as it is stored: ascending offsets, each stretch of them from its own address."""

    each: list[tuple[int, Numbers]]

    @property
    def nbytes(self) -> int:
        return sum(offsets.nbytes for _, offsets in self.each)


@dataclass(frozen=True)
class Entry:
    """What the index has for some terms."""

    executor: SqlExecutor
    layer: str  # a merged one, or else empty
    ids: tuple[int, ...]

    def size(self) -> int:
        """A bound on its number of addresses."""
        counted = self.executor.facts(self._for_each(_COUNT), layer=self.layer)
        return ROW_OFFSETS * sum(rows for (rows,) in counted)

    def addresses(self) -> Numbers:
        def merged() -> Numbers:
            parts = [offsets + np.int64(origin) for origin, offsets in self._stretches()]
            addresses = np.concatenate([np.zeros(0, np.int64), *parts])
            if (addresses[1:] > addresses[:-1]).all():
                return addresses
            addresses.sort(kind="stable")
            return addresses[np.diff(addresses, prepend=0) > 0]

        return self.executor.remembered(("addresses", self.layer, self.ids), merged)

    def has(self, wanted: Numbers) -> Numbers:
        """Whether each of some ascending addresses is among its own, which are not worked out."""
        is_there = np.zeros(len(wanted), bool)
        for origin, offsets in self._stretches():
            ends = origin + int(offsets[0]), origin + int(offsets[-1]) + 1
            here = slice(*wanted.searchsorted(ends))
            sought = (wanted[here] - origin).astype(offsets.dtype)
            is_there[here] |= offsets.take(offsets.searchsorted(sought)) == sought
        return is_there

    def has_only_words(self) -> bool:
        """Whether the word at each address is one of the terms, and not just its form or lemma."""

        def compared() -> bool:
            as_words = sum(freq for (freq,) in self.executor.rows(self._for_each(_AS_WORD)))
            return bool(as_words == sum(len(offsets) for _, offsets in self._stretches()))

        return not self.layer and self.executor.remembered(("only words", self.ids), compared)

    def _stretches(self) -> list[tuple[int, Numbers]]:
        return self.executor.remembered(("stretches", self.layer, self.ids), self._read).each

    def _read(self) -> _Stretches:
        stretches: list[tuple[int, Numbers]] = []
        size = block_size(self.executor)
        for rows in self.executor.table(self._for_each(_POSITIONS), layer=self.layer).to_batches():
            blocks, offsets = rows["first_block"].to_numpy(), rows["offsets"].flatten().to_numpy()
            starts = running_total(pc.list_value_length(rows["offsets"]).to_numpy())[:-1]
            goes_on = (blocks[1:] == blocks[:-1]) & (offsets[starts[1:]] > offsets[starts[1:] - 1])
            firsts = np.flatnonzero(np.append(len(rows) > 0, ~goes_on))
            origins = (int(block) * size for block in blocks[firsts])
            stretches += zip(origins, np.split(offsets, starts[firsts])[1:], strict=True)
        return _Stretches(stretches)

    def _for_each(self, query: str) -> str:
        """DuckDB passes over other terms' rows for an equality, and reads them for a list."""
        return " UNION ALL ".join(map(query.format, self.ids))


@dataclass(frozen=True)
class Places:
    addresses: Numbers
    is_complete: bool  # whether all the other entries were asked

    @property
    def nbytes(self) -> int:
        return self.addresses.nbytes


def together(entry: Entry, others: Sequence[tuple[Entry, int]]) -> Places:
    """An entry's addresses that have each of some others at a distance. One is passed over if the
    text is sooner read than it."""

    def narrowed() -> Places:
        found = entry.addresses()
        for other, distance in sorted(others, key=lambda each: each[0].size()):
            if other.size() > min(len(found) * ADDRESSES_A_BLOCK, _MOST_TO_NARROW_BY):
                return Places(found, False)
            found = found[other.has(found + distance)]
        return Places(found, True)

    if not others:
        return Places(entry.addresses(), True)
    key = "together", entry.layer, entry.ids, *((other.ids, at) for other, at in others)
    return entry.executor.remembered(key, narrowed)

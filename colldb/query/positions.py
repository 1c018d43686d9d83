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
from colldb.text.stream import Numbers

ADDRESSES_A_BLOCK = 50_000  # are read from the index while a lone block is fetched from the file
_MOST_TO_NARROW_BY = 10_000_000  # addresses
_COUNT = "SELECT count(*) FROM positions WHERE layer = $layer AND term_id = {}"
_POSITIONS = "SELECT first_block, offsets FROM positions WHERE layer = $layer AND term_id = {}"
_AS_WORD = "SELECT coalesce(sum(freq), 0) FROM word_frequencies WHERE term_id = {}"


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
        return self.executor.remembered(("addresses", self.layer, self.ids), self._read)

    def has_only_words(self) -> bool:
        """Whether the word at each address is one of the terms, and not just its form or lemma."""

        def compared() -> bool:
            as_words = sum(freq for (freq,) in self.executor.rows(self._for_each(_AS_WORD)))
            return bool(as_words == len(self.addresses()))

        return not self.layer and self.executor.remembered(("only words", self.ids), compared)

    def _read(self) -> Numbers:
        rows = self.executor.table(self._for_each(_POSITIONS), layer=self.layer)
        origins = rows["first_block"].to_numpy().astype(np.int64) * block_size(self.executor)
        addresses = np.repeat(origins, pc.list_value_length(rows["offsets"]).to_numpy())
        addresses += pc.list_flatten(rows["offsets"]).to_numpy()
        if (addresses[1:] > addresses[:-1]).all():
            return addresses
        addresses.sort(kind="stable")
        return addresses[np.diff(addresses, prepend=0) > 0]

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
            theirs, wanted = other.addresses(), found + distance
            if not len(theirs):
                return Places(theirs, True)
            found = found[theirs.take(theirs.searchsorted(wanted), mode="clip") == wanted]
        return Places(found, True)

    if not others:
        return Places(entry.addresses(), True)
    key = "together", entry.layer, entry.ids, *((other.ids, at) for other, at in others)
    return entry.executor.remembered(key, narrowed)

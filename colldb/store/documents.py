"""Adds documents to the catalogue, and takes them out of every table."""

from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colldb.runtime.progress import stage
from colldb.store import codes, index
from colldb.store.session import Session
from colldb.text.stream import Numbers, running_total, strings

BLOCKS_AT_ONCE = 1 << 19
# DuckDB gives a thread 122,880 rows of a scan, which are 15 million tokens. Scans run side by side.
_BLOCKS_A_SCAN = 1 << 14

_ADJUST_FREQUENCIES = """
MERGE INTO word_frequencies AS stored
USING (
    WITH changed_blocks AS ({scans})
    SELECT term_id, $sign * freq AS freq FROM _internal.term_frequencies('changed_blocks')
) AS change USING (term_id)
WHEN MATCHED AND stored.freq + change.freq = 0 THEN DELETE
WHEN MATCHED THEN UPDATE SET freq = stored.freq + change.freq
WHEN NOT MATCHED THEN INSERT
"""
_SCAN = "SELECT words AS ids FROM blocks WHERE {which}"
_DELETE = """
DELETE FROM token_attributes
WHERE block_id IN (SELECT block_id FROM blocks SEMI JOIN leaving USING (document_id));
DELETE FROM contractions WHERE _internal.block_of(address)
IN (SELECT block_id FROM blocks SEMI JOIN leaving USING (document_id));
DELETE FROM stored_regions WHERE document_id IN (FROM leaving);
DELETE FROM without_regions WHERE document_id IN (FROM leaving);
DELETE FROM blocks WHERE document_id IN (FROM leaving);
DELETE FROM merged_blocks WHERE document_id IN (FROM leaving);
UPDATE sources SET whole = false
WHERE source IN (SELECT source FROM catalogue SEMI JOIN leaving USING (document_id));
DELETE FROM catalogue WHERE document_id IN (FROM leaving)
"""


class Arrivals:
    """Documents that a reader has described, until the writer knows their lengths. One thread may
    add to the end of the lists while another takes from their start."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._sources: list[str | None] = []
        self._widths: list[int] = []
        self._fields: list[str] = []
        self._values: list[str | None] = []

    def expect(
        self,
        source: str | None,
        names: Sequence[str],
        fields: Sequence[str],
        metadata: Sequence[Sequence[str]],
    ) -> None:
        self._names += names
        self._sources += [source] * len(names)
        self._widths += [len(fields)] * len(names)
        self._fields += list(fields) * len(names)
        self._values += list(chain.from_iterable(zip(*metadata, strict=True)))

    def record(self, session: Session, first_id: int, lengths: Numbers) -> None:
        """Catalogue the next documents."""
        count = len(lengths)
        offsets = running_total(np.array(self._widths[:count], np.int64)).astype(np.int32)
        cells = offsets[-1]
        values = pc.utf8_trim_whitespace(strings(self._values[:cells]))
        rows = {
            "document_id": np.arange(first_id, first_id + count),
            "document": strings(self._names[:count]),
            "source": strings(self._sources[:count]),
            "tokens": lengths,
            "metadata": pa.MapArray.from_arrays(
                offsets,
                strings(self._fields[:cells]),
                pc.if_else(pc.equal(values, ""), None, values),
            ),
        }
        session.insert("catalogue", pa.table(rows))
        del self._names[:count], self._sources[:count], self._widths[:count]
        del self._fields[:cells], self._values[:cells]


def next_id(session: Session) -> int:
    return session.value("SELECT coalesce(max(document_id), 0) + 1 FROM catalogue")


def renumber(session: Session, first: int, ids: Numbers) -> None:
    """Give the documents from one on these ids, which ascend."""
    old = np.arange(first, first + len(ids))
    if (is_changed := old != ids).any():
        with session.showing("renumbered", pa.table({"old": old, "new": ids}).filter(is_changed)):
            for table in ("catalogue", "blocks", "stored_regions"):
                session.run(
                    f"UPDATE {table} SET document_id = new FROM renumbered WHERE document_id = old"
                )


def of_sources(session: Session, names: Sequence[str]) -> pa.Table:
    query = "SELECT document_id FROM catalogue WHERE source IN (SELECT unnest($names))"
    return session.table(query, names=list(names))


def count_new_words(session: Session, first_block: int, last_block: int) -> None:
    for first in stage("Counting words", range(first_block, last_block + 1, BLOCKS_AT_ONCE)):
        end = min(first + BLOCKS_AT_ONCE, last_block + 1)
        bounds = pairwise([*range(first, end, _BLOCKS_A_SCAN), end])
        ranges = [f"block_id >= {start:d} AND block_id < {stop:d}" for start, stop in bounds]
        _adjust_frequencies(session, ranges, 1)


def _adjust_frequencies(session: Session, conditions: Sequence[str], sign: int) -> None:
    """Add or subtract the words of some blocks, none of which meets two of the conditions."""
    scans = " UNION ALL ".join(_SCAN.format(which=which) for which in conditions)
    session.run(_ADJUST_FREQUENCIES.format(scans=scans), sign=sign)


def remove(session: Session, document_ids: pa.Table, *, are_indexed: bool = True) -> None:
    """Take out the documents in a table with the one column `document_id`. Their codes are set
    aside, for `place_codes`."""
    with session.showing("leaving", document_ids):
        codes.set_aside(session)
        _adjust_frequencies(session, ["document_id IN (FROM leaving)"], -1)
        touched = index.touched_runs(session) if are_indexed else []
        session.run(_DELETE)
        index.renew(session, touched)

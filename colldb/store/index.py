"""The index: for each term, the blocks that hold it."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from colldb.ingest.text.stream import Numbers, lists
from colldb.store.session import Session

# A term gets one row for each run of this many blocks, which takes about 20 bytes a token to sort.
RUN_BLOCKS = 1 << 17
_RUN = "SELECT block_id, words, cased, lemmas FROM blocks WHERE block_id BETWEEN $first AND $last"


def postings(entries: Iterable[tuple[Numbers, Numbers]]) -> pa.Table:
    """The index's rows, from term ids and the id of the block that each stands in."""
    keys = np.concatenate([(terms.astype(np.int64) << 32) | blocks for terms, blocks in entries])
    keys.sort()
    keys = keys[np.concatenate([[True], keys[1:] != keys[:-1]])]
    terms = (keys >> 32).astype(np.int32)
    firsts = np.flatnonzero(np.concatenate([[True], terms[1:] != terms[:-1]]))
    block_ids = lists(keys.astype(np.int32), np.append(firsts, len(keys)))
    return pa.table({"term_id": terms[firsts], "block_ids": block_ids})


def add(session: Session, first_block: int) -> None:
    """Index the blocks from this one on."""
    last_block = session.value("SELECT coalesce(max(block_id), 0) FROM blocks")
    for first in range(first_block, last_block + 1, RUN_BLOCKS):
        run = session.table(_RUN, first=first, last=first + RUN_BLOCKS - 1)
        entries = (
            (ids.flatten().to_numpy(), np.repeat(block_ids, ids.value_lengths().fill_null(0)))
            for batch in run.to_batches()
            for block_ids in [batch["block_id"].to_numpy()]
            for ids in batch.columns[1:]
        )
        if len(run):
            session.insert("postings", postings(entries))

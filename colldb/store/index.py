"""The index: for each term, the addresses at which it stands."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from colldb.runtime.progress import stage
from colldb.store.session import Session
from colldb.text.stream import Numbers, lists, runs

BASE = ""  # in place of a layer's name: word, form and lemma, which share their rows
RUN_BLOCKS = 1 << 17  # are sorted at once, which takes about 20 bytes a token
ROW_OFFSETS = 256
# From here on, DuckDB's own index is worth its cost: it fetches single blocks with no scan.
BLOCK_INDEX_FROM_TOKENS = 200_000_000

_ALL_TOKENS = "SELECT coalesce(sum(tokens), 0) FROM catalogue"
_LAYER_BLOCKS = """
SELECT block_id, document_id FROM blocks WHERE $layer = ''
UNION ALL SELECT block_id, document_id FROM merged_blocks WHERE layer = $layer
"""
_BASE_RUN = """
SELECT block_id, words AS ids, cased_at, cased, lemmas FROM blocks
WHERE block_id BETWEEN $first AND $last
"""
_MERGED_RUN = """
SELECT block_id, ids FROM merged_blocks WHERE layer = $layer AND block_id BETWEEN $first AND $last
"""
_TOUCHED_RUNS = f"""
WITH layer_runs AS (SELECT DISTINCT first_block FROM positions WHERE layer = $layer)
SELECT first_block, max(block_id)
FROM ({_LAYER_BLOCKS}) AS b ASOF JOIN layer_runs ON block_id >= first_block
GROUP BY first_block HAVING bool_or(document_id IN (FROM leaving))
ORDER BY first_block
"""
_DELETE = "DELETE FROM positions WHERE layer = $layer AND first_block BETWEEN $first AND $last"

Run = tuple[str, int, int]  # a layer, and its first and last block


def add(session: Session, first_block: int, layer: str = BASE) -> None:
    """Index a layer's blocks from this one on."""
    last_block = session.value(f"SELECT max(block_id) FROM ({_LAYER_BLOCKS})", layer=layer) or 0
    for first in stage("Indexing", range(first_block, last_block + 1, RUN_BLOCKS)):
        _add_run(session, layer, first, first + RUN_BLOCKS - 1)
    if layer == BASE and session.value(_ALL_TOKENS) >= BLOCK_INDEX_FROM_TOKENS:
        session.run("CREATE INDEX IF NOT EXISTS blocks_by_id ON blocks (block_id)")


def add_all(session: Session) -> None:
    for layer in _layers(session):
        add(session, 1, layer)


def delete(session: Session, layer: str, first_block: int, last_block: int) -> None:
    """Drop the runs that start among these blocks."""
    session.run(_DELETE, layer=layer, first=first_block, last=last_block)


def touched_runs(session: Session) -> list[Run]:
    """The runs that hold a document of the relation `leaving`."""
    return [
        (layer, first, last)
        for layer in _layers(session)
        for first, last in session.rows(_TOUCHED_RUNS, layer=layer)
    ]


def renew(session: Session, changed: list[Run]) -> None:
    for layer, first, last in changed:
        delete(session, layer, first, last)
        _add_run(session, layer, first, last)


def _layers(session: Session) -> list[str]:
    return [BASE, *(layer for (layer,) in session.rows("SELECT layer FROM merged_layers"))]


def _add_run(session: Session, layer: str, first: int, last: int) -> None:
    if layer == BASE:
        blocks = session.table(_BASE_RUN, first=first, last=last)
    else:
        blocks = session.table(_MERGED_RUN, layer=layer, first=first, last=last)
    if not len(blocks):
        return
    size = session.value("SELECT _internal.block_size()")
    entries = [
        entry
        for batch in blocks.to_batches()
        for entry in _entries(batch, (batch["block_id"].to_numpy() - first) * size)
    ]
    # An offset and its term lie side by side, to be sorted as the halves of one number.
    pairs = np.empty((sum(len(terms) for terms, _ in entries), 2), "<i4")
    offsets, terms = pairs[:, 0], pairs[:, 1]
    np.concatenate([entry[0] for entry in entries], out=terms)
    np.concatenate([entry[1] for entry in entries], out=offsets)
    del blocks, entries
    pairs.view("<i8").ravel().sort()
    term_starts = np.flatnonzero(np.concatenate([[True], terms[1:] != terms[:-1]]))
    row_counts = -(-np.diff(term_starts, append=len(terms)) // ROW_OFFSETS)
    row_numbers = runs(np.zeros_like(row_counts), row_counts)
    row_starts = np.repeat(term_starts, row_counts) + row_numbers * ROW_OFFSETS
    rows = {
        "layer": pa.repeat(layer, len(row_starts)),
        "term_id": terms[row_starts],
        "first_block": np.full(len(row_starts), first, np.int32),
        "offsets": lists(offsets.astype(np.int32), np.append(row_starts, len(terms))),
    }
    session.insert("positions", pa.table(rows))


def _entries(blocks: pa.RecordBatch, origins: Numbers) -> Iterator[tuple[Numbers, Numbers]]:
    """Terms and their offsets, each pair once. `origins` are the offsets just before the blocks."""

    def flat(name: str) -> tuple[Numbers, Numbers]:
        sizes = blocks[name].value_lengths().fill_null(0).to_numpy()
        return blocks[name].flatten().to_numpy(), sizes

    ids, sizes = flat("ids")
    firsts = np.cumsum(sizes, dtype=np.int32) - sizes
    offsets = np.repeat(origins + 1 - firsts, sizes)
    offsets += np.arange(len(ids), dtype=np.int32)
    yield ids, offsets
    if "cased" not in blocks.schema.names:
        return
    places, cased_sizes = flat("cased_at")
    cased, cased_rows = flat("cased")[0], np.repeat(firsts, cased_sizes) + places - 1
    yield cased, offsets[cased_rows]
    lemmas, lemma_sizes = flat("lemmas")
    if len(lemmas):
        forms = ids.copy()
        forms[cased_rows] = cased
        rows = runs(firsts, lemma_sizes)
        is_new = (lemmas != ids[rows]) & (lemmas != forms[rows])
        yield lemmas[is_new], offsets[rows[is_new]]

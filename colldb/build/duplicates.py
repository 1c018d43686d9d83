"""`--clean duplicates`: documents that repeat an earlier one, or nearly.

Documents are compared by their words once they are stored, so that every format is served, and
an append needs nothing but the blocks. A document's *sketch* is the lowest hashes of its runs of
three words. Only documents that agree in a *band*, a hash of four MinHash values, are compared.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from colldb.errors import flag
from colldb.runtime.progress import counted, notice, some, stage
from colldb.store import documents
from colldb.store.session import Session
from colldb.text.cleaning.signs import in_a_new_database
from colldb.text.stream import Numbers, lists, running_total, runs

RESEMBLANCE = 0.75  # the share of two documents' runs that both have
SHORT = 20  # tokens. Below this, one word makes another text
SKETCH = 256
BLOCKS_AT_ONCE = 8192
_BANDS, _BAND_SIZE = 20, 4  # these miss 1 in 2,000 pairs at the least resemblance
_RIVALS = 4  # kept for each band's value, which bounds the work on texts from one template
_DOCUMENTS_AT_ONCE = 20_000
_ODD = np.uint64(0x9E3779B97F4A7C15)

_BLOCKS = """
SELECT document_id, position, words FROM blocks WHERE block_id BETWEEN $first AND $last
ORDER BY block_id
"""
_CREATE = "CREATE TEMP TABLE sketches (document_id INTEGER, sketch UINTEGER[], bands UBIGINT[])"
_ALIKE = """
CREATE TEMP TABLE alike AS
WITH bands AS (SELECT document_id, unnest(bands) AS band FROM sketches),
shared AS (SELECT band FROM bands GROUP BY band HAVING count(*) > 1 AND max(document_id) >= $first)
SELECT document_id, list(band) AS bands FROM bands SEMI JOIN shared USING (band) GROUP BY ALL
"""
_SOME_ALIKE = """
SELECT document_id, document, tokens, sketch, alike.bands
FROM alike JOIN sketches USING (document_id) JOIN catalogue USING (document_id)
WHERE document_id BETWEEN $first AND $last ORDER BY document_id
"""
_STILL_WHOLE = "UPDATE sources SET whole = true WHERE source IN (SELECT unnest($names))"
_SOURCES = """
SELECT DISTINCT source FROM catalogue SEMI JOIN repeats USING (document_id) WHERE source IS NOT NULL
"""
# Exact repeats only. Long documents are mostly ruled out by their length.
_REPEATS = """
WITH compared AS (SELECT document_id, tokens FROM catalogue WHERE document_id >= $since),
lengths AS (SELECT tokens FROM compared WHERE tokens >= 4 GROUP BY tokens HAVING count(*) > 1),
hashed AS (
    SELECT document_id, tokens, bit_xor(hash(position, words)) AS content
    FROM compared SEMI JOIN lengths USING (tokens) JOIN blocks USING (document_id) GROUP BY ALL
),
repeated AS (
    SELECT tokens, min(document_id) AS original, max(document_id) AS latest,
        least(count(*) - 1, count(*) FILTER (document_id >= $first)) AS repeats
    FROM hashed GROUP BY tokens, content HAVING repeats > 0
)
SELECT sum(repeats), sum(repeats * tokens), max(tokens), min(latest), min_by(original, latest)
FROM repeated
"""
_SIZES = """
SELECT coalesce(sum(tokens) FILTER (document_id < $first), 0),
    coalesce(sum(tokens) FILTER (document_id >= $first), 0)
FROM catalogue
"""
_FORGET = """
DELETE FROM sources WHERE source NOT IN (SELECT source FROM catalogue WHERE source IS NOT NULL)
"""
_NAME = "SELECT document FROM catalogue WHERE document_id = $id"


class _Document(NamedTuple):
    name: str
    tokens: int
    sketch: Numbers


def remove(session: Session, first_document: int) -> int:
    """Take out each document from this one on that resembles an earlier one which stays. They
    are not indexed yet. Says which, and returns how many."""
    ids, examples, tokens = [], list[str](), 0
    for document_id, repeat, original in _repeats(session, first_document):
        ids.append(document_id)
        tokens += repeat.tokens
        examples.append(f"{repeat.name} (like {original.name})" if len(ids) <= 5 else "")
    if not ids:
        notice(f"{flag('clean', 'duplicates')} changed nothing.")
        return 0
    leaving = pa.table({"document_id": pa.array(ids, pa.int32())})
    with session.showing("repeats", leaving):
        sources = [name for (name,) in session.rows(_SOURCES)]
    documents.remove(session, leaving, are_indexed=False)
    session.run(_STILL_WHOLE, names=sources or [""])
    notice(
        f"{flag('clean', 'duplicates')} left out {counted(len(ids), 'document')} with "
        f"{counted(tokens, 'token')}: {some(examples)}"
    )
    return len(ids)


def forget_files_left_out(session: Session) -> None:
    """The next load reads them again, as the documents that they repeat may be gone by then."""
    session.run(_FORGET)


def point_out(session: Session, first_document: int) -> None:
    """Tell of exact repeats, unless they are a few short ones, as any collection of replies has."""
    stored, added = session.rows(_SIZES, first=first_document)[0]
    # A small append does not pay for reading a large corpus.
    since = 1 if stored <= max(added, 1_000_000) else first_document
    found = session.rows(_REPEATS, first=first_document, since=since)[0]
    count, tokens, longest, repeat, original = found
    if count and (longest >= 50 or tokens >= added / 100):
        advice = (
            f"Found {counted(count, 'repeated document')}: {session.value(_NAME, id=repeat)} has "
            f"the words of {session.value(_NAME, id=original)}. To leave out repeats, give "
            f"{flag('clean', 'duplicates')}."
        )
        notice(in_a_new_database(advice) if first_document > 1 else advice)


def _repeats(session: Session, first_document: int) -> Iterator[tuple[int, _Document, _Document]]:
    session.run(_CREATE)
    for table in _sketches(session):
        session.insert("sketches", table)
    session.run(_ALIKE, first=first_document)
    kept: dict[int, list[_Document]] = {}
    last = session.value("SELECT coalesce(max(document_id), 0) FROM alike")
    for first in range(1, last + 1, _DOCUMENTS_AT_ONCE):
        rows = session.table(_SOME_ALIKE, first=first, last=first + _DOCUMENTS_AT_ONCE - 1)
        columns = (
            rows[name].to_pylist() for name in ("document_id", "document", "tokens", "bands")
        )
        for document_id, name, tokens, bands, sketch in zip(
            *columns, rows["sketch"].to_numpy(), strict=True
        ):
            document = _Document(name, tokens, sketch.copy())
            rivals = {id(rival): rival for band in sorted(bands) for rival in kept.get(band, ())}
            alike = (rival for rival in rivals.values() if _resembles(document, rival))
            if document_id >= first_document and (original := next(alike, None)):
                yield document_id, document, original
                continue
            for band in bands:
                if len(holders := kept.setdefault(band, [])) < _RIVALS:
                    holders.append(document)
    session.run("DROP TABLE sketches; DROP TABLE alike")


def _resembles(one: _Document, other: _Document) -> bool:
    shorter, longer = sorted((one.tokens, other.tokens))
    if shorter < SHORT:
        return shorter == longer and np.array_equal(one.sketch, other.sketch)
    if shorter < RESEMBLANCE * longer:
        return False
    # A full sketch says nothing of the hashes above its last.
    limit = min(d.sketch[-1] if len(d.sketch) == SKETCH else 2**32 - 1 for d in (one, other))
    hashes = np.sort(np.concatenate([one.sketch, other.sketch]))
    hashes = hashes[hashes <= limit]
    shared = np.count_nonzero(hashes[1:] == hashes[:-1])
    return bool(shared >= RESEMBLANCE * (len(hashes) - shared))


def _mixed(values: Numbers) -> Numbers:
    values = (values ^ (values >> np.uint64(32))) * _ODD
    return (values ^ (values >> np.uint64(29))) * _ODD


def _sketches(session: Session) -> Iterator[pa.Table]:
    """Words are hashed by their spelling: their ids depend on how the loads were divided."""
    terms = session.table("SELECT term_id, hash(term) AS code FROM terms")
    ids = terms["term_id"].to_numpy()
    codes = np.zeros(ids.max(initial=0) + 1, np.uint64)
    codes[ids] = terms["code"].to_numpy()
    # An entry is a document's id and a hash, as the halves of one number.
    before, waiting = np.zeros(2, np.uint64), np.zeros(0, np.uint64)
    last = session.value("SELECT coalesce(max(block_id), 0) FROM blocks")
    for first in stage("Finding duplicates", range(1, last + 1, BLOCKS_AT_ONCE)):
        blocks = session.table(_BLOCKS, first=first, last=first + BLOCKS_AT_ONCE - 1)
        if not len(blocks):
            continue
        words = blocks["words"].combine_chunks()
        sizes = words.value_lengths().to_numpy()
        positions = runs(blocks["position"].to_numpy(), sizes)
        row = np.concatenate([before, codes[words.flatten().to_numpy()]])
        hashes = _mixed(_mixed(row[:-2] * (positions > 2)) + row[1:-1] * (positions > 1)) + row[2:]
        owners = np.repeat(blocks["document_id"].to_numpy().astype(np.uint64), sizes) << 32
        entries = _lowest(np.concatenate([waiting, owners | (_mixed(hashes) >> 32)]))
        # The last document may go on in the next blocks.
        cut = np.searchsorted(entries, owners[-1])
        before, waiting = row[-2:], entries[cut:]
        if cut:
            yield _with_bands(entries[:cut])
    if len(waiting):
        yield _with_bands(waiting)


def _starts(values: Numbers) -> Numbers:
    return np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1]]))


def _lowest(entries: Numbers) -> Numbers:
    entries.sort()
    entries = entries[_starts(entries)]
    starts = _starts(entries >> 32)
    return entries[runs(starts, np.minimum(np.diff(starts, append=len(entries)), SKETCH))]


def _with_bands(entries: Numbers) -> pa.Table:
    starts, hashes = _starts(entries >> 32), entries.astype(np.uint32)
    spread = _mixed(hashes.astype(np.uint64))
    # One more band stands for the whole sketch, so that no exact repeat is ever missed.
    bands = [np.add.reduceat(spread, starts)]
    factors = _mixed(np.arange(1, _BANDS * _BAND_SIZE + 1, dtype=np.uint64)) | 1
    for of_band in factors.reshape(_BANDS, _BAND_SIZE):
        lowest = [np.minimum.reduceat(spread * factor, starts) for factor in of_band]
        bands.append(np.sum(lowest, axis=0))
    return pa.table(
        {
            "document_id": (entries[starts] >> 32).astype(np.int32),
            "sketch": lists(hashes, np.append(starts, len(hashes))),
            "bands": lists(
                np.stack(bands, axis=1).ravel(), running_total(np.full(len(starts), len(bands)))
            ),
        }
    )

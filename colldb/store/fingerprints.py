"""A few characters that tell one corpus from another.

They come from what is stored, and never from an id, a file's name or a format. So files that are
read directly have the fingerprint of the database that they would make.
"""

import hashlib
import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colldb.store import languages, readings
from colldb.store.session import Session
from colldb.text.language import Language
from colldb.text.stream import Numbers

# Of a longer text, so many runs of blocks are read, evenly spread. The rest counts by its words'
# frequencies and its documents' lengths. That bounds the cost.
RUNS, BLOCKS_A_RUN = 8, 2048
_CHARACTERS = 16

_TERMS = "SELECT term_id, md5_number_lower(term) FROM terms"
_LABELS = "SELECT label_id, md5_number_lower(label) FROM labels"
_FREQUENCIES = "SELECT term_id, freq FROM word_frequencies"
_DOCUMENTS = "SELECT document_id, document, tokens, metadata FROM catalogue"
_REGIONS = """
SELECT document_id, position, length, kind, attributes FROM stored_regions
ORDER BY document_id, position, length, kind, depth
"""
_BLOCKS = """
SELECT words, cased, lemmas, tags, relations, heads, cased_at, sentence_starts, phrase_starts, gaps
FROM blocks WHERE block_id BETWEEN $first AND $last ORDER BY block_id
"""
_ATTRIBUTES = """
SELECT attribute, ids FROM token_attributes WHERE block_id BETWEEN $first AND $last
ORDER BY block_id, attribute
"""
_SUBCORPORA = "SELECT name, condition FROM named_subcorpora ORDER BY name"


def of_corpus(session: Session) -> str:
    """The same in each language of a parallel corpus, and for all of them."""

    def work_out() -> str:
        digest = hashlib.sha256(json.dumps([*languages.listed(session)]).encode())
        digest.update(json.dumps(session.rows(_SUBCORPORA)).encode())
        for side in languages.each(session):
            digest.update(json.dumps([_rules(side), _counts_without_text(side)]).encode())
            for column in _columns(side):
                for part in _parts(column):
                    digest.update(part)
        return digest.hexdigest()[:_CHARACTERS]

    return session.remembered("fingerprint", work_out)


def _rules(session: Session) -> list[object]:
    settings = session.settings()
    return [Language.recorded(settings).as_settings(), *map(settings.get, readings.CHOICES)]


def _counts_without_text(session: Session) -> list[object]:
    """An import is known by its file's digest, and a count from Spark by its sizes."""
    found = []
    for (options,) in session.rows("SELECT options FROM stored_counts ORDER BY counts"):
        made_with = json.loads(options)
        if "imported" in made_with:
            found.append(made_with["digest"])
        elif "spark" in made_with:
            found.append(made_with["spark"] | {"input": None})
    return found


def _columns(session: Session) -> Iterator[pa.Array]:
    terms, labels = _by_id(session.table(_TERMS)), _by_id(session.table(_LABELS))
    words, frequencies = (column.to_numpy() for column in session.table(_FREQUENCIES).columns)
    yield pa.array([terms[words] @ frequencies])  # a sum, which wraps round, and needs no order
    documents = session.table(_DOCUMENTS)
    if (np.diff(documents["document_id"].to_numpy()) < 0).any():  # seldom, and a sort takes long
        documents = documents.sort_by("document_id")
    ids, *described = _arrays(documents)
    yield from described
    holders, *regions = _arrays(session.table(_REGIONS))
    yield pa.array(np.searchsorted(ids.to_numpy(), holders.to_numpy()))
    yield from regions
    hashes = {"words": terms, "cased": terms, "lemmas": terms, "ids": terms}
    hashes |= {"tags": labels, "relations": labels}
    for first, last in _runs(session):
        for query in (_BLOCKS, _ATTRIBUTES):
            table = session.table(query, first=first, last=last)
            for name, column in zip(table.column_names, _arrays(table), strict=True):
                if name in hashes:
                    yield pc.list_value_length(column)
                    yield pa.array(hashes[name][column.flatten().fill_null(0).to_numpy()])
                elif name == "gaps":  # the white space at a document's ends depends on its batch
                    gaps = "".join(column.to_pylist()).encode().translate(None, b" \t\r\n")
                    yield pa.array([gaps.decode()])
                else:
                    yield column


def _arrays(table: pa.Table) -> list[pa.Array]:
    return [column.combine_chunks() for column in table.columns]


def _by_id(table: pa.Table) -> Numbers:
    """Each hash at the place of its id."""
    ids, hashes = (column.to_numpy() for column in table.columns)
    placed = np.zeros(ids.max(initial=0) + 1, np.int64)
    placed[ids] = hashes.view(np.int64)
    return placed


def _runs(session: Session) -> list[tuple[int, int]]:
    """The first and last block of each."""
    ids = np.sort(session.table("SELECT block_id FROM blocks")["block_id"].to_numpy())
    if len(ids) <= RUNS * BLOCKS_A_RUN:
        return [(int(ids[0]), int(ids[-1]))] if len(ids) else []
    starts = (run * (len(ids) - BLOCKS_A_RUN) // (RUNS - 1) for run in range(RUNS))
    return [(int(ids[start]), int(ids[start + BLOCKS_A_RUN - 1])) for start in starts]


def _parts(column: pa.Array) -> Iterator[Any]:
    """Bytes that depend on the values alone, and not on how Arrow lays them out."""
    kind = column.type
    if pa.types.is_integer(kind):
        yield len(column).to_bytes(8, "little")
        yield column.cast(pa.int64()).fill_null(-1).to_numpy().astype("<i8", copy=False).data
    elif pa.types.is_map(kind):
        entries = pa.list_(pa.struct([kind.key_field, kind.item_field]))
        yield from _parts(column.cast(entries))
    elif pa.types.is_struct(kind):
        for field in column.flatten():
            yield from _parts(field)
    elif pa.types.is_list(kind) or pa.types.is_large_list(kind):
        yield from _parts(pc.list_value_length(column).fill_null(0))
        yield from _parts(column.flatten())
    else:
        yield from _parts(pc.binary_length(column))
        texts = column.drop_null().cast(pa.large_string())
        whole = pa.LargeListArray.from_arrays([0, len(texts)], texts)
        yield pc.binary_join(whole, pa.scalar("", texts.type))[0].as_buffer()

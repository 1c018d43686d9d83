"""A few characters that tell one corpus from another.

They come from what is stored, and never from an id, a file's name or a format. So files that are
read directly have the fingerprint of the database that they would make.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colldb.runtime.waiting import ahead
from colldb.store import languages, readings
from colldb.store.session import Session
from colldb.text.language import Language
from colldb.text.stream import Numbers

BLOCKS_AT_ONCE = 1 << 14  # another number gives long texts other fingerprints
_CHARACTERS = 16

_TERMS = "SELECT term_id, md5_number_lower(term) FROM terms"
_LABELS = "SELECT label_id, md5_number_lower(label) FROM labels"
_DOCUMENTS = "SELECT document_id, document, tokens, metadata FROM catalogue"
_REGIONS = """
SELECT document_id, position, length, kind, attributes FROM stored_regions
ORDER BY document_id, position, length, kind, depth
"""
_BLOCKS = """
SELECT block_id, words, cased, lemmas, tags, relations, heads, cased_at, sentence_starts,
    phrase_starts, gaps
FROM blocks WHERE block_id BETWEEN $first AND $last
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
            digest.update(_digest(_descriptions(side)))
            for part in _text(side):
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


def _descriptions(session: Session) -> Iterator[pa.Array]:
    ids, *described = _arrays(_in_order(session.table(_DOCUMENTS)))
    yield from described
    holders, *regions = _arrays(session.table(_REGIONS))
    yield pa.array(np.searchsorted(ids.to_numpy(), holders.to_numpy()))
    yield from regions


def _text(session: Session) -> Iterator[bytes]:
    """A digest of each run of blocks. One is hashed while the next is read."""
    terms, labels = _by_id(session.table(_TERMS)), _by_id(session.table(_LABELS))
    hashes = {"words": terms, "cased": terms, "lemmas": terms, "ids": terms}
    hashes |= {"tags": labels, "relations": labels}

    def columns(table: pa.Table) -> Iterator[pa.Array]:
        for name, column in zip(table.column_names, _arrays(table), strict=True):
            if name in hashes:
                yield pc.list_value_length(column)
                yield pa.array(hashes[name].take(column.flatten().fill_null(0).to_numpy()))
            elif name == "gaps":  # the white space at a document's ends depends on its batch
                yield pa.array([bytes(_joined(column)).translate(None, b" \t\r\n")])
            elif name != "block_id":
                yield column

    def tables() -> Iterator[pa.Table]:
        ids = np.sort(session.table("SELECT block_id FROM blocks")["block_id"].to_numpy())
        for start in range(0, len(ids), BLOCKS_AT_ONCE):
            first, last = ids[start : start + BLOCKS_AT_ONCE][[0, -1]].tolist()
            yield _in_order(session.table(_BLOCKS, first=first, last=last))
            yield session.table(_ATTRIBUTES, first=first, last=last)

    return ahead(lambda table: _digest(columns(table)), tables(), 2)


def _in_order(table: pa.Table) -> pa.Table:
    """By its first column. It seldom needs a sort, which takes long."""
    is_sorted = (np.diff(table[0].to_numpy()) >= 0).all()
    return table if is_sorted else table.sort_by(table.column_names[0])


def _arrays(table: pa.Table) -> list[pa.Array]:
    return [column.combine_chunks() for column in table.columns]


def _by_id(table: pa.Table) -> Numbers:
    """Each hash at the place of its id."""
    ids, hashes = (column.to_numpy() for column in table.columns)
    placed = np.zeros(ids.max(initial=0) + 1, np.int32)
    placed[ids] = hashes.astype(np.int32)
    return placed


def _digest(columns: Iterable[pa.Array]) -> bytes:
    digest = hashlib.sha256()
    for column in columns:
        for part in _parts(column):
            digest.update(part)
    return digest.digest()


def _parts(column: pa.Array) -> Iterator[Any]:
    """Bytes that depend on the values alone, and not on how Arrow lays them out."""
    kind = column.type
    if pa.types.is_integer(kind):
        yield len(column).to_bytes(8, "little")
        yield column.cast(pa.int32()).fill_null(-1).to_numpy().astype("<i4", copy=False).data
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
        yield _joined(column)


def _joined(column: pa.Array) -> pa.Buffer:
    texts = column.drop_null().cast(pa.large_binary())
    whole = pa.LargeListArray.from_arrays([0, len(texts)], texts)
    return pc.binary_join(whole, pa.scalar(b"", texts.type))[0].as_buffer()

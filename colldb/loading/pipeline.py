"""Gathers readers' pieces into large batches, tokenises them, and writes them."""

import os
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import pyarrow as pa

from colldb.readers.piece import Piece
from colldb.store import documents
from colldb.store.blocks import BlockWriter
from colldb.store.session import Session
from colldb.text import given, running
from colldb.text.words import WordRules

# Larger batches repeat less work on common words; each one in flight takes about 100 MB.
BATCH_CHARACTERS = 6_000_000
BATCH_TOKENS = 400_000
_MOST_THREADS = 3


def ingest(
    session: Session, pieces: Iterable[tuple[str | None, Piece]], threads: int | None
) -> None:
    """Append documents. Each piece comes with the name of its source."""
    writer, arrivals = BlockWriter(session, None), documents.Arrivals()
    first_block = writer.next_block

    def contents() -> Iterator[str | given.Tokens]:
        for source, piece in pieces:
            if piece.names:
                arrivals.expect(source, piece.names, piece.fields, piece.metadata)
            yield piece.content

    # One core writes, and the others tokenise.
    helpers = max(1, min((threads or os.cpu_count() or 1) - 1, _MOST_THREADS))
    for table in _stream(contents(), helpers):
        first_document = writer.next_document
        if len(lengths := writer.write(table)):
            arrivals.record(session, first_document, lengths)
    pa.default_memory_pool().release_unused()
    documents.count_new_words(session, first_block)


def _stream(contents: Iterable[Any], threads: int) -> Iterator[pa.Table]:
    for kind, run in groupby(contents, type):
        if kind is str:
            yield from running.tokenise(_text_batches(run), WordRules(), threads)
        else:
            yield from given.as_stream(_token_batches(run), keep_punctuation=False)


def _text_batches(texts: Iterable[str]) -> Iterator[str]:
    batch: list[str] = []
    size = 0
    for text in texts:
        batch.append(text)
        size += len(text)
        if size >= BATCH_CHARACTERS:
            yield "".join(batch)
            batch, size = [], 0
    if size:
        yield "".join(batch)


def _token_batches(pieces: Iterable[given.Tokens]) -> Iterator[given.Tokens]:
    batch = given.Tokens()
    for tokens in pieces:
        batch.extend(tokens)
        if len(batch) >= BATCH_TOKENS:
            yield batch
            batch = given.Tokens()
    if len(batch):
        yield batch

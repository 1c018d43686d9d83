"""Passes readers' pieces through the cleaner and the tokeniser to the block writer."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

import pyarrow as pa

from colldb.build.cleaning import Cleaner
from colldb.readers.grids import key
from colldb.readers.piece import Piece
from colldb.runtime.waiting import behind
from colldb.store import documents
from colldb.store.blocks import BlockWriter
from colldb.store.metadata import field_names
from colldb.store.session import Session
from colldb.text.cleaning.signs import BrokenWords
from colldb.text.tokeniser import Tokeniser


def ingest(
    session: Session,
    pieces: Iterable[tuple[str | None, Piece]],
    tokeniser: Tokeniser,
    writer: BlockWriter,
    cleaner: Cleaner,
    formats: Mapping[str, str],
) -> int:
    """Append documents. Each piece comes with the name of its source, and `formats` gives those of
    the sources that are files. Returns the first new block."""
    first_block, arrivals, broken_words = writer.next_block, documents.Arrivals(), BrokenWords()

    def cleaned() -> Iterator[object]:
        for kind, run in groupby(pieces, lambda named: formats.get(named[0] or "", "text")):
            yield from cleaner.stream(contents(run, cleaner.joins_words(kind)), kind)

    def contents(run: Iterable[tuple[str | None, Piece]], joins_words: bool) -> Iterator[object]:
        for source, piece in run:
            if piece.names:
                fields = field_names(map(key, piece.fields)) if piece.fields else []
                arrivals.expect(source, piece.names, fields, piece.metadata)
            if isinstance(piece.content, str) and not joins_words:
                broken_words.look(source, piece.content)
            yield piece.content

    def store(table: pa.Table) -> None:
        first_document = writer.next_document
        if len(lengths := writer.write(table)):
            arrivals.record(session, first_document, lengths)

    behind(store, tokeniser.stream(cleaned()))
    broken_words.report(is_append=first_block > 1)
    pa.default_memory_pool().release_unused()
    if tokeniser.was_given_tokens:
        session.set("given_tokens", "true")
    documents.count_new_words(session, first_block, writer.next_block - 1)
    return first_block

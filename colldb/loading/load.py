"""One load: which files are new, and all that must follow a change to the corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa

from colldb import progress
from colldb.analysis import stored
from colldb.errors import DataError
from colldb.loading.pipeline import ingest
from colldb.options import Loading
from colldb.readers import READERS
from colldb.readers.files import InputFile
from colldb.readers.piece import Piece
from colldb.store import documents
from colldb.store.database import Database
from colldb.store.session import Session
from colldb.text import words
from colldb.text.stream import strings

_TOTALS = "SELECT count(*), coalesce(sum(tokens), 0) FROM catalogue"


@dataclass(frozen=True)
class LoadReport:
    """What a load did."""

    documents: int  # added, those that replace others included
    tokens: int
    unchanged: int  # files that were there already
    replaced: int  # files
    total_documents: int
    total_tokens: int


def load_files(database: Database, files: Sequence[InputFile], options: Loading) -> LoadReport:
    with database.writing() as session:
        fresh, replaced = files, 0
        if database.path:
            fresh, replaced = _admit(session, files, options.replace)
        session.set("tokeniser", words.VERSION)
        before = session.rows(_TOTALS)[0]
        if fresh:
            size = sum(file.size for file in fresh)
            with progress.task("Loading", size) as advance, database.bounded_memory(session):
                ingest(session, _pieces(fresh, options, advance), options.threads)
            stored.count_again(session)
        after = session.rows(_TOTALS)[0]
    added = after[0] - before[0], after[1] - before[1]
    return LoadReport(*added, len(files) - len(fresh), replaced, after[0], after[1])


def _pieces(
    files: Sequence[InputFile], options: Loading, advance: progress.Advance
) -> Iterator[tuple[str, Piece]]:
    for file in files:
        file.advance = advance
        for piece in READERS[file.format](file, options):
            yield file.name, piece


def _admit(
    session: Session, files: Sequence[InputFile], replace: bool
) -> tuple[list[InputFile], int]:
    """Record the files that are to be read, and remove what they replace."""
    known = {name: (digest, whole) for name, digest, whole in session.rows("FROM sources")}
    fresh, digests, outdated = [], [], []
    for file in files:
        digest = file.digest()
        if known.get(file.name) == (digest, True):
            continue
        if file.name in known:
            if known[file.name][0] != digest and not replace:
                raise DataError(
                    f"{file} differs from the {file.name} that is already loaded. Give --replace "
                    "to put it in that one's place; to keep both, load the folder above it."
                )
            outdated.append(file.name)
        fresh.append(file)
        digests.append(digest)
    if outdated:
        leaving = "SELECT document_id FROM catalogue WHERE source IN (SELECT unnest($names))"
        documents.remove(session, session.table(leaving, names=outdated))
        session.run("DELETE FROM sources WHERE source IN (SELECT unnest($names))", names=outdated)
    rows = {
        "source": strings([file.name for file in fresh]),
        "digest": strings(digests),
        "whole": pa.repeat(True, len(fresh)),
    }
    session.insert("sources", pa.table(rows))
    return fresh, len(outdated)

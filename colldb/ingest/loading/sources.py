"""Named inputs, and which of them a database does not hold yet."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pyarrow as pa

from colldb.errors import DataError, UsageError
from colldb.ingest.readers import READERS, objects
from colldb.ingest.readers.files import InputFile
from colldb.ingest.readers.piece import Piece
from colldb.ingest.text.stream import strings
from colldb.options import Reading
from colldb.progress import Advance, stage
from colldb.store import documents
from colldb.store.session import Session

_RECORD = """
MERGE INTO sources USING arriving USING (source)
WHEN MATCHED THEN UPDATE SET digest = arriving.digest, whole = true
WHEN NOT MATCHED THEN INSERT (source, digest, whole) VALUES (arriving.source, arriving.digest, true)
"""
_OF_FORMAT_1 = (
    "SELECT DISTINCT source FROM catalogue SEMI JOIN outdated_documents USING (document_id)"
)


@dataclass(slots=True)
class Source:
    name: str
    label: str
    size: int
    digest: Callable[[], str]
    read: Callable[[Advance], Iterable[Piece]]


def of_file(file: InputFile, options: Reading) -> Source:
    if file.format not in READERS:
        raise UsageError(
            f"{file} holds counts, not text. Load it by itself, with --input-format {file.format}."
        )

    def read(advance: Advance) -> Iterable[Piece]:
        file.advance = advance
        return file.pieces() if file.pieces else READERS[file.format](file, options)

    return Source(file.name, file.label, file.size, file.digest, read)


def of_texts(texts: Mapping[Any, Any]) -> list[Source]:
    def source(name: str, content: Any) -> Source:
        pieces = list(objects.document(name, content))
        return Source(
            name, f"The text {name}", 0, partial(objects.digest, pieces), lambda _: pieces
        )

    return [source(str(name), content) for name, content in texts.items()]


def admit(
    session: Session, sources: Sequence[Source], *, replace: bool, is_temporary: bool
) -> tuple[list[Source], int]:
    """Record the sources that are to be read, and remove the documents that they replace.
    Returns those sources, and how many of them replace others."""
    known = {
        name: (digest, whole)
        for name, digest, whole in session.rows("SELECT source, digest, whole FROM sources")
    }
    of_format_1 = {name for (name,) in session.rows(_OF_FORMAT_1)}
    holders: dict[str, list[str]] = {}
    for name, (digest, _) in known.items():
        holders.setdefault(digest, []).append(name)
    named = {source.name for source in sources}
    fresh, digests, outdated = [], [], []
    for source in stage("Checking files", sources):
        digest = "" if is_temporary else source.digest()
        if source.name not in known:
            # The same file, reached from a folder above or below the one that it was loaded from.
            aliases = (
                n for n in holders.get(digest, ()) if n not in named and _same_end(n, source.name)
            )
            source.name = next(aliases, source.name)
            named.add(source.name)
        if source.name in known:
            recorded, is_whole = known[source.name]
            is_of_format_1 = source.name in of_format_1
            is_same = recorded == (digest.partition(":")[0] if is_of_format_1 else digest)
            if is_same and is_whole and not (replace and is_of_format_1):
                continue
            if not is_same and not replace:
                raise DataError(
                    f"{source.label} differs from the {source.name} that is already loaded. Give "
                    "--replace to put it in that one's place; to keep both, load the folder above it."
                )
            outdated.append(source.name)
        fresh.append(source)
        digests.append(digest)
    if outdated:
        leaving = "SELECT document_id FROM catalogue WHERE source IN (SELECT unnest($names))"
        documents.remove(session, session.table(leaving, names=outdated))
    arriving = {"source": strings([source.name for source in fresh]), "digest": strings(digests)}
    with session.showing("arriving", pa.table(arriving)):
        session.run(_RECORD)
    return fresh, len(outdated)


def _same_end(one: str, other: str) -> bool:
    return one.endswith("/" + other) or other.endswith("/" + one)

"""A dry run: the start of the input is loaded into a database in memory, and described."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from colldb import progress
from colldb.ingest.loading import importing, sampling
from colldb.ingest.loading.load import load
from colldb.ingest.loading.opening import inputs
from colldb.ingest.readers.files import InputFile
from colldb.ingest.text.language import Language, check_version
from colldb.ingest.text.stream import strings
from colldb.options import Loading
from colldb.query.view import metadata_columns
from colldb.store.database import Database
from colldb.store.session import Session

FIRST_DOCUMENTS = 5
FIRST_TOKENS = 12
_TAGGER_SLOWNESS = 20

Record = dict[str, Any]

# The first documents of each format, and the first of them that has any tokens.
_DOCUMENTS = """
SELECT typed_metadata.* EXCLUDE (document_id)
FROM catalogue AS c LEFT JOIN formats USING (source) JOIN typed_metadata USING (document_id)
QUALIFY row_number() OVER (PARTITION BY formats.format ORDER BY document_id) <= $most
ORDER BY document_id
"""
_TOKENS = """
FROM tokens WHERE position <= $most AND document IN (
    SELECT min_by(document, document_id) FROM catalogue LEFT JOIN formats USING (source)
    WHERE tokens > 0 GROUP BY format
)
ORDER BY document, position
"""


@dataclass(frozen=True)
class Preview:
    """How a load would read its input. Of a large input only the start of some files is read, and
    all but `files` and `skipped` tell of that part."""

    files: list[Record]  # each with `file`, `format`, `bytes`, `was_read`
    skipped: list[str]  # files that a load would leave out
    is_whole: bool  # whether all was read
    documents: int
    tokens: int
    metadata: Mapping[str, str]  # each column's type
    first_documents: list[Record]  # of each format: rows of the view `documents`
    first_tokens: list[Record]  # of each format: rows of the view `tokens`, less empty columns
    imported: Mapping[str, int]  # the pairs of each table of counts, by name
    cleaned: Mapping[str, int]  # as in `LoadReport`
    notices: list[str]


def preview(paths: Any, texts: Any, db: Path | None, options: Loading) -> Preview:
    with (
        progress.gathered() as remarks,
        inputs(paths, texts, options) as (files, texts),
        closing(Database.temporary(options)) as database,
    ):
        if db is not None and db.exists() and not importing.is_import(files, texts, options):
            options = _as_appended(db, database, files, options)
        formats = {file.name: file.format for file in files}
        slowness = _TAGGER_SLOWNESS if options.tagger else 1
        sample = sampling.Sample(formats, sampling.CHARACTERS // slowness)
        report = load(database, files, texts, options, sample)
        database.complete()
        with database.session() as session:
            documents, tokens = _first_rows(session, formats)
            metadata = {name: kind.lower() for name, kind in metadata_columns(session).items()}
    read = formats.keys() if report.imported else sample.read
    return Preview(
        files=[
            {"file": f.name, "format": f.format, "bytes": f.size, "was_read": f.name in read}
            for f in files
        ],
        skipped=remarks.skipped,
        is_whole=sample.is_whole,
        documents=report.documents,
        tokens=report.tokens,
        metadata=metadata,
        first_documents=documents,
        first_tokens=tokens,
        imported=report.imported,
        cleaned=report.cleaned,
        notices=remarks.notices,
    )


def _as_appended(
    db: Path, draft: Database, files: Sequence[InputFile], options: Loading
) -> Loading:
    """Give the draft the settings that `db` would hold the load to."""
    with closing(Database.open(db, options)) as database:
        settings = database.settings()
        known = {name for (name,) in database.rows("SELECT source FROM sources")}
    if held := [file.name for file in files if file.name in known]:
        progress.notice(
            f"{db} already holds {progress.some(held)}. A load passes over a file that is "
            "unchanged, and needs --replace for one that has changed."
        )
    if "tokeniser" not in settings:
        return options
    check_version(settings, db)
    recorded = Language.recorded(settings)
    recorded.check_fits(Language.asked(options), db)
    with draft.writing() as session:
        for name, value in recorded.as_settings().items():
            session.set(name, value)
    return replace(options, tagger=recorded.tagger)


def _first_rows(session: Session, formats: Mapping[str, str]) -> tuple[list[Record], list[Record]]:
    table = pa.table({"source": strings([*formats]), "format": strings([*formats.values()])})
    with session.showing("formats", table):
        documents = session.table(_DOCUMENTS, most=FIRST_DOCUMENTS)
        tokens = session.table(_TOKENS, most=FIRST_TOKENS)
    filled = [name for name in tokens.column_names if tokens[name].null_count < len(tokens)]
    return documents.to_pylist(), tokens.select(filled).to_pylist()

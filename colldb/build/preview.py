"""A dry run: the start of the input is loaded into a database in memory, and described."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from colldb.build import importing, naming, parallel, sampling
from colldb.build.describing import Join
from colldb.build.load import LoadReport, load
from colldb.build.opening import allowance_of, inputs
from colldb.build.sources import key_of, of_file
from colldb.errors import flag
from colldb.options import Loading, Tokenising
from colldb.query.columns import metadata_columns
from colldb.readers.files import InputFile
from colldb.readers.settings import Settings
from colldb.runtime import progress
from colldb.store import languages, readings
from colldb.store.database import Database
from colldb.store.origins import Origin
from colldb.store.session import Session
from colldb.text.language import Language, check_version
from colldb.text.stream import strings

FIRST_DOCUMENTS = 5
FIRST_TOKENS = 12
_TAGGER_SLOWNESS = 20

Record = dict[str, Any]

_CATALOGUE = pa.schema(
    {
        "document_id": pa.int32(),
        "source": pa.string(),
        "metadata": pa.map_(pa.string(), pa.string()),
    }
)
# What a draft needs of a database for a table of metadata to join as it would there. The files
# that it is to read count as unfinished.
_HELD_SOURCES = """
SELECT source, '' AS digest, false AS whole, metadata
FROM sources FULL JOIN (SELECT unnest($read::VARCHAR[]) AS source) USING (source)
"""
_HELD_DOCUMENTS = "FROM catalogue WHERE source IS NULL OR source NOT IN (SELECT unnest($read))"
# For a join, one region stands for all that are described alike.
_HELD_REGIONS = f"""
SELECT min(document_id) AS document_id, kind, 1 AS position, 1 AS length, 0 AS depth, attributes
FROM stored_regions SEMI JOIN ({_HELD_DOCUMENTS}) USING (document_id)
WHERE lower(kind) IN ('turn', lower(split_part($key, '.', 1))) GROUP BY kind, attributes
"""
_REGIONS = """
SELECT kind, count(*) AS regions, array_to_string(
    list_sort(flatten(list(DISTINCT map_keys(coalesce(attributes, MAP {})))).list_distinct()), ', '
) AS attributes
FROM stored_regions ANTI JOIN held USING (document_id) GROUP BY kind ORDER BY kind
"""
# The first documents of each format, and the first of them that has any tokens.
_DOCUMENTS = """
SELECT typed_metadata.* EXCLUDE (document_id)
FROM catalogue AS c LEFT JOIN formats USING (source) JOIN typed_metadata USING (document_id)
LEFT JOIN held USING (document_id)
WHERE held.document_id IS NULL OR c.metadata IS DISTINCT FROM held.metadata
QUALIFY row_number() OVER (PARTITION BY formats.format ORDER BY document_id) <= $most
ORDER BY held.document_id IS NOT NULL, document_id
"""
_TOKENS = """
FROM tokens WHERE position <= $most AND document IN (
    SELECT min_by(document, document_id) FROM catalogue LEFT JOIN formats USING (source)
    WHERE tokens > 0 AND document_id NOT IN (SELECT document_id FROM held) GROUP BY format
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
    join: Join | None  # how the table of metadata would meet the files, those loaded included
    regions: list[Record]  # each `kind`, with its number of `regions` and their `attributes`
    languages: Mapping[str, tuple[int, int]]  # as in `LoadReport`


def preview(paths: Any, texts: Any, db: Path | None, options: Loading) -> Preview:
    with (
        progress.gathered() as remarks,
        inputs(paths, texts, options) as (files, texts),
        closing(Database.temporary(allowance_of(options))) as database,
    ):
        held = _CATALOGUE.empty_table()
        if db is not None and db.exists() and not importing.is_import(files, texts, options):
            with closing(Database.open(db, database.allowance)) as stored:
                options = _with_earlier_key(stored, db, files, options)
                _name_as_stored(stored, db, files, options)
                options = _as_appended(stored, db, database, options)
                held = _lend(stored, database, [file.name for file in files], options)
        formats = {file.name: file.format for file in files}
        slowness = _TAGGER_SLOWNESS if options.tagger else 1
        sample = sampling.Sample(formats, sampling.CHARACTERS // slowness)
        # With `replace`, values that the table would overwrite are told of, and are no error.
        report = load(database, files, texts, replace(options, replace=True), sample)
        if report.join and report.join.changed and not options.replace:
            progress.notice(f"A load stops there, unless it has {flag('replace')}.")
        _tell_of_rows(report, db, options)
        database.complete()
        with database.session() as session, session.showing("held", held):
            documents, tokens = _first_rows(session, formats)
            regions = session.table(_REGIONS).to_pylist()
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
        join=report.join,
        regions=regions,
        languages=report.languages,
    )


def _with_earlier_key(
    stored: Database, db: Path, files: Sequence[InputFile], options: Loading
) -> Loading:
    """A load keeps to the key that a table was loaded with."""
    records = dict(stored.rows("SELECT source, digest FROM sources"))
    held = [file for file in files if file.name in records and of_file(file, Settings()).is_table]
    keys = {file.name: key_of(Origin.parse(records[file.name])) for file in held}
    if options.key and not options.replace and (bare := [n for n in keys if not keys[n]]):
        progress.notice(
            f"{db} holds {progress.some(bare)} without a key. A load stops without "
            f"{flag('replace')}."
        )
    if options.key is None and len(keys) == len(files) and len({*keys.values()}) == 1:
        return replace(options, key=keys[files[0].name])
    return options


def _name_as_stored(
    stored: Database, db: Path, files: Sequence[InputFile], options: Loading
) -> None:
    """Give the files the names that a load would, and say what it would do with those it holds."""
    records = stored.rows("SELECT source, digest FROM sources")
    known = {name: Origin.parse(record).digest for name, record in records}
    sources = [of_file(file, Settings()) for file in files]
    if options.key:  # then rows are compared
        sources = [source for source in sources if not source.is_table]
        files = [source.file for source in sources if source.file]
    # A database is read to its end only where there is something to compare it with.
    digests = {s.name: "" if s.is_database and s.name not in known else s.digest() for s in sources}
    names = naming.stored_names(digests, known, replace=options.replace)
    for file in files:
        file.name = names[file.name]
    is_same = {new: known[new] == digests[old] for old, new in names.items() if new in known}
    if same := [name for name in is_same if is_same[name]]:
        progress.notice(
            f"{db} already holds {progress.some(same)}, unchanged. To read a file again in another "
            f"way, a load needs {flag('replace')}."
        )
    if changed := [name for name in is_same if not is_same[name]]:
        outcome = (
            "It will be replaced."
            if options.replace
            else f"A load stops without {flag('replace')}."
        )
        progress.notice(f"{db} holds another version of {progress.some(changed)}. {outcome}")


def _tell_of_rows(report: LoadReport, db: Path | None, options: Loading) -> None:
    if report.unchanged_rows:
        rows = progress.counted(report.unchanged_rows, "row")
        progress.notice(f"A load passes over {rows} whose key and content it has already.")
    if report.replaced_rows:
        rows = progress.counted(report.replaced_rows, "row")
        outcome = "replaces them" if options.replace else f"stops without {flag('replace')}"
        progress.notice(f"{db} holds another version of {rows}. A load {outcome}.")


def _lend(stored: Database, draft: Database, read: list[str], options: Loading) -> pa.Table:
    """Give the draft what tables of metadata bear on. Returns the documents among that."""
    with stored.session() as session:
        tables = {"keyed_metadata": session.table("FROM keyed_metadata")}
        if options.key is not None:  # Arrow has no number as large as a digest
            tables["keyed_rows"] = session.table(
                "SELECT document, digest::VARCHAR AS digest FROM keyed_rows"
            )
        if options.metadata is not None:
            key = options.metadata_key or ""
            tables["sources"] = session.table(_HELD_SOURCES, read=read)
            tables["catalogue"] = session.table(_HELD_DOCUMENTS, read=read)
            tables["stored_regions"] = session.table(_HELD_REGIONS, read=read, key=key)
    with draft.writing(may_create=True) as session:
        for name, rows in tables.items():
            session.insert(name, rows)
    return tables.get("catalogue", _CATALOGUE.empty_table())


def _as_appended(stored: Database, db: Path, draft: Database, options: Loading) -> Loading:
    """Give the draft the settings that `db` would hold the load to."""
    settings = stored.settings()
    chosen: dict[str, Any] = {name: settings[name] for name in readings.CHOICES if name in settings}
    options = replace(options, **chosen | options.given())
    if "tokeniser" not in settings:
        return options
    check_version(settings, db)
    parallel.check_fits(stored, Language.of(**options.given(Tokenising)), options.lang, db)
    recorded = Language.recorded(settings)
    if languages.listed(stored):  # the draft finds each language's settings anew
        recorded = replace(recorded, tagger=settings.get(parallel.TAGGERS))
        options = replace(options, lang=None)
    with draft.writing() as session:
        session.set_all(recorded.as_settings())
    return replace(options, tagger=recorded.tagger)


def _first_rows(session: Session, formats: Mapping[str, str]) -> tuple[list[Record], list[Record]]:
    table = pa.table({"source": strings([*formats]), "format": strings([*formats.values()])})
    with session.showing("formats", table):
        documents = session.table(_DOCUMENTS, most=FIRST_DOCUMENTS)
        tokens = session.table(_TOKENS, most=FIRST_TOKENS)
    filled = [name for name in tokens.column_names if tokens[name].null_count < len(tokens)]
    return documents.to_pylist(), tokens.select(filled).to_pylist()

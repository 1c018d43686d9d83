"""One load, in one transaction."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from colldb.build import counts, describing, duplicates, importing, merging, metadata_table
from colldb.build.cleaning import Cleaner
from colldb.build.pipeline import ingest
from colldb.build.recutting import recut
from colldb.build.sampling import Sample
from colldb.build.sources import Source, admit, of_file, of_texts
from colldb.errors import UsageError, flag
from colldb.options import PATH_TYPES, Loading, Tokenising
from colldb.readers import objects
from colldb.readers.files import InputFile
from colldb.readers.piece import Piece
from colldb.readers.settings import Settings
from colldb.readers.tables import records
from colldb.runtime import progress
from colldb.store import (
    attributes,
    definitions,
    erasing,
    index,
    metadata,
    ordering,
    origins,
    vectors,
)
from colldb.store.database import Database
from colldb.store.session import Session
from colldb.text.language import Language, check_version
from colldb.text.tokeniser import Tokeniser

_TOTALS = "SELECT count(*), coalesce(sum(tokens), 0) FROM catalogue"
_LAST_UNNAMED = """
SELECT coalesce(max(try_cast(split_part(document, '#', 2) AS BIGINT)), 0)
FROM catalogue WHERE source IS NULL
"""
_FINGERPRINTS = """
SELECT source, document, sum(hash(position, form, lemma, pos))
FROM tokens JOIN (SELECT source, document FROM catalogue) USING (document)
WHERE source IN (SELECT unnest($names)) GROUP BY ALL
"""


@dataclass(frozen=True)
class LoadReport:
    """What a load did."""

    documents: int  # added, those that replace others included
    tokens: int
    unchanged: int  # files that were there already
    replaced: int  # files
    total_documents: int
    total_tokens: int
    imported: Mapping[str, int] = field(default_factory=dict)  # the pairs of each import, by name
    # For each cleaning, what it took out: tags and entities, headers and footers, breaks, documents.
    cleaned: Mapping[str, int] = field(default_factory=dict)
    join: describing.Join | None = None  # of `metadata`


def load(
    database: Database,
    files: Sequence[InputFile],
    texts: Any,
    options: Loading,
    sample: Sample | None = None,
) -> LoadReport:
    """`texts` are Python objects: a mapping from names, or any that `objects.unnamed` takes.
    With a `sample`, only a part is read."""
    if importing.is_import(files, texts, options):
        with database.writing(may_create=True, may_wipe=options.replace) as session:
            imported, unchanged, replaced = importing.load(session, files, texts, options)
            if replaced:
                erasing.drop_unused(session, erasing.in_use(session))
                database.wipe_at_the_end()
            totals = session.rows(_TOTALS)[0]
        return LoadReport(0, 0, unchanged, replaced, totals[0], totals[1], imported)
    if options.counts is not None:
        raise UsageError(
            f"{flag('counts')} names imported counts. Add "
            f"{flag('input_format', 'counts')} or matrix."
        )
    settings = Settings.among(options.given())
    sources = [of_file(file, settings) for file in files]
    if isinstance(texts, Mapping):
        sources, texts = sources + of_texts(texts), None
    if sample:
        for source in sources:
            sample.narrow(source)
    table = metadata_table.of_options(options)
    writing = database.writing(may_create=True, may_wipe=options.replace)
    with progress.task("Working"), writing as session:
        language = _language(session, database, options)
        earlier = erasing.in_use(session) if options.replace else None
        otherwise = partial(_stored_otherwise, session, database, options)
        fresh, replaced = admit(
            session, sources, options, otherwise, is_temporary=not database.path
        )
        if database.path and isinstance(options.metadata, PATH_TYPES):
            origins.note_file(session, Path(options.metadata))
        touched = [source.name for source in fresh]
        was_recut = bool(fresh or texts is not None) and recut(session, database.allowance.threads)
        before = session.rows(_TOTALS)[0]
        first_document = session.value("SELECT coalesce(max(document_id), 0) + 1 FROM catalogue")
        cleaned: dict[str, int] = {}
        if fresh or texts is not None:
            first = session.value(_LAST_UNNAMED) + 1
            unnamed = () if texts is None else _unnamed(texts, settings, first)
            if sample:
                unnamed = sample.start_of(unnamed, objects.UNNAMED)
            size = sum(source.size for source in fresh) or None
            with progress.task("Loading", size) as advance, database.bounded_memory(session):
                pieces = _pieces(fresh, unnamed, advance)
                formats = {file.name: file.format for file in files}
                cleaned = _add(session, database, pieces, language, formats, first_document)
            describing.apply(session, touched, first_document)
        join, named = None, [source.name for source in sources]
        if table is not None:
            join = describing.join(session, table, options, named, touched, first_document)
            if options.replace and join.changed:
                database.wipe_at_the_end()
        is_retyped = metadata.record_choices(session, options.given())
        if cleaned.get("duplicates"):
            duplicates.forget_files_left_out(session)
        after = session.rows(_TOTALS)[0]
        if touched or was_recut or after != before or is_retyped or (join and join.files):
            if earlier is not None and replaced:
                follow_removal(session, database, earlier)
            else:
                follow_change(session, database)
    added = after[0] - before[0], after[1] - before[1]
    return LoadReport(
        *added, len(sources) - len(fresh), replaced, after[0], after[1], cleaned=cleaned, join=join
    )


def _stored_otherwise(
    session: Session, database: Database, options: Loading, files: list[InputFile]
) -> list[InputFile]:
    """Those of some loaded files whose documents a trial load does not give again."""
    if recut(session, database.allowance.threads):  # as the trial has today's word rules
        follow_change(session, database)
    names = [file.name for file in files]
    with closing(Database.temporary(database.allowance)) as trial:
        with trial.writing() as draft:
            draft.set_all(Language.recorded(session.settings()).as_settings())
        load(trial, files, None, replace(options, metadata=None, metadata_key=None))
        trial.complete()
        again = set(trial.rows(_FINGERPRINTS, names=names))
    held = set(session.rows(_FINGERPRINTS, names=names))
    differing = {row[0] for row in held - again}
    differing |= {row[0] for row in again} - {row[0] for row in held}
    return [file for file in files if file.name in differing]


def _add(
    session: Session,
    database: Database,
    pieces: Iterator[tuple[str | None, Piece]],
    language: Language,
    formats: Mapping[str, str],
    first_document: int,
) -> dict[str, int]:
    """Store and index the documents. Returns how much each cleaning took out."""
    cleaner = Cleaner(language.cleanings)
    tokeniser = Tokeniser(language, database.allowance.threads, not database.lacks_gaps)
    first_block = ingest(session, pieces, tokeniser, language.lang, cleaner, formats)
    cleaned = cleaner.report()
    if "duplicates" in language.cleanings:
        cleaned["duplicates"] = duplicates.remove(session, first_document)
    else:
        duplicates.point_out(session, first_document)
    if database.has_positions:
        index.add(session, first_block)
    return cleaned


def follow_change(session: Session, database: Database) -> None:
    """Renew all that derives from the documents."""
    if attributes.record(session) and not database.lacks_views:
        definitions.reinstall_view(session, "tokens")
    retype = metadata.create_view if database.lacks_views else metadata.refresh
    for name in retype(session):
        progress.notice(ordering.doubt(session, name) or f"The metadata column {name} stays text.")
    merging.follow(session)
    counts.count_again(session)
    vectors.mark_stale(session)
    session.mark_changed()


def follow_removal(session: Session, database: Database, earlier: erasing.InUse) -> None:
    """`follow_change`, and leave nothing of the documents that are gone."""
    merging.merge_again(session)
    follow_change(session, database)
    erasing.drop_unused(session, earlier)
    database.wipe_at_the_end()


def _language(session: Session, database: Database, options: Loading) -> Language:
    asked, settings = Language.of(**options.given(Tokenising)), session.settings()
    if "tokeniser" in settings:
        check_version(settings, database)
        recorded = Language.recorded(settings)
        recorded.check_fits(asked, database)
        return recorded
    session.set_all(asked.as_settings())
    return asked


def _unnamed(texts: Any, settings: Settings, first: int) -> Iterator[Piece]:
    if settings.document_column is None or not objects.is_table(texts):
        return objects.unnamed(texts, settings.text_column, first)
    wanted = settings.text_column or "text"
    table = objects.table_batches(texts, wanted)
    return records.documents(table, wanted, objects.UNNAMED, first, settings.document_column)


def _pieces(
    sources: Sequence[Source], unnamed: Any, advance: progress.Advance
) -> Iterator[tuple[str | None, Piece]]:
    for source in sources:
        for piece in source.read(advance):
            yield source.name, piece
    for piece in unnamed:
        yield None, piece

"""One load, in one transaction."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from colldb.build import (
    describing,
    duplicates,
    importing,
    keys,
    metadata_table,
    parallel,
)
from colldb.build.cleaning import Cleaner
from colldb.build.following import follow_change, follow_removal
from colldb.build.parallel import Named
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
    codes,
    documents,
    erasing,
    index,
    languages,
    metadata,
    origins,
)
from colldb.store.blocks import BlockWriter
from colldb.store.database import Database
from colldb.store.session import Session
from colldb.text.language import Language, check_version
from colldb.text.tokeniser import Tokeniser

T = TypeVar("T")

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
    # A parallel corpus's documents and tokens in each language. The other numbers are the source's.
    languages: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    unchanged_rows: int = 0  # with a `key`: rows that were there already
    replaced_rows: int = 0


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
        return _import(database, files, texts, options)
    if options.counts is not None:
        raise UsageError(
            f"{flag('counts')} names imported counts. Add "
            f"{flag('input_format', 'counts')} or matrix."
        )
    settings = Settings.among(options.given())
    sources = [of_file(file, settings) for file in files]
    if isinstance(texts, Mapping):
        sources, texts = sources + of_texts(texts), None
    if options.key is not None and not (
        objects.is_table(texts) or any(s.is_table for s in sources)
    ):
        raise UsageError(f"{flag('key')} names a column, and none of the input is a table.")
    for file in files:
        if file.rows and file.path and _is_own_file(database, file.path):
            file.rows.hold()  # before their file is opened for writing
    table = metadata_table.of_options(options)
    writing = database.writing(may_create=True, may_wipe=options.replace)
    with progress.task("Working"), writing as session, ExitStack() as stack:
        _hold_to_settings(session, database, options)
        earlier = erasing.in_use(session) if options.replace else None
        otherwise = partial(_stored_otherwise, session, database, options)
        fresh, replaced = admit(
            session, sources, options, otherwise, is_temporary=not database.path
        )
        keyed, frame = _keyed(sources, texts, options, stack)
        unchanged = len(sources) - len(fresh) - len(keyed)
        tables = [*(own for _, own in keyed), *filter(None, [frame])]
        with database.storage.bounded_memory(session):
            rows_met = keys.admit(session, tables, replace=options.replace)
        fresh += [source for source, own in keyed if own.fresh is not None]
        if frame:
            texts = None if frame.fresh is None else frame
        if sample:
            for source in fresh:
                sample.narrow(source)
        if database.path and isinstance(options.metadata, PATH_TYPES):
            origins.note_file(session, Path(options.metadata))
        touched = [source.name for source in fresh]
        has_input = bool(fresh) or texts is not None
        was_recut = has_input and _recut(session, database)
        before = session.rows(_TOTALS)[0]
        first_document = _next_document(session)
        cleaned: Counter[str] = Counter()
        if has_input:
            unnamed = _unnamed(session, texts, settings, sample)
            size = sum(source.size for source in fresh) or None
            with (
                progress.task("Loading", size) as advance,
                database.storage.bounded_memory(session),
            ):
                store = partial(_store, database, {f.name: f.format for f in files}, cleaned)
                pieces = _pieces(fresh, unnamed, advance)
                _add(session, database, pieces, options.lang, first_document, store)
            keys.check_names(session, first_document)
            _in_each_language(session, describing.apply, touched, first_document)
        if codes.kinds(session):
            from colldb.build.annotating import place_codes

            place_codes(session, first_document)
        join, is_described = None, False
        if table is not None:
            named = [source.name for source in sources]
            joins = _in_each_language(
                session, describing.join, table, options, named, touched, first_document
            )
            join, is_described = joins[0], any(met.files for met in joins)
            if options.replace and any(met.changed for met in joins):
                database.storage.wipe_at_the_end()
        retyped = [metadata.record_choices(s, options.given()) for s in languages.each(session)]
        if cleaned.get("duplicates"):
            duplicates.forget_files_left_out(session)
        after = session.rows(_TOTALS)[0]
        has_grown = _next_document(session) > first_document
        has_lost = replaced or rows_met.changed
        if touched or was_recut or has_grown or has_lost or any(retyped) or is_described:
            if earlier is not None and has_lost:
                follow_removal(session, database, earlier)
            else:
                follow_change(session, database)
        sizes = _sizes(session)
    added = after[0] - before[0], after[1] - before[1]
    report = LoadReport(
        *added, unchanged, replaced, after[0], after[1], {}, dict(cleaned), join, sizes
    )
    return replace(report, unchanged_rows=rows_met.unchanged, replaced_rows=rows_met.changed)


def _is_own_file(database: Database, path: Path) -> bool:
    return database.path is not None and database.path.exists() and path.samefile(database.path)


def _keyed(
    sources: Sequence[Source], texts: Any, options: Loading, stack: ExitStack
) -> tuple[list[tuple[Source, keys.Keyed]], keys.Keyed | None]:
    """The sources that have a key, and from now on read only their fresh rows; and a data frame."""
    settings, keyed = Settings.among(options.given()), []
    for source in sources:
        if source.key and source.file:
            table = keys.of_file(source.file, source.key, source.earlier_key, settings, stack)
            source.read, source.size = table.pieces, 0
            keyed.append((source, table))
    if options.key is None or not objects.is_table(texts):
        return keyed, None
    return keyed, keys.of_frame(texts, options.key, settings, stack)


def _import(
    database: Database, files: Sequence[InputFile], texts: Any, options: Loading
) -> LoadReport:
    if options.key is not None:
        raise UsageError(f"{flag('key')} names documents, and a table of counts has none.")
    with database.writing(may_create=True, may_wipe=options.replace) as session:
        imported, unchanged, replaced = importing.load(session, files, texts, options)
        if replaced:
            erasing.drop_unused(session, erasing.in_use(session))
            database.storage.wipe_at_the_end()
        totals = session.rows(_TOTALS)[0]
    return LoadReport(0, 0, unchanged, replaced, totals[0], totals[1], imported)


def _next_document(session: Session) -> int:
    return max(map(documents.next_id, languages.each(session)))


def _sizes(session: Session) -> dict[str, Any]:
    listed = languages.listed(session)
    return {lang: session.in_schema(schema).rows(_TOTALS)[0] for lang, schema in listed.items()}


def _in_each_language(session: Session, step: Callable[..., T], *arguments: Any) -> list[T]:
    """Only the source language gives notices, as the others would say it all again."""
    results = []
    for side in languages.each(session):
        with progress.silenced(side.schema != session.schema):
            results.append(step(side, *arguments))
    return results


def _recut(session: Session, database: Database) -> bool:
    return any([recut(side, database.allowance.threads) for side in languages.each(session)])  # noqa: C419 (all are cut)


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
        load(trial, files, None, replace(options, metadata=None, metadata_key=None, key=None))
        trial.complete()
        again = set(trial.rows(_FINGERPRINTS, names=names))
    held = set(session.rows(_FINGERPRINTS, names=names))
    differing = {row[0] for row in held - again}
    differing |= {row[0] for row in again} - {row[0] for row in held}
    return [file for file in files if file.name in differing]


def _add(
    session: Session,
    database: Database,
    pieces: Iterator[Named],
    lang: str | None,
    first_document: int,
    store: parallel.Store,
) -> None:
    is_parallel, pieces = parallel.starts_with_units(pieces)
    if is_parallel is None:
        return
    has_languages = bool(languages.listed(session))
    has_held = has_languages or first_document > 1
    if has_held:
        is_parallel = has_languages
    holder = (has_held and database.name) or "the input before it"
    pieces = parallel.checked(pieces, is_parallel, holder)
    if is_parallel:
        has_views = not database.storage.lacks_views
        parallel.load(session, pieces, lang, first_document, store, has_views=has_views)
    else:
        store(session, pieces, Language.recorded(session.settings()))


def _store(
    database: Database,
    formats: Mapping[str, str],
    cleaned: Counter[str],
    session: Session,
    pieces: Iterable[Named],
    language: Language,
) -> None:
    """Store and index one language's documents. Adds to `cleaned` what each cleaning took out."""
    cleaner, first_document = Cleaner(language.cleanings), documents.next_id(session)
    is_whole = not database.storage.has_only_words
    tokeniser = Tokeniser(language, database.allowance.threads, needs_gaps=is_whole)
    writer = BlockWriter(session, language.lang, keeps_forms=is_whole)
    first_block = ingest(session, pieces, tokeniser, writer, cleaner, formats)
    cleaned.update(cleaner.report(languages.own(session)))
    if "duplicates" in language.cleanings:
        cleaned["duplicates"] = duplicates.remove(session, first_document)
    elif not languages.listed(session):  # a memory repeats itself, and that is what it is for
        duplicates.point_out(session, first_document)
    if database.has_positions:
        index.add(session, first_block)


def _hold_to_settings(session: Session, database: Database, options: Loading) -> None:
    """A new corpus takes the options that say how to tokenise, and any other must fit them."""
    asked, settings = Language.of(**options.given(Tokenising)), session.settings()
    if "tokeniser" in settings:
        check_version(settings, database)
        parallel.check_fits(session, asked, options.lang, database)
    else:
        session.set_all(asked.as_settings())


def _unnamed(
    session: Session, texts: Any, settings: Settings, sample: Sample | None
) -> Iterable[Piece]:
    """Texts from Python that have no names, and are numbered on from the last such."""
    if texts is None:
        return ()
    first = max(side.value(_LAST_UNNAMED) for side in languages.each(session)) + 1
    if isinstance(texts, keys.Keyed):
        pieces = texts.pieces()
    elif settings.document_column is None or not objects.is_table(texts):
        pieces = objects.unnamed(texts, settings.text_column, first)
    else:
        wanted = settings.text_column or "text"
        table = objects.table_batches(texts, wanted)
        pieces = records.documents(table, wanted, objects.UNNAMED, first, settings.document_column)
    return sample.start_of(pieces, objects.UNNAMED) if sample else pieces


def _pieces(sources: Sequence[Source], unnamed: Any, advance: progress.Advance) -> Iterator[Named]:
    for source in sources:
        for piece in source.read(advance):
            yield source.name, piece
    for piece in unnamed:
        yield None, piece

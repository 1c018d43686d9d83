"""From a SOURCE to a database: the file itself, or a temporary one. Only that imports readers."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from colldb import urls
from colldb.errors import DataError, NoCorpusError, UsageError
from colldb.options import PATH_TYPES, Loading, Opening, Reading, Resources, Tokenising, refuse
from colldb.runtime.progress import notice
from colldb.store import languages, origins
from colldb.store.connection import Allowance
from colldb.store.database import Database
from colldb.store.locks import is_database
from colldb.text.language import Language

if TYPE_CHECKING:
    from colldb.readers.files import InputFile

_DATABASE_SUFFIXES = (".duckdb", ".ddb", ".db", ".colldb")


def allowance_of(options: Resources) -> Allowance:
    return Allowance(options.memory_limit, options.threads)


@contextmanager
def inputs(paths: Any, texts: Any, options: Reading) -> Iterator[tuple[list["InputFile"], Any]]:
    from colldb.readers.finding import find
    from colldb.readers.objects import is_table
    from colldb.readers.settings import Settings

    if is_table(paths) and texts is None:
        paths, texts = None, paths
    if paths is None and texts is None:
        raise UsageError(
            "There is nothing to read. Name files or folders; in Python, also texts= or a table."
        )
    listed = [] if paths is None else [paths] if isinstance(paths, PATH_TYPES) else paths
    listed = list(listed) if isinstance(listed, Iterable) else [listed]
    if not all(isinstance(path, PATH_TYPES) for path in listed):
        raise UsageError("Paths are strings or Path objects. For the text itself, use texts=.")
    with ExitStack() as stack:
        yield find(listed, Settings.among(options.given()), stack), texts


def names_a_database(source: Any, options: Reading | None = None) -> bool:
    """Whether a source is a corpus's file, and no input for one."""
    if not isinstance(source, PATH_TYPES) or urls.is_url(source):
        return False
    if options and (options.input_table, options.input_query) != (None, None):
        return False
    if is_database(Path(source)):
        return True
    from colldb.readers.databases import sqlite

    return Path(source).suffix.lower() in _DATABASE_SUFFIXES and not sqlite.is_file(Path(source))


def opened(
    source: Any,
    texts: Any,
    options: Opening,
    like: Language | None = None,
    *,
    only_words: bool = False,
) -> Database:
    if texts is None and names_a_database(source, options):
        return _loaded(Path(source), options)
    from colldb.build.load import load

    with inputs(source, texts, options) as (files, texts):
        database = Database.temporary(allowance_of(options))
        database.storage.has_only_words = only_words
        if like:
            with database.writing(may_create=True) as session:
                session.set_all(like.as_settings())
        load(database, files, texts, Loading(**options.given()))
    if isinstance(source, PATH_TYPES):
        database.storage.name = urls.shown(source)
    return database


def opened_like(database: Database, source: Any) -> Database:
    """A second corpus. Input files are tokenised as the first one was."""
    language = Language.recorded(database.settings())
    resources = database.allowance._asdict()
    if names_a_database(source):
        other = opened(source, None, Opening(**resources))
        other = in_language(other, languages.own(database) or language.lang)
    else:
        other = opened(source, None, Opening(**resources, **language.as_options()), language)
    warn_if_unlike(database, other)
    return other


def warn_if_unlike(database: Database, other: Database) -> None:
    if Language.recorded(other.settings()) != Language.recorded(database.settings()):
        notice(
            f"{other.name or 'The reference'} was tokenised with other options or rules, which may "
            "make words differ."
        )


def _loaded(path: Path, options: Opening) -> Database:
    asked = Language.of(**options.given(Tokenising))
    try:
        database = Database.open(path, allowance_of(options))
    except NoCorpusError as error:
        from colldb.readers import databases

        raise DataError(f"{error.marked} {databases.choices(path)}") from error
    origins.protect(database)
    try:
        refuse(
            options.given(Reading),
            lambda option: f"{path} is already loaded, so {option} cannot apply to it.",
        )
        if options.given(Tokenising):
            from colldb.build import parallel

            parallel.check_fits(database, asked, None, path)
        return in_language(database, options.lang)
    except UsageError:
        database.close()
        raise


def in_language(database: Database, lang: str | None) -> Database:
    """That language of a parallel corpus. Any other corpus has but one."""
    return database.in_language(lang) if lang and languages.listed(database) else database

"""The functions at the top of the package."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from colldb.analysis.scoring import describe_measures
from colldb.corpus import Corpus
from colldb.errors import DataError, UsageError
from colldb.loading import LoadReport, load_files
from colldb.options import Count, Counting, File, Loading, Opening, Reading, Resources, flag, takes
from colldb.readers.files import find
from colldb.result import Result
from colldb.store import formats
from colldb.store.database import Database, delete, is_database

_DATABASE_SUFFIXES = (".duckdb", ".ddb", ".db", ".colldb")


def _paths(given: File | Iterable[File]) -> list[File]:
    return [given] if isinstance(given, str | PathLike) else list(given)


@takes(Opening)
def open(source: File | Iterable[File], options: Opening) -> Corpus:
    """Open a database read-only, or load input files and folders into a temporary one."""
    paths = _paths(source)
    first = Path(paths[0]) if len(paths) == 1 else None
    if first and (is_database(first) or first.suffix.lower() in _DATABASE_SUFFIXES):
        for name in options.given(Reading):
            raise UsageError(f"{first} is already loaded, so {flag(name)} cannot apply to it.")
        return Corpus(Database.open(first, options))
    files = find(paths, options.input_format)
    database = Database.temporary(options)
    load_files(database, files, Loading(**options.given()))
    return Corpus(database)


@takes(Loading)
def load(db: File, paths: File | Iterable[File], options: Loading) -> LoadReport:
    """Create a database from files and folders, or add them to one. All or nothing is stored."""
    path = Path(db)
    is_new = not path.exists()
    if not is_new and not is_database(path):
        raise DataError(
            f"{path} is not a colldb database. It was left untouched. "
            "The database comes first: colldb load DB PATH..."
        )
    files = find(_paths(paths), options.input_format)
    if is_new:
        Database.create(path, options)
    else:
        Database.open(path, options, any_format=True).close()
    try:
        return load_files(Database(path, options), files, options)
    except BaseException:
        if is_new:
            delete(path)
        raise


def _existing(db: File, options: dict[str, Any]) -> Corpus:
    """A database to write to, with the resources among the options."""
    Database.open(Path(db), Resources(), any_format=True).close()
    return Corpus(Database(Path(db), Resources.parse(Resources.pick(options))))


@takes(Count)
def count(db: File, name: str, options: Count) -> int:
    """Store a window's counts under a name, and return the number of pairs stored."""
    with _existing(db, options.given()) as corpus:
        return corpus.count(name, **options.given(Counting))


def upgrade(db: File) -> int:
    """Bring a database's format, views and macros up to date. Returns its format version."""
    Database.open(Path(db), Resources(), any_format=True).close()
    with Database(Path(db), Resources()).writing():
        return formats.current_version()


def measures() -> Result:
    """List each measure, with its formula and its bias."""
    return describe_measures()

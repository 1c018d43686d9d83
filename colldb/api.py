"""The functions at the top of the package."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from colldb import loading
from colldb.analysis.scoring import describe_measures
from colldb.corpus import Corpus
from colldb.errors import DataError, LockedError, UsageError
from colldb.loading import LoadReport
from colldb.options import (
    PATH_TYPES,
    Count,
    File,
    Loading,
    Merge,
    Merging,
    Opening,
    Reading,
    Resources,
    Storing,
    flag,
    takes,
)
from colldb.readers.files import InputFile
from colldb.readers.finding import find
from colldb.readers.objects import is_table
from colldb.results import Result
from colldb.store import formats
from colldb.store.database import Database, delete, is_database
from colldb.text.language import Language

_DATABASE_SUFFIXES = (".duckdb", ".ddb", ".db", ".colldb")


@contextmanager
def _inputs(paths: Any, texts: Any, options: Reading) -> Iterator[tuple[list[InputFile], Any]]:
    if is_table(paths) and texts is None:
        paths, texts = None, paths
    if paths is None and texts is None:
        raise UsageError("Give paths, texts= or a table.")
    listed = [] if paths is None else [paths] if isinstance(paths, PATH_TYPES) else paths
    listed = list(listed) if isinstance(listed, Iterable) else [listed]
    if not all(isinstance(path, PATH_TYPES) for path in listed):
        raise UsageError("Paths are strings or Path objects. For the text itself, use texts=.")
    with ExitStack() as stack:
        yield find(listed, options, stack), texts


@takes(Opening)
def open(source: Any = None, *, texts: Any = None, options: Opening) -> Corpus:
    """Open a database read-only; or load files, folders, a table or texts into a temporary one."""
    path = Path(source) if isinstance(source, PATH_TYPES) and texts is None else None
    if path and (is_database(path) or path.suffix.lower() in _DATABASE_SUFFIXES):
        return Corpus(_loaded(path, options))
    with _inputs(source, texts, options) as (files, texts):
        database = Database.temporary(options)
        loading.load(database, files, texts, Loading(**options.given()))
    return Corpus(database)


def _loaded(path: Path, options: Opening) -> Database:
    for name in options.given(Reading):
        raise UsageError(f"{path} is already loaded, so {flag(name)} cannot apply to it.")
    asked = Language.asked(options)
    database = Database.open(path, options)
    try:
        if asked != Language():
            Language.recorded(database.settings()).check_fits(asked, path)
    except UsageError:
        database.close()
        raise
    return database


@takes(Loading)
def load(db: File, paths: Any = None, *, texts: Any = None, options: Loading) -> LoadReport:
    """Create a database from files, folders, a table or texts, or add them to one. All or nothing
    is stored."""
    path = Path(db)
    is_new = not path.exists()
    if not is_new and not is_database(path):
        raise DataError(
            f"{path} is not a colldb database. It was left untouched. "
            "The database comes first: colldb load DB PATH..."
        )
    with _inputs(paths, texts, options) as (files, texts):
        if is_new:
            Database.create(path, options)
        try:
            return loading.load(Database(path, options), files, texts, options)
        except BaseException as error:
            if is_new and not isinstance(error, LockedError):
                delete(path)
            raise


@takes(Resources)
def remove(db: File, documents: str | Iterable[str], options: Resources) -> int:
    """Remove documents, or all those of a file. Returns how many went."""
    return Corpus(Database(Path(db), options)).remove(documents)


@takes(Count)
def count(db: File, name: str, options: Count) -> int:
    """Store a window's counts under a name, and return the number of pairs stored."""
    return Corpus(Database(Path(db), options)).count(name, **options.given(Storing))


@takes(Merge)
def merge(db: File, name: str, options: Merge) -> Result:
    """Join the adjacent pairs that pass the filters into units, as a layer. Lists the units."""
    return Corpus(Database(Path(db), options)).merge(name, **options.given(Merging))


def upgrade(db: File) -> int:
    """Bring a database's format, views and macros up to date. Returns its format version."""
    with Database(Path(db), Resources()).writing():
        return formats.current_version()


def measures() -> Result:
    """List each measure, with its formula and its bias."""
    return describe_measures()

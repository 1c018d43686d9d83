"""SQLite files, through Python's own module. Nothing is written to one, nor beside it."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from colldb.errors import DataError, LockedError, UsageError, flag
from colldb.readers.databases import statements
from colldb.readers.tables.rows import Columns
from colldb.store import locks
from colldb.store.expressions import quoted

_SIGN = b"SQLite format 3\0"
_MODE_AT, _LOGGED = 18, 2  # the byte of the header that says WAL
_TABLES = r"""
SELECT 'main', name, 1 FROM sqlite_master
WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name
"""


class SqliteFile:
    def __init__(self, connection: Any) -> None:
        self._connection = connection

    quoted = staticmethod(quoted)

    def tables(self) -> list[tuple[str, str, bool]]:
        return self._connection.execute(_TABLES).fetchall()

    def rows(self, query: str) -> Iterator[Columns]:
        cursor = self._connection.execute(query)
        yield from statements.fetched([about[0] for about in cursor.description], cursor.fetchmany)


def _header(path: Path) -> bytes:
    """See `locks`: to close the file would unlock this program's own connection to it."""
    if (descriptor := locks.own_descriptor(path)) is not None:
        with suppress(OSError):
            return os.pread(descriptor, 100, 0)
    with path.open("rb") as file:
        return file.read(100)


def is_file(path: Path) -> bool:
    with suppress(OSError):  # its reader will say why
        return path.is_file() and _header(path)[:16] == _SIGN
    return False


def _address(file: Path, stack: ExitStack) -> tuple[str, bool]:
    """A URI, and whether SQLite reads that without locks. In WAL mode even a reader would make two
    files beside the database, or fail where it cannot."""
    log, index = Path(f"{file}-wal"), Path(f"{file}-shm")
    if _header(file)[_MODE_AT] != _LOGGED or (log.exists() and index.exists()):
        return f"{file.as_uri()}?mode=ro", False
    if not log.exists():
        return f"{file.as_uri()}?mode=ro&immutable=1", True
    copy = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="colldb-")), "source")
    locks.copy(file, copy)
    shutil.copyfile(log, f"{copy}-wal")
    return f"{copy.as_uri()}?mode=ro", True


@contextmanager
def opened(path: Path, encoding: str) -> Iterator[SqliteFile]:
    import sqlite3

    changed_at = path.stat().st_mtime_ns
    try:
        with ExitStack() as stack:
            address, is_unlocked = _address(path.resolve(), stack)
            connection = sqlite3.connect(address, uri=True, check_same_thread=False)
            stack.enter_context(closing(connection))
            connection.execute("PRAGMA query_only = true")
            if encoding != "utf-8":
                connection.text_factory = lambda data: data.decode(encoding)
            yield SqliteFile(connection)
    except (sqlite3.Error, UnicodeError) as error:
        raise _explained(path, str(error)) from error
    if is_unlocked and path.stat().st_mtime_ns != changed_at:
        raise LockedError(f"{path} was changed by another program while it was read. Try again.")


def _explained(path: Path, said: str) -> Exception:
    if "decode" in said:
        return DataError(f"{path}: {said[:120]}. Name its encoding with {flag('encoding')}.")
    if "is locked" in said:
        return LockedError(f"{path} is locked by a program that writes to it. Try again later.")
    if "readonly" in said or "one statement" in said:
        return UsageError(f"{flag('input_query')} takes one SELECT: colldb only reads a source.")
    kind = DataError if "malformed" in said or "not a database" in said else UsageError
    return kind(f"{path} cannot be read: {said.rstrip('.')}.")

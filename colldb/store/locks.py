"""Reads a database file without disturbing the locks that this process holds on it.

A POSIX lock belongs to a process and a file: closing any descriptor of the file drops it. So a
file that this process has open is only ever read through the descriptor that is already there.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from colldb.errors import DataError

if sys.platform != "win32":
    import fcntl

# Held while a database file is opened or closed, so that what a thread saw of it stays true.
opening = threading.RLock()

_PAGE = 4096  # a DuckDB file is a whole number of these
_DESCRIPTORS = Path("/dev/fd")


def own_descriptor(path: Path) -> int | None:
    """A descriptor by which this process has the file open. On Windows, where a lock belongs to
    one handle, there is no need to know."""
    if sys.platform == "win32" or not (path.exists() and _DESCRIPTORS.is_dir()):
        return None
    file = path.stat()
    for entry in _DESCRIPTORS.iterdir():
        with suppress(OSError):  # closed since it was listed
            if os.path.samestat(os.fstat(int(entry.name)), file):
                return int(entry.name)
    return None


def is_being_written_here(path: Path) -> bool:
    descriptor = own_descriptor(path)
    return descriptor is not None and _access(descriptor) == os.O_RDWR


def restore_read_lock(path: Path) -> bool:
    """Give its lock back to the DuckDB instance that reads the file, if there is one and it can be."""
    if (descriptor := own_descriptor(path)) is not None:
        with suppress(OSError):
            fcntl.lockf(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
            return True
    return False


def release_read_lock(path: Path) -> bool:
    """Let writers in, though the file stays open. Nothing may read it until the lock is restored,
    nor then if it has changed. Returns False where only closing the file lets them in."""
    if (descriptor := own_descriptor(path)) is None:
        return False
    fcntl.lockf(descriptor, fcntl.LOCK_UN)
    return True


def is_database(path: Path) -> bool:
    """Whether a path names a DuckDB file."""
    try:
        if not path.is_file() or path.stat().st_size < _PAGE:
            return False
        with _reader(path) as read:
            return read(12, 0)[8:] == b"DUCK"
    except OSError as error:
        if sys.platform == "win32" and isinstance(error, PermissionError):
            return True  # how Windows refuses a file that DuckDB is writing; opening it says so
        raise DataError(f"{path} cannot be read: {error.strerror}.") from error


def is_open_database(path: Path, size: int) -> bool:
    """Whether a file is a database that this process has open, and so must not be read as text."""
    return size % _PAGE == 0 and own_descriptor(path) is not None and is_database(path)


def copy(path: Path, target: Path) -> None:
    with _reader(path) as read, target.open("wb") as written:
        while chunk := read(1 << 24, written.tell()):
            written.write(chunk)


@contextmanager
def _reader(path: Path) -> Iterator[Callable[[int, int], bytes]]:
    """Gives a function of a size and a start. Call it for the file's bytes in their order."""
    with opening:
        descriptor = own_descriptor(path)
        if descriptor is not None and _access(descriptor) != os.O_WRONLY:
            yield partial(os.pread, descriptor)
        else:
            with path.open("rb") as file:
                yield lambda size, _: file.read(size)


def _access(descriptor: int) -> int:
    return fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE

"""Changes a database while a web service reads it.

DuckDB lets a file have many readers or one writer. So the writer changes a copy, which then takes
the file's place; and the service, which looks for that before each query, opens the new file.
"""

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from colldb.errors import DataError, LockedError
from colldb.store import drafts

if sys.platform != "win32":
    import fcntl

_PATIENCE_SECONDS = 5.0


def _beside(file: Path, ending: str) -> Path:
    return file.with_name(f".{file.name}.{ending}")


def _log(file: Path) -> Path:
    return file.with_name(f"{file.name}.wal")


def _locked(path: Path, stack: ExitStack, *, is_shared: bool = False) -> bool:
    """Try to lock a folder or a mark, until the stack closes. Windows has no such lock."""
    if sys.platform == "win32":
        return True
    with ExitStack() as attempt:
        attempt.callback(os.close, descriptor := os.open(path, os.O_RDONLY))
        try:
            fcntl.flock(descriptor, fcntl.LOCK_SH if is_shared else fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        found = os.fstat(descriptor)
        if drafts.identity(path) != (found.st_dev, found.st_ino):  # its last holder removed it
            return False
        stack.push(attempt.pop_all())
    return True


def _is_held(path: Path) -> bool:
    with suppress(OSError), ExitStack() as stack:
        return not _locked(path, stack)
    return False


@contextmanager
def served(path: Path) -> Iterator[None]:
    """Tell writers that a service reads this database, or those of this folder. The sign is a
    lock, so it ends with the service, even one that is killed."""
    mark = path if path.is_dir() else _beside(path.resolve(), "served")
    try:
        with ExitStack() as stack:
            with suppress(OSError):  # where it cannot write, nobody could make the copy either
                if mark != path:
                    mark.touch()
                _locked(mark, stack, is_shared=True)
            yield
    finally:
        if mark != path and not _is_held(mark):
            with suppress(OSError):
                mark.unlink()


def is_served(file: Path) -> bool:
    return _is_held(_beside(file.resolve(), "served")) or _is_held(file.parent)


def _waited(attempt: Callable[[], bool], label: object) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not attempt():
        if time.monotonic() > deadline:
            raise LockedError(
                f"{label} is locked by another program. A file can have one writer: close that "
                "program, or wait until it is done."
            )
        time.sleep(0.1)


def _take_folder(folder: Path, stack: ExitStack) -> bool:
    """The draft's folder is also the writers' turn. What a killed writer left in it goes."""
    folder.mkdir(exist_ok=True)
    with suppress(FileNotFoundError):
        if _locked(folder, stack):
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
            for left in folder.iterdir():
                left.unlink()
            return True
    return False


def _read_lock(descriptor: int) -> bool:
    """The lock of one of DuckDB's readers, which keeps out those who would write in place."""
    if sys.platform != "win32":
        try:
            fcntl.lockf(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            return False
    return True


def _copy(file: Path, draft: Path, stack: ExitStack, label: object) -> None:
    original = stack.enter_context(file.open("r+b"))  # a file that is read-only stays as it is
    _waited(lambda: _read_lock(original.fileno()), label)
    with draft.open("wb") as copy:
        shutil.copyfileobj(original, copy)
        copy.flush()
        os.fsync(copy.fileno())
    shutil.copymode(file, draft)
    if _log(file).exists():
        shutil.copyfile(_log(file), _log(draft))
    if sys.platform == "win32":
        original.close()
    else:
        with suppress(PermissionError):  # only root may give a file away
            os.chown(draft, file.stat().st_uid, file.stat().st_gid)


def _moved(draft: Path, file: Path) -> bool:
    try:
        draft.replace(file)
    except PermissionError:  # on Windows, until the readers let go
        return False
    _log(file).unlink(missing_ok=True)
    return True


@contextmanager
def _explained(label: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DataError(
            f"{label} is as it was. It is being served, so a change needs a copy beside it, and "
            f"that failed: {error.strerror}."
        ) from error


@contextmanager
def by_a_copy(path: Path, label: object) -> Iterator[Path]:
    """Gives a copy to change and close, or where there is no file yet, a place for one. If all
    goes well, it then takes the file's place. This process must not have the file open."""
    file = path.resolve()
    draft = _beside(file, "draft") / file.name
    with ExitStack() as stack:
        with _explained(label):
            _waited(lambda: _take_folder(draft.parent, stack), label)
            if was_there := file.exists():
                _copy(file, draft, stack, label)
        yield draft
        if _log(draft).exists():
            raise DataError(f"{label} is as it was, as its copy could not be written in full.")
        with _explained(label):
            if was_there:
                _waited(lambda: _moved(draft, file), label)
            elif not drafts.put_in_place(draft, file):
                raise LockedError(f"{label} was made by another program meanwhile. Try again.")


def sweep(folder: Path) -> None:
    """Remove the copies that killed writers left in a folder."""
    for left in folder.glob(".*.duckdb.draft"):
        with suppress(OSError), ExitStack() as stack:
            _take_folder(left, stack)

"""Changes a copy of a database, which then takes the file's place.

DuckDB lets a file have many readers or one writer, so this is how a file changes while a web service
reads it: the service looks for a new file before each query. It is also how a first load, and a
change that must be wiped from the file, happen whole or not at all. Only the service itself can
change its file `in_place`.
"""

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO

from colldb.errors import DataError, LockedError
from colldb.store import drafts
from colldb.store.failures import AlreadyOpenError, locked_by_another
from colldb.store.locks import is_database

if sys.platform != "win32":
    import fcntl

PATIENCE_SECONDS = 5.0
_BRIEF_PATIENCE_SECONDS = 0.5
_LINKED = ".linked"  # in a draft's folder: one more name for a file that has several
_HEADER = 4096  # bytes

_is_in_place = ContextVar("is_in_place", default=False)


def _beside(file: Path, ending: str) -> Path:
    return file.with_name(f".{file.name}.{ending}")


def _draft_folder(file: Path) -> Path:
    """DuckDB cannot write its log in a folder whose name has a question mark."""
    return _beside(file.with_name(file.name.replace("?", "%3F")), "draft")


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


def is_being_replaced(file: Path) -> bool:
    return _is_held(_draft_folder(file.resolve()))


@contextmanager
def in_place() -> Iterator[None]:
    """For a service's own small change, while its workers have let go of the file. It makes no
    copy, and soon gives up on a file that another program holds, as the service's readers wait."""
    before = _is_in_place.set(True)
    try:
        yield
    finally:
        _is_in_place.reset(before)


def wants_copy(file: Path) -> bool:
    """Whether others may be using the file, so that a change must leave it as it is."""
    return not _is_in_place.get() and (is_served(file) or has_draft(file))


def waited(attempt: Callable[[], bool], label: object) -> None:
    """Try until it succeeds, as another load, or a reader, may let go after a moment."""
    patience = _BRIEF_PATIENCE_SECONDS if _is_in_place.get() else PATIENCE_SECONDS
    deadline = time.monotonic() + patience
    while True:
        try:
            if attempt():
                return
            raise locked_by_another(label)
        except LockedError as error:
            if time.monotonic() > deadline or isinstance(error, AlreadyOpenError):
                raise
        time.sleep(0.1)


def has_draft(file: Path) -> bool:
    """Whether a writer is changing a copy, or was killed at it."""
    return _draft_folder(file.resolve()).exists()


def _is_torn(path: Path) -> bool:
    return path.name == _LINKED and path.exists() and not is_database(path)


def _empty(folder: Path) -> None:
    for left in folder.iterdir():
        if left.is_dir():
            shutil.rmtree(left)
        elif not _is_torn(left):
            left.unlink()


def _leave(folder: Path) -> None:
    with suppress(OSError):
        _empty(folder)
        folder.rmdir()


def _take_folder(folder: Path, stack: ExitStack) -> bool:
    """The draft's folder is also the writers' lock. What a killed writer left in it goes."""
    with suppress(FileExistsError):
        folder.mkdir()
    with suppress(FileNotFoundError):
        if _locked(folder, stack):
            stack.callback(_leave, folder)
            _empty(folder)
            return True
    return False


def _lock_as_duckdb(file: IO[bytes], label: object, *, is_shared: bool) -> None:
    """A reader's lock keeps out those who would write in place, and a writer's keeps out all."""

    def attempt() -> bool:
        if sys.platform != "win32":
            try:
                fcntl.lockf(file, (fcntl.LOCK_SH if is_shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
            except (BlockingIOError, PermissionError):
                return False
        return True

    waited(attempt, label)


def _flush(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())


def _copy(original: IO[bytes], file: Path, draft: Path) -> None:
    with draft.open("wb") as copy:
        shutil.copymode(file, draft)
        shutil.copyfileobj(original, copy)
        _flush(copy)
    for log, copied in zip(drafts.logs(file), drafts.logs(draft), strict=True):
        if log.exists():
            shutil.copy(log, copied)


def _copy_permissions(file: Path, draft: Path) -> None:
    if sys.platform != "win32":
        found = file.stat()
        for owner in (-1, found.st_uid):
            with suppress(PermissionError):  # only root may give a file away
                os.chown(draft, owner, found.st_gid)
    shutil.copystat(file, draft)  # with any list of who has access
    draft.touch()


def _moved(draft: Path, file: Path) -> bool:
    try:
        draft.replace(file)
    except PermissionError:  # on Windows, until the readers let go
        return False
    drafts.delete_logs(file)
    return True


def _refill(old: IO[bytes], new: IO[bytes]) -> None:
    """The header comes last, so that no program takes a half-written file for a database."""
    old.seek(0)
    old.write(bytes(_HEADER))
    _flush(old)
    header = new.read(_HEADER)
    shutil.copyfileobj(new, old)
    old.truncate()
    _flush(old)
    old.seek(0)
    old.write(header)
    _flush(old)


def _move_keeping_links(draft: Path, file: Path, original: IO[bytes], label: object) -> None:
    """A rename would leave the file's other names with the old content. So the draft only stands
    in while the old file is refilled from it. After a kill, `_mend` finishes that."""
    linked = draft.with_name(_LINKED)
    _lock_as_duckdb(original, label, is_shared=False)
    with draft.open("rb") as new:
        _lock_as_duckdb(new, label, is_shared=True)
        os.link(file, linked)
        _moved(draft, file)
        try:
            _refill(original, new)
        except OSError as error:
            raise DataError(
                f"{label} was changed, but its other hard links could not be: {error.strerror}. "
                "The next change mends them, as does `colldb upgrade`."
            ) from error
        linked.replace(file)


def _mend(linked: Path, file: Path, label: object) -> None:
    with linked.open("r+b") as old, file.open("rb") as new:
        _lock_as_duckdb(new, label, is_shared=True)
        _refill(old, new)
        linked.replace(file)


@contextmanager
def _explained(label: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DataError(
            f"{label} is as it was. This change is made in a new file beside it, and that failed: "
            f"{error.strerror}."
        ) from error


@contextmanager
def by_a_copy(path: Path, label: object, *, lets_others_read: bool = True) -> Iterator[Path]:
    """Gives a copy to change and close, or where there is no file yet, a place for one. If all
    goes well, it then takes the file's place. This process must not have the file open."""
    file = path.resolve()
    if file.parent.name == _draft_folder(file).name:  # it is a copy already
        yield file
        return
    draft = _draft_folder(file) / file.name
    original = None
    with ExitStack() as stack:
        with _explained(label):
            waited(lambda: _take_folder(draft.parent, stack), label)
            if _is_torn(linked := draft.with_name(_LINKED)) and file.exists():
                _mend(linked, file, label)
            linked.unlink(missing_ok=True)
            if file.exists():
                original = stack.enter_context(file.open("r+b"))  # a read-only file is refused
                _lock_as_duckdb(original, label, is_shared=lets_others_read)
                _copy(original, file, draft)
                if sys.platform == "win32":
                    original.close()
        yield draft
        if any(log.exists() for log in drafts.logs(draft)):
            raise DataError(f"{label} is as it was, as its copy could not be written in full.")
        with _explained(label):
            if original is None:
                if not file.exists():
                    drafts.delete_logs(file)  # of a deleted database that had this name
                if not drafts.put_in_place(draft, file):
                    raise LockedError(f"{label} was made by another program meanwhile. Try again.")
                return
            _copy_permissions(file, draft)
            if file.stat().st_nlink > 1 and sys.platform != "win32":
                _move_keeping_links(draft, file, original, label)
            else:
                waited(lambda: _moved(draft, file), label)


def sweep(folder: Path) -> None:
    """Remove the copies that killed writers left in a folder."""
    for left in folder.glob(".*.duckdb.draft"):
        with suppress(OSError), ExitStack() as stack:
            _take_folder(left, stack)

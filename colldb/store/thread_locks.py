"""The lock on a database among a process's threads: many readers at once, or one writer."""

import threading
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context

from colldb.errors import LockedError
from colldb.runtime.waiting import POLL_SECONDS, Done, Item

_changed = threading.Condition()
_readers: Counter[tuple[Hashable, int]] = Counter()  # by database and thread
_writers: dict[Hashable, int] = {}
_waiting_writers: Counter[Hashable] = Counter()
_acting_for: ContextVar[int | None] = ContextVar("acting_for", default=None)


def _me() -> int:
    return _acting_for.get() or threading.get_ident()


def under_my_lock(work: Callable[[Item], Done]) -> Callable[[Item], Done]:
    """Work for another thread, which reads under this one's lock and so waits for no writer."""
    context = copy_context()
    context.run(_acting_for.set, _me())
    return lambda item: context.copy().run(work, item)


def _wait_until(is_ready: Callable[[], bool]) -> None:
    while not is_ready():
        _changed.wait(POLL_SECONDS)


@contextmanager
def reading(database: Hashable) -> Iterator[None]:
    """A waiting writer goes first, except of a thread that is in the middle of reading."""
    me = _me()

    def may_read() -> bool:
        if database in _writers:
            return _writers[database] == me
        return not _waiting_writers[database] or any(thread == me for _, thread in _readers)

    with _changed:
        _wait_until(may_read)
        _readers[database, me] += 1
    try:
        yield
    finally:
        with _changed:
            _readers[database, me] -= 1
            if not _readers[database, me]:
                del _readers[database, me]
                _changed.notify_all()


@contextmanager
def writing(database: Hashable) -> Iterator[None]:
    me = _me()

    def may_write() -> bool:
        return database not in _writers and all(read != database for read, _ in list(_readers))

    with _changed:
        if _readers[database, me] or _writers.get(database) == me:
            raise LockedError(
                "A corpus cannot be changed from within a query of it, or another change. Let that "
                "one end first."
            )
        _waiting_writers[database] += 1
        try:
            _wait_until(may_write)
            _writers[database] = me
        finally:
            _waiting_writers.subtract([database])
            if not _waiting_writers[database]:
                del _waiting_writers[database]
    try:
        yield
    finally:
        with _changed:
            del _writers[database]
            _changed.notify_all()

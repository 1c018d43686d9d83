"""How long work and passing remarks reach the user, whatever the front end."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

from colldb.wording import worded

Item = TypeVar("Item")
Advance = Callable[[float], None]
Display = Callable[[str, float | None], AbstractContextManager[Advance]]


@dataclass
class Remarks:
    notices: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


_remarks: ContextVar[Remarks | None] = ContextVar("remarks", default=None)


@contextmanager
def gathered() -> Iterator[Remarks]:
    """Keep this thread's notices, which are logged as well."""
    before = _remarks.set(remarks := Remarks())
    try:
        yield remarks
    finally:
        _remarks.reset(before)


_is_silenced = ContextVar("is_silenced", default=False)


@contextmanager
def silenced(is_wanted: bool = True) -> Iterator[None]:
    """Drop this thread's notices."""
    before = _is_silenced.set(is_wanted)
    try:
        yield
    finally:
        _is_silenced.reset(before)


def notice(message: str, skipped: Sequence[str] = ()) -> None:
    """`skipped` are the files that the message says are left out."""
    if _is_silenced.get():
        return
    if (remarks := _remarks.get()) is not None:
        remarks.notices.append(worded(message))
        remarks.skipped += skipped
    logging.getLogger("colldb").warning(worded(message))


@contextmanager
def silent(label: str, total: float | None) -> Iterator[Advance]:
    yield lambda amount: None


display: ContextVar[Display] = ContextVar("display", default=silent)
_is_in_a_task = ContextVar("is_in_a_task", default=False)


@contextmanager
def task(label: str, total: float | None = None) -> Iterator[Advance]:
    """Show a piece of work while it lasts. Call the value with each amount that is done."""
    before = _is_in_a_task.set(True)
    try:
        with display.get()(label, total) as advance:
            yield advance
    finally:
        _is_in_a_task.reset(before)


def stage(label: str, items: Sequence[Item]) -> Iterator[Item]:
    """Items that are about equal parts of some work. Where a task is being shown, it shows how many
    are done. Elsewhere nothing is, as rows may be going to the terminal."""
    is_shown = _is_in_a_task.get() and len(items) > 1
    with (display.get() if is_shown else silent)(label, len(items)) as advance:
        for item in items:
            yield item
            advance(1)


def counted(number: int, noun: str) -> str:
    """`1 file`, `1,200 files`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(names: Sequence[str]) -> str:
    """The first few of a list."""
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")

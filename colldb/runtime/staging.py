"""Lets a command that writes several things keep all of them or none."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from contextvars import ContextVar
from typing import TypeVar

Entered = TypeVar("Entered")

_ends: ContextVar[tuple[ExitStack, ExitStack] | None] = ContextVar("ends", default=None)


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """Within this, a change to a database is committed only at the end, and new files take their
    places after that. A reader that left early, as `head` does, is no failure."""
    if _ends.get() is not None:
        yield
        return
    left_early = None
    with ExitStack() as files, ExitStack() as transactions:
        before = _ends.set((files, transactions))
        try:
            yield
        except BrokenPipeError as error:
            left_early = error
        finally:
            _ends.reset(before)
    if left_early:
        raise left_early


@contextmanager
def until_the_end(
    change: AbstractContextManager[Entered], *, is_transaction: bool = False
) -> Iterator[Entered]:
    """Enter a change. If it succeeds inside `all_or_nothing`, it is left only at the end of that."""
    with ExitStack() as own:
        yield own.enter_context(change)
        if (ends := _ends.get()) is not None:
            files, transactions = ends
            (transactions if is_transaction else files).push(own.pop_all())

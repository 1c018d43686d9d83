"""Lets the service's queries and its own small writes take turns at a file."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from pathlib import Path

from colldb.store.failures import locked_by_another
from colldb.store.replacing import is_being_replaced
from colldb.web.library import Refusal, revision

_PATIENCE_SECONDS = 10.0
_SLOW_SECONDS = 1.0
_POLL_SECONDS = 0.01


class Turns:
    """A query waits for a write and for the quick queries before that, but never for a slow one."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._starts: list[float] = []  # of the queries under way
        self._is_open, self._writer = asyncio.Event(), asyncio.Lock()
        self._is_open.set()
        # The file's revision after the last write here, and the one that clients get for it: that
        # of before such writes, a full stop, and its own. They then know that the text is the same.
        self.renamed: dict[str | None, str] = {}

    def _revision(self) -> str | None:
        found = revision(self._file)
        return self.renamed.get(found, found)

    async def revision(self) -> str | None:
        await _all_open([self])
        return self._revision()

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[None]:
        """Writes go in the order in which they came."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        async with self._writer:
            try:
                await self._end_of_queries(deadline)
                if is_being_replaced(self._file):
                    raise locked_by_another(self._file.name)
                yield
            finally:
                self._is_open.set()

    async def _end_of_queries(self, deadline: float) -> None:
        while self._starts:
            if time.monotonic() > deadline:
                raise Refusal(503, "The corpus is busy with a long query. Try again in a moment.")
            if time.monotonic() - self._starts[0] > _SLOW_SECONDS:
                self._is_open.set()
            else:
                self._is_open.clear()
            await asyncio.sleep(_POLL_SECONDS)
        self._is_open.clear()

    def note_write(self, before: str | None) -> None:
        """`before` is the revision that the file had."""
        if before and (after := revision(self._file)) != before:
            first = self.renamed.get(before, before).partition(".")[0]
            self.renamed = {after: f"{first}.{after}"}


async def _all_open(turns: list[Turns]) -> None:
    while closed := [each for each in turns if not each._is_open.is_set()]:
        await closed[0]._is_open.wait()


@asynccontextmanager
async def reading(of_files: Iterable[Turns]) -> AsyncIterator[None]:
    await _all_open(turns := list(of_files))
    start = time.monotonic()
    for each in turns:
        each._starts.append(start)
    try:
        yield
    finally:
        for each in turns:
            each._starts.remove(start)

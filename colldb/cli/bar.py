"""The progress bar of a terminal: one line, for the innermost work that has lasted a moment."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import timedelta

from rich.console import Console, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from colldb.runtime.progress import Advance

_UNSEEN_SECONDS = 0.5


@dataclass(eq=False)
class _Work:
    label: str
    total: float | None
    began: float
    done: float = 0
    advanced: float = 0  # when `done` last grew

    def described(self, now: float) -> str:
        spent = f"{_clock_time(now - self.began)} so far"
        if not self.total:
            return spent
        share = min(self.done / self.total, 1)
        # The rest is taken to go at the mean speed until now.
        left = self.began + (self.advanced - self.began) / share - now if share else 0
        ending = f", about {_clock_time(left)} left" if left >= 1 else ""
        return f"{int(100 * share)}%, {spent}{ending}"


def _clock_time(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds))).removeprefix("0:")


class Bar:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._works: list[_Work] = []

    @contextmanager
    def showing(self, label: str, total: float | None) -> Iterator[Advance]:
        work, is_outermost = _Work(label, total, self._clock()), not self._works

        def advance(amount: float) -> None:
            work.done, work.advanced = work.done + amount, self._clock()

        self._works = [*self._works, work]  # a new list, as another thread draws it
        try:
            with self._live() if is_outermost else nullcontext():
                yield advance
        finally:
            # A stage whose items were not all asked for may not have ended yet.
            self._works = [] if is_outermost else [w for w in self._works if w is not work]

    def _live(self) -> Live:
        return Live(
            get_renderable=self.line,
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )

    def line(self) -> RenderableType:
        now, line = self._clock(), Table.grid(padding=(0, 1))
        if seen := [work for work in self._works if now - work.began > _UNSEEN_SECONDS]:
            work = seen[-1]
            bar = ProgressBar(work.total, work.done, width=24)
            line.add_row(Text(work.label), bar, Text(work.described(now)))
        return line

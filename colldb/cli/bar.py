"""The progress bar of a terminal: one line, for the innermost work that has lasted a moment."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial

from rich import progress
from rich.console import Console, RenderableType

from colldb.runtime.progress import Advance

_UNSEEN_SECONDS = 0.5


class Bar(progress.Progress):
    def __init__(self, clock: Callable[[], float] | None = None) -> None:
        super().__init__(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(24),
            progress.TaskProgressColumn("{task.percentage:.0f}%,"),
            progress.TimeElapsedColumn(),
            progress.TextColumn("so far"),
            progress.TimeRemainingColumn(),
            progress.TaskProgressColumn("left"),  # shown only if there is a total
            console=Console(stderr=True),
            get_time=clock,
            speed_estimate_period=math.inf,  # a step may take many minutes
            transient=True,
            redirect_stdout=False,
        )

    @contextmanager
    def showing(self, label: str, total: float | None) -> Iterator[Advance]:
        is_outermost = not self.live.is_started
        with self if is_outermost else nullcontext():
            task = self.add_task(label, total=total)
            self.advance(task, 0)  # the speed is measured from here
            try:
                yield partial(self.advance, task)
            finally:
                # A stage whose items were not all asked for may not have ended yet.
                for ended in self.task_ids if is_outermost else [task]:
                    self.update(ended, visible=False)

    def get_renderables(self) -> Iterator[RenderableType]:
        seen = [t for t in self.tasks if t.visible and (t.elapsed or 0) > _UNSEEN_SECONDS]
        yield self.make_tasks_table(seen[-1:])

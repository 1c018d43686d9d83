"""Progress, hints and notices, all on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from colldb import progress


def say(message: str) -> None:
    print(message, file=sys.stderr)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(f"Note: {record.getMessage()}")


@contextmanager
def _bar(label: str, total: float | None) -> Iterator[progress.Advance]:
    from rich import progress as bars
    from rich.console import Console

    columns = bars.BarColumn(), bars.TaskProgressColumn(), bars.TimeElapsedColumn()
    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        *columns,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as shown:
        task = shown.add_task(label, total=total)
        yield lambda amount: shown.advance(task, amount)


@contextmanager
def on_standard_error() -> Iterator[None]:
    logger, handler = logging.getLogger("colldb"), _Notices()
    logger.addHandler(handler)
    before = progress.display.set(_bar if sys.stderr.isatty() else progress.display.get())
    try:
        yield
    finally:
        progress.display.reset(before)
        logger.removeHandler(handler)

"""Progress, hints and notices, all on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from colldb.runtime import progress


def say(message: str) -> None:
    """Names of files and cells' values come with it, and must not draw on the terminal."""
    if not message.replace("\n", "").isprintable():
        from colldb.export.cells import without_controls  # slow to import

        message = without_controls(message)
    print(message, file=sys.stderr)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(f"Note: {record.getMessage()}")


@contextmanager
def on_standard_error() -> Iterator[None]:
    logger, handler = logging.getLogger("colldb"), _Notices()
    logger.addHandler(handler)
    display = progress.display.get()
    if sys.stderr.isatty():
        from colldb.cli.bar import Bar

        display = Bar().showing
    before = progress.display.set(display)
    try:
        yield
    finally:
        progress.display.reset(before)
        logger.removeHandler(handler)

"""Ends the command line's process without freeing all that it holds, which takes as long as a query."""

import atexit
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from weakref import WeakKeyDictionary

# Folders that may come to exist, and that go only when their owners are freed.
scratch_folders: WeakKeyDictionary[object, Path] = WeakKeyDictionary()


@contextmanager
def quickly() -> Iterator[None]:
    """If this ends in success, so does the process: once its threads have ended, and what was
    registered with `atexit` meanwhile has run."""
    has_succeeded = False

    @atexit.register
    def leave() -> None:
        if has_succeeded and not any(folder.exists() for folder in scratch_folders.values()):
            with suppress(OSError, ValueError, AttributeError):  # Python deals with those streams
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(0)

    try:
        yield
    except SystemExit as end:
        has_succeeded = not end.code
        raise

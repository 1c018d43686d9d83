"""Keeps a command's outputs from replacing the files that it reads, and those that its
databases were loaded from."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from colldb.errors import UsageError


@dataclass
class Inputs:
    # Each file's name, by its device and number, which are the same under any link or spelling.
    files: dict[tuple[int, int], str] = field(default_factory=dict)
    # For each database, by its name, what tells whether it was loaded from a file.
    databases: dict[str, Callable[[Path], bool]] = field(default_factory=dict)


_inputs: ContextVar[Inputs | None] = ContextVar("inputs", default=None)


@contextmanager
def watching(*known: Inputs) -> Iterator[Inputs]:
    """Gather the files that are read, and protect them and some `known` ones. What is gathered
    here also counts in any `watching` around it."""
    around = _inputs.get()
    inputs = around or Inputs()
    before = _inputs.set(inputs)
    try:
        for more in known:
            protect_all(more)
        yield inputs
    finally:
        _inputs.reset(before)


def current() -> Inputs:
    return _inputs.get() or Inputs()


def protect(path: Path) -> None:
    _protect(path.stat(), str(path))


def protect_all(known: Inputs) -> None:
    inputs = _inputs.get()
    if inputs is not None and inputs is not known:
        inputs.files |= known.files
        inputs.databases |= known.databases


def protect_origins(database: str, was_loaded_from: Callable[[Path], bool]) -> None:
    current().databases[database] = was_loaded_from


def protect_stream(stream: IO[Any], name: str) -> None:
    """As with `< FILE`."""
    with suppress(OSError, AttributeError):  # no file is behind it
        _protect(os.fstat(stream.fileno()), name)


def _protect(file: os.stat_result, name: str) -> None:
    if (inputs := _inputs.get()) is not None and stat.S_ISREG(file.st_mode):
        inputs.files[file.st_dev, file.st_ino] = name


def check(output: Path) -> None:
    try:
        file = output.stat()
    except OSError:
        return
    if name := current().files.get((file.st_dev, file.st_ino)):
        raise UsageError(
            f"Writing {output} would overwrite {name}, which is being read. Name another file."
        )
    for name, was_loaded_from in current().databases.items():
        if stat.S_ISREG(file.st_mode) and was_loaded_from(output):
            raise UsageError(
                f"Writing {output} would overwrite a file that {name} was loaded from. "
                "Name another file."
            )

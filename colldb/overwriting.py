"""Keeps a command's outputs from replacing the files that it reads."""

import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any

from colldb.errors import UsageError

# Each file's name, by its device and number, which are the same under any link or spelling.
Inputs = Mapping[tuple[int, int], str]

_inputs: ContextVar[dict[tuple[int, int], str] | None] = ContextVar("inputs", default=None)


@contextmanager
def watching(*known: Inputs) -> Iterator[Inputs]:
    """Gather the files that are read, and protect them and some `known` ones. What is gathered
    here also counts in any `watching` around it."""
    around = _inputs.get()
    inputs = {} if around is None else around
    before = _inputs.set(inputs)
    try:
        for more in known:
            protect_all(more)
        yield inputs
    finally:
        _inputs.reset(before)


def current() -> Inputs:
    inputs = _inputs.get()
    return {} if inputs is None else inputs


def protect(path: Path) -> None:
    _protect(path.stat(), str(path))


def protect_all(known: Inputs) -> None:
    inputs = _inputs.get()
    if inputs is not None and inputs is not known:
        inputs.update(known)


def protect_stream(stream: IO[Any], name: str) -> None:
    """As with `< FILE`."""
    with suppress(OSError, AttributeError):  # no file is behind it
        _protect(os.fstat(stream.fileno()), name)


def _protect(file: os.stat_result, name: str) -> None:
    if (inputs := _inputs.get()) is not None and stat.S_ISREG(file.st_mode):
        inputs[file.st_dev, file.st_ino] = name


def check(output: Path) -> None:
    try:
        file = output.stat()
    except OSError:
        return
    if name := current().get((file.st_dev, file.st_ino)):
        raise UsageError(
            f"Writing {output} would overwrite {name}, which is being read. Name another file."
        )

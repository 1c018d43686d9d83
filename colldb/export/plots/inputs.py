"""Checks on the data that is to be drawn."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colldb.errors import UsageError
from colldb.runtime.progress import counted, notice

Array = NDArray[Any]
Numbers = Sequence[float | None] | Array


def check_count(count: int, noun: str = "row", most: int | None = None) -> None:
    if not count:
        raise UsageError("There is nothing to draw.")
    if most is not None and count > most:
        raise UsageError(f"This picture has room for {counted(most, noun)}, not {count:,}.")


def floats(values: Numbers, count: int) -> Array:
    """The values as an array, with NaN for None."""
    array = np.array(values, dtype=float)
    if array.shape != (count,):
        raise UsageError(f"There must be {counted(count, 'value')} to draw, not {array.size:,}.")
    return array


def points(labels: Sequence[str], x: Numbers, y: Numbers) -> tuple[list[str], Array]:
    """The labels that have a place, and a row of x and y for each."""
    xy = np.column_stack([floats(x, len(labels)), floats(y, len(labels))])
    known = np.isfinite(xy).all(axis=1)
    check_count(int(known.sum()))
    if lost := int((~known).sum()):
        notice(f"The picture leaves out {counted(lost, 'point')} with no finite value.")
    return list(compress(labels, known)), xy[known]

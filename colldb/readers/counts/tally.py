"""What both kinds of imported counts become."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from colldb.errors import DataError

MARGINALS = ("f1", "f2", "n")

Integers = NDArray[np.int64]


class Tally(NamedTuple):
    words: pa.Array  # each word and collocate once, in the file's order; a matrix's rows first
    cells: pa.Table  # word, collocate (places in `words`), f12 (above 0), f1, f2, n (or nulls)
    rows: list[int] | None = None  # of a matrix, as places in `words`
    columns: list[int] | None = None


def cells(
    source: str, word: Integers, collocate: Integers, counts: Mapping[str, Integers]
) -> pa.Table:
    seen = counts["f12"] > 0
    if not seen.any():
        raise no_counts(source)
    places = {"word": word, "collocate": collocate}
    table = {name: pa.array(codes[seen], pa.int32()) for name, codes in places.items()}
    for name in ("f12", *MARGINALS):
        table[name] = counts[name][seen] if name in counts else pa.nulls(seen.sum(), pa.int64())
    return pa.table(table)


def no_counts(source: str) -> DataError:
    return DataError(f"{source} has no counts: no row under its header holds a number above 0.")

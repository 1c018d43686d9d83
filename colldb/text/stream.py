"""The token stream, in which every reader ends.

A stream is a series of Arrow tables with a row for each token, and a row with a null form at the
end of each document. A document may run on from one table into the next. The columns:

- `form`: the token as written, dictionary-encoded
- `gap`: the text between it and the row before, closed by `GAP_END`. It may hold `marks`
- `level`: the largest part of the text that starts with it (`NO_BREAK`, `PHRASE` or `SENTENCE`)
- where the input has them, `lemma`, `pos` and `relation`, dictionary-encoded, and `head`: the
  head's row less the token's own, or 0
- any other attribute, dictionary-encoded, under its name with `ATTRIBUTE` before it. There `_` and
  the empty string are missing values, like null
- at the first token of a contraction, its form as `contraction`, dictionary-encoded, and its number
  of tokens as `contraction_size`
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Numbers = NDArray[Any]

NO_BREAK, PHRASE, SENTENCE = 0, 1, 2
ATTRIBUTE = "attribute:"
RUNNING_TEXT = {b"running text": b""}  # as the metadata of a table that was cut from it

# Two control characters are reserved; in users' text they count as spaces.
GAP_END = "\x1f"
DOCUMENT_END = "\x7f"


def without_reserved(text: str) -> str:
    return text.replace(GAP_END, " ").replace(DOCUMENT_END, " ")


def strings(values: Sequence[str | None]) -> pa.Array:
    return pa.array(values, pa.string())


def offsets_and_bytes(array: pa.Array) -> tuple[Numbers, Numbers]:
    """Where each string of an array starts and the last ends, and the bytes, without a copy."""
    _, offsets, data = array.buffers()
    starts = np.frombuffer(offsets, np.int32)[array.offset : array.offset + len(array) + 1]
    return starts, np.frombuffer(data or b"", np.uint8)


def cut_at(offsets: Numbers, data: Numbers) -> pa.Array:
    """The strings between consecutive offsets in UTF-8 bytes, without a copy of the bytes."""
    bounds = pa.py_buffer(np.ascontiguousarray(offsets, np.int32))
    return pa.StringArray.from_buffers(len(offsets) - 1, bounds, pa.py_buffer(data))


def lists(values: Numbers, offsets: Numbers) -> pa.ListArray:
    return pa.ListArray.from_arrays(offsets.astype(np.int32), values)


def running_total(sizes: Numbers) -> Numbers:
    """0, then the sum after each size: the offsets of runs of these sizes."""
    totals = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=totals[1:])
    return totals


def runs(starts: Numbers, sizes: Numbers) -> Numbers:
    """The indices of runs, one after another: start, start + 1, ... for each start and size."""
    totals = running_total(sizes)
    return np.repeat(starts - totals[:-1], sizes) + np.arange(totals[-1])

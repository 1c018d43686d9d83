"""Telling a row or column of sums from a word such as `total`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from colldb.progress import notice

_SIGNS = ("", "σ", "∑", "grand total", "row total", "column total")  # never words
_TOTALS = ("total", "totals", "sum")
# These are words unless they hold the very sums. pandas writes `All`.
_OTHERS = "all sums totale totali totaux totales totaal somme somma suma summe gesamt".split()

Amounts = NDArray[Any]


def _name(label: str) -> str:
    return label.lower().removesuffix(":").strip() or label


def may_be_margin(label: str) -> bool:
    return _name(label) in (*_SIGNS, *_TOTALS, *_OTHERS)


def is_margin(where: str, label: str, values: Amounts, sums: Amounts, is_last: bool) -> bool:
    """Whether to drop a row or column, given the sums of the others. Says so when in doubt."""
    name = _name(label)
    told = f"{where} ({label or 'no label'})"
    if not sums.any():
        return False
    if np.array_equal(values, sums):
        notice(f"{told} holds the sums, and was dropped.")
        return True
    if not is_last or name in _OTHERS:
        return False
    # Published margins may be those of a larger table, or have a slip or two.
    used = (values > 0) | (sums > 0)
    close = np.abs(values - sums)[used] <= 0.1 * sums[used]
    is_likely = (values >= sums).all() or close.mean() >= 0.5
    if is_likely or (name and name in _SIGNS):
        keep = " If it is a word, move it from the last place." if name in _TOTALS else ""
        notice(f"{told} was dropped as a margin, though it does not hold the table's sums.{keep}")
        return True
    if name:
        notice(
            f"{told} was kept as a word, as it is far from the sums. If it is a margin, call it Σ."
        )
    return False

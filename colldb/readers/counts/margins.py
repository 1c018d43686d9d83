"""Telling a row or column of sums from a word such as `total`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from colldb.errors import DataError
from colldb.runtime.progress import notice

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
    """Whether to drop a row or column, given the sums of the others."""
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
    close = (np.abs(values - sums)[used] <= 0.1 * sums[used]).mean()
    is_likely = (values >= sums).all() or close >= 0.5
    if name in _SIGNS and (name or is_likely):
        notice(f"{told} was dropped as a margin, though it does not hold the table's sums.")
        return True
    is_written_as_a_word = label == name  # a margin is more often `Total` or `total:`
    if name and (close > 0.5 or (is_likely and not is_written_as_a_word)):
        raise DataError(
            f"{told} does not hold the table's sums, so it may be a margin or a word. If it is a "
            "margin, call it Σ or remove it. If it is a word, move it from the last place."
        )
    if name:
        notice(f"{told} was kept as a word, as it is far from the sums.")
    return False

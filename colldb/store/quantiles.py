"""The beta quantile, which DuckDB lacks: a Python function behind the `beta_quantile` macro."""

import uuid
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
from duckdb.func import PythonUDFType
from duckdb.sqltypes import DOUBLE
from numpy.typing import NDArray

from colldb.errors import require

Numbers = NDArray[np.float64]

_MOST_REMEMBERED = 200_000
_TOLERANCE = 1e-8  # in log odds
_WIDEST_LOG_ODDS = 700.0


class BetaQuantile:
    """Functions belong to a file's DuckDB instance, which several `Database` objects may share, so
    each of them registers its own under a name of its own."""

    def __init__(self) -> None:
        self._name = f"beta_log_odds_{uuid.uuid4().hex}"
        self._known: dict[tuple[float, float, float], float] = {}
        # DuckDB lets go of the function on removal, even while a result is still being computed.
        self._function = self._look_up

    def register(self, root: duckdb.DuckDBPyConnection) -> None:
        root.create_function(
            self._name, self._function, [DOUBLE] * 3, DOUBLE, type=PythonUDFType.ARROW
        )

    def remove(self, root: duckdb.DuckDBPyConnection) -> None:
        root.remove_function(self._name)

    @property
    def macro(self) -> str:
        """The statement that hides the stored macro, which can only raise an error."""
        call = f"{self._name}(p::DOUBLE, a::DOUBLE, b::DOUBLE)"
        return f"""
            CREATE OR REPLACE TEMP MACRO beta_quantile(p, a, b, as_log_odds := false) AS
            CASE WHEN p > 0 AND p < 1 AND a >= 0 AND b > 0 THEN
                CASE WHEN as_log_odds THEN {call} ELSE 1 / (1 + exp(-{call})) END
            END
        """

    def _look_up(self, p: pa.ChunkedArray, a: pa.ChunkedArray, b: pa.ChunkedArray) -> pa.Array:
        """DuckDB passes 2,048 rows at a time, and the same small counts come again and again."""
        if len(self._known) > _MOST_REMEMBERED:
            self._known = {}  # not cleared, as another thread may be reading it
        known = self._known
        wanted = list(zip(_floats(p), _floats(a), _floats(b), strict=True))
        if new := list(set(wanted).difference(known)):
            known.update(zip(new, log_odds_quantile(*np.array(new).T).tolist(), strict=True))
        found = np.array([known[arguments] for arguments in wanted])
        return pa.Array.from_buffers(pa.float64(), len(found), [None, pa.py_buffer(found)])


def _floats(values: pa.ChunkedArray) -> list[float]:
    # Arrow's own conversions to and from NumPy import pandas.
    return np.from_dlpack(values.combine_chunks()).tolist()


def log_odds_quantile(p: Numbers, a: Numbers, b: Numbers) -> Numbers:
    """ln(x / (1 - x)) for the p quantile x of Beta(a, b)."""
    special = require("scipy.special", "scipy")
    with np.errstate(all="ignore"):
        x = special.betaincinv(a, b, p)
        rest = 1 - x
        high = x > 0.999
        rest[high] = special.betainccinv(b[high], a[high], p[high])
        found = np.log(x / rest)
    # SciPy's inverse is far off for some arguments, such as a = 1000 with b = 10^9.
    is_right = (_below(special, found - _TOLERANCE, a, b) <= p) & (
        p <= _below(special, found + _TOLERANCE, a, b)
    )
    if (wrong := ~is_right & (a > 0)).any():
        found[wrong] = _bisect(special, p[wrong], a[wrong], b[wrong])
    found[a == 0] = -np.inf
    return found


def _below(special: Any, log_odds: Numbers, a: Numbers, b: Numbers) -> Numbers:
    """The distribution function, from whichever of x and 1 - x has kept its digits."""
    lesser = special.expit(-np.abs(log_odds))
    low, high = log_odds <= 0, ~(log_odds <= 0)
    probability = np.empty_like(lesser)
    probability[low] = special.betainc(a[low], b[low], lesser[low])
    probability[high] = special.betaincc(b[high], a[high], lesser[high])
    return probability


def _bisect(special: Any, p: Numbers, a: Numbers, b: Numbers) -> Numbers:
    middle, reach = np.zeros_like(p), _WIDEST_LOG_ODDS
    while reach > _TOLERANCE:
        reach /= 2
        middle += np.where(_below(special, middle, a, b) < p, reach, -reach)
    return middle

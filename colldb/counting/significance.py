"""Which differences between parts of a corpus hold up, given the number of rows that are tried."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pyarrow as pa

from colldb.counting.shuffling import Array, Batch, Tallies
from colldb.errors import UsageError
from colldb.options import Significance
from colldb.progress import counted, task
from colldb.query.view import SqlExecutor
from colldb.store.steps import Step, Steps, macro, rows_of, sql
from colldb.store.supplied import Supplied

LEAST_DEALS, MOST_DEALS = 1000, 10_000
MOST_ROWS = 1_000_000
_USUAL_LEVEL = 0.05
_TIE = 1 + 1e-9


def level_of(options: Significance) -> float:
    """`--significance 1` asks for every row, and leaves the intervals at the usual level."""
    return _USUAL_LEVEL if options.significance == 1 else options.significance


def large_enough(sizes: dict[int, int], documents: int, level: float) -> list[int]:
    """The parts for which some deal could reach the level. Parts of one size can change places, and
    such a deal is as extreme as the true one."""
    alike = Counter(sizes.values())

    def deals(size: int) -> int:
        return math.comb(documents, min(size, documents - size, 100))  # 100 give plenty

    return [part for part, size in sizes.items() if deals(size) >= alike[size] / level]


@dataclass(frozen=True)
class Verdicts:
    """`rows` has `part, item, p, reach`: a difference of more than `reach` errors holds up."""

    rows: pa.Table
    level: float
    documents: int
    deals: int  # 0 where the documents are too few, and the test is by tokens
    untested: list[int]  # the parts that are too small

    def step(self, steps: Steps) -> Step:
        return steps.add("verdicts", Supplied(lambda: [self.rows]))

    def __str__(self) -> str:
        corrected = f"p corrected for {counted(len(self.rows), 'row')}"
        if self.deals:
            return f"tested by documents, {corrected}"
        return f"too few documents to test by, so tested by tokens, {corrected}"

    @property
    def warnings(self) -> list[str]:
        if not self.deals:
            return [
                f"There are too few documents ({self.documents:,}) for a test by documents to reach "
                f"{self.level:g}, so tokens are taken as independent. Words come in bursts: these rows "
                "describe just these texts, and some will be chance."
            ]
        if self.level * self.deals < 1:
            return [
                f"The test deals the documents {self.deals:,} times, so no p is below "
                f"{1 / self.deals:g}. Raise --significance."
            ]
        return []

    @property
    def nothing_holds(self) -> list[str]:
        """The cause of an empty result, if it lies in the test."""
        if not len(self.rows) or (self.rows["p"].to_numpy() <= self.level).any():
            return []
        return [
            f"Nothing differs by more than chance gives: of {counted(len(self.rows), 'row')} tried, "
            f"none has p <= {self.level:g}. To see the rows anyway, add --significance 1."
        ]


def judge(
    executor: SqlExecutor, tallies: Tallies, statistic: str, parts: Sequence[int], level: float
) -> Verdicts:
    """Test each item in each of some parts against the rest. `statistic` is the macro that gives
    the sides' counts a z."""
    possible = large_enough(tallies.sizes, tallies.documents, level)
    tested = [part for part in parts if part in possible]
    if 2 * len(tested) < len(parts):
        p, reach = _by_tokens(executor, tallies, statistic, parts, level)
        return Verdicts(_listed(tallies, parts, p, reach), level, tallies.documents, 0, [])
    if (rows := len(tested) * len(tallies.items)) > MOST_ROWS:
        raise UsageError(
            f"The test would try {rows:,} rows, and the most is {MOST_ROWS:,}. Raise --min-freq, or "
            "add --test tokens."
        )
    deals = tallies.deals(min(max(math.ceil(20 / level), LEAST_DEALS), MOST_DEALS))
    p, reach = _by_documents(executor, tallies, statistic, tested, level, deals)
    untested = [part for part in parts if part not in possible]
    return Verdicts(
        _listed(tallies, tested, p, reach), level, tallies.documents, len(deals), untested
    )


def _sizes_of_z(
    executor: SqlExecutor, tallies: Tallies, statistic: str, parts: Sequence[int], deals: Array
) -> Iterator[Array]:
    """|z| for one batch of rows after another: a row a deal, and a column an item."""

    def worked_out(batch: Batch) -> Array:
        steps = Steps()
        sides = steps.add("dealt", Supplied(lambda: [batch.sides]))
        scores = rows_of(macro(statistic, sides), "place", sql("coalesce(abs(z), 0) AS z"))
        found = executor.table(steps.finish(scores))
        z = np.empty(len(found))
        z[found["place"].to_numpy()] = found["z"].to_numpy()
        return z.reshape(len(deals), -1)

    with task("Testing", len(parts) * len(tallies.items)) as advance:
        for batch in tallies.batches(deals, parts):
            yield worked_out(batch)
            advance(batch.items.stop - batch.items.start)


def _by_documents(
    executor: SqlExecutor,
    tallies: Tallies,
    statistic: str,
    parts: Sequence[int],
    level: float,
    deals: Array,
) -> tuple[Array, Array]:
    """Westfall and Young's single-step test: p is the share of deals whose largest scaled |z|, over
    all the rows, is as large as a row's own in the true deal."""
    largest = np.zeros(len(deals))
    observed, scales = [np.empty(0)], [np.empty(0)]
    for z in _sizes_of_z(executor, tallies, statistic, parts, deals):
        # The fourth moment gives a bursty row a wide scale; it is 3 for a normal z. The 1 keeps a
        # row with hardly any tokens from looking steady.
        scale = np.sqrt(1 + np.sqrt(np.square(np.square(z)).mean(axis=0) / 3))
        scaled = z / scale
        largest = np.maximum(largest, scaled.max(axis=1))
        observed.append(scaled[0].copy())
        scales.append(scale)
    largest = np.sort(largest * _TIE)
    as_large = len(deals) - np.searchsorted(largest, np.concatenate(observed))
    allowed = int((np.arange(1, len(deals) + 1) / len(deals) <= level).sum())
    return as_large / len(deals), largest[-1 - allowed] * np.concatenate(scales)


def _by_tokens(
    executor: SqlExecutor, tallies: Tallies, statistic: str, parts: Sequence[int], level: float
) -> tuple[Array, Array]:
    """Normal z, with Bonferroni's correction."""
    batches = _sizes_of_z(executor, tallies, statistic, parts, tallies.as_they_are())
    sizes = [z for batch in batches for z in batch[0].tolist()]
    p = [min(1.0, len(sizes) * math.erfc(z / math.sqrt(2))) for z in sizes]
    reach = -NormalDist().inv_cdf(level / 2 / max(len(sizes), 1))
    return np.array(p, float), np.full(len(sizes), reach)


def _listed(tallies: Tallies, parts: Sequence[int], p: Array, reach: Array) -> pa.Table:
    numbers = np.arange(len(tallies.items))
    return pa.table(
        {
            "part": np.repeat(np.array(parts, np.int64), len(numbers)),
            "item": tallies.items.take(np.tile(numbers, len(parts))).cast(pa.string()),
            "p": p,
            "reach": reach,
        }
    )

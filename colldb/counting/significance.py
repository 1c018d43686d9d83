"""Which differences between parts of a corpus hold up, given the number of rows that are tried."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from colldb.counting.shuffling import Array, Batch, Tallies
from colldb.errors import UsageError
from colldb.options import Significance
from colldb.progress import counted, task
from colldb.query.view import SqlExecutor
from colldb.store.steps import Query, Step, Steps, macro, rows_of, sql
from colldb.store.supplied import Supplied

USUAL_DEALS, MOST_DEALS = 1000, 10_000
_MOST_SCORES = 40_000_000  # rows times deals, past which there are fewer deals
MOST_ROWS = 1_000_000
_USUAL_LEVEL = 0.05
_TIE = 1 + 1e-9


def level_of(options: Significance) -> float:
    """`--significance 1` asks for every row, and leaves the intervals at the usual level."""
    return _USUAL_LEVEL if options.significance == 1 else options.significance


def large_enough(sizes: Mapping[int, int], units: int, level: float) -> list[int]:
    """The parts for which some deal could reach the level, or none unless those are most. Parts of
    one size can change places, and such a deal is as extreme as the true one. A lone unit does not
    show what is usual in its part."""
    alike = Counter(sizes.values())

    def deals(size: int) -> int:
        return math.comb(units, min(size, units - size, 100))  # 100 give plenty

    parts = [
        part for part, size in sizes.items() if size > 1 and deals(size) >= alike[size] / level
    ]
    return parts if 2 * len(parts) > len(sizes) else []


@dataclass(frozen=True)
class Verdicts:
    """`rows` has `part, item, p, reach`: a difference of more than `reach` errors holds up."""

    rows: pa.Table
    level: float
    units: str | None  # what was taken as independent, unless the text is too short for a test
    untested: Sequence[int] = ()  # the parts that are too small, where others are not

    @classmethod
    def without_a_test(cls, level: float) -> "Verdicts":
        return cls(_listed(pa.array([], pa.string()), [], np.empty(0), np.empty(0)), level, None)

    @property
    def is_tested(self) -> bool:
        return self.units is not None

    def added_to(self, steps: Steps, rows: Step) -> Query:
        """Rows that have a `part` and an `item`, with `p` and `reach`."""
        verdicts = steps.add("verdicts", Supplied(lambda: [self.rows]))
        return rows_of(macro("with_verdicts", rows, verdicts, self.is_tested))

    def __str__(self) -> str:
        if not self.is_tested:
            return "not tested, as there is too little text"
        return f"tested by {self.units}, p corrected for {counted(len(self.rows), 'row')}"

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
    executor: SqlExecutor,
    tallies: Tallies,
    statistic: str,
    parts: Sequence[int],
    level: float,
    *,
    are_stretches: bool = False,
) -> Verdicts:
    """Test each item in each of some parts against the rest. `statistic` is the macro that gives
    the sides' counts a z."""
    possible = large_enough(tallies.sizes, tallies.documents, level)
    tested = [part for part in parts if part in possible]
    if not tested:
        return Verdicts.without_a_test(level)
    if level * MOST_DEALS < 1:
        raise UsageError(
            f"The test gives no p below {1 / MOST_DEALS:g}. Raise --significance to that, or add "
            "--test tokens, which takes each token as independent."
        )
    if (rows := len(tested) * len(tallies.items)) > MOST_ROWS:
        raise UsageError(
            f"The test would try {rows:,} rows, and the most is {MOST_ROWS:,}. Raise --min-freq, or "
            "add --test tokens."
        )
    affordable = min(USUAL_DEALS, _MOST_SCORES // max(rows, 1))
    deals = tallies.deals(min(max(math.ceil(10 / level), affordable), MOST_DEALS))
    p, reach = _by_documents(executor, tallies, statistic, tested, level, deals)
    units = "documents"
    if are_stretches:
        units = f"{tallies.documents:,} long stretches, as the documents are too few"
    untested = [part for part in parts if part not in possible]
    return Verdicts(_listed(tallies.items, tested, p, reach), level, units, untested)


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


def _listed(items: pa.Array, parts: Sequence[int], p: Array, reach: Array) -> pa.Table:
    numbers = np.arange(len(items))
    return pa.table(
        {
            "part": np.repeat(np.array(parts, np.int64), len(numbers)),
            "item": items.take(np.tile(numbers, len(parts))).cast(pa.string()),
            "p": p,
            "reach": reach,
        }
    )

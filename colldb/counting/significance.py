"""Which differences between groups of a corpus hold up, given the number of rows that are tried."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from colldb.counting.permutations import Array, Sums, Tallies
from colldb.errors import UsageError, flag
from colldb.runtime.progress import counted, task
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import sql
from colldb.store.queries import Query
from colldb.store.steps import Step, Steps, macro, rows_of
from colldb.store.supplied import Supplied

USUAL_PERMUTATIONS, MOST_PERMUTATIONS = 1000, 10_000
_MOST_SCORES = 40_000_000  # rows times permutations, past which there are fewer permutations
MOST_ROWS = 1_000_000
_USUAL_LEVEL = 0.05
_TIE = 1 + 1e-9


def level_of(significance: float) -> float:
    """`--significance 1` asks for every row, and leaves the intervals at the usual level."""
    return _USUAL_LEVEL if significance == 1 else significance


def large_enough(sizes: Mapping[int, int], units: int, level: float) -> list[int]:
    """The groups for which some permutation could reach the level, or none unless those are most.
    Groups of one size can change places, which is as extreme as the true grouping. A lone unit does
    not show what is usual in its group."""
    alike = Counter(sizes.values())

    def permutations(size: int) -> int:
        return math.comb(units, min(size, units - size, 100))  # 100 give plenty

    groups = [
        group
        for group, size in sizes.items()
        if size > 1 and permutations(size) >= alike[size] / level
    ]
    return groups if 2 * len(groups) > len(sizes) else []


@dataclass(frozen=True)
class Verdicts:
    """`rows` has `group_id, item, p, reach`: a difference of more than `reach` errors holds up."""

    rows: pa.Table
    level: float
    units: str | None  # what was taken as independent, unless the text is too short for a test
    untested: Sequence[int] = ()  # the groups that are too small, where others are not

    @classmethod
    def without_a_test(cls, level: float) -> "Verdicts":
        return cls(_listed(pa.array([], pa.string()), [], np.empty(0), np.empty(0)), level, None)

    @property
    def is_tested(self) -> bool:
        return self.units is not None

    def added_to(self, steps: Steps, rows: Step) -> Query:
        """Rows that have a `group_id` and an `item`, with `p` and `reach`."""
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
            "Nothing differs by more than chance gives: of "
            f"{counted(len(self.rows), 'row')} tried, none has p <= {self.level:g}. To see "
            f"the rows anyway, add {flag('significance', 1)}."
        ]


def tested(
    executor: SqlExecutor,
    tallies: Tallies,
    statistic: str,
    groups: Sequence[int],
    level: float,
    described: Callable[[int], str],
) -> Verdicts:
    """Test each item in each of some groups against the rest. `statistic` is the macro that gives
    the sides' counts a z."""
    possible = large_enough(tallies.sizes, tallies.units, level)
    able = [group for group in groups if group in possible]
    if not able:
        return Verdicts.without_a_test(level)
    if level * MOST_PERMUTATIONS < 1:
        raise UsageError(
            f"The test gives no p below {1 / MOST_PERMUTATIONS:g}. Raise {flag('significance')} to "
            f"that, or add {flag('test', 'tokens')}, which takes each token as independent."
        )
    if (rows := len(able) * len(tallies.items)) > MOST_ROWS:
        raise UsageError(
            f"The test would try {rows:,} rows, and the most is {MOST_ROWS:,}. Raise "
            f"{flag('min_freq')}, or add {flag('test', 'tokens')}."
        )
    affordable = min(USUAL_PERMUTATIONS, _MOST_SCORES // max(rows, 1))
    permutations = tallies.permutations(
        min(max(math.ceil(10 / level), affordable), MOST_PERMUTATIONS)
    )
    p, reach = _permuted(executor, tallies, statistic, able, level, permutations)
    units = described(tallies.units)
    untested = [group for group in groups if group not in possible]
    return Verdicts(_listed(tallies.items, able, p, reach), level, units, untested)


def _sizes_of_z(
    executor: SqlExecutor,
    tallies: Tallies,
    statistic: str,
    groups: Sequence[int],
    permutations: Array,
) -> Iterator[Array]:
    """|z| for one set of rows after another: a row a permutation, and a column an item."""

    def worked_out(sums: Sums) -> Array:
        steps = Steps()
        sides = steps.add("permuted", Supplied(lambda: [sums.sides]))
        scores = rows_of(macro(statistic, sides), "place", sql("coalesce(abs(z), 0) AS z"))
        found = executor.table(steps.finish(scores))
        z = np.empty(len(found))
        z[found["place"].to_numpy()] = found["z"].to_numpy()
        return z.reshape(len(permutations), -1)

    with task("Testing", len(groups) * len(tallies.items)) as advance:
        for sums in tallies.sums(permutations, groups):
            yield worked_out(sums)
            advance(sums.items.stop - sums.items.start)


def _permuted(
    executor: SqlExecutor,
    tallies: Tallies,
    statistic: str,
    groups: Sequence[int],
    level: float,
    permutations: Array,
) -> tuple[Array, Array]:
    """Westfall and Young's single-step test: p is the share of permutations whose largest scaled |z|,
    over all the rows, is as large as a row's own in the true grouping."""
    largest = np.zeros(len(permutations))
    observed, scales = [np.empty(0)], [np.empty(0)]
    for z in _sizes_of_z(executor, tallies, statistic, groups, permutations):
        # The fourth moment gives a bursty row a wide scale; it is 3 for a normal z. The 1 keeps a
        # row with hardly any tokens from looking steady.
        scale = np.sqrt(1 + np.sqrt(np.square(np.square(z)).mean(axis=0) / 3))
        scaled = z / scale
        largest = np.maximum(largest, scaled.max(axis=1))
        observed.append(scaled[0].copy())
        scales.append(scale)
    largest = np.sort(largest * _TIE)
    as_large = len(permutations) - np.searchsorted(largest, np.concatenate(observed))
    allowed = int((np.arange(1, len(permutations) + 1) / len(permutations) <= level).sum())
    return as_large / len(permutations), largest[-1 - allowed] * np.concatenate(scales)


def _listed(items: pa.Array, groups: Sequence[int], p: Array, reach: Array) -> pa.Table:
    numbers = np.arange(len(items))
    return pa.table(
        {
            "group_id": np.repeat(np.array(groups, np.int64), len(numbers)),
            "item": items.take(np.tile(numbers, len(groups))).cast(pa.string()),
            "p": p,
            "reach": reach,
        }
    )

"""What a test takes as independent: the documents of some parts, or long stretches of them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import median_low

import pyarrow as pa

from colldb.counting.significance import large_enough
from colldb.counting.stretches import Stretches
from colldb.options import Scope
from colldb.query.segments import block_size
from colldb.query.view import view_of
from colldb.store.database import Database
from colldb.store.steps import Step, Steps, macro, rows_of, sql

STRETCHES_A_PART = 10


@dataclass(frozen=True)
class Sample:
    """Some documents of one database, in parts."""

    database: Database
    scope: Scope
    documents: Callable[[Steps], Step]  # as `Bins.parts` gives them
    stretches: Stretches | None = None

    def parts(self, steps: Steps) -> Step:
        """`document_id, unit_id, tokens, bin, part` for each unit."""
        return self.stretches.parts(steps) if self.stretches else self.documents(steps)

    def units(self) -> pa.Table:
        steps = Steps()
        rows = rows_of(self.parts(steps), "part", "unit_id", "tokens")
        return self.database.table(steps.finish(rows))

    def in_stretches(self, length: int) -> "Sample":
        steps = Steps()
        stream = view_of(self.database, steps, self.scope).stream
        cut = macro("long_stretches", self.documents(steps), stream, length)
        rows = self.database.table(steps.finish(rows_of(cut).order_by(sql("unit_id"))))
        return replace(self, stretches=Stretches(rows, block_size(self.database)))


def testable(samples: Sequence[Sample], level: float, *, may_cut: bool) -> Sequence[Sample]:
    """The samples as they are, or in stretches if only those make a test possible."""
    units = [sample.units() for sample in samples]
    if not may_cut or _are_enough(units, level):
        return samples
    tokens: Counter[int] = Counter()
    for rows in units:
        for part, size in zip(rows["part"].to_pylist(), rows["tokens"].to_pylist(), strict=True):
            tokens[part] += size
    if not tokens.total():
        return samples
    length = median_low(tokens.values()) // STRETCHES_A_PART
    cut = [sample.in_stretches(length) for sample in samples]
    return cut if _are_enough([sample.units() for sample in cut], level) else samples


def _are_enough(units: Sequence[pa.Table], level: float) -> bool:
    sizes = Counter(part for rows in units for part in rows["part"].to_pylist())
    return bool(large_enough(sizes, sum(len(rows["unit_id"].unique()) for rows in units), level))

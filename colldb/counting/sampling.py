"""What a test takes as independent: documents or speakers, or long stretches of their text."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import median_low

import pyarrow as pa

from colldb.counting.significance import large_enough
from colldb.errors import flag
from colldb.query.columns import described_by
from colldb.query.spans import STRETCH, Spans
from colldb.query.view import CorpusView
from colldb.store.database import Database
from colldb.store.expressions import quoted, sql
from colldb.store.queries import Query
from colldb.store.steps import Step, Steps, macro, rows_of

STRETCHES_A_GROUP = 10


@dataclass(frozen=True)
class Sample:
    """Some spans of one database, in groups. A unit may be in two."""

    database: Database
    spans: Spans
    grouping: Callable[..., Query]  # gives `Spans.groups` with `bin`, and any further columns
    owner: str | None = (
        None  # the column or attribute whose values are independent, if documents are not
    )
    is_by_document: bool = False  # whether an owner counts apart in each document
    is_in_stretches: bool = False

    def groups(self, steps: Steps) -> Step:
        """The macro `with_test_ids`."""
        owner = (
            described_by(self.database, flag("test"), self.owner, "documents", "tokens")
            if self.owner
            else sql("NULL")
        )
        stretch = sql("document_id" if self.is_by_document else "0")
        if self.is_in_stretches:
            stretch = sql(quoted(STRETCH))
        rows = self.grouping(self.spans, owner.label("owner"), stretch.label("stretch"))
        return steps.add(
            "grouped", macro("with_test_ids", steps.add("owned", rows)), materialized=True
        )

    def described(self, units: int) -> str:
        """What so many independent units are."""
        name = {None: "documents", "turn.speaker": "speakers"}.get(self.owner, self.owner)
        if not (self.is_in_stretches or self.is_by_document):
            return str(name)
        plural = name if name in ("documents", "speakers") else f"values of {name}"
        cut = "long stretches" if self.is_in_stretches else "stretches, one in each document"
        return f"{units:,} {cut}, as the {plural} are too few"

    def units(self) -> pa.Table:
        steps = Steps()
        rows = rows_of(
            self.groups(steps), "group_id", "test_id", sql("sum(tokens)::BIGINT AS tokens")
        )
        return self.database.table(steps.finish(rows.group_by(sql("ALL"))))

    def in_stretches(self, length: int) -> "Sample":
        steps = Steps()
        stream = CorpusView.of(self.database, steps, self.spans).stream
        cut = rows_of(macro("long_stretches", self.groups(steps), stream, length))
        spans = self.spans.in_stretches(self.database, self.database.table(steps.finish(cut)))
        return replace(self, spans=spans, is_in_stretches=True)


def of_reference(rows: Step) -> Query:
    """Rows by unit, with ids that the corpus itself does not have."""
    return rows_of(
        rows, sql("* REPLACE (-1 - document_id AS document_id, -1 - test_id AS test_id)")
    )


def testable(samples: Sequence[Sample], level: float, *, may_cut: bool) -> Sequence[Sample]:
    """The samples as they are, or in stretches if only those make a test possible."""
    units = [sample.units() for sample in samples]
    if _are_enough(units, level):
        return samples
    if any(sample.owner for sample in samples):  # as where every transcript calls its child CHI
        apart = [replace(sample, is_by_document=True) for sample in samples]
        if _are_enough([sample.units() for sample in apart], level):
            return apart
    if not may_cut:
        return samples
    tokens: Counter[int] = Counter()
    for rows in units:
        for group, size in zip(
            rows["group_id"].to_pylist(), rows["tokens"].to_pylist(), strict=True
        ):
            tokens[group] += size
    if not tokens.total():
        return samples
    length = median_low(tokens.values()) // STRETCHES_A_GROUP
    cut = [sample.in_stretches(length) for sample in samples]
    return cut if _are_enough([sample.units() for sample in cut], level) else samples


def _are_enough(units: Sequence[pa.Table], level: float) -> bool:
    sizes = Counter(group for rows in units for group in rows["group_id"].to_pylist())
    return bool(large_enough(sizes, sum(len(rows["test_id"].unique()) for rows in units), level))

"""What a matrix's cells hold."""

from collections.abc import Sequence
from typing import Any

from colldb.counting.measures import Measure, check_shift, chosen, is_sql
from colldb.counting.plan import Window
from colldb.counting.sources import source_of
from colldb.counting.sources.base import ALL, Axis
from colldb.counting.table import Table
from colldb.errors import UsageError, flag, unknown
from colldb.options import Cells
from colldb.query.items import Item
from colldb.reports.choosing import filter_of, measure_arguments
from colldb.reports.emptiness import Causes
from colldb.reports.planning import plan_of
from colldb.store import definitions
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import Expression, cast, column
from colldb.store.steps import STAR, Step, Steps, call, macro, rows_of

_PLAIN = ("count", "relative", "probability", "tfidf")


def _measures(executor: SqlExecutor, weight: str) -> list[Measure]:
    """The one measure that a weight is, if it is one."""
    if weight.strip().lower() in _PLAIN:
        return []
    try:
        measures = chosen(executor, weight)
    except UsageError as error:
        if is_sql(weight) or weight in definitions.measures():
            raise
        raise unknown("weight", weight, [*_PLAIN, *definitions.measures()]) from error
    if len(measures) != 1:
        raise UsageError(f"{flag('weight')} takes one measure.")
    return measures


class Weighted:
    """A table, and the weight that gives its cells their values."""

    def __init__(
        self,
        executor: SqlExecutor,
        options: Cells,
        window: Window,
        weight: str,
        items: Sequence[Item] = (),
    ) -> None:
        self.steps, self._min_freq = Steps(), options.min_freq
        self._measures = _measures(executor, options.weight or weight)
        self.weight = (options.weight or weight).partition("=")[0].strip().lower()
        self._arguments = measure_arguments(options)
        check_shift(self._measures, self._arguments)
        plan, self.words = plan_of(executor, options, window), filter_of(options)
        self.source = source_of(executor, self.steps, plan, [*items, *self.words.kinds])
        self.causes: Causes[Any] = Causes(executor, options, plan.spans, plan.has_text)
        if self.weight in ("relative", "tfidf") and not self.source.has_documents:
            raise UsageError(
                f"{flag('weight', self.weight)} is for documents. Add "
                f"{flag('contexts', 'documents')}."
            )
        if self.weight == "tfidf" and plan.smoothing:
            raise UsageError("tfidf counts the documents that lack a word, so it is not smoothed.")
        self.table = Table(executor, self.source)
        self.caption = f"{self.table.caption}; {self.weight}"

    def cells(self, rows: Axis = ALL, columns: Axis = ALL, *, unseen: bool = False) -> Step:
        """The contingency relation, with `value`."""
        table = self.table
        rows = table.words() if rows is ALL else rows
        columns = table.words() if columns is ALL and not self.source.has_documents else columns
        counts = table.counts(rows, columns)
        if unseen:
            counts = table.with_unseen(counts, rows, columns)
        cells = table.cells(counts, rows, columns, self._min_freq)
        if self.weight == "tfidf":  # df is over all the documents
            everywhere = counts if columns is ALL else table.counts(rows)
            cells = self.steps.add("spread", macro("with_spread", cells, everywhere, table.margins))
        if any(measure.takes("candidates") for measure in self._measures):
            cells = table.with_candidates(cells)
        return self.steps.add("valued", rows_of(cells, STAR, self.value().label("value")))

    def value(self) -> Expression:
        f12 = column("f12")
        if self.weight == "count":
            return f12
        if self.weight in ("relative", "probability"):
            return call("share", f12, column("f2" if self.weight == "relative" else "n"))
        if self.weight == "tfidf":
            return call("tfidf", f12, column("df"), column("documents"))
        return cast(self._measures[0].call(self._arguments), "DOUBLE")

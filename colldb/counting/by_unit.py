"""A table's numbers, unit by unit. They add up to the table's own."""

from dataclasses import replace
from functools import cached_property

from colldb.counting.smoothing import plain_mass
from colldb.counting.sources.base import Axis
from colldb.counting.table import Table
from colldb.store.expressions import and_, column, sql, tuple_
from colldb.store.steps import Step, Steps, macro, rows_of

SPREAD = ("docs", "top_doc_share", "dp")
_PAIR = ("word_id", "collocate_id")


def same_pair(steps: Steps, rows: Step, others: Step, *added: str) -> Step:
    """Rows with more columns, from the same pair's row in another step."""
    on = and_(*(sql(f"r.{name}") == sql(f"o.{name}") for name in _PAIR))
    columns = sql("r.*"), *(sql(f"o.{name}") for name in added)
    return steps.add("extended", rows_of(rows.alias("r").join(others.alias("o"), on), *columns))


class ByUnit:
    def __init__(self, table: Table, rows: Axis, columns: Axis) -> None:
        self.table, self.source, self.steps = table, table.text, table.steps
        self.rows, self.columns = rows, columns

    @cached_property
    def units(self) -> Step:
        listed = self.source.view.spans.units(column("document"))
        return self.steps.add("sampled", listed, materialized=True)

    def _of(self, axis: Axis, pairs: Step | None, name: str) -> Axis:
        """As much of an axis as some pairs need."""
        if pairs is None or axis.nodes:
            return axis
        ids = self.steps.add("ids", rows_of(pairs, column(name).label("term_id")))
        return replace(self.table.narrowed(axis, ids), is_named=axis.is_named)

    def counts(self, only: Step | None = None) -> Step:
        """`unit_id, word_id, collocate_id, f12`, for every pair or `only` for some."""
        rows = self._of(self.rows, only, "word_id")
        columns = self._of(self.columns, only, "collocate_id")
        counts = plain_mass(self.source, self.source.unit_counts(rows, columns, only))
        counts = self.table.pooled_up(counts, rows, columns)
        if only is None:
            return counts
        is_wanted = tuple_(*map(column, _PAIR)).in_(rows_of(only, *_PAIR))
        return self.steps.where("of_pairs", counts, [is_wanted])

    def spread(self, counts: Step) -> Step:
        return self.steps.add("spread", macro("dispersion", counts, self.units))

    def margins(self, *, are_words: bool, only: Step | None = None) -> Step:
        """`unit_id, term_id, freq, f1, f2` for the rows or the columns, or those of some pairs."""
        axis = self.rows if are_words else self.columns
        return self.source.unit_marginals(self._of(axis, only, _PAIR[not are_words]))

"""The lists of words or pairs that `keywords` sets against each other."""

from typing import NamedTuple

from colldb.counting.plan import ADJACENT
from colldb.counting.sampling import Sample
from colldb.counting.sources import paired
from colldb.options import Keywords
from colldb.query.spans import Spans
from colldb.reports.choosing import stop_words
from colldb.reports.planning import plan_for
from colldb.reports.sides import Side
from colldb.store.database import Database
from colldb.store.expressions import Expression, cast, column, func, sql
from colldb.store.queries import Query, table
from colldb.store.steps import Step, Steps, call, macro, rows_of

_SUM = cast(func.coalesce(func.sum(column("freq")), sql("0")), "BIGINT")


class _Counted(NamedTuple):
    rows: Step  # unit_id, word_id, collocate_id, freq
    is_symmetric: bool
    about: str


class KeyWords:
    def __init__(self, options: Keywords) -> None:
        self._options, self._stopped = options, stop_words(options)

    def listed(self, steps: Steps, side: Side) -> tuple[Step, Step, str]:
        """`word, collocate, freq, docs` of one side, its `size`, and what the items are."""
        counted = self._counted(side.database, steps, side.spans)
        ids = column("word_id"), column("collocate_id")
        sums = rows_of(counted.rows, *ids, _SUM.label("freq"), func.count().label("docs"))
        totals = steps.add("item_totals", sums.group_by(*ids), materialized=None)
        listed = self._named(totals, counted, "freq", "docs")
        size = rows_of(totals, _SUM.label("size"))
        return steps.add("listed", listed), steps.add("size", size), counted.about

    def by_unit(self, steps: Steps, sample: Sample, least: int) -> tuple[Step, Step]:
        """`unit_id, word, collocate, freq` of at least the items that are seen `least` times
        and not stopped, and `unit_id, size`."""
        counted = self._counted(sample.database, steps, sample.spans)
        listed = steps.add("listed", self._named(counted.rows, counted, "unit_id", "freq"))
        sizes = rows_of(counted.rows, "unit_id", _SUM.label("size"))
        return (
            steps.where("unstopped", listed, self.not_stopped()),
            steps.add("sizes", sizes.group_by(column("unit_id"))),
        )

    def not_stopped(self, *lists: Step) -> list[Expression]:
        """By spelling, since the words of a reference are not in the vocabulary."""
        if not self._stopped:
            return []
        how = [rows_of(macro("corpus_language"), c).scalar_subquery() for c in ("lang", "rules")]
        listed = rows_of(macro("unnest", self._stopped), call("normalise", column("unnest"), *how))
        names = ["word", "collocate"] if self._options.pairs else ["word"]
        return [call("normalise", column(name), *how).not_in(listed) for name in names]

    def _counted(self, database: Database, steps: Steps, spans: Spans) -> _Counted:
        plan = plan_for(database, self._options, ADJACENT, spans)
        if not self._options.pairs:
            stream = plan.view(database, steps).whole_stream(steps)
            ids = sql("unit_id, term_id AS word_id, 0 AS collocate_id, freq")
            rows = rows_of(macro("unit_frequencies", stream), ids)
            return _Counted(steps.add("in_units", rows, materialized=None), False, "words")
        source = paired(database, steps, plan.view(database, steps), plan)
        counts = steps.add("by_unit", macro("unit_counts", source.cooccurrences()))
        rows = rows_of(source.in_both_orders(counts), sql("* RENAME (f12 AS freq)"))
        step = steps.add("in_units", rows, materialized=None)
        return _Counted(step, source.is_symmetric, source.caption.partition("; ")[2])

    def _named(self, rows: Step, counted: _Counted, *columns: str) -> Query:
        w, k = table("terms").alias("w"), table("terms").alias("k")
        named = rows.join(w, sql("w.term_id = word_id"))
        if not self._options.pairs:
            return rows_of(named, sql("w.term AS word, '' AS collocate"), *columns)
        named = named.join(k, sql("k.term_id = collocate_id"))
        pairs = rows_of(named, sql("w.term AS word, k.term AS collocate"), *columns)
        return pairs.where(sql("w.term <= k.term")) if counted.is_symmetric else pairs

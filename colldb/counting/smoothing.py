"""Add-k, Good-Turing and weighting by distance: tables whose cells are not the raw counts."""

from colldb.counting.plan import Smoothing
from colldb.counting.sources import PairSource
from colldb.errors import UsageError, flag
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import cast, column, func, sql
from colldb.store.queries import select
from colldb.store.steps import STAR, Step, macro, rows_of, value


def plain_mass(source: PairSource, counts: Step) -> Step:
    return source.steps.add(
        "massed", rows_of(counts, STAR, cast(sql("f12"), "DOUBLE").label("mass"))
    )


class SmoothedTable:
    """Each cell holds the `unseen` of `padding`, and a seen one its `mass` more."""

    def __init__(self, executor: SqlExecutor, source: PairSource, margins: Step) -> None:
        self._source, self._how, steps = source, source.plan.smoothing, source.steps
        _check(source, self._how)
        unseen, masses = select(cast(value(self._how.add_k), "DOUBLE").label("unseen")), margins
        if self._how.good_turing:
            whole = steps.add("whole_table", source.whole(), materialized=True)
            # The fit is to the table of words, whether or not their parts of speech are apart.
            self._of_words = whole
            if source.is_tagged:
                self._of_words = steps.add(
                    "of_words", macro("untagged_counts", whole), materialized=True
                )
            fitted = macro("good_turing", self._of_words, margins)
            self._estimates = steps.add("estimates", fitted, materialized=True)
            _check_fit(executor.value(steps.finish(rows_of(self._estimates, "slope"))))
            unseen = rows_of(self._estimates, func.max(column("unseen")).label("unseen"))
            masses = steps.add("masses", macro("table_margins", self.with_mass(whole)))
        elif self._how.by_distance:
            masses = source.weighted_margins(margins)
        self.padding = steps.add("padding", unseen)
        sums = macro("smoothed_margins", margins, masses, self.padding)
        with_p = macro(
            "with_probability",
            steps.add("smooth_sums", sums, materialized=True),
            source.plan.alpha,
            is_tagged=source.is_tagged,
        )
        self.margins = steps.add("smooth_margins", with_p, materialized=True)

    def with_mass(self, counts: Step) -> Step:
        steps = self._source.steps
        if self._how.good_turing and self._source.is_tagged:
            shared = macro("with_shared_mass", counts, self._estimated(self._of_words))
            return steps.add("shared_mass", shared)
        if self._how.good_turing:
            return self._estimated(counts)
        if self._how.by_distance:
            return steps.add("massed", rows_of(counts, STAR, sql("f12 * weight").label("mass")))
        return plain_mass(self._source, counts)

    def _estimated(self, counts: Step) -> Step:
        same = sql(f"{counts.name}.f12") == sql(f"{self._estimates.name}.f12")
        joined = counts.join(self._estimates, same)
        return self._source.steps.add("massed", rows_of(joined, sql(f"{counts.name}.*"), "mass"))


def _check(source: PairSource, how: Smoothing) -> None:
    if how.good_turing and (how.add_k or how.by_distance):
        raise UsageError(
            f"{flag('good_turing')} works on raw counts, so it goes with neither {flag('add_k')} "
            f"nor {flag('distance_weighting')}."
        )
    if how.by_distance and source.window is None:
        raise UsageError(f"{flag('distance_weighting')} needs a window.")
    if source.convention == "span":
        raise UsageError(
            f"{flag('convention', 'span')} gives one row of a table, which cannot be smoothed."
        )
    is_conventional = source.convention not in ("matrix", "imported")
    if is_conventional and (how.good_turing or how.by_distance):
        raise UsageError(
            f"{flag('good_turing')} and {flag('distance_weighting')} take the sums from their own "
            f"table, so they need {flag('convention', 'matrix')}."
        )
    source.check_smoothing(how)


def _check_fit(slope: float | None) -> None:
    if slope is not None and slope >= -1:
        raise UsageError(
            f"The Good-Turing fit is invalid: its slope is {slope:.2f}, and must be below -1. The "
            f"table has too few rare pairs, so use {flag('add_k')}."
        )

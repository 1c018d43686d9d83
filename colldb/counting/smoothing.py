"""Add-k, Good-Turing and weighting by distance: tables whose cells are not the raw counts."""

from sqlalchemy import Double, cast, func, select

from colldb.counting.sources import ImportedPairs, PairSource
from colldb.counting.sources.stored import SparkPairs
from colldb.counting.sources.windows import WindowPairs
from colldb.errors import UsageError
from colldb.options import Weighing
from colldb.query.view import SqlExecutor
from colldb.store.steps import STAR, Step, column, macro, rows_of, sql, value


def plain_mass(source: PairSource, counts: Step) -> Step:
    return source.steps.add("massed", rows_of(counts, STAR, cast(sql("f12"), Double).label("mass")))


class Smoothing:
    """Each cell holds the `unseen` of `padding`, and a seen one its `mass` more."""

    def __init__(
        self, executor: SqlExecutor, source: PairSource, margins: Step, options: Weighing
    ) -> None:
        _check(source, options)
        self._source, self._options, steps = source, options, source.steps
        unseen, masses = select(cast(value(options.add_k or 0), Double).label("unseen")), margins
        if options.good_turing:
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
        elif options.distance_weighting:
            assert isinstance(source, WindowPairs)
            masses = source.weighted_margins(margins)
        self.padding = steps.add("padding", unseen)
        sums = macro("smoothed_margins", margins, masses, self.padding)
        with_p = macro(
            "with_probability",
            steps.add("smooth_sums", sums, materialized=True),
            options.alpha,
            is_tagged=source.is_tagged,
        )
        self.margins = steps.add("smooth_margins", with_p, materialized=True)

    @staticmethod
    def described(options: Weighing) -> str:
        parts = {
            "weighted by 1/distance": options.distance_weighting,
            f"add-{options.add_k or 0:g}": options.add_k,
            "Good-Turing": options.good_turing,
            f"shift {options.shift:g}": options.shift != 1,
        }
        return "".join(f"; {text}" for text, applies in parts.items() if applies)

    def with_mass(self, counts: Step) -> Step:
        steps = self._source.steps
        if self._options.good_turing and self._source.is_tagged:
            shared = macro("with_shared_mass", counts, self._estimated(self._of_words))
            return steps.add("shared_mass", shared)
        if self._options.good_turing:
            return self._estimated(counts)
        if self._options.distance_weighting:
            return steps.add("massed", rows_of(counts, STAR, sql("f12 * weight").label("mass")))
        return plain_mass(self._source, counts)

    def _estimated(self, counts: Step) -> Step:
        same = sql(f"{counts.name}.f12") == sql(f"{self._estimates.name}.f12")
        joined = counts.join(self._estimates, same)
        return self._source.steps.add("massed", rows_of(joined, sql(f"{counts.name}.*"), "mass"))


def _check(source: PairSource, options: Weighing) -> None:
    if options.good_turing and (options.add_k or options.distance_weighting):
        raise UsageError(
            "--good-turing works on raw counts, so it goes with neither --add-k nor "
            "--distance-weighting."
        )
    if options.distance_weighting and not isinstance(source, WindowPairs):
        raise UsageError("--distance-weighting needs a window.")
    if source.convention == "span":
        raise UsageError("--convention span gives one row of a table, which cannot be smoothed.")
    is_conventional = source.convention not in ("matrix", "imported")
    if is_conventional and (options.good_turing or options.distance_weighting):
        raise UsageError(
            "--good-turing and --distance-weighting take the sums from their own table, so they "
            "need --convention matrix."
        )
    if options.good_turing and isinstance(source, SparkPairs) and source.min_freq > 1:
        raise UsageError(
            f"--good-turing needs the rarest pairs, and {source.name} was counted with --min-freq "
            f"{source.min_freq}. Count it again without that, or use --add-k."
        )
    if isinstance(source, ImportedPairs) and not source.is_one_table:
        raise UsageError(
            f"{source.name} gives different marginals for one word, or different n, so it is not "
            "one table and cannot be smoothed. Load it without f1, f2 and n."
        )


def _check_fit(slope: float | None) -> None:
    if slope is not None and slope >= -1:
        raise UsageError(
            f"The Good-Turing fit is invalid: its slope is {slope:.2f}, and must be below -1. The "
            "table has too few rare pairs, so use --add-k."
        )

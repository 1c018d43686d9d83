"""Add-k, Good-Turing and weighting by distance: tables whose cells are not the raw counts."""

from sqlalchemy import Double, cast, func, select

from colldb.analysis.samples import ImportedSample, Sample
from colldb.analysis.samples.stored import SparkSample
from colldb.analysis.samples.windows import WindowSample
from colldb.analysis.scope import Reader
from colldb.analysis.steps import STAR, Step, column, macro, rows_of, sql, value
from colldb.errors import UsageError
from colldb.options import Weighing
from colldb.progress import notice


def plain_mass(sample: Sample, counts: Step) -> Step:
    return sample.steps.add("massed", rows_of(counts, STAR, cast(sql("f12"), Double).label("mass")))


class Smoothing:
    """Each cell holds the `unseen` of `padding`, and a seen one its `mass` more."""

    def __init__(self, reader: Reader, sample: Sample, margins: Step, options: Weighing) -> None:
        _check(sample, options)
        self._sample, self._options, steps = sample, options, sample.steps
        unseen, masses = select(cast(value(options.add_k or 0), Double).label("unseen")), margins
        if options.good_turing:
            whole = steps.add("whole_table", sample.whole(), keep=True)
            # The fit is to the table of words, whether or not their parts of speech are apart.
            self._of_words = whole
            if sample.is_tagged:
                self._of_words = steps.add("of_words", macro("untagged_counts", whole), keep=True)
            fitted = macro("good_turing", self._of_words, margins)
            self._estimates = steps.add("estimates", fitted, keep=True)
            _check_fit(reader.value(steps.finish(rows_of(self._estimates, "slope"))))
            unseen = rows_of(self._estimates, func.max(column("unseen")).label("unseen"))
            masses = steps.add("masses", macro("table_margins", self.with_mass(whole)))
        elif options.distance_weighting:
            assert isinstance(sample, WindowSample)
            masses = sample.weighted_margins(margins)
        self.padding = steps.add("padding", unseen)
        sums = macro("smoothed_margins", margins, masses, self.padding)
        with_p = macro(
            "with_probability",
            steps.add("smooth_sums", sums, keep=True),
            options.alpha,
            is_tagged=sample.is_tagged,
        )
        self.margins = steps.add("smooth_margins", with_p, keep=True)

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
        steps = self._sample.steps
        if self._options.good_turing and self._sample.is_tagged:
            shared = macro("with_shared_mass", counts, self._estimated(self._of_words))
            return steps.add("shared_mass", shared)
        if self._options.good_turing:
            return self._estimated(counts)
        if self._options.distance_weighting:
            return steps.add("massed", rows_of(counts, STAR, sql("f12 * weight").label("mass")))
        return plain_mass(self._sample, counts)

    def _estimated(self, counts: Step) -> Step:
        same = sql(f"{counts.name}.f12") == sql(f"{self._estimates.name}.f12")
        joined = counts.join(self._estimates, same)
        return self._sample.steps.add("massed", rows_of(joined, sql(f"{counts.name}.*"), "mass"))


def _check(sample: Sample, options: Weighing) -> None:
    if options.good_turing and (options.add_k or options.distance_weighting):
        raise UsageError(
            "--good-turing works on raw counts, so it goes with neither --add-k nor "
            "--distance-weighting."
        )
    if options.distance_weighting and not isinstance(sample, WindowSample):
        raise UsageError("--distance-weighting needs a window.")
    if sample.convention == "span":
        raise UsageError("--convention span gives one row of a table, which cannot be smoothed.")
    is_conventional = sample.convention not in ("matrix", "imported")
    if is_conventional and (options.good_turing or options.distance_weighting):
        raise UsageError(
            "--good-turing and --distance-weighting take the sums from their own table, so they "
            "need --convention matrix."
        )
    if options.good_turing and isinstance(sample, SparkSample) and sample.min_freq > 1:
        raise UsageError(
            f"--good-turing needs the rarest pairs, and {sample.name} was counted with --min-freq "
            f"{sample.min_freq}. Count it again without that, or use --add-k."
        )
    if isinstance(sample, ImportedSample) and not sample.is_one_table:
        raise UsageError(
            f"{sample.name} gives different marginals for one word, or different n, so it is not "
            "one table and cannot be smoothed. Load it without f1, f2 and n."
        )


def _check_fit(slope: float | None) -> None:
    if slope is not None and slope >= -1:
        notice(
            f"The Good-Turing fit is invalid: its slope is {slope:.2f}, and must be below -1. The "
            "table has too few rare pairs, so do not trust these scores. Try --add-k."
        )

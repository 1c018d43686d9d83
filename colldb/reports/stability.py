"""`--stability`: how a ranking holds when its documents are drawn anew."""

from dataclasses import replace

from colldb.counting.by_unit import ByUnit
from colldb.counting.plan import Plan
from colldb.counting.scoring import Scores
from colldb.errors import UsageError, flag
from colldb.options import Ranking, refuse
from colldb.runtime.progress import counted, notice
from colldb.store.expressions import column
from colldb.store.steps import STAR, Step, macro, rows_of

RIVALS = 5  # a resample ranks this many times the top
_TOP = 25
_MOST_SCORES = 20_000_000
_FEW_DOCUMENTS = 20


def checked(options: Ranking, plan: Plan, scores: Scores) -> Ranking:
    """The options, with the top that stability is about."""
    if not options.stability:
        refuse(
            options.given().keys() & {"resamples", "seed"},
            lambda option: f"{option} is for {flag('stability')}. Add that.",
        )
        return options
    if len(scores.by) > 1:
        raise UsageError(f"{flag('stability')} is for a ranking by one measure.")
    if plan.smoothing:
        raise UsageError(
            f"{flag('stability')} resamples raw counts. Leave out the smoothing or weighting."
        )
    top = _TOP if options.top is None else options.top
    if top > (most := _MOST_SCORES // (RIVALS * options.resamples)):
        raise UsageError(
            f"With {options.resamples:,} resamples, {flag('top')} is at most {most:,}."
        )
    return replace(options, top=top)


def described(options: Ranking) -> str:
    if not options.stability:
        return ""
    return (
        f"; {100 * (1 - options.significance):.6g}% interval, and share of {options.resamples:,} "
        f"resamples in the top {options.top:,}"
    )


def resampled(
    units: ByUnit, leaders: Step, counts: Step, scores: Scores, options: Ranking
) -> tuple[Step, list[str]]:
    """A row for each of the `leaders`, and the names of its further columns."""
    steps, size = units.steps, units.source.view.spans.documents
    if size == 1:
        raise UsageError(
            f"{flag('stability')} resamples documents, and here is only one. Split the text into "
            "several, such as a file a chapter."
        )
    if 0 < size < _FEW_DOCUMENTS:
        notice(f"With only {counted(size, 'document')}, the intervals are too narrow.")
    draws = macro("document_draws", units.units, options.resamples, options.seed)
    cells = macro(
        "resampled_cells",
        leaders,
        counts,
        units.margins(are_words=True, only=leaders),
        units.margins(are_words=False, only=leaders),
        units.source.unit_totals(),
        steps.add("draws", draws, materialized=True),
        options.alpha,
    )
    score = scores.ranking[0].call(scores.arguments).label("score")
    scored = steps.add("rescored", rows_of(cells, STAR, score))
    held = macro(
        "steadiness", scored, leaders, options.top, options.resamples, options.significance
    )
    ends = [column(end).label(f"{scores.by[0]}_{end}") for end in ("low", "high")]
    stays = steps.add("stays", rows_of(held, "word_id", "collocate_id", *ends, "stability"))
    return stays, [*(end.name for end in ends), "stability"]

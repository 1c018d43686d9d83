"""The rows of a comparison: two sides, or each bin against the rest."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pyarrow as pa

from colldb.counting.bins import Bins, across_names
from colldb.counting.sampling import Sample, of_reference
from colldb.counting.scoring import limited
from colldb.errors import UsageError, flag
from colldb.options import Comparing, Sides, refuse
from colldb.query.columns import region_columns
from colldb.query.layers import check_has_text
from colldb.reports.compare import drawing
from colldb.reports.compare.contrast import Contrast
from colldb.reports.compare.profile import Profile
from colldb.reports.emptiness import Causes
from colldb.reports.planning import check_bin, spans_of
from colldb.reports.sides import for_the_test, samples_of, sides_of
from colldb.results import Result
from colldb.runtime.progress import some
from colldb.store.database import Database
from colldb.store.expressions import Expression, and_, column, func, or_, sql
from colldb.store.queries import Query
from colldb.store.steps import STAR, Steps, rows_of

_MARGINALS = tuple(f"{name}_{side}" for side in "ab" for name in ("f1", "f2", "n"))
_SCORES = ("log_dice_a", "log_dice_b", "log_odds_a", "log_odds_b", "difference", "low", "high")
_COLUMNS = ("word", "collocate", "f12_a", "f12_b", *_MARGINALS, *_SCORES, "docs_a", "docs_b")
_HIDDEN = ("word", *_MARGINALS, "log_odds_a", "log_odds_b", "docs_a", "docs_b")


def compare(
    database: Database, reference: Database | None, word: str, options: Comparing
) -> Result:
    check_bin(options)
    for corpus in filter(None, (database, reference)):
        check_has_text(corpus)
    if options.across is None:
        if options.by == "log_dice":
            raise UsageError(
                f"{flag('by', 'log_dice')} ranks the collocates of each bin. Add {flag('across')}."
            )
        return _two_sides(database, reference, word, options)
    refuse(
        options.given(Sides),
        lambda option: f"{flag('across')} and {option} each say what to compare. Give one of them.",
    )
    return _across(database, word, options)


def _columns(contrast: Contrast) -> tuple[str, ...]:
    return (*_COLUMNS, "p") if contrast.is_tested else _COLUMNS


def _is_frequent(side: str, options: Comparing) -> Expression:
    is_frequent = column(f"f12_{side}") >= options.min_freq
    if options.min_docs <= 1:  # so that --min-freq 0 keeps a pair that the side lacks
        return is_frequent
    return and_(is_frequent, column(f"docs_{side}") >= options.min_docs)


def _passing(contrast: Contrast, options: Comparing, *, both_ways: bool) -> list[Expression]:
    """A collocate must be frequent in its bin, or on one of two sides."""
    if options.collocates is not None:
        return []
    in_a, in_b = _is_frequent("a", options), _is_frequent("b", options)
    if options.by == "log_dice":
        return [in_a]
    if contrast.lists_all:
        return [or_(in_a, in_b)] if both_ways else [in_a, column("difference") > 0]
    to_a, to_b = column("low") > 0, column("high") < 0
    return [or_(in_a, in_b), or_(to_a, to_b)] if both_ways else [in_a, to_a]


def _advice(
    reference: Database | None, contrast: Contrast, options: Comparing, bins: Bins | None = None
) -> Callable[[pa.Table], list[str]]:
    own = contrast.own

    def why_empty() -> list[str]:
        is_filtered = contrast.is_tested and not contrast.lists_all and not own.followed
        if is_filtered and options.top != 0 and contrast.verdicts.nothing_holds:
            return contrast.verdicts.nothing_holds
        reason = "The word has no collocate that can be compared between these documents."
        if own.followed:
            reason = "The word meets none of these collocates."
        ask = partial(compare, own.database, reference, own.word)
        causes = Causes(own.database, options, spans_of(own.database, options))
        return [*own.node.hints, *causes.first(ask, reason, own.node.lone_items, significance=1)]

    def advise(head: pa.Table) -> list[str]:
        hints = [] if len(head) else why_empty()
        if bins and len(head):
            hints += bins.hints()
        if bins and contrast.is_tested and (untested := contrast.verdicts.untested):
            hints.append(
                f"Too little text to test: {some(bins.names_of_groups(untested))}. A wider "
                f"{flag('bin')} joins them to others."
            )
        return hints

    return advise


def _two_sides(
    database: Database, reference: Database | None, word: str, options: Comparing
) -> Result:
    if options.a is None and reference is None:
        raise UsageError(
            f"Say what to compare: {flag('a', example='year >= 1945')} against the rest or "
            f"{flag('b')}; {flag('across', 'year')}; or the corpus against a {flag('reference')}."
        )
    a, b = sides_of(database, reference, options)
    own, *others = (Profile(sample, word, options) for sample in samples_of(a, b, options))
    borrowed = None
    for other in others:
        theirs = of_reference(other.cells(only_met=False))
        borrowed = other.database.table(other.steps.finish(theirs))
    contrast = Contrast(own, own.cells(only_met=not others), options, [1], borrowed)

    def query() -> Query:
        steps = Steps()
        rows = rows_of(contrast.rows(steps), *_columns(contrast))
        rows = rows.where(*_passing(contrast, options, both_ways=True))
        size = func.abs(column("difference")).desc().nulls_last()
        ranked = rows.order_by(size, sql("f12_a + f12_b DESC"), column("collocate"))
        return steps.finish(limited(ranked, options.top))

    return Result(
        database,
        query if reference is None else database.table(query()),
        caption=lambda: f"{own.node.query.text}: a is {a}, b is {b}; {contrast.caption}",
        hidden=_HIDDEN,
        advise=_advice(reference, contrast, options),
        draw=partial(
            drawing.intervals, measure=str(contrast), a=a.name, b=b.name, subtitle=own.pairing
        ),
    )


def _by_bin(contrast: Contrast, bins: Bins, options: Comparing) -> Query:
    steps = Steps()
    by = column("log_dice_a" if options.by == "log_dice" else "difference")
    order = [by.desc().nulls_last(), column("f12_a").desc(), column("collocate")]
    place = func.row_number().over(partition_by=column("group_id"), order_by=order).label("place")
    rows = rows_of(contrast.rows(steps), STAR, place)
    placed = steps.add("placed", rows.where(*_passing(contrast, options, both_ways=False)))
    query = bins.listed(steps, placed, ["bin", *_columns(contrast)], "group_id", "place")
    if options.top is not None and options.collocates is None:
        query = query.where(column("place") <= options.top)
    return steps.finish(query)


def _across(database: Database, word: str, options: Comparing) -> Result:
    columns = region_columns(database, across_names(database, options.across or ""))
    spans = spans_of(database, options).cut_at(database, *(column.kind for column in columns))
    spans, taken = spans.divided_by(database, columns), [*_COLUMNS, "p"]
    bins = Bins.across(database, spans, options.across or "", options.bin, taken)
    (sample,) = for_the_test([Sample(database, spans, bins.groups)], options, columns)
    own = Profile(sample, word, options)
    contrast = Contrast(own, own.cells(only_met=True), options)

    def follow(names: list[str]) -> Result:
        return _across(database, word, replace(options, collocates=names, test="tokens"))

    def draw(result: Result) -> Any:
        if own.followed:
            return drawing.courses(result, bins, own.pairing)
        return drawing.heat_map(result, bins, follow, own.pairing)

    return Result(
        database,
        partial(_by_bin, contrast, bins, options),
        caption=lambda: (
            f"{own.node.query.text} {bins}: a is the bin, b the rest; {contrast.caption}"
        ),
        hidden=[*_HIDDEN, "little_text"],
        grouped_by=bins.columns,
        labels=bins.labels,
        advise=_advice(None, contrast, options, bins),
        draw=draw,
    )

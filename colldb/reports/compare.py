"""`compare`: a word's collocates in one part of a corpus against those in another."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pyarrow as pa
from sqlalchemy import func, or_, union_all

from colldb.counting import parts
from colldb.counting.by_document import ByDocument
from colldb.counting.filters import within_frequencies
from colldb.counting.nodes import parse_nodes
from colldb.counting.plan import plan_of
from colldb.counting.scoring import limited
from colldb.counting.sources import TextPairs
from colldb.counting.table import Table
from colldb.counting.window import WIDE
from colldb.errors import UsageError
from colldb.export import plots
from colldb.options import Comparing, Explaining, PairFilters, Sides, refuse
from colldb.query.annotations import part_of_speech
from colldb.query.items import Item, escaped, parse_list
from colldb.query.view import check_has_text
from colldb.reports import emptiness
from colldb.results import Result
from colldb.store.database import Database
from colldb.store.steps import (
    STAR,
    Expression,
    Query,
    Step,
    Steps,
    column,
    macro,
    rows_of,
    sql,
    value,
)

_COUNTS = ("f12_a", "f12_b")
_MARGINALS = tuple(f"{name}_{side}" for side in "ab" for name in ("f1", "f2", "n"))
_SCORES = ("log_dice_a", "log_dice_b", "log_odds_a", "log_odds_b", "difference", "low", "high")
_HIDDEN = ("word", *_MARGINALS, "log_odds_a", "log_odds_b")
_MOST_DRAWN = 36


class _Profile:
    """A word's table in the parts of one database."""

    def __init__(
        self, database: Database, word: str, options: Comparing, subcorpus: str | None
    ) -> None:
        check_has_text(database)
        counting = Explaining.parse(Explaining.pick(options.given()) | {"subcorpus": subcorpus})
        plan, nodes = parse_nodes(database, plan_of(database, counting, WIDE), [word], options.cql)
        self.word, self.node = word, nodes[0]
        self.followed = followed = _followed(options)
        items = [*followed, *part_of_speech(options.pos)]
        self.table, self.rows = Table.around(database, plan, nodes, counting, items)
        assert isinstance(self.table.source, TextPairs)
        self.source, self.steps = self.table.source, self.table.steps
        _, self.columns = self.table.passing(
            PairFilters(stopwords=options.stopwords, pos=options.pos)
        )
        if followed:
            self.columns = self.table.pooled(followed)

    def numbers(self, split: Step) -> tuple[Step, Step]:
        steps, documents = self.steps, ByDocument(self.table, self.rows, self.columns)
        names = self.table.side_margins(self.columns)
        sums = documents.margins(are_words=False)
        cells = macro("part_cells", split, documents.counts(), sums, names)
        totals = macro("part_totals", split, documents.margins(are_words=True), documents.totals)
        return steps.add("in_parts", cells, materialized=None), steps.add(
            "part_sizes", totals, materialized=None
        )

    def contrasted(self, cells: Step, totals: Step, options: Comparing) -> Step:
        in_window = self.source.window is not None
        rows = macro("against_the_rest", cells, totals, in_window, options.significance)
        named = rows_of(rows, STAR, value(self.node.query.text).label("word"))
        return self.steps.add("contrasted", named)

    @property
    def pairing(self) -> str:
        return self.table.caption.removeprefix(str(self.source.view.documents)).lstrip(",; ")


def _followed(options: Comparing) -> list[Item]:
    if options.collocates is None:
        return []
    return list(dict.fromkeys(parse_list(options.collocates, "--collocates")))


def _passing(options: Comparing, *, both_ways: bool) -> list[Expression]:
    """A collocate leans to the side where its log odds are higher, and must be frequent there."""
    if options.collocates is not None:
        return []
    leanings: list[Expression] = [(column("low") > 0) & (column("f12_a") >= options.min_freq)]
    if both_ways:
        leanings.append((column("high") < 0) & (column("f12_b") >= options.min_freq))
    if options.significance == 1 and both_ways:
        leanings = [func.greatest(*map(column, _COUNTS)) >= options.min_freq]
    return [or_(*leanings), *within_frequencies(options, column("collocate_freq"))]


def compare(
    database: Database, reference: Database | None, word: str, options: Comparing
) -> Result:
    parts.check_bin(options)
    if options.across is None:
        return _two_sides(database, reference, word, options)
    refuse(
        options.given(Sides),
        lambda option: f"--across and {option} each say what to compare. Give one of them.",
    )
    return _across(database, word, options)


def _advice(
    database: Database, reference: Database | None, own: _Profile, options: Comparing
) -> Callable[[pa.Table], list[str]]:
    def advise(head: pa.Table) -> list[str]:
        if len(head):
            return []
        reason = "The word has no collocate that can be compared between these documents."
        if own.followed:
            reason = "The word meets none of these collocates."
        ask = partial(compare, database, reference, own.word)
        return list(own.node.hints) + emptiness.why(
            database, options, own.node.lone_items, own.source.base, ask, reason, significance=1
        )

    return advise


def _level(options: Comparing) -> str:
    return f"difference in log odds, with a {100 * (1 - options.significance):.6g}% interval"


def _two_sides(
    database: Database, reference: Database | None, word: str, options: Comparing
) -> Result:
    if options.a is None and reference is None:
        raise UsageError(
            'Say what to compare: --a "year >= 1945" against the rest or --b; --across year; or '
            "the corpus against a --reference."
        )
    a, b = parts.halves(database, reference, options)
    borrowed = parts.Borrowed()
    if reference is None:
        either = f"({a.documents.condition or 'true'}) OR ({b.documents.condition or 'true'})"
        own = _Profile(database, word, options, either)
        cells, totals = own.numbers(parts.numbered(own.steps, {1: a, 2: b}))
    else:
        own = _Profile(database, word, options, a.documents.condition)
        other = _Profile(reference, word, options, b.documents.condition)
        ours = own.numbers(parts.numbered(own.steps, {1: a}))
        theirs = other.numbers(parts.numbered(other.steps, {2: b}))
        cells, totals = (
            own.steps.add(
                "with_reference",
                union_all(rows_of(here), rows_of(borrowed.add(reference, other.steps, there))),
                materialized=None,
            )
            for here, there in zip(ours, theirs, strict=True)
        )
    rows = own.contrasted(cells, totals, options)
    query = rows_of(rows, "word", "collocate", *_COUNTS, *_MARGINALS, *_SCORES)
    query = query.where(column("part") == sql("1"), *_passing(options, both_ways=True))
    size = func.abs(column("difference")).desc().nulls_last()
    query = limited(
        query.order_by(size, sql("f12_a + f12_b DESC"), column("collocate")), options.top
    )

    def draw(result: Result) -> Any:
        drawn = [row for row in result[:_MOST_DRAWN] if row.difference is not None]
        drawn.sort(key=lambda row: -row.difference)
        return plots.intervals(
            *([row[name] for row in drawn] for name in ("collocate", "difference", "low", "high")),
            value_label=_level(options),
            left_label=b.name,
            right_label=a.name,
            title=f"Collocates of {result[0].word}",
            subtitle=own.pairing,
        )

    return Result(
        database,
        borrowed.source(database, own.steps.finish(query)),
        caption=f"{own.node.query.text}: a is {a}, b is {b}; {own.pairing}; by {_level(options)}",
        hidden=_HIDDEN,
        advise=_advice(database, reference, own, options),
        draw=draw,
    )


def _by_bin(rows: Step, steps: Steps, options: Comparing) -> Query:
    order = [column("difference").desc().nulls_last(), column("f12_a").desc(), column("collocate")]
    place = func.row_number().over(partition_by=column("part"), order_by=order).label("place")
    placed = steps.add(
        "placed", rows_of(rows, STAR, place).where(*_passing(options, both_ways=False))
    )
    query = rows_of(placed, "bin", "word", "collocate", *_COUNTS, *_MARGINALS, *_SCORES)
    if options.top is not None and options.collocates is None:
        query = query.where(column("place") <= options.top)
    return query.order_by(column("part"), column("place"))


def _across(database: Database, word: str, options: Comparing) -> Result:
    own = _Profile(database, word, options, options.subcorpus)
    bins = parts.bins(database, own.steps, own.source.view.documents, options)
    rows = own.contrasted(*own.numbers(bins), options)

    def draw(result: Result) -> Any:
        titles = {"title": f"The company of {result[0].word}", "subtitle": own.pairing}
        if own.followed:
            series = _courses(result)
            return plots.lines(series, x_label=str(options.across), y_label="logDice", **titles)
        names = _leaders(result)
        series = _courses(
            _across(database, word, replace(options, collocates=[*map(escaped, names)]))
        )
        labels = [str(label) for label in series[names[0]][0]]
        values = [[float("nan") if v is None else v for v in series[name][1]] for name in names]
        return plots.heat_map(names, labels, values, value_label="logDice", **titles)

    return Result(
        database,
        own.steps.finish(_by_bin(rows, own.steps, options)),
        caption=f"{own.node.query.text} {parts.described(options)}: a is the bin, b the rest; "
        f"{own.pairing}; by {_level(options)}",
        hidden=_HIDDEN,
        grouped_by="bin",
        advise=_advice(database, None, own, options),
        draw=draw,
    )


def _courses(result: Result) -> dict[str, tuple[list[Any], list[Any]]]:
    """Each collocate's bins, and its logDice in them."""
    series: dict[str, tuple[list[Any], list[Any]]] = {}
    for row in result:
        bins, scores = series.setdefault(row.collocate, ([], []))
        bins.append(row.bin)
        scores.append(row.log_dice_a)
    return series


def _leaders(result: Result) -> list[str]:
    """The first collocates of each bin, as many as a picture holds, in the order of the bins."""
    bins: dict[Any, list[str]] = {}
    for row in result:
        bins.setdefault(row.bin, []).append(row.collocate)
    found = [
        (place, b, name)
        for b, names in enumerate(bins.values())
        for place, name in enumerate(names)
    ]
    first_bins: dict[str, int] = {}
    for _, number, name in sorted(found):
        if len(first_bins) < _MOST_DRAWN:
            first_bins.setdefault(name, number)
    return sorted(first_bins, key=first_bins.__getitem__)

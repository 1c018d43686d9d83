"""`words`: the frequency list, for the whole corpus or along a column."""

from functools import partial
from typing import Any

import pyarrow as pa

from colldb.counting.bins import Bins, across_names
from colldb.counting.filters import WordFilter
from colldb.counting.scoring import limited
from colldb.counting.sources.text import tagged_members
from colldb.errors import UsageError, flag
from colldb.options import Matching, Words
from colldb.query import annotations
from colldb.query.items import Item, parse_list
from colldb.query.plain import as_rows
from colldb.query.view import CorpusView
from colldb.reports import courses
from colldb.reports.choosing import filter_of
from colldb.reports.emptiness import Causes
from colldb.reports.matches import Matches
from colldb.reports.planning import check_bin, view_of
from colldb.results import Result
from colldb.store.database import Database
from colldb.store.expressions import column, func, sql
from colldb.store.queries import Query, table
from colldb.store.steps import Step, Steps, macro, rows_of

_COLUMNS = ("word", "freq", "per_million", "docs")
_ALONG_BINS = (*_COLUMNS, "bin", "tokens", "low", "high")
_MOST_LINES = 8


def words(database: Database, options: Words) -> Result:
    check_bin(options)
    _check(options)
    steps = Steps()
    across = [] if options.across is None else across_names(database, options.across)
    items = [] if options.rows is None else parse_list(options.rows, flag("rows"))
    items = as_rows(database, items, options.layer)
    view = view_of(database, steps, options, options.within, divided_by=across).tagged(
        steps, annotations.check_tags(database, items)
    )
    matches = None
    if options.query is not None or options.pos:
        matches = Matches(database, view, options)
    caption = view.caption if matches is None else f"{matches.label}: {view.caption}"
    causes, passing = Causes(database, options, view.spans), filter_of(options)

    def advise(head: pa.Table) -> list[str]:
        absent = causes.absent(items, are_rows=True)
        if len(head):
            return matches.hints() if matches else absent
        if absent:
            return causes.no_text() or absent
        unmatched = matches.why_none(causes) if matches else []
        return unmatched or causes.first(partial(words, database), "No word is in any bin.")

    def course(groups: Step) -> Step:
        if matches:
            return _course(steps, matches.counted(steps, passing.stop_words), groups, options)
        return _course(steps, _by_unit(steps, view, items, passing), groups, options)

    if options.across is None:
        query = _plain(view, passing, options)
        if options.rows is not None or matches is not None:
            whole = course(steps.add("groups", view.spans.groups({"bin": sql("1::INTEGER")})))
            query = rows_of(whole, *_COLUMNS).order_by(column("place"))
        return Result(database, steps.finish(query), caption=caption, advise=advise)

    bins = Bins.across(database, view.spans, options.across, options.bin, taken=_ALONG_BINS)
    query = bins.listed(
        steps,
        course(steps.add("groups", bins.groups(view.spans), materialized=True)),
        _ALONG_BINS,
        "place",
        "group_id",
    )
    return Result(
        database,
        steps.finish(query),
        caption=f"{caption}; {bins}; 95% interval by document",
        hidden=["little_text"],
        grouped_by=bins.columns[:-1],
        labels=bins.labels,
        advise=lambda head: [*advise(head), *(bins.hints() if len(head) else ())],
        draw=partial(_drawn, bins, len(items)),
    )


def _drawn(bins: Bins, named: int, result: Result) -> Any:
    """The words that were named, or else as many of the first as a picture holds."""
    lines_a_word = len({courses.bin_of(row, bins)[:-1] for row in result})
    most = max(named, _MOST_LINES // lines_a_word, 1)
    drawn = list(dict.fromkeys(row.word for row in result))[:most]
    rows = (row for row in result if row.word in drawn)
    texts = {"y_label": "per million tokens", "title": "Frequency", "subtitle": result.caption}
    return courses.lines(rows, bins, "word", "per_million", has_ends=True, **texts)


def _check(options: Words) -> None:
    if options.rows is not None and (options.query is not None or options.pos):
        raise UsageError(
            f"{flag('rows')} names the rows, so {flag('query')} and {flag('pos')} cannot apply. An "
            f"item of {flag('rows')} may have a tag of its own, as in war/NOUN."
        )
    if options.pooled and options.query is None and not options.pos:
        raise UsageError(
            f"{flag('pooled')} needs {flag('query')} or {flag('pos')}, whose "
            "matches it counts as one word."
        )
    if options.query is None and (ways := options.given(Matching)):
        raise UsageError(f"{flag(min(ways))} says how to read {flag('query')}. Add that.")


def _plain(view: CorpusView, passing: WordFilter, options: Words) -> Query:
    listed = rows_of(macro("word_list", view.stream), *_COLUMNS)
    listed = listed.where(column("freq") >= options.min_freq, *passing.not_stopped())
    return limited(listed.order_by(column("freq").desc(), column("word")), options.top)


def _by_unit(steps: Steps, view: CorpusView, items: list[Item], passing: WordFilter) -> Query:
    """`unit_id, word, freq`, for the items of --rows or else for all words."""
    stream, names = view.stream, rows_of(table("terms"), "term_id", sql("term AS word"))
    if items:
        tagged = view.frequencies(steps, by_tag=True) if view.is_tagged else None
        members = tagged_members(steps, view, items, tagged)
        names = rows_of(members, "term_id", sql("label AS word"))
        holding = rows_of(macro("blocks_holding", members, view.layer))
        stream = steps.where("holding", stream, [column("block_id").in_(holding)])
    named = steps.add("names", names.where(*passing.not_stopped()).distinct())
    found = steps.add("unit_freqs", macro("unit_frequencies", stream))
    joined = found.join(named, sql(f"{found.name}.term_id = {named.name}.term_id"))
    counted = rows_of(joined, "unit_id", "word", func.sum(column("freq")).label("freq"))
    return counted.group_by(sql("ALL"))


def _course(steps: Steps, counted: Query, groups: Step, options: Words) -> Step:
    """The filters and `top` choose words, each of which has a row in every bin."""
    by_unit = steps.add("by_unit", counted, materialized=None)
    total = func.sum(column("freq"))
    place = func.row_number().over(order_by=[total.desc(), column("word")]).label("place")
    listed = rows_of(by_unit, "word", place).group_by(column("word"))
    listed = limited(listed.having(total >= options.min_freq).order_by(place), options.top)
    return steps.add("course", macro("word_course", by_unit, groups, steps.add("listed", listed)))

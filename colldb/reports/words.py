"""`words`: the frequency list, for the whole corpus or along a column."""

from functools import partial
from typing import Any

import pyarrow as pa
from sqlalchemy import func, table

from colldb.counting import parts
from colldb.counting.filters import not_stopped
from colldb.counting.scoring import limited
from colldb.counting.sources.text import tagged_members
from colldb.errors import UsageError
from colldb.export import plots
from colldb.options import Matching, Words, flag
from colldb.query import annotations
from colldb.query.items import Item, parse_list
from colldb.query.view import CorpusView, view_of
from colldb.reports import emptiness
from colldb.reports.matches import Matches
from colldb.results import Result
from colldb.store.database import Database
from colldb.store.steps import Query, Step, Steps, column, macro, rows_of, sql

_COLUMNS = ("word", "freq", "per_million", "docs")
_MOST_LINES = 8


def words(database: Database, options: Words) -> Result:
    parts.check_bin(options)
    _check(options)
    steps = Steps()
    items = [] if options.rows is None else list(dict.fromkeys(parse_list(options.rows, "--rows")))
    view = view_of(database, steps, options).tagged(steps, annotations.check_tags(database, items))
    matches = None
    if options.query is not None or options.pos:
        matches = Matches(database, view, options)
    caption = view.caption if matches is None else f"{matches.label}: {view.caption}"

    def advise(head: pa.Table) -> list[str]:
        if len(head):
            return emptiness.absent(database, options, items, view.base)
        if matches is not None and (causes := matches.why_none()):
            return causes
        ask = partial(words, database)
        return emptiness.why(database, options, items, view.base, ask, "No word is in any bin.")

    def course(bins: Step, *more: str) -> Query:
        counted = (
            _by_document(steps, view, items, options) if matches is None else matches.counted(steps)
        )
        return _course(steps, counted, bins, options, *more)

    if options.across is None:
        query = _plain(view, options)
        if options.rows is not None or matches is not None:
            query = course(steps.add("parts", parts.as_one(view.documents, 1)))
        return Result(database, steps.finish(query), caption=caption, advise=advise)

    def draw(result: Result) -> Any:
        series: dict[str, tuple[list[Any], list[float]]] = {}
        for row in result:
            if row.word in series or len(series) < max(len(items), _MOST_LINES):
                bins, rates = series.setdefault(row.word, ([], []))
                bins.append(row.bin)
                rates.append(row.per_million)
        labels = {"x_label": str(options.across), "y_label": "per million tokens"}
        return plots.lines(series, **labels, title="Frequency", subtitle=result.caption)

    bins = parts.bins(database, steps, view.documents, options)
    return Result(
        database,
        steps.finish(course(bins, "bin", "tokens")),
        caption=f"{caption}; {parts.described(options)}",
        advise=advise,
        draw=draw,
    )


def _check(options: Words) -> None:
    if options.rows is not None and (options.query is not None or options.pos):
        raise UsageError(
            "--rows names the rows, so --query and --pos cannot apply. An item of --rows may have "
            "a tag of its own, as in war/NOUN."
        )
    if options.query is None and (ways := options.given(Matching)):
        raise UsageError(f"{flag(min(ways))} says how to read --query. Add that.")


def _plain(view: CorpusView, options: Words) -> Query:
    listed = rows_of(macro("word_list", view.stream), *_COLUMNS)
    listed = listed.where(column("freq") >= options.min_freq, *not_stopped(options))
    return limited(listed.order_by(column("freq").desc(), column("word")), options.top)


def _by_document(steps: Steps, view: CorpusView, items: list[Item], options: Words) -> Query:
    """`document_id, word, freq`, for the items of --rows or else for all words."""
    stream, names = view.stream, rows_of(table("terms"), "term_id", sql("term AS word"))
    if options.rows is not None:
        tagged = view.frequencies(steps, by_tag=True) if view.is_tagged else None
        members = tagged_members(steps, view, items, tagged)
        names = rows_of(members, "term_id", sql("label AS word"))
        holding = rows_of(macro("blocks_holding", members, view.layer))
        stream = steps.where("holding", stream, [column("block_id").in_(holding)])
    named = steps.add("names", names.where(*not_stopped(options)).distinct())
    found = steps.add("document_freqs", macro("document_frequencies", stream))
    joined = found.join(named, sql(f"{found.name}.term_id = {named.name}.term_id"))
    counted = rows_of(joined, "document_id", "word", func.sum(column("freq")).label("freq"))
    return counted.group_by(sql("ALL"))


def _course(steps: Steps, counted: Query, bins: Step, options: Words, *more: str) -> Query:
    """The filters and `top` choose words, each of which has a row in every bin."""
    by_document = steps.add("by_document", counted, materialized=None)
    total = func.sum(column("freq"))
    place = func.row_number().over(order_by=[total.desc(), column("word")]).label("place")
    listed = rows_of(by_document, "word", place).group_by(column("word"))
    listed = limited(listed.having(total >= options.min_freq).order_by(place), options.top)
    course = macro("word_course", by_document, bins, steps.add("listed", listed))
    return rows_of(course, *_COLUMNS, *more).order_by(column("place"), column("part"))

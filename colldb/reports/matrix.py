"""`matrix`: any rows and columns of a term-term or term-document table."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pyarrow as pa

from colldb.counting.plan import WIDE
from colldb.counting.scoring import limited
from colldb.counting.sources.base import Axis
from colldb.counting.stored import imported_name
from colldb.errors import UsageError, flag
from colldb.options import Matrices
from colldb.query.items import Item, parse_list
from colldb.query.plain import as_rows
from colldb.readers.lists import word_list
from colldb.reports.weights import Weighted
from colldb.results.matrix import Grid, Matrix
from colldb.runtime.progress import some
from colldb.store.database import Database
from colldb.store.expressions import Expression, column, func, sql
from colldb.store.queries import FromClause, Query, union_all
from colldb.store.steps import Step, call, rows_of

MAX_SMOOTHED_CELLS = 1_000_000
_SUM = "Σ"


@dataclass(frozen=True)
class _Placed:
    axis: Axis
    places: Step  # term_id, place from 1, term, and the marginals f1, f2 and n
    items: list[Item]  # none, where it has all terms or the most frequent


def _items(options: Matrices, name: str, *, has_tags: bool) -> list[Item]:
    listed, file, top = (getattr(options, n) for n in (name, f"{name}_file", f"top_{name}"))
    if sum(given is not None for given in (listed, file, top)) > 1:
        raise UsageError(
            f"Give one of {flag(name)}, {flag(name + '_file')} and {flag('top_' + name)}."
        )
    if listed is None and file is None:
        return []
    texts = listed if file is None else word_list(Path(file))
    return list(
        dict.fromkeys(
            parse_list(texts, flag(name + "_file") if file else flag(name), has_tags=has_tags)
        )
    )


class _Builder:
    def __init__(self, database: Database, options: Matrices) -> None:
        self.database, self.options = database, options
        is_text = imported_name(database, options.counts) is None
        words = _items(options, "rows", has_tags=is_text)
        are_words = is_text and options.contexts in (None, "words")
        contexts = _items(options, "columns", has_tags=are_words)
        if is_text:
            words = as_rows(database, words, options.layer)
        if are_words:
            contexts = as_rows(database, contexts, options.layer)
        self.weighted = Weighted(database, options, WIDE, "count", words + contexts)
        self.steps, self.table = self.weighted.steps, self.weighted.table
        rows, columns = self.table.passing(self.weighted.words)
        self.axes = self._axis("rows", words, rows), self._axis("columns", contexts, columns)

    def _axis(self, name: str, items: list[Item], passing: Axis) -> _Placed:
        source, are_words = self.table.source, name == "rows"
        numbers, top = ("term", "f1", "f2", "n"), getattr(self.options, f"top_{name}")
        if items:
            pools = self.table.pooled(items, are_words=are_words)
            margins = self.table.axis_margins(pools, smoothed=True)
            places = rows_of(margins, "term_id", column("term_id").label("place"), *numbers)
            return _Placed(
                pools, self.steps.add(f"{name}_placed", places, materialized=True), items
            )
        chosen = rows_of(self.table.axis_margins(passing, smoothed=True))
        chosen = chosen.where(source.listed(are_words=are_words), *passing.wanted)
        if top:
            freq = func.coalesce(column("freq"), column("f1" if are_words else "f2"))
            chosen = limited(chosen.order_by(freq.desc(), column("term")), top)
        place = func.row_number().over(order_by=source.order(are_words=are_words)).label("place")
        places = rows_of(self.steps.add(f"{name}_chosen", chosen), "term_id", place, *numbers)
        placed = self.steps.add(f"{name}_placed", places, materialized=True)
        return _Placed(self.table.narrowed(passing, placed) if top else passing, placed, [])

    def labels(self, axis: _Placed) -> list[str]:
        query = rows_of(axis.places, "place", "term").order_by(column("place"))
        found = dict(self.database.rows(self.steps.finish(query)))
        if not axis.items:
            return list(found.values())
        return [found.get(place, item.label) for place, item in enumerate(axis.items, 1)]

    def cells(self) -> Step:
        """`word, context, value`, with the places `word_place` and `context_place`."""
        rows, columns = self.axes
        is_dense = self.table.plan.smoothing.fills_cells
        if is_dense:
            height, width = (len(axis.items or self.labels(axis)) for axis in self.axes)
            _check_size(
                height, width, MAX_SMOOTHED_CELLS, "A smoothed matrix has a value in each cell"
            )
        cells = self.weighted.cells(rows.axis, columns.axis, unseen=is_dense)
        r, c = rows.places.alias("r"), columns.places.alias("c")
        joined = cells.join(r, sql("r.term_id = word_id")).join(c, sql("c.term_id = collocate_id"))
        parts = [_cell(joined, "r.term", "c.term", sql("value"), "r.place", "c.place")]
        if self.options.margins:
            parts += self._margins()
        return self.steps.add("matrix", union_all(*parts))

    def _margins(self) -> list[Query]:
        def shown(name: str) -> Expression:
            is_share = self.weighted.weight == "probability"
            return call("share", column(name), column("n")) if is_share else column(name)

        rows, columns = (axis.places for axis in self.axes)
        label = f"'{_SUM}'"
        total = self.steps.add("total", rows_of(rows, func.max(column("n")).label("n")))
        return [
            _cell(rows, "term", label, shown("f1"), "place", "NULL"),
            _cell(columns, label, "term", shown("f2"), "NULL", "place"),
            _cell(total, label, label, shown("n"), "NULL", "NULL"),
        ]


def _cell(source: FromClause, word: str, context: str, value: Expression, *places: str) -> Query:
    names = "word", "context", "value", "word_place", "context_place"
    parts = sql(word), sql(context), value, *map(sql, places)
    return rows_of(source, *(part.label(name) for part, name in zip(parts, names, strict=True)))


def _check_size(height: int, width: int, most: int, reason: str) -> None:
    if height * width > most:
        raise UsageError(
            f"{reason}, and {height:,} by {width:,} is past the limit of "
            f"{most:,}. Choose {flag('rows')} and {flag('columns')}, or "
            f"{flag('top_rows')} and {flag('top_columns')}."
        )


def matrix(database: Database, options: Matrices) -> Matrix:
    builder = _Builder(database, options)
    steps, cells = builder.steps, builder.cells()
    direction = -1 if options.transpose else 1
    axes = builder.axes[::direction]
    places = [column("word_place"), column("context_place")][::direction]

    def grid(most: int | None) -> Grid:
        rows, columns = (builder.labels(axis) for axis in axes)
        if options.margins:
            rows, columns = [*rows, _SUM], [*columns, _SUM]
        if most:
            reason = "Unlike .parquet, .json and .mtx, a grid has room for each cell"
            _check_size(len(rows), len(columns), most, reason)
        row, across = (
            func.coalesce(place, len(labels)) - 1
            for place, labels in zip(places, (rows, columns), strict=True)
        )
        query = rows_of(cells, row.label("row"), across.label("column"), "value")
        return Grid(rows, columns, database.table(steps.finish(query)))

    def advise(head: pa.Table) -> list[str]:
        causes = builder.weighted.causes
        if not len(head) and (no_text := causes.no_text()):
            return no_text
        absent = []
        for axis in axes:
            if axis.items:
                found = database.rows(steps.finish(rows_of(axis.places, "place")))
                absent += [i.label for p, i in enumerate(axis.items, 1) if (p,) not in found]
        if absent:
            return [f"Not found: {some(absent)}."]
        cause = "No cell of these rows and columns has a value."
        return [] if len(head) else causes.first(partial(matrix, database), cause)

    word, context = [column("word"), column("context")][::direction]
    listed = rows_of(cells, word.label("word"), context.label("context"), "value")
    return Matrix(
        database,
        steps.finish(listed.order_by(*(place.nulls_last() for place in places))),
        grid,
        corner="context" if options.transpose else "word",
        weight=builder.weighted.weight,
        caption=builder.weighted.caption,
        advise=advise,
    )

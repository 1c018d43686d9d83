"""`kwic`: the concordance."""

from dataclasses import replace

import pyarrow as pa
from sqlalchemy import func, table

from colldb.counting.scoring import limited
from colldb.counting.window import WIDE, window_of
from colldb.errors import UsageError
from colldb.options import Concordance, Pairing, Scope, flag
from colldb.query import annotations, sequences
from colldb.query.items import Item, parse_sequence, parse_word
from colldb.query.view import CorpusView, metadata_column, metadata_columns, view_of
from colldb.reports import emptiness
from colldb.reports.lines import with_text
from colldb.results import Result
from colldb.store.database import Database
from colldb.store.steps import STAR, Expression, Query, Step, Steps, column, macro, rows_of, sql

PAGE_ROWS = 25
_SORT_STEPS = {"left": -1, "match": 0, "right": 1}
_COLUMNS = ("position", "left_context", "match", "right_context")
_SHORTCUT_BLOCKS = 20_000


class _Search:
    def __init__(
        self, database: Database, query: str, options: Concordance, most_blocks: int | None = None
    ) -> None:
        """With `most_blocks`, only the first blocks that could hold a match are read, and a last
        column says how many those were."""
        self.database, self.options, self.steps = database, options, Steps()
        self.most_blocks = most_blocks
        self.read: Step | None = None
        view = view_of(database, self.steps, options, options.within)
        self.items = _items(database, query, view)
        self.near = [] if options.near is None else [parse_word(options.near, "--near")]
        for name in options.given(Pairing).keys() - options.given(Scope).keys() - {"within"}:
            if not self.near:
                raise UsageError(
                    f"{flag(name)} says where to look for the word in --near. Add that."
                )
        if options.mark and not self.near:
            raise UsageError("--mark goes around the word in --near. Add that.")
        is_tagged = annotations.check_tags(database, self.items + self.near)
        self.plain, self.view = view, view.tagged(self.steps, is_tagged)
        self.shown = _metadata(database, options)
        self.caption = view.caption

    def _fits(self, item: Item, token: str) -> list[Expression]:
        return sequences.fits(self.steps, item, self.view.base, column(token))

    def _blocks(self, terms: Step | None) -> Step | None:
        self.read = self.view.blocks_holding(self.steps, terms, self.most_blocks)
        return self.read

    def _matches(self) -> Step:
        options, steps = self.options, self.steps
        left = right = 3 * (options.sort in ("left", "right"))
        if self.near and options.pattern is None and options.relation is None:
            window = window_of(options, WIDE)
            left, right = max(left, window.left), max(right, window.right)
        found = sequences.matches(
            steps, self.view, self.items, margins=(left, right), blocks=self._blocks
        )
        if sequences.is_variable(self.items):
            found = steps.add("longest", macro("longest_matches", found))
        return found

    def _partners(self, found: Step) -> Query:
        """`opening`, and `near` for each token that pairs with the match there."""
        options, steps = self.options, self.steps
        if options.pattern is None and options.relation is None:
            around = steps.add("around", macro("near_hits", found, *window_of(options, WIDE)))
            return rows_of(around, "opening", "near").where(*self._fits(self.near[0], "id"))
        if sum(item.most for item in self.items) > 1:
            raise UsageError("With --pattern or --relation, the QUERY is one word.")
        met = sequences.placed_pairs(steps, self.view, options.pattern, options.relation)
        places = sql("address").label("opening"), sql("address + distance").label("near")
        return rows_of(met, *places).where(*self._fits(self.near[0], "collocate_id"))

    def _spans(self) -> Query:
        options, steps = self.options, self.steps
        found, keys = self._matches(), []
        partners = steps.add("partners", self._partners(found)) if self.near else None
        if options.sort != "position":
            found = steps.add("sortable", macro("neighbours", found, _SORT_STEPS[options.sort]))
            keys = [column("neighbours")]
        ends = (sql(f"origin + {end}").label(end) for end in ("opening", "closing"))
        spans = steps.add("located", rows_of(found, "document_id", *ends, *keys))
        if partners is None:
            spans = steps.add("unpaired", rows_of(spans, STAR, sql("[]::BIGINT[]").label("near")))
        else:
            grouped = rows_of(
                partners, column("opening").label("start"), sql("list(near)").label("near")
            )
            lists = steps.add("partner_lists", grouped.group_by(column("opening")))
            spans = steps.add("paired", spans.join(lists, sql("opening = start")))
        if options.sample:
            number = func.row_number().over(order_by=column("opening"))
            draw = func.md5(func.concat(options.seed, sql("':'"), number))
            spans = steps.add("drawn", limited(rows_of(spans).order_by(draw), options.sample))
        order = [*keys, column("opening")]
        page = limited(rows_of(spans).order_by(*order), options.top)
        if options.page > 1:
            page = page.offset(sql(f"{min((options.page - 1) * (options.top or 0), 2**60):d}"))
        line = func.row_number().over(order_by=order).label("line")
        hits = sql("len(near)").label("hits")
        return rows_of(
            steps.add("page", page), line, "document_id", "opening", "closing", "near", hits
        )

    def query(self) -> Query:
        options, steps = self.options, self.steps
        marking = {"mark": options.mark} if options.mark else {}
        spans, lines = with_text(steps, self.view, self._spans(), options.width, **marking)
        documents = table("typed_metadata" if self.shown else "catalogue").alias("d")
        joined = lines.alias("t").join(spans.alias("s"), sql("s.line = t.line"))
        joined = joined.join(documents, sql("d.document_id = s.document_id"))
        columns = [sql("d.document"), *(sql(f"t.{name}") for name in _COLUMNS)]
        columns += [sql("s.hits")] * len(self.near) + self.shown
        if self.most_blocks and self.read is not None:
            columns.append(rows_of(self.read, func.count()).scalar_subquery())
        return steps.finish(limited(rows_of(joined, *columns).order_by(sql("t.line")), options.top))


def _items(database: Database, query: str, view: CorpusView) -> list[Item]:
    """In a merged layer, words that make up a unit stand for it."""
    unit = """
    WITH unit AS (FROM _internal.find_term($q, layer := $l))
    FROM _internal.blocks_holding('unit', $l) LIMIT 1
    """
    if view.is_merged and database.rows(unit, q=query, l=view.layer):
        return [Item.literal(query)]
    return parse_sequence(query, "QUERY")


def _metadata(database: Database, options: Concordance) -> list[Expression]:
    names = options.show.split(",") if isinstance(options.show, str) else options.show or []
    if list(names) == ["all"]:
        names = list(metadata_columns(database))
    shown = []
    for name in dict.fromkeys(names):
        quoted = str(metadata_column(database, "--show", name, "all"))
        is_taken = quoted.strip('"') in (*_COLUMNS, "hits")
        shown.append(sql(f"d.{quoted}" + f' AS {quoted[:-1]}_2"' * is_taken))
    return shown


def _why_no_line(database: Database, query: str, options: Concordance) -> str:
    """The cause, where each of the words does occur."""
    if options.page > 1 and len(kwic(database, query, replace(options, page=1, top=1))):
        return f"--page {options.page} is past the end of the lines."
    alone = Concordance(top=1, within=options.within, **options.given(Scope))
    if options.near is not None and len(kwic(database, query, alone)):
        return f"There are matches, but {options.near!r} is near none of them."
    return "Each of the words occurs, but no line has them in this sequence."


def kwic(database: Database, query: str, options: Concordance) -> Result:
    if options.page > 1 and options.top is None:
        options = replace(options, top=PAGE_ROWS)
    first_blocks = (options.top or 0) * options.page + 8
    search = _Search(database, query, options, first_blocks)

    def first_page() -> pa.Table | None:
        """The first lines lie in the first blocks that the index names, if those hold enough."""
        attempt, most = search, first_blocks
        while most <= _SHORTCUT_BLOCKS:
            found = database.table(attempt.query())
            if len(found) and (len(found) == options.top or found[-1][0].as_py() < most):
                return found.remove_column(found.num_columns - 1)
            if not len(found) and len(search.items) == 1 and not options.subcorpus:
                break  # the word is rare in this layer, or unknown, so the whole search is short
            most *= 30
            attempt = _Search(database, query, options, most)
        return None

    def every_line() -> Query:
        return _Search(database, query, options).query()

    def advise(head: pa.Table) -> list[str]:
        if len(head):
            return []
        return (
            emptiness.none_asked_for(options)
            or emptiness.no_text(database, options)
            or emptiness.absent(database, options, search.items + search.near, search.view.base)
            or [_why_no_line(database, query, options)]
        )

    is_in_order = options.top and options.sort == "position" and not options.sample
    has_shortcut = is_in_order and not sequences.is_variable(search.items) and not search.near
    return Result(
        database,
        every_line if has_shortcut else every_line(),
        caption=search.caption,
        hidden=("position",),
        advise=advise,
        shortcut=first_page if has_shortcut else None,
    )

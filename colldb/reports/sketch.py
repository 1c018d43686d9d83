"""`sketch`: a word's collocates by grammatical relation."""

from functools import partial
from pathlib import Path

import pyarrow as pa
from sqlalchemy import String, and_, cast, func, union_all

from colldb.counting.filters import not_stopped, within_frequencies
from colldb.counting.measures import COUNT_COLUMNS
from colldb.counting.scoring import Scores
from colldb.counting.sources.text import tagged_members
from colldb.errors import UsageError, unknown
from colldb.options import Ranking, Sketching
from colldb.query import annotations, grammar, sequences
from colldb.query.items import Item, parse_word
from colldb.query.view import CorpusView, has_annotation, view_of
from colldb.reports import emptiness
from colldb.reports.lines import with_text
from colldb.results import Result
from colldb.store.database import Database
from colldb.store.steps import (
    STAR,
    Expression,
    Query,
    Step,
    Steps,
    call,
    column,
    macro,
    rows_of,
    sql,
    value,
)
from colldb.wording import worded

_METHODS = {"dependencies": "heads", "patterns": "tags", "neighbours": None}
_SOURCES = {
    "patterns": "part-of-speech patterns",
    "neighbours": "left and right neighbours within a phrase",
}
_SAME_SCORES = 'scored as by collocates with --within phrase and --pattern "Y X" or "X Y"'
_SIDES = ((1, ""), (2, "versus_"))
_EXAMPLE_WIDTH = 3
_MEETING = ("document_id", "address", "distance", "word_id", "collocate_id")


def _method(database: Database, asked: object) -> str:
    usable = [m for m, needs in _METHODS.items() if not needs or has_annotation(database, needs)]
    if asked is None:
        return usable[0]
    if asked not in _METHODS and not Path(str(asked)).is_file():
        raise unknown("grammar or file", asked, _METHODS)
    method = str(asked) if asked in _METHODS else "patterns"
    if asked in _METHODS and method not in usable:
        raise UsageError(f"This corpus lacks the annotation for {method}. It has {usable[0]}.")
    return method


def _triples(steps: Steps, view: CorpusView, rules: list[grammar.Rule] | None) -> Step:
    """`relation, inverse, link_id` and a co-occurrence's columns."""
    if rules is None:
        parsed = steps.add("parsed", view.annotated, materialized=True)
        return steps.add("triples", macro("dependency_triples", parsed))
    parts = []
    for name, inverse, items in rules:
        found = sequences.matches(steps, view, sequences.trimmed(items))
        link = sql("ids[z]" if any(item.mark == "Z" for item in items) else "NULL::INTEGER")
        names = (
            cast(value(name), String).label("relation"),
            cast(value(inverse), String).label("inverse"),
        )
        linked = steps.add("linked", rows_of(found, STAR, link.label("link_id")))
        parts.append(rows_of(macro("match_pairs", linked), *names, "link_id", *_MEETING))
    return steps.add("triples", union_all(*parts))


def sketch(database: Database, word: str, options: Sketching) -> Result:
    steps, method = Steps(), _method(database, options.grammar)
    items = [parse_word(word)]
    if options.versus is not None:
        items.append(parse_word(options.versus, "--versus"))
    kinds = annotations.part_of_speech(options.pos)
    view = view_of(database, steps, options, "sentence" if method == "dependencies" else "phrase")
    rules, source = None, _SOURCES.get(method, method)
    if method == "patterns":
        path = grammar.BUILT_IN
        if options.grammar not in (None, method):
            path, source = Path(str(options.grammar)), f"the patterns in {options.grammar}"
        rules = grammar.read(path, database.settings().get("lang"))
    elif method == "neighbours":
        rules = grammar.NEIGHBOURS
    has_tags = any(item.tags for rule in rules or () for item in rule.items)
    if has_tags and not has_annotation(database, "tags"):
        raise UsageError(f"This corpus has no tags, and {source} ask for parts of speech.")
    view = view.tagged(steps, annotations.check_tags(database, items + kinds) or has_tags)

    frequencies = view.frequencies(steps, by_tag=view.is_tagged)
    nodes = tagged_members(steps, view, items, frequencies if view.is_tagged else None)
    seen = steps.add("seen", macro("both_ways", _triples(steps, view, rules)), materialized=True)
    of_kind = [
        c for kind in kinds for c in sequences.fits(steps, kind, view.base, column("collocate_id"))
    ]
    chosen = steps.where("of_kind", seen, of_kind)
    cells = macro("sketch_cells", seen, chosen, nodes, frequencies, Ranking.alpha)
    passing = not_stopped(options) + within_frequencies(options, column("collocate_freq"))
    cells_kept = steps.add("cells", rows_of(cells).where(*passing))
    scores = Scores(database, Ranking(by=options.by, measures=options.measures, min=options.min))
    if len(scores.by) > 1:
        raise UsageError("A sketch is ranked by one measure.")
    scored = scores.scored(steps, cells_kept, "relation", "pool", "example")
    caption = f"{' against '.join(item.label for item in items)}: {view.caption}; "
    caption += f"from {source}; by {scores.by[0]}"
    if method == "neighbours":
        caption += f"; {worded(_SAME_SCORES)}"
    if options.versus is None:
        listed, columns = _profile(steps, scored, scores, options)
    else:
        pools = steps.add("pools", macro("pool_frequencies", nodes, frequencies), materialized=True)
        listed, columns = _contrast(steps, scored, scores, options, pools, items)
        caption += f"; above 0, a collocate leans to {items[0].label}"
    shown = _with_examples(steps, view, steps.add("listed", listed, materialized=True), columns)

    def advise(head: pa.Table) -> list[str]:
        if not len(head):
            ask = partial(sketch, database, word)
            cause = f"The word stands in no relation that comes from {source}."
            return emptiness.why(database, options, items, view.base, ask, cause)
        if len(items) > 1 and (missing := emptiness.absent(database, options, items, view.base)):
            return missing
        if options.layer is None and has_annotation(database, "lemmas"):
            return ["--layer lemma joins a word's forms."]
        return []

    hidden = ("word", "versus", "f1", "f2", "n", "expected", "word_freq", "collocate_freq")
    return Result(
        database,
        steps.finish(shown),
        caption=caption,
        hidden=hidden,
        grouped_by="relation",
        advise=advise,
    )


def _placed(
    steps: Steps, rows: Query, name: str, order: list[Expression], *sides: Expression
) -> Step:
    """The rows, numbered within each relation."""
    ties = [column("f12").desc(), column("collocate")]
    place = func.row_number().over(partition_by=[column("relation"), *sides], order_by=order + ties)
    return steps.add("placed", rows_of(steps.add("frequent", rows), STAR, place.label(name)))


def _lines(placed: Step, order: list[Expression], options: Sketching) -> Query:
    lines = rows_of(placed, STAR, func.row_number().over(order_by=order).label("line"))
    return lines if options.top is None else lines.where(column("place") <= options.top)


def _profile(
    steps: Steps, scored: Step, scores: Scores, options: Sketching
) -> tuple[Query, list[str]]:
    frequent = rows_of(scored).where(column("f12") >= options.min_freq, *scores.thresholds)
    placed = _placed(steps, frequent, "place", [column(scores.by[0]).desc().nulls_last()])
    order = [column("f1").desc(), column("relation"), column("place")]
    return _lines(placed, order, options), [*COUNT_COLUMNS, *scores.shown]


def _contrast(
    steps: Steps, scored: Step, scores: Scores, options: Sketching, pools: Step, items: list[Item]
) -> tuple[Query, list[str]]:
    """The best collocates of each word, from those that only the word takes to the other's own."""

    def of(pool: int, name: str) -> Expression:
        return func.max(column(name)).filter(column("pool") == sql(f"{pool}"))

    def of_word(pool: int, name: str) -> Expression:
        return rows_of(pools, of(pool, name)).scalar_subquery()

    relation, by = column("relation"), scores.by[0]
    passes = and_(column("f12") >= options.min_freq, *scores.thresholds)
    paired = rows_of(
        scored,
        relation,
        "collocate",
        *(func.coalesce(of(pool, "f12"), sql("0")).label(f"{side}f12") for pool, side in _SIDES),
        *(of(pool, name).label(side + name) for pool, side in _SIDES for name in scores.shown),
        func.sum(func.sum(column("f12"))).over(partition_by=relation).label("cooccurrences"),
        func.max_by(column("example"), sql("(f12, -pool)")).label("example"),
    )
    paired = paired.group_by(relation, column("collocate")).having(func.bool_or(passes))
    leaning = call("leaning", sql("f12"), of_word(1, "freq"), sql("versus_f12"), of_word(2, "freq"))
    names = (
        func.coalesce(of_word(pool, "label"), value(item.label)).label(name)
        for pool, name, item in zip((1, 2), ("word", "versus"), items, strict=True)
    )
    leant = rows_of(steps.add("paired", paired), STAR, *names, leaning.label("leaning"))
    # The two words take turns, so that --top shows the best of both.
    best: Expression = func.greatest(column(by), column(f"versus_{by}")).desc().nulls_last()
    turns = _placed(steps, leant, "turn", [best], sql("leaning > 0"))
    placed = _placed(steps, rows_of(turns), "place", [column("turn"), best])
    order = [column("cooccurrences").desc(), relation, column("leaning").desc(), column("place")]
    numbers = [side + name for _, side in _SIDES for name in ("f12", *scores.shown)]
    return _lines(placed, order, options), ["word", "versus", "collocate", *numbers, "leaning"]


def _with_examples(steps: Steps, view: CorpusView, listed: Step, columns: list[str]) -> Query:
    ends = "example.address", "example.address + example.distance"
    spans = rows_of(
        listed,
        "line",
        sql("example.document_id").label("document_id"),
        func.least(*map(sql, ends)).label("opening"),
        func.greatest(*map(sql, ends)).label("closing"),
        sql("[]::BIGINT[]").label("near"),
    )
    _, lines = with_text(steps, view, spans, _EXAMPLE_WIDTH, in_sentence=True)
    joined = listed.alias("r").join(lines.alias("t"), sql("t.line = r.line"))
    example = sql("t.whole").label("example")
    return rows_of(joined, "relation", *columns, example).order_by(sql("r.line"))

"""`sketch`: a word's collocates by grammatical relation."""

from dataclasses import replace
from pathlib import Path

import pyarrow as pa
from sqlalchemy import String, and_, cast, func, union_all

from colldb.analysis import annotations, grammar, hints, sequences
from colldb.analysis.filters import not_stopped, within_frequencies
from colldb.analysis.items import parse_word
from colldb.analysis.lines import with_text
from colldb.analysis.samples.text import tagged_members
from colldb.analysis.scope import Text, has_annotation, text_of
from colldb.analysis.scoring import COUNT_COLUMNS, Scores
from colldb.analysis.steps import (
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
from colldb.errors import UsageError, unknown
from colldb.options import Ranking, Sketching
from colldb.results import Result
from colldb.store.database import Database

_METHODS = {"dependencies": "heads", "patterns": "tags", "neighbours": None}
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


def _triples(steps: Steps, text: Text, rules: list[grammar.Rule] | None) -> Step:
    """`relation, inverse, link_id` and a meeting's columns."""
    if rules is None:
        parsed = steps.add("parsed", text.annotated, keep=True)
        return steps.add("triples", macro("dependency_triples", parsed))
    parts = []
    for name, inverse, items in rules:
        found = sequences.matches(steps, text, sequences.trimmed(items))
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
    items = [
        parse_word(word),
        *([parse_word(options.versus, "--versus")] if options.versus else []),
    ]
    kinds = annotations.part_of_speech(options.pos)
    text = text_of(database, steps, options, "sentence" if method == "dependencies" else "phrase")
    rules = None
    if method == "patterns":
        path = grammar.BUILT_IN if options.grammar in (None, method) else Path(str(options.grammar))
        rules = grammar.read(path, database.settings().get("lang"))
    elif method == "neighbours":
        rules = grammar.NEIGHBOURS
    has_tags = any(item.tags for rule in rules or () for item in rule.items)
    text = text.tagged(steps, annotations.check_tags(database, items + kinds) or has_tags)

    frequencies = text.frequencies(steps, by_tag=text.is_tagged)
    nodes = tagged_members(steps, text, items, frequencies if text.is_tagged else None)
    seen = steps.add("seen", macro("both_ways", _triples(steps, text, rules)), keep=True)
    of_kind = [
        c for kind in kinds for c in sequences.fits(steps, kind, text.base, column("collocate_id"))
    ]
    chosen = steps.where("of_kind", seen, of_kind)
    cells = macro("sketch_cells", seen, chosen, nodes, frequencies, Ranking.alpha)
    passing = not_stopped(options) + within_frequencies(options, column("collocate_freq"))
    cells_kept = steps.add("cells", rows_of(cells).where(*passing))
    scores = Scores(Ranking(by=options.by, measures=options.measures, min=options.min))
    if len(scores.by) > 1:
        raise UsageError("A sketch is ranked by one measure.")
    scored = scores.scored(steps, cells_kept, "relation", "pool", "example")
    listed, columns = (_contrast if options.versus else _profile)(steps, scored, scores, options)
    shown = _with_examples(steps, text, steps.add("listed", listed, keep=True), columns)

    def advise(head: pa.Table) -> list[str]:
        if not len(head) and options.top != 0:
            unknown_words = (hints.not_a_word(database, item, text.base) for item in items)
            return next(filter(None, unknown_words), ["No pair passes. Try --min-freq 1."])
        if options.layer is None and has_annotation(database, "lemmas"):
            return ["--layer lemma joins a word's forms."]
        return []

    source = {"patterns": "part-of-speech patterns", "neighbours": "left and right neighbours"}
    hidden = ("word", "versus", "f1", "f2", "n", "expected", "word_freq", "collocate_freq")
    return Result(
        database,
        steps.finish(shown),
        caption=f"{' against '.join(item.label for item in items)}: {text.caption}; "
        f"from {source.get(method, method)}; by {scores.by[0]}",
        hidden=hidden,
        grouped_by="relation",
        advise=advise,
    )


def _top(
    steps: Steps, rows: Query, best: Expression, options: Sketching, *sides: Expression
) -> Step:
    order = [best.desc().nulls_last(), column("f12").desc(), column("collocate")]
    place = func.row_number().over(partition_by=[column("relation"), *sides], order_by=order)
    placed = steps.add("placed", rows_of(steps.add("frequent", rows), STAR, place.label("place")))
    return steps.where(
        "best", placed, [] if options.top is None else [column("place") <= options.top]
    )


def _profile(
    steps: Steps, scored: Step, scores: Scores, options: Sketching
) -> tuple[Query, list[str]]:
    frequent = rows_of(scored).where(column("f12") >= options.min_freq, *scores.thresholds)
    best = _top(steps, frequent, column(scores.by[0]), options)
    line = func.row_number().over(
        order_by=[column("f1").desc(), column("relation"), column("place")]
    )
    return rows_of(best, STAR, line.label("line")), [*COUNT_COLUMNS, *scores.shown]


def _contrast(
    steps: Steps, scored: Step, scores: Scores, options: Sketching
) -> tuple[Query, list[str]]:
    """The best collocates of each word, from those that only the word takes to the other's own."""
    by = scores.by[0]
    both = steps.add("both", rows_of(scored), keep=True)

    def of(pool: int, name: str) -> Expression:
        return func.max(column(name)).filter(column("pool") == sql(f"{pool}"))

    def everywhere(found: Expression, *within: Expression) -> Expression:
        return func.max(found).over(partition_by=list(within) or None)

    relation, zero = column("relation"), sql("0")
    paired = rows_of(
        both,
        relation,
        "collocate",
        everywhere(of(1, "word")).label("word"),
        everywhere(of(2, "word")).label("versus"),
        *(func.coalesce(of(p, "f12"), zero).label(f"{n}f12") for p, n in _SIDES),
        *(
            func.coalesce(everywhere(of(p, "f1"), relation), zero).label(f"{n}f1")
            for p, n in _SIDES
        ),
        *(of(pool, by).label(name + by) for pool, name in _SIDES if by != "f12"),
        func.max_by(column("example"), sql("(f12, -pool)")).label("example"),
    ).group_by(relation, column("collocate"))
    paired = paired.having(
        func.bool_or(
            func.coalesce(and_(column("f12") >= options.min_freq, *scores.thresholds), False)
        )
    )
    odds = call("log_odds", *map(sql, ("f12", "f1", "f12 + versus_f12", "f1 + versus_f1")))
    leaning = rows_of(steps.add("paired", paired), STAR, odds.label("leaning"))
    half = replace(options, top=options.top and -(-options.top // 2))
    best = _top(
        steps, leaning, func.greatest(column(by), column(f"versus_{by}")), half, sql("leaning > 0")
    )
    order = [sql("f1 + versus_f1").desc(), relation, column("leaning").desc(), column("collocate")]
    numbers = dict.fromkeys(side + name for _, side in _SIDES for name in ("f12", by))
    lines = rows_of(best, STAR, func.row_number().over(order_by=order).label("line"))
    return lines, ["word", "versus", "collocate", *numbers, "leaning"]


_SIDES = ((1, ""), (2, "versus_"))


def _with_examples(steps: Steps, text: Text, listed: Step, columns: list[str]) -> Query:
    ends = "example.address", "example.address + example.distance"
    spans = rows_of(
        listed,
        "line",
        sql("example.document_id").label("document_id"),
        func.least(*map(sql, ends)).label("opening"),
        func.greatest(*map(sql, ends)).label("closing"),
        sql("[]::BIGINT[]").label("near"),
    )
    _, lines = with_text(steps, text, spans, _EXAMPLE_WIDTH, in_sentence=True)
    joined = listed.alias("r").join(lines.alias("t"), sql("t.line = r.line"))
    example = sql("t.whole").label("example")
    return rows_of(joined, "relation", *columns, example).order_by(sql("r.line"))

"""`sketch`: a word's collocates by grammatical relation."""

from dataclasses import replace
from functools import cache, partial

import pyarrow as pa

from colldb.counting.measures import COUNT_COLUMNS
from colldb.counting.scoring import Scores
from colldb.counting.sketches import SketchCounts
from colldb.errors import UsageError, flag
from colldb.options import Ranking, Sketching
from colldb.query import annotations
from colldb.query.grammar import grammar_of
from colldb.query.parsing import parse_query, parse_second
from colldb.query.search import Search
from colldb.reports.choosing import filter_of, scores_of
from colldb.reports.emptiness import Causes
from colldb.reports.examples import EXAMPLES, ExampleScorer
from colldb.reports.hints import other_forms
from colldb.reports.lemmas import by_lemmas
from colldb.reports.planning import view_of
from colldb.results import Result
from colldb.store.database import Database
from colldb.store.expressions import Expression, and_, column, func, sql
from colldb.store.queries import Query
from colldb.store.steps import STAR, Step, Steps, call, rows_of, value
from colldb.store.supplied import Supplied
from colldb.wording import worded

_SAME_SCORES = (
    f"scored as by collocates with {flag('within', 'phrase')} and "
    f'{flag("pattern", example="Y X")} or "X Y"'
)
_SIDES = ((1, ""), (2, "versus_"))
_EXAMPLE_WIDTH = 10


def sketch(database: Database, word: str, options: Sketching) -> Result:
    queries = [word] if options.versus is None else [word, options.versus]
    options, (word, *versus) = by_lemmas(database, options, queries, options.cql)
    if versus:
        options = replace(options, versus=versus[0])
    steps, grammar = Steps(), grammar_of(database, options.grammar)
    view = view_of(database, steps, options)
    nodes = [parse_query(database, view, word, options.cql, "WORD", is_node=True)]
    if options.versus is not None:
        nodes.append(parse_second(database, view, options.versus, options.cql, flag("versus")))
    labels = [node.query.text for node in nodes]
    words = filter_of(options)
    annotations.check_tags(database, words.kinds)
    searches = [Search(database, view, node.query, options.matching) for node in nodes]
    scorer = ExampleScorer(database, view)
    counts = SketchCounts(
        database, view, grammar, searches, words.kinds, options.min_freq, scorer.candidates
    )

    pools = counts.pools(steps)
    passing = words.not_stopped() + words.within_frequencies(column("collocate_freq"))
    cells = steps.where("cells", counts.cells(steps, pools), passing)
    scores = scores_of(database, Ranking(by=options.by, measures=options.measures, min=options.min))
    if len(scores.by) > 1:
        raise UsageError("A sketch is ranked by one measure.")
    scored = scores.scored(steps, cells, "relation", "pool", "cell", "docs")
    caption = f"{' against '.join(labels)}: {view.caption}; "
    caption += f"from {grammar.source}; by {scores.by[0]}"
    if grammar.name == "neighbours":
        caption += f"; {worded(_SAME_SCORES)}"
    if options.versus is None:
        listed, columns = _profile(steps, scored, scores, options)
    else:
        listed, columns = _contrast(steps, scored, scores, options, pools, labels)
        caption += f"; above 0, a collocate leans to {labels[0]}"
    shown = _with_examples(database, steps, counts, scorer, steps.add("listed", listed), columns)

    def advise(head: pa.Table) -> list[str]:
        causes = Causes(database, options, view.spans)
        items = [item for node in nodes for item in node.items]
        unmet = [node for pool, node in enumerate(nodes, 1) if not counts.has_hits(pool)]
        hints = [hint for node in unmet for hint in node.hints]
        no_hits = [f"{node.query.text!r} has no hits." for node in unmet]
        lemmas = [hint for node in nodes for hint in other_forms(database, view, node)]
        if not len(head):
            cause = f"The word stands in no relation that comes from {grammar.source}."
            if len(unmet) == len(nodes):
                cause = " ".join(no_hits)
            return hints + causes.first(partial(sketch, database, word), cause, items) + lemmas
        if unmet:
            return hints + (causes.absent(items) or no_hits)
        return lemmas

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


def _floors(scores: Scores, options: Sketching) -> list[Expression]:
    """What a word's cell must reach to be listed."""
    counts = [column("f12") >= options.min_freq, column("docs") >= options.min_docs]
    return [*counts, *scores.thresholds]


def _profile(
    steps: Steps, scored: Step, scores: Scores, options: Sketching
) -> tuple[Query, list[str]]:
    frequent = rows_of(scored).where(*_floors(scores, options))
    placed = _placed(steps, frequent, "place", [column(scores.by[0]).desc().nulls_last()])
    order = [column("f1").desc(), column("relation"), column("place")]
    return _lines(placed, order, options), [*COUNT_COLUMNS, *scores.shown]


def _contrast(
    steps: Steps, scored: Step, scores: Scores, options: Sketching, pools: Step, labels: list[str]
) -> tuple[Query, list[str]]:
    """The best collocates of each word, from those that only the word takes to the other's own."""

    def of(pool: int, name: str) -> Expression:
        return func.max(column(name)).filter(column("pool") == sql(f"{pool}"))

    def of_word(pool: int, name: str) -> Expression:
        return rows_of(pools, of(pool, name)).scalar_subquery()

    relation, by = column("relation"), scores.by[0]
    passes = and_(*_floors(scores, options))
    paired = rows_of(
        scored,
        relation,
        "collocate",
        *(func.coalesce(of(pool, "f12"), sql("0")).label(f"{side}f12") for pool, side in _SIDES),
        *(of(pool, name).label(side + name) for pool, side in _SIDES for name in scores.shown),
        func.sum(func.sum(column("f12"))).over(partition_by=relation).label("cooccurrences"),
        func.max_by(column("cell"), sql("(f12, -pool)")).label("cell"),
    )
    paired = paired.group_by(relation, column("collocate")).having(func.bool_or(passes))
    leaning = call("leaning", sql("f12"), of_word(1, "freq"), sql("versus_f12"), of_word(2, "freq"))
    names = value(labels[0]).label("word"), value(labels[1]).label("versus")
    leant = rows_of(steps.add("paired", paired), STAR, *names, leaning.label("leaning"))
    # The two words alternate, so that --top shows the best of both.
    best: Expression = func.greatest(column(by), column(f"versus_{by}")).desc().nulls_last()
    by_word = _placed(steps, leant, "nth", [best], sql("leaning > 0"))
    placed = _placed(steps, rows_of(by_word), "place", [column("nth"), best])
    order = [column("cooccurrences").desc(), relation, column("leaning").desc(), column("place")]
    numbers = [side + name for _, side in _SIDES for name in ("f12", *scores.shown)]
    return _lines(placed, order, options), ["word", "versus", "collocate", *numbers, "leaning"]


def _with_examples(
    database: Database,
    steps: Steps,
    counts: SketchCounts,
    scorer: ExampleScorer,
    listed: Step,
    columns: list[str],
) -> Query:
    """The examples are chosen in a query of their own, for just the rows that are listed."""
    cells = steps.finish(rows_of(listed, "line", sql("cell.*")))

    @cache
    def examples() -> list[pa.Table]:
        lines, own = database.table(cells), Steps()
        if not len(lines):
            return [EXAMPLES.empty_table()]
        return [scorer.best(own, counts.candidates(own, lines), _EXAMPLE_WIDTH)]

    chosen = steps.add("examples", Supplied(examples))
    joined = listed.join(chosen, sql("group_id = line"))
    return rows_of(joined, "relation", *columns, "example").order_by(column("line"))

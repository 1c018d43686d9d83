"""`explain`: everything behind one pair's scores."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from colldb.counting.by_unit import SPREAD, ByUnit
from colldb.counting.measures import COUNT_COLUMNS, NUMBERS, Measure
from colldb.counting.nodes import parse_nodes
from colldb.counting.plan import WIDE, Plan, Smoothing
from colldb.counting.scoring import Scores
from colldb.counting.sources.base import among
from colldb.counting.table import Table
from colldb.errors import UsageError, flag
from colldb.export.explanation import Fact
from colldb.export.sentences import running
from colldb.options import Candidates, Concordance, Counting, Explaining, Pairing, Weighing
from colldb.query import cql
from colldb.query.items import Item, escaped, parse_word
from colldb.query.parsing import Parsed
from colldb.query.plain import as_rows
from colldb.query.tree import Attribute, Regex, Spelt, Token
from colldb.reports import kwic
from colldb.reports.choosing import scores_of
from colldb.reports.emptiness import Causes
from colldb.reports.lemmas import as_in_a_sketch
from colldb.reports.planning import counting_again, plan_of
from colldb.results import Explanation
from colldb.store.database import Database
from colldb.store.expressions import column, func, sql
from colldb.store.queries import Query, select, table
from colldb.store.steps import STAR, Step, Steps, exactly, macro, rows_of
from colldb.store.supplied import Supplied

_MOST_DOCUMENTS = 5
_LINES = 5
_OF_COLLOCATES = (
    f"These are the scores of `collocates`. For those of `pairs`, add {flag('right', 1)}."
)
_OF_A_CELL = (*COUNT_COLUMNS, "p", "in_window", "mass", "candidates")
_CELLS = ("11", "12", "21", "22")
_SYMBOL = re.compile(r"\b[A-Za-z_]\w*\b(?!\()")


class _Pair:
    """The steps to one pair's numbers. Each query starts from a new one."""

    def __init__(self, database: Database, plan: Plan, node: Parsed, collocate: Item) -> None:
        self.table, self.rows = Table.around(database, plan, [node], [collocate])
        self.source, self.steps = self.table.source, self.table.steps
        self.columns = self.table.pooled([collocate], are_words=False)

    def cells(self, scores: Scores) -> Step:
        table, sides = self.table, (self.rows, self.columns)
        cells = table.cells(table.with_unseen(table.counts(*sides), *sides), *sides, min_freq=0)
        return table.with_candidates(cells, self.rows) if scores.takes_candidates else cells

    def distances(self) -> Query:
        assert self.rows.nodes is not None
        met = self.rows.nodes.cooccurrences("distance")
        counts = rows_of(met, "distance", "collocate_id", func.count().label("f12"))
        counted = self.steps.add("by_distance", counts.group_by(sql("ALL")))
        wanted = rows_of(counted, "distance", func.sum(column("f12")))
        wanted = wanted.where(*among("collocate_id", self.columns.terms))
        return self.steps.finish(wanted.group_by(column("distance")))

    def documents(self) -> Query:
        """The documents that hold the pair most, each with the pair's whole spread."""
        documents = ByUnit(self.table, self.rows, self.columns)
        counts = self.steps.add("in_documents", documents.counts(), materialized=True)
        named = counts.join(
            table("catalogue").alias("d"), sql(f"d.document_id = {counts.name}.unit_id")
        )
        rows = rows_of(
            named.join(documents.spread(counts), sql("true")), "document", "f12", *SPREAD
        )
        rows = rows.order_by(column("f12").desc(), column("document"))
        return self.steps.finish(rows.limit(sql(f"{_MOST_DOCUMENTS}")))


def explain(database: Database, word: str, collocate: str, options: Explaining) -> Explanation:
    options, (word,) = as_in_a_sketch(database, options, [word])
    plan = plan_of(database, options, WIDE)
    if is_text := plan.has_text:
        plan = plan.from_text("explain")
    plan, (node,) = parse_nodes(database, plan, [word], options.cql)
    item = _collocate(collocate, is_text, options.cql)
    if is_text:
        (item,) = as_rows(database, [item], options.layer)
    if is_text and options.counts is not None:
        options = counting_again(database, options.counts, options)
    asked = Candidates(by="f12", measures=options.measures or "all", **options.given(Weighing))
    scores, pair = scores_of(database, asked), _Pair(database, plan, node, item)
    cells = pair.cells(scores)
    query = pair.steps.finish(rows_of(scores.scored(pair.steps, cells)))
    if not (found := all_numbers(database, pair.steps, cells, scores)):
        causes = Causes(database, options, plan.spans, is_text)
        missing = causes.no_text() or [
            *causes.absent(node.lone_items),
            *causes.absent([] if plan.collocate_layer else [item], are_rows=True),
        ]
        if plan.collocate_layer and not missing:
            missing = [
                f"The word has no hits, or no token's {plan.collocate_layer} is {item.label!r}."
            ]
        raise UsageError(
            " ".join([*node.hints, *missing]) or "One of the two is not in these documents."
        )
    numbers = found[0]
    is_by_macro = node.item and not node.item.tags and pair.source.window
    is_seen = numbers.get("raw_f12", numbers["f12"])
    if not is_seen or (is_text and (plan.collocate_layer or not is_by_macro)):
        query = _on_the_counts(numbers, scores)
    facts = list(count_facts(numbers, plan.smoothing))
    facts += measure_facts(scores.measures, numbers, options)
    if is_text and is_seen:
        raw, partner = replace(plan, smoothing=Smoothing()), _partner(item, plan)
        facts += _in_text(partial(_Pair, database, raw, node, item))
        given = options.given(Counting) | {"matching": options.matching, "near": item.text}
        facts += line_facts(database, node, given | {"show_near": True}, partner)
        if node.item and node.item.word and item.word:
            short = _in_public_names(pair, node.item.word, numbers["collocate"], scores, options)
            query = query if short is None else short
    is_default = is_text and not options.given(Pairing).keys() - {"layer", "subcorpus", "within"}
    return Explanation(
        database,
        query,
        facts,
        words=(numbers["word"], numbers["collocate"]),
        caption=pair.table.caption,
        hints=[_OF_COLLOCATES] if is_default and node.item else [],
    )


def all_numbers(
    database: Database, steps: Steps, cells: Step, scores: Scores
) -> list[dict[str, Any]]:
    """Each row's 2x2 table and scores, and as `of_ll` the four counts that ll is called with."""
    counts = {m.name: m.definition.parameters[:4] for m in scores.measures if m.definition}
    arguments = (
        sql(f"[{', '.join(f'({count})::DOUBLE' for count in four)}]").label(f"of_{name}")
        for name, four in counts.items()
    )
    # All the measures take long to plan. Apart from the counting, they have a plan that is kept.
    counted, scoring = database.table(steps.finish(rows_of(cells))), Steps()
    given = scoring.add("cells", Supplied(lambda: [counted]))
    rows = rows_of(macro("two_by_two", given), STAR, *scores.calls(), *arguments)
    return database.table(scoring.finish(rows)).to_pylist()


def _collocate(text: str, has_tags: bool, is_cql: bool) -> Item:
    """It names a column of the table, and so is one word or an item, also beside a node in CQL."""
    if is_cql and isinstance(text, str) and text.lstrip().startswith(('"', "[")):
        root = cql.parse(text, "COLLOCATE").root
        condition = root.condition if isinstance(root, Token) else None
        if not (isinstance(condition, Regex) and re.fullmatch(r"[\w' -]+", condition.pattern)):
            raise UsageError("COLLOCATE is one word or an item, such as cold|hot or light/NOUN.")
        return Item.literal(condition.pattern)
    return parse_word(text, "COLLOCATE", has_tags=has_tags)


def _on_the_counts(numbers: dict[str, Any], scores: Scores) -> Query:
    """Where no macro finds the hits, or lists the pair, a query from the text would run to pages.
    This one starts from the pair's counts."""
    steps = Steps()
    names = [name for name in numbers if name.removeprefix("raw_") in _OF_A_CELL]
    given = (exactly(numbers[name]).label(name) for name in names)
    return steps.finish(rows_of(scores.scored(steps, steps.add("counts", select(*given)))))


def _in_public_names(
    pair: _Pair, word: str, collocate: str, scores: Scores, options: Explaining
) -> Query | None:
    """A short query through the macro `collocates`, if that takes all the options."""
    given = options.given()
    passed = {k: given[k] for k in ("layer", "within", "convention", "alpha") if k in given}
    is_plain = given.keys() <= {*passed, "window", "left", "right", "min_distance", "measures"}
    is_plain = is_plain and all(measure.definition for measure in scores.measures)
    if not (pair.source.window and is_plain):
        return None
    window = dict(zip(("left_span", "right_span", "min_distance"), pair.source.window, strict=True))
    rows = rows_of(macro("collocates", escaped(word), **window, **passed))
    return rows.where(column("collocate") == collocate)


def count_facts(numbers: dict[str, Any], smoothing: Smoothing) -> Iterator[Fact]:
    for name in NUMBERS[:-1]:
        yield Fact("counts", name, numbers.get(f"raw_{name}", numbers[name]))
    smoothed = "smoothed" if smoothing else None
    for section in ("observed", "expected"):
        for cell in _CELLS:
            yield Fact(section, section[0].upper() + cell, numbers[section[0] + cell], smoothed)


def _figure(number: float | None) -> str:
    if number is None:
        return "NULL"
    text = f"{number:.0f}" if number == round(number) and abs(number) < 1e18 else f"{number:.7g}"
    if "e+" in text:
        text = f"{number:.1f}"
    return f"({text})" if number < 0 else text


def measure_facts(
    measures: list[Measure], numbers: dict[str, Any], options: Explaining
) -> Iterator[Fact]:
    for measure in measures:
        formula = worked = measure.formula.partition(";")[0]
        values = numbers | {"o": numbers["f12"], "e": numbers["expected"]}
        values["significance"] = options.significance
        if measure.definition:
            values |= dict(zip(NUMBERS, numbers[f"of_{measure.name}"], strict=False))
            if measure.takes("shift") and options.shift != 1:
                shifted = rf"\g<0> - log2({options.shift:g})"
                formula = worked = re.sub(r"log2\(.*\)(?=, 0\)$)|^log2\(.*\)$", shifted, formula)
        if summed := re.search("sum of (.*)", worked):
            seen = [cell for cell in _CELLS if numbers[f"o{cell}"]]
            terms = " + ".join(summed[1].replace("ij", cell) for cell in seen)
            worked = worked.replace(summed[0], f"({terms or 0})")

        def put(symbol: re.Match[str], values: dict[str, Any] = values) -> str:
            name = symbol[0].lower()
            is_number = name in values and not isinstance(values[name], str)
            return _figure(values[name]) if is_number else symbol[0]

        yield Fact(
            "measures", measure.name, numbers[measure.name], formula, _SYMBOL.sub(put, worked)
        )


def _in_text(new_pair: Callable[[], _Pair]) -> Iterator[Fact]:
    pair = new_pair()
    database = pair.table.text.executor
    seen = dict(database.rows(pair.distances())) if pair.source.pools_add_up else {}
    places = pair.table.text.offsets or list(seen)
    for distance in sorted(places):
        yield Fact("distances", f"{distance:+d}", seen.get(distance, 0))
    pair = new_pair()
    documents = database.rows(pair.documents())
    yield Fact("dispersion", "documents", pair.table.text.view.spans.documents)
    for name, number in zip(SPREAD, documents[0][2:], strict=True):
        yield Fact("dispersion", name, number)
    for name, count, *_ in documents:
        yield Fact("documents", name, count)


def _partner(item: Item, plan: Plan) -> Parsed:
    """The collocate as a query."""
    parsed = Parsed.of_item(item)
    if not (plan.collocate_layer and item.words):
        return parsed
    token = Token(Spelt(Attribute(plan.collocate_layer), item.words))
    return replace(parsed, query=replace(parsed.query, root=token))


def line_facts(
    database: Database, query: Parsed, given: dict[str, Any], partner: Parsed | None = None
) -> Iterator[Fact]:
    """A few lines, found by those of the `given` options that a concordance takes."""
    options = Concordance(sample=_LINES, width=6, **Concordance.pick(given))
    for row in kwic.kwic(database, query, options, partner):
        line = running(row.left_context, row.match, row.right_context)
        yield Fact("lines", row.document, row.position, line)

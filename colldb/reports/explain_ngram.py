"""`explain` with no collocate: the splits of a sequence, and each measure at its weakest one."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from sqlalchemy import select

from colldb.counting.ngrams import MOST_WORDS, Sequences, Shape
from colldb.counting.scoring import Scores
from colldb.errors import UsageError
from colldb.export.explanation import Fact
from colldb.options import Concordance, Explaining, Ngrams, refuse
from colldb.query.parsing import Parsed, parse_query
from colldb.query.search import Search
from colldb.reports import emptiness, explain, kwic
from colldb.reports.ngrams import ngram_scores
from colldb.reports.planning import view_of
from colldb.results import Explanation
from colldb.store.database import Database
from colldb.store.steps import STAR, Step, Steps, column, macro, rows_of, sql

_LINES = 5
_WHAT_TO_GIVE = f"Give a COLLOCATE, or one phrase of 2 to {MOST_WORDS} words, or a frame."


def _sequence(database: Database, options: Ngrams, parsed: Parsed, search: Search) -> list[int]:
    """The ids that every hit has. Where they differ at one inner place, it is a frame's slot."""
    ids = None
    for hits in search:
        sizes = hits.last - hits.first + 1
        size = int(sizes[0]) if ids is None else len(ids)
        if not 2 <= size <= MOST_WORDS or (sizes != size).any():
            raise UsageError(_WHAT_TO_GIVE)
        found = hits.batch.values()[hits.first[:, None] + np.arange(size)]
        ids = found[0] if ids is None else ids
        ids = np.where((found == ids).all(axis=0), ids, 0)
    if ids is None:
        causes = (
            emptiness.no_text(database, options)
            or emptiness.lacking(database, options, parsed, search.view.base)
            or [emptiness.no_hit(parsed, search.view)]
        )
        raise UsageError(" ".join([*parsed.hints, *causes]))
    if not (ids[0] and ids[-1]) or np.count_nonzero(ids == 0) > 1:
        raise UsageError(f"{parsed.query.text!r} finds several sequences. {_WHAT_TO_GIVE}")
    return ids.tolist()


def _with_parts(steps: Steps, splits: Step) -> Step:
    """Adds the text of the two parts, as `word` and `collocate`."""
    for ids, name in (("first_ids", "word"), ("second_ids", "collocate")):
        parts = rows_of(splits, sql(f"* REPLACE ({ids} AS ids), f12 AS freq"))
        named = macro("named_ngrams", steps.add("parts", parts, materialized=True), sql("1"))
        kept = sql(f"* EXCLUDE (ngram, length, per_million, freq), ngram AS {name}")
        splits = steps.add("with_text", rows_of(named, kept))
    return splits


def _split(numbers: dict[str, Any]) -> str:
    return f"{numbers['word']} | {numbers['collocate']}"


def _weakest(splits: list[dict[str, Any]], measure: str) -> dict[str, Any]:
    return min(splits, key=lambda row: (row[measure] is None, row[measure] or 0))


def _leading(scores: Scores) -> str:
    """The measure whose weakest split is shown in full."""
    return scores.shown[0] if scores.shown else "f12"


def _facts(splits: list[dict[str, Any]], scores: Scores, options: Explaining) -> Iterator[Fact]:
    leading = _leading(scores)
    shown = _weakest(splits, leading)
    yield from explain.count_facts(shown, options)
    for row in splits:
        yield Fact("splits", _split(row), row[leading], f"f1 = {row['f1']:,}, f2 = {row['f2']:,}")
    for measure in scores.measures:
        weakest = _weakest([shown, *splits], measure.name)  # in a tie, the one shown
        yield from explain.measure_facts([measure], weakest, options)
        yield Fact("weakest", measure.name, weakest["cut"], _split(weakest))


def explain_ngram(database: Database, text: str, options: Explaining) -> Explanation:
    given = options.given()
    refuse(
        given.keys() - Ngrams.pick(given).keys(),
        lambda name: f"{name} is for a pair. Give a COLLOCATE, or leave it out.",
    )
    listing, steps = Ngrams(**given), Steps()
    view = view_of(database, steps, listing, listing.within)
    parsed = parse_query(database, view, text, options.cql)
    ids = _sequence(
        database, listing, parsed, Search(database, view, parsed.query, options.matching)
    )
    scores = ngram_scores(database, replace(listing, measures=options.measures or "ll,all"))
    sequences = Sequences(steps, view, Shape(len(ids), len(ids), open_slots=0 in ids))
    wanted = steps.add("wanted", select(sql(f"{ids} AS ids")))
    splits = _with_parts(
        steps, sequences.splits(sequences.counted(among=wanted), scores, options.alpha)
    )
    shown = rows_of(scores.scored(steps, splits, "cut")).order_by(column("cut"))
    query = steps.finish(shown)
    everything = rows_of(
        macro("two_by_two", splits), STAR, *scores.calls(), *explain.arguments_of(scores)
    )
    found = database.table(steps.finish(everything.order_by(column("cut")))).to_pylist()
    facts = list(_facts(found, scores, options))
    lines = Concordance(sample=_LINES, width=6, **Concordance.pick(given | {"within": view.within}))
    facts += explain.line_facts(kwic.kwic(database, text, lines))
    weakest = _weakest(found, _leading(scores))
    return Explanation(
        database,
        query,
        facts,
        words=(weakest["word"], weakest["collocate"]),
        caption=f"{view.caption}{view.limits}; the weakest split by {_leading(scores)}",
        hints=list(parsed.hints),
    )

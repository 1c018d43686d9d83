"""`explain` with no collocate: the splits of a sequence, and each measure at its weakest one."""

from dataclasses import replace
from operator import itemgetter
from typing import Any

import numpy as np

from colldb.counting.ngrams import MOST_WORDS, Sequences, Shape
from colldb.counting.plan import Smoothing
from colldb.errors import UsageError
from colldb.export.explanation import Fact
from colldb.options import Explaining, Ngrams, refuse
from colldb.query.parsing import Parsed, parse_query
from colldb.query.search import Search
from colldb.reports import explain
from colldb.reports.emptiness import Causes
from colldb.reports.ngrams import ngram_scores
from colldb.reports.planning import view_of
from colldb.results import Explanation
from colldb.store.database import Database
from colldb.store.expressions import column, sql
from colldb.store.queries import select
from colldb.store.steps import Step, Steps, macro, rows_of

_WHAT_TO_GIVE = f"Give a COLLOCATE, or one phrase of 2 to {MOST_WORDS} words, or a frame."


def _sequence(parsed: Parsed, search: Search, causes: Causes[Ngrams]) -> list[int]:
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
        raise UsageError(" ".join([*parsed.hints, *causes.no_hit(parsed, search.view)]))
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


def explain_ngram(database: Database, text: str, options: Explaining) -> Explanation:
    given = options.given()
    refuse(
        given.keys() - Ngrams.pick(given).keys(),
        lambda name: f"{name} is for a pair. Give a COLLOCATE, or leave it out.",
    )
    listing, steps = Ngrams(**given), Steps()
    view = view_of(database, steps, listing, listing.within)
    parsed = parse_query(database, view, text, options.cql)
    search = Search(database, view, parsed.query, options.matching)
    ids = _sequence(parsed, search, Causes(database, listing, view.spans))
    scores = ngram_scores(database, replace(listing, measures=options.measures or "ll,all"))
    sequences = Sequences(steps, view, Shape(len(ids), len(ids), open_slots=0 in ids))
    wanted = steps.add("wanted", select(sql(f"{ids} AS ids")))
    splits = _with_parts(
        steps, sequences.splits(sequences.counted(among=wanted), scores, options.alpha)
    )
    query = steps.finish(rows_of(scores.scored(steps, splits, "cut")).order_by(column("cut")))
    found = sorted(explain.all_numbers(database, steps, splits, scores), key=itemgetter("cut"))
    leading = scores.shown[0] if scores.shown else "f12"  # its weakest split is shown in full
    weakest = _weakest(found, leading)
    facts = [*explain.count_facts(weakest, Smoothing())]
    for row in found:
        sizes = f"f1 = {row['f1']:,}, f2 = {row['f2']:,}"
        facts.append(Fact("splits", _split(row), row[leading], sizes))
    for measure in scores.measures:
        its_own = _weakest([weakest, *found], measure.name)  # in a tie, the one shown
        facts += explain.measure_facts([measure], its_own, options)
        facts.append(Fact("weakest", measure.name, its_own["cut"], _split(its_own)))
    facts += explain.line_facts(database, parsed, given | {"within": view.kind or view.within})
    return Explanation(
        database,
        query,
        facts,
        words=(weakest["word"], weakest["collocate"]),
        caption=f"{view.caption}{view.limits}; the weakest split by {leading}",
        hints=list(parsed.hints),
    )

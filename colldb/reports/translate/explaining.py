"""`explain --to`: the 2x2 table behind a row of `translate`."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from colldb.counting.plan import Smoothing
from colldb.errors import UsageError, flag
from colldb.export.explanation import Fact
from colldb.options import Candidates, Explaining, Translating, refuse
from colldb.query.parsing import parse_query
from colldb.query.search import Search
from colldb.reports import explain
from colldb.reports.choosing import scores_of
from colldb.reports.emptiness import Causes
from colldb.reports.translate.listing import Question
from colldb.reports.unit_texts import whole_texts
from colldb.results import Explanation
from colldb.store.database import Database
from colldb.store.steps import Steps, macro, rows_of
from colldb.text.stream import Numbers

_LINES = 5
_MEASURES = "dice,ll,pmi,log_dice,delta_p,delta_p_reverse"
_OWN = ("measures", "significance")


def _translation_units(question: Question, translation: str) -> Numbers:
    other, view = question.other, question.translator.target.view
    parsed = parse_query(other, view, translation, what="COLLOCATE")
    found = [hits.batch.document_ids(hits.first) for hits in Search(other, view, parsed.query)]
    if not found:
        causes = Causes(other, question.options, view.spans)
        raise UsageError(" ".join([*parsed.hints, *causes.no_hit(parsed, view)]))
    units = np.unique(np.concatenate(found))
    return units[question.translator.counted(units)]


def _lines(question: Question, units: Numbers) -> Iterator[Fact]:
    database, units = question.database, units[:: max(1, len(units) // _LINES)][:_LINES]
    names = dict(
        database.rows(
            "SELECT document_id, document FROM catalogue WHERE document_id IN (SELECT unnest($ids))",
            ids=units.tolist(),
        )
    )
    texts = (whole_texts(side, units).to_pylist() for side in (database, question.other))
    for unit, source, target in zip(units.tolist(), *texts, strict=True):
        yield Fact("lines", names[unit], None, f"{source} → {target}")


def explain_translation(
    database: Database, word: str, translation: str | None, options: Explaining
) -> Explanation:
    given = options.given()
    refuse(
        given.keys() - Translating.pick(given).keys() - set(_OWN),
        lambda name: f"With {flag('to')}, whole translation units are counted. Leave out {name}.",
    )
    if translation is None:
        raise UsageError(f"With {flag('to')}, give the translation after the word.")
    question = Question(database, [word], Translating(**Translating.pick(given)))
    if cause := question.without_units(0):
        raise UsageError(" ".join(cause))
    own = np.unique(pa.concat_tables(question.uses_of(0))["document_id"].to_numpy())
    others = _translation_units(question, translation)
    both = np.intersect1d(own, others)
    counts = map(len, (both, own, others, question.translator.aligned))
    measures = options.measures or _MEASURES
    scores = scores_of(
        database, Candidates(by="dice", measures=measures, significance=options.significance)
    )
    steps = Steps()
    cells = steps.add("counts", macro("unit_contingency", word, translation, *counts))
    query = steps.finish(rows_of(scores.scored(steps, cells)))
    (numbers,) = explain.all_numbers(database, steps, cells, scores)
    facts = [
        *explain.count_facts(numbers, Smoothing()),
        *explain.measure_facts(scores.measures, numbers, options),
        *_lines(question, both),
    ]
    return Explanation(
        database,
        query,
        facts,
        words=(word, translation),
        caption=question.caption,
        hints=list(question.queries[0].hints),
    )

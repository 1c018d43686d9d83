"""`keywords`: the words, pairs or n-grams that are typical of one corpus against another."""

from dataclasses import replace
from functools import partial

import pyarrow as pa
from sqlalchemy import BigInteger, cast, func, table

from colldb.counting import parts
from colldb.counting.filters import stop_words
from colldb.counting.plan import plan_of
from colldb.counting.scoring import Scores, limited
from colldb.counting.sources import source_of
from colldb.counting.window import ADJACENT
from colldb.errors import UsageError
from colldb.options import Candidates, Counting, Keywords, Measuring, Pairing, Scope, flag
from colldb.query.view import check_has_text, view_of
from colldb.reports import emptiness
from colldb.reports.key_ngrams import KeyNgrams
from colldb.results import Result
from colldb.store.database import Database
from colldb.store.steps import Expression, Query, Step, Steps, call, column, macro, rows_of, sql

_COUNTS = ("freq_a", "freq_b", "per_million_a", "per_million_b")
_TABLE = ("f12", "f1", "f2", "n", "expected")


def _listed(steps: Steps, side: parts.Half, options: Keywords) -> tuple[Step, Step, str]:
    """`word, collocate, freq`; the source's `size`; and what the items are."""
    counting = Counting.parse(options.given(Pairing) | {"subcorpus": side.documents.condition})
    w, k = table("terms").alias("w"), table("terms").alias("k")
    if options.pairs:
        source = source_of(side.database, steps, plan_of(side.database, counting, ADJACENT))
        counts = steps.add("all_pairs", source.whole(), materialized=None)
        named = counts.join(w, sql("w.term_id = word_id")).join(k, sql("k.term_id = collocate_id"))
        rows = rows_of(named, sql("w.term AS word"), sql("k.term AS collocate"), sql("f12 AS freq"))
        if source.is_symmetric:
            rows = rows.where(sql("w.term <= k.term"))
        total, about = column("f12"), source.caption.partition("; ")[2]
    else:
        counts = view_of(side.database, steps, counting).frequencies(steps)
        named = counts.join(w, sql(f"w.term_id = {counts.name}.term_id"))
        rows = rows_of(named, sql("w.term AS word"), sql("'' AS collocate"), "freq")
        total, about = column("freq"), "words"
    size = rows_of(counts, cast(func.coalesce(func.sum(total), sql("0")), BigInteger).label("size"))
    return steps.add("listed", rows), steps.add("size", size), about


def _not_stopped(options: Keywords, names: list[str]) -> list[Expression]:
    """By spelling, since the words of a reference are not among the terms."""
    if not (stopped := stop_words(options)):
        return []
    lang = rows_of(macro("corpus_language")).scalar_subquery()
    listed = rows_of(macro("unnest", stopped), call("normalise", column("unnest"), lang))
    return [call("normalise", column(name), lang).not_in(listed) for name in names]


def keywords(database: Database, reference: Database | None, options: Keywords) -> Result:
    for name in options.given(Pairing).keys() - options.given(Scope).keys():
        if not options.pairs and options.length is None:
            raise UsageError(f"{flag(name)} says how to pair words. Add --pairs.")
    for held in filter(None, (database, reference)):
        check_has_text(held)
    a, b = parts.halves(database, reference, options)
    steps, borrowed = Steps(), parts.Borrowed()
    asked = Candidates(significance=options.significance, **options.given(Measuring))
    scores = Scores(database, replace(asked, measures=asked.measures or "ll,log_ratio"))
    ngrams = None if options.length is None else KeyNgrams(options, scores.takes_candidates)
    listed = ngrams.listed if ngrams else _listed
    *ours, about = listed(steps, a, options)
    if reference is None:
        *theirs, _ = listed(steps, b, options)
    else:
        *theirs, _ = listed(other := Steps(), b, options)
        theirs = [borrowed.add(reference, other, step) for step in theirs]
    names = ["word", "collocate"][: 1 + options.pairs]
    cells = rows_of(
        macro("key_cells", *ours, *theirs), "word", "collocate", *_COUNTS, *_TABLE, *scores.calls()
    )
    kept = ngrams.not_stopped(ours[0], theirs[0]) if ngrams else _not_stopped(options, names)
    cells = cells.where(column("f12") >= options.min_freq, *kept)
    ranked: Query = scores.in_order(steps, steps.add("with_scores", cells))
    shown = [
        *names,
        *_COUNTS,
        *_TABLE,
        *scores.columns[scores.columns.index("collocate_freq") + 1 :],
    ]
    columns = list(map(column, shown))
    if ngrams:
        columns[0] = column("word").label("ngram")
    query = limited(ranked.with_only_columns(*columns), options.top)

    def advise(head: pa.Table) -> list[str]:
        if len(head):
            return []
        ask = partial(keywords, database, reference)
        cause = f"The first side has no {about if ngrams else 'such pair'}."
        return emptiness.why(database, options, [], "word", ask, cause)

    return Result(
        database,
        borrowed.source(database, steps.finish(query)),
        caption=f"a is {a}, b is {b}; {about}; by {' or '.join(scores.by)}",
        hidden=_TABLE,
        advise=advise,
    )

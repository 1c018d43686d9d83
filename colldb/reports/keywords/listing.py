"""The rows of `keywords`."""

from dataclasses import replace
from functools import partial

import pyarrow as pa

from colldb.counting.scoring import limited
from colldb.counting.significance import Verdicts
from colldb.errors import UsageError, flag
from colldb.options import Candidates, Keywords, Measuring, Pairing, Scope
from colldb.query.layers import check_has_text
from colldb.reports.choosing import scores_of
from colldb.reports.emptiness import Causes
from colldb.reports.keywords.ngrams import KeyNgrams
from colldb.reports.keywords.testing import LEAST_FREQ, MOST_ITEMS, verdicts_on
from colldb.reports.keywords.words import KeyWords
from colldb.reports.planning import spans_of
from colldb.reports.sides import borrowed, sides_of
from colldb.results import Result
from colldb.store.database import Database
from colldb.store.expressions import Expression, case, column, func, sql
from colldb.store.queries import Query
from colldb.store.steps import STAR, Step, Steps, call, macro, rows_of

_COUNTS = ("freq_a", "freq_b", "per_million_a", "per_million_b")
_TABLE = ("f12", "f1", "f2", "n", "expected")
_DOCS = ("docs_a", "docs_b")
_LEANS_TO_A = column("f12") > column("expected")
_TOO_RARE = (
    f"Nothing is common enough to test: that takes {LEAST_FREQ} uses, or {flag('min_freq')}, in "
    f"more than one document. To see the rows anyway, add {flag('significance', 1)}."
)


def _holding(steps: Steps, scored: Step, verdicts: Verdicts, options: Keywords) -> Step:
    item = call("key_item", column("word"), column("collocate")).label("item")
    keyed = steps.add("keyed", rows_of(scored, STAR, sql("1 AS group_id"), item))
    tested = steps.add("tested", verdicts.added_to(steps, keyed))
    holds = [column("p") <= options.significance] if verdicts.is_tested else []
    return steps.where("holding_up", tested, holds)


def _frequent(options: Keywords) -> list[Expression]:
    """The floors are for a or, with both sides, for the side that an item leans to."""

    def own(name: str) -> Expression:
        in_a, in_b = column(f"{name}_a"), column(f"{name}_b")
        return case((_LEANS_TO_A, in_a), else_=in_b) if options.both_sides else in_a

    floors = [own("freq") >= options.min_freq]
    if options.min_docs > 1:
        floors.append(own("docs") >= options.min_docs)
    if options.both_sides:
        floors.append(column("f12") != column("expected"))
    return floors


def _alternating(ranked: Query, by: str) -> Query:
    """The first of a, the first of b, the second of a..."""
    order = func.abs(column(by)).desc().nulls_last(), sql("f2 DESC, word, collocate")
    place = func.row_number().over(partition_by=_LEANS_TO_A, order_by=order)
    return ranked.unordered().order_by(place, _LEANS_TO_A.desc())


def keywords(database: Database, reference: Database | None, options: Keywords) -> Result:
    for name in options.given(Pairing).keys() - options.given(Scope).keys():
        if not options.pairs and options.length is None:
            raise UsageError(f"{flag(name)} says how to pair words. Add {flag('pairs')}.")
    for corpus in filter(None, (database, reference)):
        check_has_text(corpus)
    a, b = sides_of(database, reference, options)
    steps = Steps()
    asked = Candidates(significance=options.significance, **options.given(Measuring))
    scores = scores_of(database, replace(asked, measures=asked.measures or "ll,log_ratio"))
    has_ngrams = options.length is not None
    items = KeyNgrams(options, scores.takes_candidates) if has_ngrams else KeyWords(options)
    *ours, about = items.listed(steps, a)
    if reference is None:
        *theirs, _ = items.listed(steps, b)
    else:
        *theirs, _ = items.listed(other := Steps(), b)
        lists = (borrowed(reference, other.finish(rows_of(step))) for step in theirs)
        theirs = [steps.add("reference", rows, materialized=None) for rows in lists]

    both = macro("key_cells", *ours, *theirs, a.spans.tokens, b.spans.tokens)
    cells = rows_of(both, "word", "collocate", *_COUNTS, *_TABLE, *_DOCS, *scores.calls())
    cells = cells.where(*_frequent(options), *items.not_stopped(ours[0], theirs[0]))
    scored = steps.add("with_scores", cells)

    names = ["word", "collocate"] if options.pairs else ["word"]
    measures = scores.columns[scores.columns.index("collocate_freq") + 1 :]
    columns = list(map(column, [*names, *_COUNTS, *_TABLE, *measures, *_DOCS]))
    if has_ngrams:
        columns[0] = column("word").label("ngram")
    caption = f"a is {a}, b is {b}; {about}; by {' or '.join(scores.by)}"
    verdicts = None
    if options.test != "tokens":
        verdicts = verdicts_on(items, a, b, options)
        scored = _holding(steps, scored, verdicts, options)
        columns.append(column("p"))
        caption += f"; {verdicts}"
    ranked = scores.in_order(steps, scored)
    if options.both_sides:
        ranked = _alternating(ranked, scores.by[0])
    query = steps.finish(limited(ranked.with_only_columns(*columns), options.top))

    def why_empty() -> list[str]:
        if verdicts and options.significance < 1:
            if options.top != 0 and verdicts.nothing_holds:
                return verdicts.nothing_holds
            if verdicts.is_tested and not len(verdicts.rows):
                return [_TOO_RARE]
        ask = partial(keywords, database, reference)
        cause = f"The first side has no {about if has_ngrams else 'such pair'}."
        lifted = {"significance": 1} if verdicts else {}
        causes = Causes(database, options, spans_of(database, options))
        return causes.first(ask, cause, (), **lifted)

    def advise(head: pa.Table) -> list[str]:
        hints = [] if len(head) else why_empty()
        if verdicts and len(verdicts.rows) == MOST_ITEMS:
            hints.append(f"Only the {MOST_ITEMS:,} most frequent items were tested.")
        return hints

    rows = query if reference is None else database.table(query)
    return Result(database, rows, caption=caption, hidden=_TABLE, advise=advise)

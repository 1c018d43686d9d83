"""`keywords --test documents`."""

from sqlalchemy import func, or_, union_all

from colldb.counting import parts
from colldb.counting.shuffling import Tallies
from colldb.counting.significance import Verdicts, judge, large_enough, level_of
from colldb.options import Keywords
from colldb.reports.keywords.ngrams import KeyNgrams
from colldb.reports.keywords.words import KeyWords
from colldb.store.steps import Step, Steps, column, macro, rows_of
from colldb.store.supplied import Supplied

# Rarer items are most of a list, and could hardly ever hold up, so they are not tried.
LEAST_FREQ, LEAST_DOCS = 5, 2


def verdicts_on(
    items: KeyWords | KeyNgrams,
    a: parts.Half,
    b: parts.Half,
    options: Keywords,
    *,
    has_reference: bool,
) -> Verdicts:
    level, least_freq = level_of(options), max(options.min_freq, LEAST_FREQ)
    sizes = {1: a.documents.count, 2: b.documents.count}
    is_by_documents = bool(large_enough(sizes, sum(sizes.values()), level))
    least_docs = max(options.min_docs, LEAST_DOCS if is_by_documents else 1)

    def tallied(
        steps: Steps, sides: dict[int, parts.Half], condition: str | None, least: int
    ) -> Step:
        database = next(iter(sides.values())).database
        counts = items.by_document(database, steps, condition, least)
        return steps.add("tallies", macro("key_tallies", parts.numbered(steps, sides), *counts))

    steps = Steps()
    if has_reference:
        other = Steps()
        theirs = parts.of_reference(tallied(other, {2: b}, b.documents.condition, 1))
        borrowed = b.database.table(other.finish(theirs))
        ours = tallied(steps, {1: a}, a.documents.condition, 1)
        every = union_all(rows_of(ours), rows_of(Supplied(lambda: [borrowed])))
        rows = steps.add("all_tallies", every, materialized=True)
    else:
        both = tallied(steps, {1: a, 2: b}, parts.either(a, b), least_freq)
        rows = steps.add("all_tallies", rows_of(both), materialized=True)

    # Choosing the items must not depend on which side a document is on.
    item = column("item")
    tried = rows_of(rows, item).group_by(item)
    tried = tried.having(func.sum(column("freq")) >= least_freq, func.count() >= least_docs)
    wanted = rows_of(rows).where(or_(item.is_(None), item.in_(tried)))
    tallies = Tallies(a.database.table(steps.finish(wanted)), {"freq": "size"})
    return judge(a.database, tallies, "key_differences", [1], level)

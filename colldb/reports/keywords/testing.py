"""`keywords --test documents`."""

from sqlalchemy import func, or_, union_all

from colldb.counting import parts
from colldb.counting.sampling import Sample, testable
from colldb.counting.shuffling import Tallies
from colldb.counting.significance import Verdicts, judge, level_of
from colldb.options import Keywords
from colldb.reports.keywords.ngrams import KeyNgrams
from colldb.reports.keywords.words import KeyWords
from colldb.store.steps import Query, Step, Steps, column, macro, rows_of
from colldb.store.supplied import Supplied

# Rarer items are most of a list, and could hardly ever hold up, so they are not tried.
LEAST_FREQ, LEAST_UNITS = 5, 2
MOST_ITEMS = 100_000


def verdicts_on(
    items: KeyWords | KeyNgrams,
    a: parts.Half,
    b: parts.Half,
    options: Keywords,
    *,
    has_reference: bool,
) -> Verdicts:
    level, least_freq = level_of(options), max(options.min_freq, LEAST_FREQ)
    samples = parts.samples(a, b, has_reference=has_reference)
    own, *others = testable(samples, level, may_cut=options.segment != "document")

    def tallied(steps: Steps, sample: Sample) -> Step:
        counts = items.by_document(steps, sample, 1 if others else least_freq)
        return steps.add("tallies", macro("key_tallies", sample.parts(steps), *counts))

    def borrowed(sample: Sample) -> Query:
        steps = Steps()
        rows = sample.database.table(steps.finish(parts.of_reference(tallied(steps, sample))))
        return rows_of(Supplied(lambda: [rows]))

    steps = Steps()
    every = union_all(rows_of(tallied(steps, own)), *map(borrowed, others))
    rows = steps.add("all_tallies", every, materialized=True)

    # Choosing the items must not depend on which side a document is on.
    item, total = column("item"), func.sum(column("freq"))
    tried = rows_of(rows, item).where(item.is_not(None)).group_by(item)
    tried = tried.having(total >= least_freq, func.count() >= max(options.min_docs, LEAST_UNITS))
    tried = tried.order_by(total.desc(), item).limit(MOST_ITEMS)
    wanted = rows_of(rows).where(or_(item.is_(None), item.in_(tried)))
    tallies = Tallies(a.database.table(steps.finish(wanted)), {"freq": "size"})
    is_cut = own.stretches is not None
    return judge(a.database, tallies, "key_differences", [1], level, are_stretches=is_cut)

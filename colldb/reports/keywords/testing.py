"""`keywords --test documents`."""

from colldb.counting.permutations import Tallies
from colldb.counting.sampling import Sample, of_reference
from colldb.counting.significance import Verdicts, level_of, tested
from colldb.options import Keywords
from colldb.reports.keywords.ngrams import KeyNgrams
from colldb.reports.keywords.words import KeyWords
from colldb.reports.sides import Side, borrowed, samples_of
from colldb.store.expressions import column, func, or_
from colldb.store.queries import union_all
from colldb.store.steps import Step, Steps, macro, rows_of

# Rarer items are most of a list, and could hardly ever hold up, so they are not tried.
LEAST_FREQ, LEAST_UNITS = 5, 2
MOST_ITEMS = 100_000


def verdicts_on(items: KeyWords | KeyNgrams, a: Side, b: Side, options: Keywords) -> Verdicts:
    level, least_freq = level_of(options.significance), max(options.min_freq, LEAST_FREQ)
    own, *others = samples_of(a, b, options)

    def tallied(steps: Steps, sample: Sample) -> Step:
        counts = items.by_unit(steps, sample, 1 if others else least_freq)
        return steps.add("tallies", macro("key_tallies", sample.groups(steps), *counts))

    steps = Steps()
    each = [rows_of(tallied(steps, own))]
    for other in others:
        theirs = of_reference(tallied(their_steps := Steps(), other))
        each.append(rows_of(borrowed(other.database, their_steps.finish(theirs))))
    rows = steps.add("all_tallies", union_all(*each), materialized=True)

    # Choosing the items must not depend on which side a document is on.
    item, total = column("item"), func.sum(column("freq"))
    tried = rows_of(rows, item).where(item.is_not(None)).group_by(item)
    tried = tried.having(
        total >= least_freq, func.count(column("test_id").distinct()) >= LEAST_UNITS
    )
    if options.min_docs > 1:
        tried = tried.having(func.count(column("document_id").distinct()) >= options.min_docs)
    tried = tried.order_by(total.desc(), item).limit(MOST_ITEMS)
    wanted = rows_of(rows).where(or_(item.is_(None), item.in_(tried)))
    tallies = Tallies(a.database.table(steps.finish(wanted)), {"freq": "size"})
    return tested(a.database, tallies, "key_differences", [1], level, own.described)

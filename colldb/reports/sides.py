"""The two sides of a comparison: two subcorpora, or two corpora."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from colldb.counting.sampling import Sample, testable
from colldb.counting.significance import level_of
from colldb.errors import UsageError, flag
from colldb.options import Comparing, Keywords
from colldb.query import regions
from colldb.query.columns import region_columns
from colldb.query.regions import SPEAKER, TURN, Column
from colldb.query.spans import Spans
from colldb.reports.planning import spans_of
from colldb.results.commands import file_name, public_sql
from colldb.runtime.progress import counted, notice
from colldb.store.database import Database
from colldb.store.expressions import Expression, sql
from colldb.store.queries import FromClause, Query, union_all
from colldb.store.steps import rows_of
from colldb.store.supplied import Supplied


@dataclass(frozen=True)
class Side:
    """One of the two sides."""

    database: Database
    spans: Spans
    name: str

    def __str__(self) -> str:
        return f"{self.name} ({counted(self.spans.tokens, 'token')})"


def _names(
    database: Database, reference: Database | None, options: Comparing | Keywords
) -> tuple[str, str]:
    """What each side is, in full."""
    among = f" among {options.subcorpus}" if options.subcorpus else ""
    if reference is None:
        return f"{options.a}{among}", f"{options.b or 'the rest'}{among}"
    ours = filter(None, [file_name(database.name) or "the corpus", options.a or options.subcorpus])
    theirs = filter(None, [file_name(reference.name) or "the reference", options.b])
    return " where ".join(ours) + (among if options.a else ""), " where ".join(theirs)


def sides_of(
    database: Database, reference: Database | None, options: Comparing | Keywords
) -> tuple[Side, Side]:
    """With a reference, `b` chooses among its documents, and the subcorpus is not about them."""
    if options.a is None and reference is None:
        raise UsageError(
            f"Say what to compare: {flag('a', example='year >= 1945')} against the rest or against "
            f"{flag('b')}, or the corpus against a {flag('reference')}."
        )
    whole = spans_of(database, options)
    a = Spans.where(database, options.a, whole.layer, "a")
    b = Spans.where(reference or database, options.b, whole.layer, "b")
    names = [*map(public_sql, _names(database, reference, options))]
    if reference is None:
        rest = f"NOT coalesce({a.condition or 'true'}, false)"
        b = whole.narrowed(database, rest if options.b is None else b.condition)
        if shared := b.narrowed(database, a.condition).documents:
            notice(
                f"{flag('a')} and {flag('b')} share "
                f"{counted(shared, 'document')}, so they differ less."
            )
    sides = (
        Side(database, whole.narrowed(database, a.condition), names[0]),
        Side(reference or database, b, names[1]),
    )
    for side in sides:
        if not side.spans.tokens:
            values = regions.values_of(side.database, side.spans.named)
            raise UsageError(
                f"There is no text on one side, {side.name}, so nothing to compare.{values}"
            )
    return sides


def samples_of(a: Side, b: Side, options: Comparing | Keywords) -> Sequence[Sample]:
    """The sides as the groups 1 and 2 of one sample, or of one in each database."""

    def sample(sides: Mapping[int, Side]) -> Sample:
        def grouping(spans: Spans, *described: Expression) -> Query:
            each = (
                spans.units(sql(f"{n} AS group_id, {n} AS bin"), *described).where(sql(condition))
                for n, condition in conditions.items()
            )
            return rows_of(union_all(*each).subquery())

        conditions = {n: f"({side.spans.condition or 'true'})" for n, side in sides.items()}
        database = sides[min(sides)].database
        either = Spans.where(database, " OR ".join(conditions.values()), a.spans.layer)
        return Sample(database, either.divided_by(database, either.named), grouping)

    samples = (
        [sample({1: a, 2: b})] if a.database is b.database else [sample({1: a}), sample({2: b})]
    )
    telling = [
        column
        for side, condition in ((a, options.a), (b, options.b))
        for column in Spans.where(side.database, condition, a.spans.layer).named
    ]
    return for_the_test(samples, options, telling)


def for_the_test(
    samples: Sequence[Sample], options: Comparing | Keywords, telling: Sequence[Column]
) -> Sequence[Sample]:
    """With what is independent in them. The attributes `telling` tell their groups apart."""
    if options.test == "tokens":
        return samples

    def owned(sample: Sample) -> Sample:
        database, owner = sample.database, None if options.test == "documents" else options.test
        is_by_turns = any(column.kind == TURN for column in telling)
        if options.test is None and is_by_turns and SPEAKER in regions.attributes(database, TURN):
            owner = str(Column(TURN, SPEAKER))
        columns = region_columns(database, [owner] if owner else [])
        spans = sample.spans.cut_at(database, *(column.kind for column in columns))
        return replace(sample, spans=spans.divided_by(database, columns), owner=owner)

    may_cut = options.segment in (None, "sentence", "s")
    return testable([*map(owned, samples)], level_of(options.significance), may_cut=may_cut)


def borrowed(database: Database, query: Query) -> FromClause:
    """A query's rows from another database, for a query here."""
    rows = database.table(query)
    return Supplied(lambda: [rows])

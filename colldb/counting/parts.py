"""The parts of a corpus that a command sets side by side: two subcorpora, or two corpora."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass

import pyarrow as pa
from sqlalchemy import table, union_all

from colldb.counting.sampling import Sample
from colldb.errors import UsageError
from colldb.options import Comparing, Keywords, Scope
from colldb.progress import counted, notice
from colldb.query.view import Documents
from colldb.store.database import Database
from colldb.store.session import Statement
from colldb.store.steps import Query, Step, Steps, rows_of, sql


@dataclass(frozen=True)
class Half:
    """One of the two sides."""

    database: Database
    documents: Documents
    name: str

    def __str__(self) -> str:
        return f"{self.name} ({counted(self.documents.tokens, 'token')})"


def _names(
    database: Database, reference: Database | None, options: Comparing | Keywords
) -> tuple[str, str]:
    """What each side is, in full."""
    among = f" among {options.subcorpus}" if options.subcorpus else ""
    if reference is None:
        return f"{options.a}{among}", f"{options.b or 'the rest'}{among}"
    ours = filter(None, [database.name or "the corpus", options.a or options.subcorpus])
    theirs = filter(None, [reference.name or "the reference", options.b])
    return " where ".join(ours) + (among if options.a else ""), " where ".join(theirs)


def halves(
    database: Database, reference: Database | None, options: Comparing | Keywords
) -> tuple[Half, Half]:
    """With a reference, `b` chooses among its documents, and the subcorpus is not about them."""
    if options.a is None and reference is None:
        raise UsageError(
            'Say what to compare: --a "year >= 1945" against the rest or against --b, or the '
            "corpus against a --reference."
        )
    whole = Documents.of(database, options)
    a = Documents.where(database, options.a, "--a", whole.layer)
    b = Documents.where(reference or database, options.b, "--b", whole.layer)
    names = _names(database, reference, options)
    if reference is None:
        if options.b is None:
            b = Documents(f"NOT coalesce({a.condition or 'true'}, false)", 0, 0)
        b = whole.narrowed(database, b)
        if shared := b.narrowed(database, a).count:
            notice(f"--a and --b share {counted(shared, 'document')}, so they differ less.")
    sides = (
        Half(database, whole.narrowed(database, a), names[0]),
        Half(reference or database, b, names[1]),
    )
    for side in sides:
        if not side.documents.tokens:
            raise UsageError(f"There is no text on one side, {side.name}, so nothing to compare.")
    return sides


def of_reference(rows: Step) -> Query:
    """Rows by document, with ids that no document of the corpus itself has."""
    return rows_of(
        rows, sql("* REPLACE (-1 - document_id AS document_id, -1 - unit_id AS unit_id)")
    )


def as_one(documents: Documents, part: int) -> Query:
    """Documents as a single part, in the form that `Bins.parts` gives."""
    number = sql(f"{part:d}")
    ids = sql("document_id, document_id AS unit_id")
    return documents.rows(ids, documents.size, number.label("bin"), number.label("part"))


def samples(a: Half, b: Half, *, has_reference: bool) -> list[Sample]:
    """The halves as the parts 1 and 2 of one sample, or of one in each database."""

    def of(sides: Mapping[int, Half]) -> Sample:
        conditions = [side.documents.condition for side in sides.values()]
        either = " OR ".join(f"({condition})" for condition in conditions)
        scope = Scope(layer=a.documents.layer, subcorpus=either if all(conditions) else None)
        rows = union_all(*(as_one(side.documents, part) for part, side in sides.items()))
        database = sides[min(sides)].database
        return Sample(database, scope, lambda steps: steps.add("parts", rows, materialized=True))

    return [of({1: a}), of({2: b})] if has_reference else [of({1: a, 2: b})]


class Borrowed:
    """Rows from another database, which a query here reads by name."""

    def __init__(self) -> None:
        self._tables: dict[str, pa.Table] = {}

    def add(self, database: Database, steps: Steps, rows: Step) -> Step:
        name = f"reference_{len(self._tables)}"
        self._tables[name] = database.table(steps.finish(rows_of(rows)))
        return table(name)

    def source(self, database: Database, query: Query) -> Statement | pa.Table:
        """The query, or its rows if it cannot run without these."""
        if not self._tables:
            return query
        with database.session() as session, ExitStack() as stack:
            for name, rows in self._tables.items():
                stack.enter_context(session.showing(name, rows))
            return session.table(query)

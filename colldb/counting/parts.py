"""The parts of a corpus that a command sets side by side: two subcorpora, or bins."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass

import pyarrow as pa
from sqlalchemy import BigInteger, cast, func, table, union_all

from colldb.errors import UsageError
from colldb.ingest.readers.grids import key
from colldb.options import Binned, Comparing, Keywords
from colldb.progress import counted, notice
from colldb.query.view import Documents, SqlExecutor, metadata_column, metadata_columns
from colldb.store.database import Database
from colldb.store.session import Statement
from colldb.store.steps import Expression, Query, Step, Steps, call, rows_of, sql

MOST_BINS = 1000


def binned(executor: SqlExecutor, option: str, name: str, width: float | None) -> Expression:
    """A metadata column, or the start of the bin that its value is in."""
    named = metadata_column(executor, option, name)
    if width is None:
        return named
    kind = metadata_columns(executor)[key(name)]
    if kind.startswith(("DATE", "TIMESTAMP")):
        named, kind = func.year(named), "BIGINT"
    if kind not in ("BIGINT", "DOUBLE"):
        raise UsageError(f"{name} holds neither numbers nor dates. Leave out --bin.")
    start = call("bin_start", named, width)
    return cast(start, BigInteger) if width.is_integer() else start


def bins(executor: SqlExecutor, steps: Steps, documents: Documents, options: Binned) -> Step:
    """`document_id, tokens, bin, part` for the documents that have a value. Parts count from 1."""
    start = binned(executor, "--across", str(options.across), options.bin)
    valued, distinct = executor.rows(
        documents.rows(func.count(start), func.count(start.distinct()))
    )[0]
    if distinct > MOST_BINS:
        raise UsageError(
            f"{options.across} gives {distinct:,} bins, and the most is {MOST_BINS:,}. "
            "Join them with a wider --bin."
        )
    if missing := documents.count - valued:
        notice(f"Left out {counted(missing, 'document')} with no {options.across}.")
    part = func.dense_rank().over(order_by=start).label("part")
    rows = documents.rows("document_id", documents.size, start.label("bin"), part)
    return steps.add("parts", rows.where(start.is_not(None)), materialized=True)


def described(options: Binned) -> str:
    return f"across {options.across}" + (f", in bins of {options.bin:g}" if options.bin else "")


def check_bin(options: Binned) -> None:
    if options.bin is not None and options.across is None:
        raise UsageError("--bin is for --across, as in --across year --bin 10.")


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


def either(a: Half, b: Half) -> str:
    """The condition on the documents of both halves of one database."""
    return f"({a.documents.condition or 'true'}) OR ({b.documents.condition or 'true'})"


def of_reference(rows: Step) -> Query:
    """Rows by document, with ids that no document of the corpus itself has."""
    return rows_of(rows, sql("* REPLACE (-1 - document_id AS document_id)"))


def as_one(documents: Documents, part: int) -> Query:
    """Documents as a single part, in the form that `bins` gives."""
    number = sql(f"{part:d}")
    return documents.rows("document_id", documents.size, number.label("bin"), number.label("part"))


def numbered(steps: Steps, sides: Mapping[int, Half]) -> Step:
    """Halves of one database, in the form that `bins` gives."""
    rows = (as_one(side.documents, part) for part, side in sides.items())
    return steps.add("parts", union_all(*rows), materialized=True)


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

"""A query as a series of named steps, which read top to bottom when it is printed."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import sqlalchemy
from sqlalchemy import (
    CTE,
    ColumnElement,
    FromClause,
    Select,
    TableClause,
    func,
    literal,
    literal_column,
    select,
    table,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.expression import SelectBase

from colldb.store import definitions

Expression = ColumnElement[Any]
Query = Select[*tuple[Any, ...]]
Step = TableClause

STAR: Expression = literal_column("*")
_SHORT_LIST = 20


class _Call(FromClause):
    """A table macro's call, in a FROM clause."""

    inherit_cache = False
    named_with_column = False

    def __init__(self, function: Expression) -> None:
        self.function = function

    @property
    def _from_objects(self) -> list[FromClause]:
        return [self]


@compiles(_Call)
def _render_call(call: _Call, compiler: Any, **how: Any) -> str:
    how.pop("asfrom", None)
    return compiler.process(call.function, **how)


def column(name: str) -> Expression:
    return sqlalchemy.column(name)


def sql(text: str) -> Expression:
    """SQL that is written in the source, or has been through DuckDB's parser."""
    return literal_column(text)


def value(given: object) -> Expression:
    """A bound value. A step is passed by its name, as the macros expect."""
    if isinstance(given, TableClause):
        return sql(f"'{given.name}'")
    if isinstance(given, ColumnElement):
        return given
    if isinstance(given, list | tuple):
        if len(given) <= _SHORT_LIST:
            return func.list_value(*map(value, given))
        # One value however long the list, and so all text. No word holds U+001F.
        return func.string_split(literal("\x1f".join(map(str, given))), func.chr(sql("31")))
    if given is None:
        return sql("NULL")
    if isinstance(given, bool):
        return sql(str(given).lower())
    return literal(given)


def exactly(given: object) -> Expression:
    """A value that is the same in printed SQL, where 0.1 would be a DECIMAL."""
    if isinstance(given, float):
        return sqlalchemy.cast(literal(repr(given)), sqlalchemy.Double)
    return value(given)


def call(name: str, *arguments: object, **named: object) -> Expression:
    keywords = [sql(key).op(":=")(value(given)) for key, given in named.items()]
    return attrgetter(definitions.full_name(name))(func)(*map(value, arguments), *keywords)


def macro(name: str, *arguments: object, **named: object) -> FromClause:
    return _Call(call(name, *arguments, **named))


def rows_of(source: FromClause, *columns: str | Expression) -> Query:
    chosen = [column(c) if isinstance(c, str) else c for c in columns]
    return select(*chosen or [STAR]).select_from(source)


class Steps:
    def __init__(self) -> None:
        self._steps: list[CTE] = []

    def add(
        self, name: str, rows: SelectBase | FromClause, *, materialized: bool | None = False
    ) -> Step:
        """Add a step. With `materialized` its rows are held; without, they are worked out wherever they
        are used; with None, they are held if they are used twice."""
        taken = {step.name for step in self._steps}
        unique = next(
            n for i in range(1, 10_000) if (n := f"{name}_{i}" if i > 1 else name) not in taken
        )
        query: Any = rows_of(rows) if isinstance(rows, FromClause) else rows
        hints = (
            [] if materialized is None else ["MATERIALIZED" if materialized else "NOT MATERIALIZED"]
        )
        self._steps.append(query.cte(unique).prefix_with(*hints))
        return table(unique)

    def copy(self) -> "Steps":
        """For another query that starts with the steps so far."""
        other = Steps()
        other._steps = self._steps.copy()
        return other

    def where(self, name: str, source: Step, conditions: Sequence[Expression]) -> Step:
        return self.add(name, rows_of(source).where(*conditions)) if conditions else source

    def finish(self, query: Query) -> Query:
        return query.add_cte(*self._steps)

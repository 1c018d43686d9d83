"""A query as a series of named steps, which read top to bottom when it is printed."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import (
    CTE,
    ColumnElement,
    FromClause,
    Select,
    TableClause,
    column,
    func,
    literal,
    literal_column,
    select,
    table,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql import ClauseElement
from sqlalchemy.sql.expression import SelectBase

Expression = ColumnElement[Any]
Query = Select[*tuple[Any, ...]]
Step = TableClause

STAR: Expression = literal_column("*")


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


def value(given: object) -> Expression:
    """A bound value. A step is passed by its name, as the macros expect."""
    if isinstance(given, TableClause):
        return literal_column(f"'{given.name}'")
    if isinstance(given, ColumnElement):
        return given
    if isinstance(given, list | tuple):
        # One value however long the list. No word holds U+001F.
        return func.string_split(literal("\x1f".join(given)), func.chr(literal_column("31")))
    if given is None:
        return literal_column("NULL")
    if isinstance(given, bool):
        return literal_column(str(given).lower())
    return literal(given)


def macro(name: str, *arguments: object, **named: object) -> FromClause:
    keywords = [literal_column(key).op(":=")(value(given)) for key, given in named.items()]
    return _Call(getattr(func, name)(*map(value, arguments), *keywords))


def rows_of(source: FromClause, *columns: str | Expression) -> Query:
    chosen = [column(c) if isinstance(c, str) else c for c in columns]
    return select(*chosen or [STAR]).select_from(source)


class Steps:
    def __init__(self) -> None:
        self._steps: list[CTE] = []

    def add(self, name: str, rows: SelectBase | FromClause, *, keep: bool = False) -> Step:
        """Add a step. With `keep` it is worked out once, else wherever it is used."""
        taken = {step.name for step in self._steps}
        unique = next(n for i in range(1, 10_000) if (n := name + f"_{i}" * (i > 1)) not in taken)
        query: Any = rows_of(rows) if isinstance(rows, FromClause) else rows
        hint = "MATERIALIZED" if keep else "NOT MATERIALIZED"
        self._steps.append(query.cte(unique).prefix_with(hint))
        return table(unique)

    def where(self, name: str, source: Step, conditions: Sequence[Expression]) -> Step:
        return self.add(name, rows_of(source).where(*conditions)) if conditions else source

    def finish(self, query: Query) -> ClauseElement:
        return query.add_cte(*self._steps)

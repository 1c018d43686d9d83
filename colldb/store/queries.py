"""SQL's queries, composed in Python. Each method gives a new one."""

from collections.abc import Sequence
from copy import copy
from typing import Any, Self

from colldb.store.expressions import (
    Clause,
    Expression,
    Labelled,
    Part,
    Writer,
    and_,
    between_each,
    identifier,
)


class FromClause(Clause):
    """A table, a table macro's call, a subquery or a join."""

    def alias(self, name: str) -> "FromClause":
        return FromClause(self, f" AS {identifier(name)}")

    def join(self, other: "FromClause", on: Expression) -> "FromClause":
        return FromClause(self, " JOIN ", other, " ON ", on)

    def outerjoin(self, other: "FromClause", on: Expression) -> "FromClause":
        return FromClause(self, " LEFT JOIN ", other, " ON ", on)


class Named(FromClause):
    """A table, a view or a step."""

    def __init__(self, name: str) -> None:
        super().__init__(identifier(name))
        self.name = name


def table(name: str) -> Named:
    return Named(name)


class Rows(Clause):
    """Any statement that gives rows."""

    def subquery(self, name: str | None = None) -> FromClause:
        rows = FromClause("(", self, ")")
        return rows if name is None else rows.alias(name)

    def scalar_subquery(self) -> Expression:
        return Expression("(", self, ")")


class Query(Rows):
    """A SELECT."""

    _steps: Sequence[Clause] = ()
    _source: FromClause | None = None
    _is_distinct = False
    _where: Sequence[Expression] = ()
    _groups: Sequence[Expression] = ()
    _having: Sequence[Expression] = ()
    _order: Sequence[Expression] = ()
    _limit: Expression | int | None = None

    def __init__(self, *columns: Expression) -> None:
        super().__init__()
        self._columns = columns

    def _but(self, **changed: Any) -> Self:
        other = copy(self)
        vars(other).update(changed)
        return other

    def after(self, steps: Sequence[Clause]) -> Self:
        """With some CTEs before it."""
        return self._but(_steps=(*self._steps, *steps))

    def select_from(self, source: FromClause) -> Self:
        return self._but(_source=source)

    def add_columns(self, *columns: Expression) -> Self:
        return self._but(_columns=(*self._columns, *columns))

    def with_only_columns(self, *columns: Expression) -> Self:
        return self._but(_columns=columns)

    def distinct(self) -> Self:
        return self._but(_is_distinct=True)

    def where(self, *conditions: Expression) -> Self:
        return self._but(_where=(*self._where, *conditions))

    def group_by(self, *groups: Expression) -> Self:
        return self._but(_groups=(*self._groups, *groups))

    def having(self, *conditions: Expression) -> Self:
        return self._but(_having=(*self._having, *conditions))

    def order_by(self, *order: Expression) -> Self:
        return self._but(_order=(*self._order, *order))

    def unordered(self) -> Self:
        return self._but(_order=())

    def limit(self, rows: Expression | int) -> Self:
        return self._but(_limit=rows)

    def written(self, writer: Writer) -> str:
        parts: list[Part] = []
        if self._steps:
            parts += ["WITH ", *between_each(self._steps, ",\n"), "\n"]
        parts.append("SELECT DISTINCT " if self._is_distinct else "SELECT ")
        parts += between_each(map(_as_a_column, self._columns))
        if self._source is not None:
            parts += [" FROM ", self._source]
        if self._where:
            parts += [" WHERE ", _all_of(self._where)]
        if self._groups:
            parts += [" GROUP BY ", *between_each(self._groups)]
        if self._having:
            parts += [" HAVING ", _all_of(self._having)]
        if self._order:
            parts += [" ORDER BY ", *between_each(self._order)]
        if self._limit is not None:
            parts += [
                " LIMIT ",
                self._limit if isinstance(self._limit, Clause) else f"{self._limit:d}",
            ]
        return writer.text(parts)


def _as_a_column(given: Expression) -> Clause:
    return Clause(given, f" AS {identifier(given.name)}") if isinstance(given, Labelled) else given


def _all_of(conditions: Sequence[Expression]) -> Expression:
    return conditions[0] if len(conditions) == 1 else and_(*conditions)


def select(*columns: Expression) -> Query:
    return Query(*columns)


def union_all(*queries: Rows) -> Rows:
    return Rows(*between_each((Clause("(", query, ")") for query in queries), " UNION ALL "))


def insert(into: str, columns: Sequence[str], rows: Rows) -> Clause:
    return Clause(f"INSERT INTO {into} ({', '.join(map(identifier, columns))}) ", rows)

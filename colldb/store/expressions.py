"""SQL's expressions, composed in Python. A value that comes from Python is bound, and is never part
of the text, unless that is printed."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import Any

_PLAIN_NAME = re.compile("[a-z_][a-z0-9_]*")
_KEYWORDS = frozenset(
    """
    all analyse analyze and anti any array as asc asof asymmetric at authorization binary both
    by case cast check collate collation column columns concurrently constraint create cross
    default deferrable desc describe distinct do else end except false fetch for foreign freeze
    from full generated glob group having ilike in initially inner intersect into is isnull join
    lambda lateral leading left like limit map natural not notnull null offset on only or order
    outer overlaps pivot pivot_longer pivot_wider placing positional primary qualify references
    returning right select semi show similar some struct summarize symmetric table tablesample
    then to trailing true try_cast tuple union unique unpack unpivot using variadic verbose when
    where window with
    """.split()
)

_numbers = count()  # rows may be worked out by a query that is itself supplied, on one connection


def quoted(name: str) -> str:
    """A name as an SQL identifier."""
    return '"' + name.replace('"', '""') + '"'


def identifier(name: str) -> str:
    """The same, with quotes only where they are needed."""
    return name if _PLAIN_NAME.fullmatch(name) and name not in _KEYWORDS else quoted(name)


def text_literal(text: str) -> str:
    """A string as an SQL literal, for the statements that take no bound values."""
    return "'" + text.replace("'", "''") + "'"


class Writer:
    """Writes one statement, and gathers what it needs in order to run."""

    def __init__(self, *, is_printing: bool = False) -> None:
        self.is_printing = is_printing
        self.values: list[object] = []  # of $1, $2 and so on
        self.supplied: list[tuple[str, Any]] = []  # rows from Python, each with its name
        self._numbers: dict[int, int] = {}

    def text(self, parts: Iterable["Part"]) -> str:
        return "".join([part if isinstance(part, str) else part.written(self) for part in parts])

    def bound(self, clause: "Clause", given: object) -> str:
        """One that is used twice has one number, so that GROUP BY sees the same expression."""
        if id(clause) not in self._numbers:
            self.values.append(given)
            self._numbers[id(clause)] = len(self.values)
        return f"${self._numbers[id(clause)]}"

    def varying(self, clause: "Clause", texts: Sequence[str]) -> str:
        return clause.written(self)

    def rows(self, supplied: "Clause") -> str:
        self.supplied.append((name := f"supplied_{next(_numbers)}", supplied))
        return name


class Clause:
    """Any part of a statement, or a whole one. None changes once it is made."""

    def __init__(self, *parts: "Part") -> None:
        self.parts = parts

    def written(self, writer: Writer) -> str:
        return writer.text(self.parts)

    def __str__(self) -> str:
        return self.written(Writer(is_printing=True))


Part = str | Clause


def between_each(parts: Iterable[Part], separator: str = ", ") -> list[Part]:
    return [each for part in parts for each in (separator, part)][1:]


def _operator(sign: str) -> Callable[["Expression", object], "Expression"]:
    return lambda left, right: _Operation(_operand(left), f" {sign} ", _operand(right))


class Expression(Clause):
    __hash__ = Clause.__hash__
    __eq__, __ne__ = _operator("="), _operator("!=")  # type: ignore[assignment]
    __lt__, __le__, __gt__, __ge__ = map(_operator, ("<", "<=", ">", ">="))
    __add__, __sub__, __mul__ = _operator("+"), _operator("-"), _operator("*")
    __and__, __or__ = _operator("AND"), _operator("OR")
    is_, is_not = _operator("IS"), _operator("IS NOT")
    is_not_distinct_from = _operator("IS NOT DISTINCT FROM")

    def __invert__(self) -> "Expression":
        return _Operation("NOT ", _operand(self))

    def between(self, low: object, high: object) -> "Expression":
        return _Operation(_operand(self), " BETWEEN ", _operand(low), " AND ", _operand(high))

    def in_(self, among: Clause | Iterable[object]) -> "Expression":
        """The rows of a query, or some values."""
        listed = [among] if isinstance(among, Clause) else between_each(map(literal, among))
        return _Operation(_operand(self), " IN (", *listed, ")") if listed else false()

    def not_in(self, among: Clause | Iterable[object]) -> "Expression":
        return ~self.in_(among)

    def label(self, name: str) -> "Labelled":
        return Labelled(self, name)

    def desc(self) -> "Expression":
        return Expression(self, " DESC")

    def nulls_last(self) -> "Expression":
        return Expression(self, " NULLS LAST")

    def distinct(self) -> "Expression":
        return Expression("DISTINCT ", self)

    def filter(self, condition: "Expression") -> "Expression":
        return Expression(self, " FILTER (WHERE ", condition, ")")

    def over(self, partition_by: "Several" = (), order_by: "Several" = ()) -> "Expression":
        parts: list[Part] = []
        for keyword, given in (("PARTITION BY ", partition_by), ("ORDER BY ", order_by)):
            if listed := [given] if isinstance(given, Expression) else given:
                parts += [" " * bool(parts) + keyword, *between_each(listed)]
        return Expression(self, " OVER (", *parts, ")")

    def aggregate_order_by(self, *order: "Expression") -> "Expression":
        """Of a function's call."""
        return Expression(*self.parts[:-1], " ORDER BY ", *between_each(order), ")")


Several = Expression | Sequence[Expression]


class _Operation(Expression):
    """One that needs brackets inside another."""


class Labelled(Expression):
    """Its name shows only among a query's columns."""

    def __init__(self, expression: Expression, name: str) -> None:
        super().__init__(expression)
        self.expression, self.name = expression, name


class _Bound(Expression):
    def __init__(self, given: object) -> None:
        super().__init__()
        self.given = given

    def written(self, writer: Writer) -> str:
        if not writer.is_printing:
            return writer.bound(self, self.given)
        is_number = isinstance(self.given, int | float)
        return str(self.given) if is_number else text_literal(str(self.given))


def _operand(given: object) -> Expression:
    expression = literal(given)
    while isinstance(expression, Labelled):
        expression = expression.expression
    return Expression("(", expression, ")") if isinstance(expression, _Operation) else expression


def literal(given: object) -> Expression:
    """A value from Python. An expression stays as it is."""
    if isinstance(given, Expression):
        return given
    if given is None:
        return Expression("NULL")
    return Expression(str(given).lower()) if isinstance(given, bool) else _Bound(given)


def column(name: str) -> Expression:
    return Expression(identifier(name))


def sql(text: str) -> Expression:
    """SQL that is written in the source, or has been through DuckDB's parser."""
    return Expression(text)


def true() -> Expression:
    return literal(True)


def false() -> Expression:
    return literal(False)


def and_(*conditions: Expression) -> Expression:
    return _Operation(*between_each(map(_operand, conditions), " AND ")) if conditions else true()


def or_(*conditions: Expression) -> Expression:
    return _Operation(*between_each(map(_operand, conditions), " OR ")) if conditions else false()


def tuple_(*parts: Expression) -> Expression:
    return Expression("(", *between_each(parts), ")")


def cast(given: object, kind: str) -> Expression:
    return Expression("CAST(", literal(given), f" AS {kind})")


def case(*branches: tuple[Expression, object], else_: object = None) -> Expression:
    parts = (part for test, then in branches for part in (" WHEN ", test, " THEN ", literal(then)))
    return Expression("CASE", *parts, " ELSE ", literal(else_), " END")


def function(name: str, *arguments: object) -> Expression:
    return Expression(f"{name}(", *between_each(map(literal, arguments)), ")")


class _Functions:
    """`func.lower(x)` is SQL's lower(x)."""

    def __getattr__(self, name: str) -> Callable[..., Expression]:
        return lambda *arguments: function(name, *arguments)

    def count(self, counted: Expression | None = None) -> Expression:
        return function("count", sql("*") if counted is None else counted)


func = _Functions()

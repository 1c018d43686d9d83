"""A query as a series of named steps, which read top to bottom when it is printed."""

from collections.abc import Sequence

from colldb.store import definitions
from colldb.store.expressions import (
    Clause,
    Expression,
    Writer,
    cast,
    column,
    func,
    function,
    identifier,
    literal,
    sql,
)
from colldb.store.queries import FromClause, Named, Query, Rows, select, table

Step = Named

STAR = sql("*")
_SHORT_LIST = 20


def value(given: object) -> Expression:
    """A bound value. A step is passed by its name, as the macros expect."""
    if isinstance(given, Step):
        return sql(f"'{given.name}'")
    if isinstance(given, list | tuple):
        if len(given) <= _SHORT_LIST:
            return func.list_value(*map(value, given))
        # One value however long the list, and so all text. No word holds U+001F.
        return func.string_split(literal("\x1f".join(map(str, given))), func.chr(sql("31")))
    return literal(given)


class Varying(Expression):
    """Texts that differ from one call to the next, such as the words that were asked for. Unlike
    another `value`, they are no part of a query's shape, so one kept plan serves them all."""

    def __init__(self, texts: Sequence[str]) -> None:
        super().__init__()
        self._texts, self._listed = texts, value(texts)

    def written(self, writer: Writer) -> str:
        return writer.varying(self._listed, self._texts)


def exactly(given: object) -> Expression:
    """A value that is the same in printed SQL, where 0.1 would be a DECIMAL."""
    if isinstance(given, float):
        return cast(repr(given), "DOUBLE")
    return value(given)


def call(name: str, *arguments: object, **named: object) -> Expression:
    keywords = [Expression(f"{key} := ", value(given)) for key, given in named.items()]
    return function(definitions.full_name(name), *map(value, arguments), *keywords)


def macro(name: str, *arguments: object, **named: object) -> FromClause:
    return FromClause(call(name, *arguments, **named))


def rows_of(source: FromClause, *columns: str | Expression) -> Query:
    chosen = [column(c) if isinstance(c, str) else c for c in columns]
    return select(*chosen or [STAR]).select_from(source)


class Steps:
    def __init__(self) -> None:
        self._steps: dict[str, Clause] = {}

    def add(self, name: str, rows: Rows | FromClause, *, materialized: bool | None = False) -> Step:
        """Add a step. With `materialized` its rows are held; without, they are worked out wherever they
        are used; with None, they are held if they are used twice."""
        unique = next(
            n
            for i in range(1, 10_000)
            if (n := f"{name}_{i}" if i > 1 else name) not in self._steps
        )
        query = rows_of(rows) if isinstance(rows, FromClause) else rows
        hint = {None: "", True: "MATERIALIZED ", False: "NOT MATERIALIZED "}[materialized]
        self._steps[unique] = Clause(f"{identifier(unique)} AS {hint}(\n    ", query, "\n)")
        return table(unique)

    def copy(self) -> "Steps":
        """For another query that starts with the steps so far."""
        other = Steps()
        other._steps = self._steps.copy()
        return other

    def where(self, name: str, source: Step, conditions: Sequence[Expression]) -> Step:
        return self.add(name, rows_of(source).where(*conditions)) if conditions else source

    def finish(self, query: Query) -> Query:
        return query.after([*self._steps.values()])

"""Plans that are kept for the next query of the same shape.

On few rows, DuckDB takes far longer to plan a query than to run it. It plans even a prepared
statement anew each time, if that scans a table, a table function or Arrow data. So the rows that a
query is supplied with become its parameters here, as JSON, and a query that reads nothing else is
planned once. Such a plan knows nothing of its rows' number, so it is only for few."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import duckdb
import pyarrow as pa

from colldb.store.expressions import Clause, Writer, quoted, text_literal
from colldb.store.pool import Connection
from colldb.store.supplied import TYPES

ASKED_BEFORE = 2  # times, as it takes up to two plannings to learn whether a plan is kept
_MOST_VALUES = 30_000  # a few more take as long to pass as text as a plan takes to make
_MOST_BYTES = 1 << 20
_MOST_PLANS = 16  # on a connection
_IN_JSON = {arrow: kind for arrow, kind in TYPES.items() if kind not in ("DATE", "TIMESTAMP")}
_OWN_ROWS = {"DUMMY_SCAN", "CTE_SCAN", "COLUMN_DATA_SCAN", "DELIM_SCAN", "EMPTY_RESULT"}


@dataclass(eq=False)
class Shape:
    """What is known of some queries that differ only in their supplied rows and varying values."""

    times_asked: int = 0
    can_be_kept: bool | None = None


class Call(Writer):
    """A query's `body` for PREPARE, and its `arguments` for EXECUTE."""

    def __init__(self, query: Clause, tables: Sequence[pa.Table]) -> None:
        super().__init__()
        self._tables = iter(tables)
        self._given: list[pa.Table | Sequence[str]] = []
        self.is_possible = True
        self.body = query.written(self)

    @classmethod
    def of(cls, query: Clause, tables: Sequence[pa.Table]) -> "Call | None":
        """`tables` are the rows that it is supplied with, in order."""
        if sum(rows.num_rows * rows.num_columns for rows in tables) > _MOST_VALUES:
            return None
        if sum(rows.nbytes for rows in tables) > _MOST_BYTES:
            return None
        if not all(str(kind) in _IN_JSON for rows in tables for kind in rows.schema.types):
            return None
        call = cls(query, tables)
        return call if call.is_possible else None

    def bound(self, clause: Clause, given: object) -> str:
        """Such a value may choose among a macro's branches, so it is part of the shape."""
        if isinstance(given, float):
            return f"CAST('{float(given)!r}' AS DOUBLE)"
        if isinstance(given, int):
            return f"({given:d})"
        if isinstance(given, str) and "\0" not in given:
            return text_literal(given)
        self.is_possible = False
        return "NULL"

    def varying(self, clause: Clause, texts: Sequence[str]) -> str:
        return self._parameter(texts, "VARCHAR[]")

    def rows(self, supplied: Clause) -> str:
        rows = next(self._tables)
        fields = list(enumerate(rows.schema))
        lists = ", ".join(f"c{n} {_IN_JSON[str(field.type)]}[]" for n, field in fields)
        columns = ", ".join(f"unnest(lists.c{n}) AS {quoted(field.name)}" for n, field in fields)
        given = self._parameter(rows, f"STRUCT({lists})")
        return f"(SELECT {columns} FROM (SELECT {given} AS lists))"

    def _parameter(self, given: pa.Table | Sequence[str], kind: str) -> str:
        self._given.append(given)
        return f"${len(self._given)}::VARCHAR::JSON::{kind}"

    @property
    def arguments(self) -> str:
        return ", ".join(f"{text_literal(_as_json(given))}::VARCHAR" for given in self._given)


def _as_json(given: pa.Table | Sequence[str]) -> str:
    if not isinstance(given, pa.Table):
        return json.dumps(given)
    lists = {f"c{n}": values.to_pylist() for n, values in enumerate(given.columns)}
    return json.dumps(lists, separators=(",", ":"))


def execution(connection: Connection, shape: Shape, body: str, arguments: str) -> str | None:
    """The statement that runs a query by its kept plan, unless DuckDB would not keep one."""
    plans = connection.plans
    if is_new := shape not in plans:
        name = f"colldb_plan_{len(plans)}"
        if len(plans) == _MOST_PLANS:
            name = plans.pop(next(iter(plans)))  # the one that was used longest ago
    else:
        name = plans.pop(shape)
    plans[shape] = name
    statement = f"EXECUTE {name}({arguments})"
    if is_new:
        try:
            connection.native.execute(f"PREPARE {name} AS {body}")
            if shape.can_be_kept is None:
                ((_, plan),) = connection.native.execute(
                    f"EXPLAIN (FORMAT json) {statement}"
                ).fetchall()
                shape.can_be_kept = not _scans(json.loads(plan))
        except BaseException as error:
            plans.clear()  # the name may still stand for another query
            if not isinstance(error, duckdb.ProgrammingError | duckdb.NotImplementedException):
                raise
            shape.can_be_kept = False  # if the query is wrong, it will tell why
    return statement if shape.can_be_kept else None


def _scans(operators: list[dict[str, Any]]) -> bool:
    return any(
        _scans(operator["children"]) if operator["children"] else operator["name"] not in _OWN_ROWS
        for operator in operators
    )

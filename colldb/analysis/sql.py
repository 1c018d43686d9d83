"""`sql`: a user's own query."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

import pyarrow as pa

from colldb.analysis.scoring import limited
from colldb.analysis.steps import macro, rows_of
from colldb.errors import UsageError
from colldb.readers import objects
from colldb.results import Result
from colldb.store.database import Database
from colldb.store.session import UserQuery

_OWN_TABLE = "FROM information_schema.tables WHERE lower(table_name) = $name"


def query(
    database: Database,
    text: str,
    params: Mapping[str, Any] | Sequence[Any] | None,
    tables: Mapping[str, Any] | None,
    top: int | None,
) -> Result:
    if not text.strip(" \t\r\n;"):
        raise UsageError("The query is empty. Try: SELECT * FROM bigrams ORDER BY ll DESC LIMIT 10")
    database.complete()
    if database.is_confined:  # DuckDB's query() takes one SELECT, and nothing else
        return Result(database, limited(rows_of(macro("query", text)), top))
    asked = UserQuery(text, _values(params), _tables(database, {} if tables is None else tables))
    return Result(database, asked, limit=top)


def _values(params: object) -> dict[str, Any] | list[Any] | None:
    """A copy, as the query runs later."""
    if params is None:
        return None
    if isinstance(params, Mapping):
        return deepcopy(dict(params))
    if isinstance(params, list | tuple):
        return deepcopy(list(params))
    raise UsageError('params= takes a mapping, such as {"least": 5} for $least, or a list for ?.')


def _tables(database: Database, tables: object) -> dict[str, pa.Table]:
    if not isinstance(tables, Mapping) or not all(map(objects.is_table, tables.values())):
        raise UsageError(
            'tables= takes pandas, Polars or Arrow tables by name, such as {"mine": frame}.'
        )
    for name in tables:
        if database.rows(_OWN_TABLE, name=str(name).lower()):
            raise UsageError(f"The corpus has a table named {name!r}. Call yours something else.")
    return {str(name): objects.as_arrow(table) for name, table in tables.items()}

"""`sql`: a user's own query."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from colldb.errors import UsageError
from colldb.options import Top
from colldb.reports import client_sql
from colldb.reports.emptiness import none_asked_for
from colldb.results import Result
from colldb.store import ordering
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
    ordering.check_query(database, text)
    advise = (lambda _: none_asked_for(Top(top=top))) if top == 0 else None
    if database.storage.is_confined:
        # With a LIMIT, DuckDB would order tied rows differently for each `top`.
        stream = partial(client_sql.batches, database, text)
        return Result(database, client_sql.wrapped(text), limit=top, stream=stream, advise=advise)
    asked = UserQuery(text, _values(params), _tables(database, {} if tables is None else tables))
    return Result(database, asked, limit=top, advise=advise)


def _values(params: object) -> dict[str, Any] | list[Any] | None:
    if params is None:
        return None
    if isinstance(params, Mapping):
        return {name: _copied(value) for name, value in params.items()}
    if isinstance(params, list | tuple):
        return [_copied(value) for value in params]
    raise UsageError('params= takes a mapping, such as {"least": 5} for $least, or a list for ?.')


def _copied(value: Any) -> Any:
    """The query runs later, when the caller's own value may have changed."""
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, list | tuple):
        return [_copied(part) for part in value]
    try:
        return deepcopy(value)
    except TypeError as error:
        raise UsageError(f"params= holds a {type(value).__name__}, which is no value.") from error


def _tables(database: Database, tables: object) -> dict[str, pa.Table]:
    from colldb.readers import objects

    if not isinstance(tables, Mapping) or not all(map(objects.is_table, tables.values())):
        raise UsageError(
            'tables= takes pandas, Polars or Arrow tables by name, such as {"mine": frame}.'
        )
    if len({str(name).lower() for name in tables if name != ""}) < len(tables):
        raise UsageError("Each of tables= needs a name, which differs by more than its case.")
    for name in tables:
        if database.rows(_OWN_TABLE, name=str(name).lower()):
            raise UsageError(f"The corpus has a table named {name!r}. Call yours something else.")
    return {str(name): _snapshot(table) for name, table in tables.items()}


def _snapshot(table: Any) -> pa.Table:
    """Arrow would share a pandas table's numbers, which can be changed in place."""
    from colldb.readers import objects

    return objects.as_arrow(table.copy() if hasattr(table, "iloc") else table)

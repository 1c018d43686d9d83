"""Connections to an open database, which are kept for the next query."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import duckdb

_MOST_KEPT = 5  # for each language


@dataclass
class Connection:
    native: duckdb.DuckDBPyConnection
    schema: str | None  # the one that it uses, if that is known
    connect: Callable[[str], duckdb.DuckDBPyConnection]  # gives another
    macros: set[str] = field(default_factory=set)  # those that it has temporary copies of
    plans: dict[object, str] = field(default_factory=dict)  # prepared statements' names, by shape
    ran_users_sql: bool = False  # which may have begun a transaction
    is_spent: bool = False  # no later query may get it
    _for_plans: "Connection | None" = None

    def for_plans(self, schema: str) -> "Connection":
        """Another, for prepared statements alone. Once any temporary object is made, as for Arrow
        data, DuckDB plans those that call a temporary macro anew each time."""
        if self._for_plans is None:
            self._for_plans = Connection(self.connect(schema), schema, self.connect)
        return self._for_plans

    def close(self) -> None:
        if self._for_plans:
            self._for_plans.close()
        self.native.close()


class Pool:
    def __init__(self, connect: Callable[[str], duckdb.DuckDBPyConnection]) -> None:
        """`connect` gives a new connection in a schema."""
        self._connect = connect
        self._idle: dict[str, list[Connection]] = {}
        self._lock = threading.Lock()

    @contextmanager
    def connection(self, schema: str) -> Iterator[Connection]:
        with self._lock:
            idle = self._idle.setdefault(schema, [])
            kept = idle.pop() if idle else None
        connection = kept or Connection(self._connect(schema), schema, self._connect)
        try:
            yield connection
        finally:
            if connection.ran_users_sql:
                connection.ran_users_sql = False
                with suppress(duckdb.Error):
                    connection.native.rollback()
            with self._lock:
                is_wanted = idle is self._idle.get(schema) and len(idle) < _MOST_KEPT
                if is_kept := is_wanted and not connection.is_spent:
                    idle.append(connection)
            if not is_kept:
                connection.close()

    @contextmanager
    def transaction(self, schema: str) -> Iterator[Connection]:
        with self.connection(schema) as connection:
            connection.native.begin()
            try:
                yield connection
                connection.native.commit()
            except BaseException:
                connection.is_spent = True  # its temporary macros go with the transaction
                with suppress(duckdb.Error):
                    connection.native.rollback()
                raise

    def empty(self) -> None:
        """Close all connections: those in use, once they come back."""
        with self._lock:
            idle, self._idle = self._idle, {}
        for connections in idle.values():
            for connection in connections:
                connection.close()

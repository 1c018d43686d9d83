"""SQLAlchemy's way to a database, for users and for Alembic. It is slow to import, and no query of
colldb's own needs it."""

from collections.abc import Callable

import duckdb
from duckdb_sqlalchemy import ConnectionWrapper
from sqlalchemy import Engine, QueuePool, StaticPool, create_engine


def for_users(connect: Callable[[], duckdb.DuckDBPyConnection]) -> Engine:
    def creator() -> ConnectionWrapper:
        return ConnectionWrapper(connect())

    return create_engine("duckdb://", creator=creator, poolclass=QueuePool, max_overflow=-1)


class _Borrowed(ConnectionWrapper):
    def begin(self) -> None:
        """The connection and its transaction stay their owner's."""

    commit = rollback = close = begin


def inside_transaction(native: duckdb.DuckDBPyConnection) -> Engine:
    return create_engine("duckdb://", creator=lambda: _Borrowed(native), poolclass=StaticPool)

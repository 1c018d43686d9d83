"""One connection: runs statements with bound values, and moves Arrow data in and out."""

import re
import uuid
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import duckdb
import pyarrow as pa
from sqlalchemy import Connection
from sqlalchemy.engine.default import DefaultDialect
from sqlalchemy.sql import ClauseElement

from colldb.errors import UsageError
from colldb.store.failures import plain_errors
from colldb.waiting import result_of


@dataclass(frozen=True)
class UserQuery:
    """A user's SQL, with the values of its parameters and the tables that it brings along."""

    text: str
    params: dict[str, Any] | list[Any] | None
    tables: Mapping[str, pa.Table]


Statement = str | ClauseElement | UserQuery
Done = TypeVar("Done")
REVISION = "revision"  # the setting

# Queries are plain SQL, so the generic dialect renders them, with no casts around bound values.
_BINDING = DefaultDialect(paramstyle="numeric_dollar")
_PRINTING = DefaultDialect(paramstyle="named")
_FEW_ROWS = re.compile(r"LIMIT \d{1,5}$")
_BATCH_ROWS = 1 << 16


def _with_values(statement: Statement, values: dict[str, object]) -> tuple[str, object]:
    if isinstance(statement, str):
        return statement, values or None
    if isinstance(statement, UserQuery):
        return statement.text, statement.params or None
    compiled: Any = statement.compile(dialect=_BINDING, compile_kwargs={"render_postcompile": True})
    bound = compiled.params
    return str(compiled), [bound[name] for name in compiled.positiontup] or None


def printed(statement: Statement) -> str:
    """A statement with its values written in, to paste into any DuckDB client."""
    if isinstance(statement, str):
        return statement
    if isinstance(statement, UserQuery):
        return statement.text
    return str(statement.compile(dialect=_PRINTING, compile_kwargs={"literal_binds": True}))


def quoted(name: str) -> str:
    """A name as an SQL identifier."""
    return '"' + name.replace('"', '""') + '"'


def text_literal(text: str) -> str:
    """A string as an SQL literal, for the statements that take no bound values."""
    return "'" + text.replace("'", "''") + "'"


def parsed_expression(text: str, flag: str) -> str:
    """A user's SQL expression, as DuckDB's parser gives it back: whole, alone, and no statement."""
    try:
        return str(duckdb.SQLExpression(text))
    except duckdb.Error as error:
        raise UsageError(f"{flag} takes one SQL expression. {error}") from error


class _Loan:
    """DuckDB keeps what was registered until the transaction ends, so it gets only this."""

    def __init__(self, data: pa.Table) -> None:
        self.data = data

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.data.__arrow_c_stream__(requested_schema)


class Session:
    def __init__(self, connection: Connection, database: object) -> None:
        self._database = database
        self.connection = connection
        self._native: Any = connection.connection.driver_connection

    def run(self, statement: Statement, **values: object) -> None:
        self.rows(statement, **values)

    def rows(self, statement: Statement, **values: object) -> list[tuple[Any, ...]]:
        with plain_errors(self._database):
            query = _with_values(statement, values)
            return self._stoppably(lambda: self._native.execute(*query).fetchall())

    def _stoppably(self, work: Callable[[], Done]) -> Done:
        """DuckDB looks for Ctrl-C only between its tasks, and one may take minutes. So it works on
        another thread, while this one waits where the signal can reach it."""
        with ThreadPoolExecutor(1) as thread:
            running = thread.submit(work)
            try:
                return result_of(running)
            finally:
                while not running.done():
                    self._native.interrupt()
                    wait([running], 0.05)

    def value(self, statement: Statement, **values: object) -> Any:
        """The first column of the first row, or None."""
        found = self.rows(statement, **values)
        return found[0][0] if found else None

    def table(self, statement: Statement, **values: object) -> pa.Table:
        text, bound = _with_values(statement, values)
        return self._stoppably(lambda: self._native.sql(text, params=bound).to_arrow_table())

    def batches(self, statement: Statement) -> Iterator[pa.RecordBatch]:
        """The rows as they come. There is at least one batch, so the columns are always known."""
        with self._tables_of(statement), self._stoppably(lambda: self._reader(statement)) as reader:
            is_empty = True
            while (batch := self._stoppably(lambda: next(reader, None))) is not None:
                is_empty = False
                yield batch
            if is_empty:
                yield pa.RecordBatch.from_pylist([], reader.schema)

    @contextmanager
    def _tables_of(self, statement: Statement) -> Iterator[None]:
        if not (isinstance(statement, UserQuery) and statement.tables):
            yield
            return
        try:
            for name, data in statement.tables.items():
                self._native.register(name, _Loan(data))
            yield
        finally:
            self.connection.invalidate()  # so that no later query finds them

    def _reader(self, statement: Statement) -> pa.RecordBatchReader:
        text, bound = _with_values(statement, {})
        if isinstance(statement, ClauseElement) and _FEW_ROWS.search(text[-20:]):
            # sql() binds a query twice, and execute() warns when it is asked for Arrow.
            self._native.execute(f"CREATE OR REPLACE TEMP TABLE few_rows AS {text}", bound)
            rows = self._native.table("temp.few_rows").to_arrow_table()
            self._native.execute("DROP TABLE temp.few_rows")
            return rows.to_reader(_BATCH_ROWS)
        relation = self._native.sql(text, params=bound)
        if relation is None:  # a statement that gives no rows, such as COPY
            relation = self._native.sql("SELECT true AS done")
        return relation.to_arrow_reader(_BATCH_ROWS)

    @contextmanager
    def showing(self, name: str, data: pa.Table) -> Iterator[None]:
        """Let statements read Arrow data under a name."""
        loan = _Loan(data)
        self._native.register(name, loan)
        yield
        self._native.unregister(name)
        del loan.data

    def insert(self, table: str, data: pa.Table) -> None:
        with self.showing("new_rows", data):
            self.run(f"INSERT INTO {quoted(table)} BY NAME FROM new_rows")

    def settings(self) -> dict[str, str]:
        return dict(self.rows("SELECT name, value FROM settings"))

    def set(self, name: str, value: str | None) -> None:
        self.run("DELETE FROM settings WHERE name = $name", name=name)
        if value is not None:
            self.run("INSERT INTO settings VALUES ($name, $value)", name=name, value=value)

    def mark_changed(self) -> None:
        """Note that a query which was made before now may no longer fit its caption."""
        self.set(REVISION, uuid.uuid4().hex)

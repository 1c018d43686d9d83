"""One connection: runs statements with bound values, and moves Arrow data in and out."""

import os
import re
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from copy import copy
from functools import cache
from itertools import chain, islice
from typing import Any, NamedTuple

import duckdb
import pyarrow as pa

from colldb.errors import UsageError
from colldb.runtime.waiting import Done, result_of
from colldb.store import prepared
from colldb.store.executor import MAIN, SqlExecutor
from colldb.store.executor import Statement as Statement
from colldb.store.executor import UserQuery as UserQuery
from colldb.store.expressions import Clause, Writer, quoted
from colldb.store.failures import plain_errors
from colldb.store.memory import Memory
from colldb.store.pool import Connection
from colldb.store.queries import Rows
from colldb.store.sql_mistakes import in_plain_words

REVISION = "revision"  # the setting
INTERNAL = "_internal"  # the schema of the macros that the manual does not name

_FEW_ROWS = re.compile(r"LIMIT \d{1,5}$")
_BATCH_ROWS = 1 << 16
_MOST_HELD_BYTES = 256 << 20  # of supplied rows; more go into a table, which can spill


def without_schema(text: str) -> str:
    """SQL for temporary copies of the internal macros, which cannot have a schema of their own."""
    return re.sub(rf"\b{INTERNAL}\.(?=\w+\()", f"{INTERNAL}_", text)


def use(schema: str) -> str:
    """The statements after which a table's name means that of one language."""
    return "RESET search_path;" + ("" if schema == MAIN else f" SET search_path = '{schema}';")


def printed(statement: Statement) -> str:
    """A statement with its values written in, to paste into any DuckDB client."""
    return statement.text if isinstance(statement, UserQuery) else str(statement)


def around_last_statement(text: str, before: str, after: str) -> str:
    """SQL whose last statement, less its semicolon, stands between two further pieces."""
    data, start, end = text.encode(), 0, None
    for place, kind in duckdb.tokenize(text):  # places count bytes
        if data[place : place + 1] == b";":
            end = place if end is None else end
        elif end is not None and kind != duckdb.token_type.comment:
            start, end = place, None
    return f"{data[:start].decode()}{before}{data[start:end].decode()}{after}"


def parsed_expression(text: str, flag: str) -> str:
    """A user's SQL expression, as DuckDB's parser gives it back: whole, alone, and no statement."""
    try:
        return str(duckdb.SQLExpression(text))
    except duckdb.Error as error:
        raise UsageError(
            f"{flag} takes one SQL expression. {in_plain_words(str(error))}"
        ) from error


def _no_rows(schema: pa.Schema) -> pa.RecordBatch:
    return pa.RecordBatch.from_pylist([], schema)


@cache
def _thread_of(process: int) -> ThreadPoolExecutor:
    """Where the main thread's statements run. A forked process lacks its parent's."""
    return ThreadPoolExecutor(1)


class _Loan:
    """DuckDB keeps what was registered until the transaction ends, so it gets only this."""

    def __init__(self, data: pa.Table) -> None:
        self.data = data

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        # DuckDB shares the rows among its threads batch by batch.
        return self.data.to_reader(2 * _BATCH_ROWS).__arrow_c_stream__(requested_schema)


class _Ready(NamedTuple):
    text: str
    bound: Any  # its values
    session: "Session"  # whose connection is to run it


class Session(SqlExecutor):
    def __init__(
        self,
        connection: Connection,
        database: object,
        memory: Memory | None = None,
        *,
        schema: str = MAIN,
        is_shadowed: bool = False,
        has_positions: bool = True,
        make_macros: Callable[[str, Connection], None] | None = None,
    ) -> None:
        """One that writes has no `memory`. It `is_shadowed` if its macros are temporary copies. If
        those are made on demand, `make_macros` gets each statement first, and its `connection`."""
        self._make_macros = make_macros
        self._database, self._kept, self._is_shadowed = database, memory or Memory(), is_shadowed
        self.schema, self._has_positions = schema, has_positions
        self.connection = connection
        self._native: Any = connection.native

    @property
    def has_positions(self) -> bool:
        return self._has_positions

    @property
    def _memory(self) -> Memory:
        return self._kept

    def in_schema(self, schema: str) -> "Session":
        """Another language's tables, on the same connection and in the same transaction."""
        other = copy(self)
        other.schema = schema
        return other

    def _use_own_schema(self) -> None:
        if self.connection.schema != self.schema:
            self._native.execute(use(self.schema))
            self.connection.schema = self.schema

    def run(self, statement: Statement, **values: object) -> None:
        self.rows(statement, **values)

    def rows(self, statement: Statement, **values: object) -> list[tuple[Any, ...]]:
        with plain_errors(self._database), self._ready(statement, values) as (text, bound, on):
            return on._stoppably(lambda: on._native.execute(text, bound).fetchall())

    @contextmanager
    def _ready(
        self, statement: Statement, values: dict[str, object], most_parts: int | None = None
    ) -> Iterator[_Ready]:
        """A statement's text and its values, while the rows that it brings along can be read."""
        with ExitStack() as stack:
            bound: Any = values
            if isinstance(statement, str):
                text = statement
            elif isinstance(statement, UserQuery):
                text, bound = statement.text, statement.params
                if statement.tables:
                    self.connection.is_spent = True  # so that no later query finds them
                for name, data in statement.tables.items():
                    self._native.register(name, _Loan(data))
            else:
                writer = Writer()
                text, bound = statement.written(writer), writer.values
                held = {}
                for name, supplied in writer.supplied:
                    parts = islice(supplied.tables(), most_parts)
                    if (rows := stack.enter_context(self._gathered(name, parts))) is not None:
                        held[name] = rows
                is_at_hand = held and len(held) == len(writer.supplied) and most_parts is None
                if is_at_hand and (kept := self._by_a_kept_plan(statement, [*held.values()])):
                    yield kept
                    return
                for name, data in held.items():
                    stack.enter_context(self.showing(name, data))
            self._use_own_schema()
            if isinstance(statement, UserQuery):  # which may choose another
                self.connection.schema, self.connection.ran_users_sql = None, True
            yield _Ready(self._with_macros(text), bound or None, self)

    def _with_macros(self, text: str) -> str:
        if self._make_macros:
            before = len(self.connection.macros)
            self._make_macros(text, self.connection)
            if len(self.connection.macros) > before:
                self.connection.plans.clear()  # DuckDB would now plan them anew each time
        return without_schema(text) if self._is_shadowed else text

    def _by_a_kept_plan(self, statement: Clause, tables: list[pa.Table]) -> _Ready | None:
        """A statement for the same rows, once their shape has been asked before. What is
        `remembered` is of one language, and ends with a change, and so does a plan."""
        if not isinstance(statement, Rows) or not (call := prepared.Call.of(statement, tables)):
            return None
        shape = self.remembered(("shape", call.body), prepared.Shape)
        shape.times_asked += 1
        if shape.times_asked <= prepared.ASKED_BEFORE or shape.can_be_kept is False:
            return None
        other = copy(self)
        other.connection = self.connection.for_plans(self.schema)
        other._native = other.connection.native
        other._use_own_schema()
        body = call.body if shape in other.connection.plans else other._with_macros(call.body)
        text = prepared.execution(other.connection, shape, body, call.arguments)
        return None if text is None else _Ready(text, None, other)

    @contextmanager
    def _gathered(self, name: str, parts: Iterable[pa.Table]) -> Iterator[pa.Table | None]:
        """Supplied rows; or None, if they are so many that they are now in a table of that name."""
        held, size, rest = [], 0, iter(parts)
        for part in rest:
            held.append(part)
            if (size := size + part.nbytes) > _MOST_HELD_BYTES:
                break
        else:
            yield pa.concat_tables(held)
            return
        try:
            with self.showing("new_rows", held[0]):
                self.run(f"CREATE OR REPLACE TEMP TABLE {name} AS FROM new_rows LIMIT 0")
            for part in chain((held.pop(0) for _ in range(len(held))), rest):
                self.insert(name, part)
            yield None
        finally:
            with suppress(duckdb.Error):  # a transaction that has failed takes it along
                self._native.execute(f"DROP TABLE IF EXISTS temp.{name}")

    def _stoppably(self, work: Callable[[], Done]) -> Done:
        """DuckDB looks for Ctrl-C only between its tasks, and one may take minutes. So it works on
        another thread, while this one waits where the signal can reach it."""
        if threading.current_thread() is not threading.main_thread():
            return work()  # no signal comes here
        running = _thread_of(os.getpid()).submit(work)
        try:
            return result_of(running)
        finally:
            while not running.done():
                self._native.interrupt()
                wait([running], 0.05)

    def table(self, statement: Statement, **values: object) -> pa.Table:
        with plain_errors(self._database), self._ready(statement, values) as (text, bound, on):
            return on._stoppably(lambda: on._native.sql(text, params=bound).to_arrow_table())

    def columns(self, statement: Clause) -> pa.Schema:
        """A query's columns. It is not run."""
        with plain_errors(self._database), self._ready(statement, {}, 1) as (text, bound, _):
            columns = self._native.execute(f"DESCRIBE {text}", bound).fetchall()
        nulls = ", ".join(f"NULL::{kind} AS {quoted(name)}" for name, kind, *_ in columns)
        return self.table(f"SELECT {nulls}").schema

    def batches(self, statement: Statement) -> Iterator[pa.RecordBatch]:
        """The rows as they come. There is at least one batch, so the columns are always known."""
        with self._ready(statement, {}) as (text, bound, on):
            rows = on._stoppably(lambda: on._fetched(statement, text, bound))
            if isinstance(rows, pa.Table):
                yield from rows.to_batches(_BATCH_ROWS) or [_no_rows(rows.schema)]
                return
            with rows:
                is_empty = True
                while (batch := self._stoppably(lambda: next(rows, None))) is not None:
                    is_empty = False
                    yield batch
                if is_empty:
                    yield _no_rows(rows.schema)

    def _fetched(
        self, statement: Statement, text: str, bound: Any
    ) -> pa.Table | pa.RecordBatchReader:
        if isinstance(statement, Clause) and text.startswith("EXECUTE "):
            return self._native.sql(text).to_arrow_table()
        if isinstance(statement, Clause) and _FEW_ROWS.search(text[-20:]):
            # sql() binds a query twice, and execute() warns when it is asked for Arrow.
            self._native.execute(f"CREATE OR REPLACE TEMP TABLE few_rows AS {text}", bound)
            rows = self._native.table("temp.few_rows").to_arrow_table()
            self._native.execute("DROP TABLE temp.few_rows")
            return rows
        relation = self._native.sql(text, params=bound)
        if relation is None:  # a statement that gives no rows, such as COPY
            relation = self._native.sql("SELECT true AS done")
        return relation.to_arrow_reader(_BATCH_ROWS)

    @contextmanager
    def showing(self, name: str, data: pa.Table) -> Iterator[None]:
        """Let statements read Arrow data under a name."""
        loan = _Loan(data)
        self._native.register(name, loan)
        try:
            yield
        finally:
            with suppress(duckdb.Error):  # a transaction that has failed takes it along
                self._native.unregister(name)
            del loan.data

    def insert(self, table: str, data: pa.Table) -> None:
        with self.showing("new_rows", data):
            self.run(f"INSERT INTO {quoted(table)} BY NAME FROM new_rows")

    def set(self, name: str, value: str | None) -> None:
        self.set_all({name: value})

    def set_all(self, settings: Mapping[str, str | None]) -> None:
        """None takes a setting away."""
        self.run("DELETE FROM settings WHERE name IN $names::VARCHAR[]", names=list(settings))
        if given := {name: value for name, value in settings.items() if value is not None}:
            rows = "SELECT unnest($names), unnest($texts)"
            self.run(f"INSERT INTO settings {rows}", names=list(given), texts=[*given.values()])

    def mark_changed(self) -> None:
        """Note that a query which was made before now may no longer fit its caption."""
        self.in_schema(MAIN).set(REVISION, uuid.uuid4().hex)

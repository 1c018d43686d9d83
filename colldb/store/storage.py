"""A database's file, with all its languages, and the locks that its readers and its writer hold."""

import shutil
import threading
import uuid
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, Self
from weakref import WeakKeyDictionary

import duckdb

from colldb.errors import DataError, LockedError, UsageError
from colldb.runtime import progress, staging
from colldb.store import (
    blank,
    confinement,
    definitions,
    drafts,
    formats,
    index,
    languages,
    older,
    replacing,
    thread_locks,
    wiping,
)
from colldb.store.connection import Allowance, Instance
from colldb.store.executor import MAIN
from colldb.store.expressions import text_literal
from colldb.store.failures import AlreadyOpenError, plain_errors
from colldb.store.locks import is_database, own_descriptor
from colldb.store.memory import Memory
from colldb.store.pool import Connection, Pool
from colldb.store.session import REVISION, Session, use

if TYPE_CHECKING:
    from sqlalchemy import Engine

_LOADING_MEMORY = "1GB"


class Lazy(Protocol):
    """Rows that have been asked for, and perhaps not yet fetched."""

    def _fetch_before_change(self) -> None: ...


_lazy: WeakKeyDictionary[Lazy, Hashable] = WeakKeyDictionary()  # each with its database's key
_lazy_lock = threading.Lock()


class Storage:
    """A colldb file, which is read-only except inside `writing`; or, with no path, a temporary
    database in memory. Any number of threads may use it."""

    def __init__(self, path: Path | None, allowance: Allowance | None = None) -> None:
        self.path = path
        self.name = str(path or "")  # for captions: its file, or the files that it was made from
        self.allowance = allowance or Allowance()
        self.format_version = formats.current_version()  # of the file, once it has been opened
        self.revision: str | None = None  # changes whenever old queries may give new rows
        self.lacks_views = path is None
        self.has_positions = path is not None
        self.has_only_words = False  # and not their forms, the gaps, sentences or phrases
        self.is_confined = False
        self.memory = Memory()
        self.usual_threads = 0  # while it keeps to one
        self._stand_ins: dict[str, older.StandIns] = {}  # by schema, for an earlier colldb's file
        self._is_copy = False  # of such a file
        self._file = path.absolute() if path else None  # whatever the current folder becomes
        self._key: Hashable = path.resolve() if path else uuid.uuid4()
        self._instance: Instance | None = None
        self._beneath = ExitStack()  # holds an older file open while its copy is read
        self._stays_open = False  # between queries
        self._readers, self._is_writing = 0, False
        self._must_wipe = False
        self._lock = threading.RLock()
        self._pool = Pool(self._connection)
        self._engines: dict[str, Engine] = {}  # users', by schema

    def __str__(self) -> str:
        return str(self.path or "the temporary database")

    def open(self) -> Self:
        """Hold the file between queries. With no path, make the temporary database."""
        if self.path:
            with self.reading():
                self._stays_open = True
            return self
        self._instance = self._opened(None, read_only=False)
        self._stays_open = True
        with self._transaction() as session:
            formats.create_tables(session)
            languages.create_views(session, are_public=False)
        return self

    def engine(self, schema: str) -> "Engine":
        from colldb.store import engines

        with self._lock:
            if schema not in self._engines:
                self._engines[schema] = engines.for_users(partial(self._connection, schema))
            return self._engines[schema]

    def _drop_connections(self) -> None:
        self._pool.empty()
        for engine in list(self._engines.values()):
            engine.dispose()

    def for_other_clients(self, schema: str) -> Callable[[str], str]:
        """Makes of a query one that runs in another client, which has only the file."""
        if self._is_copy:
            return older.after_upgrade
        return self._stand_ins[schema].before if self._stand_ins else str

    def add_index(self) -> None:
        """Give a temporary database its index, which a ranking of all pairs does without."""
        assert not self.has_only_words, "It was loaded for a ranking of all pairs alone."
        with self.reading(), self._lock:
            if not self.has_positions:
                with self._transaction() as session:
                    for side in languages.each(session):
                        index.add(side, 1)
                self.has_positions = True
                self._forget()

    def complete(self) -> None:
        """Give a temporary database its views and all its macros, which only users' SQL needs."""
        with self.reading(), self._lock:
            if self.lacks_views:
                self._drop_connections()  # and with them, the temporary macros
                with plain_errors(self), self._pool.transaction(MAIN) as connection:
                    _install_sql(Session(connection, self))
                self.lacks_views = False

    def confine(self) -> None:
        """From now on, no query reaches another file, changes a setting, or gets a connection that
        was used before."""
        assert self._instance is not None
        self._drop_connections()
        if not self.is_confined:
            with plain_errors(self):
                self._instance.root.execute(confinement.SETTINGS)
        self.is_confined = True

    def keep_to_one_thread(self, is_wanted: bool) -> None:
        """For a process that has this database to itself, and leaves it open."""
        if is_wanted != bool(self.usual_threads):
            with self.session() as session:
                threads = session.value("SELECT current_setting('threads')")
                session.run(f"SET threads = {self.usual_threads or 1:d}")
            self.usual_threads = threads if is_wanted else 0

    def close(self) -> None:
        """Let go of the file, as soon as no thread is reading it."""
        with self._lock:
            self._stays_open = False
            if not (self._readers or self._is_writing):
                self._disconnect()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Nothing changes while this lasts. A closed file is opened for that long."""
        with thread_locks.reading(self._key):
            with self._lock:
                if self._instance is None:
                    self._connect_for_reading()
                self._readers += 1
            try:
                yield
            finally:
                with self._lock:
                    self._readers -= 1
                    if not (self._readers or self._stays_open or self._is_writing):
                        self._disconnect()

    @contextmanager
    def session(self, schema: str = MAIN) -> Iterator[Session]:
        """A connection for reading."""
        with self.reading(), plain_errors(self), self._pool.connection(schema) as connection:
            yield self._session(connection, self.memory, schema)

    def _session(self, connection: Connection, memory: Memory | None, schema: str) -> Session:
        return Session(
            connection,
            self,
            memory,
            schema=schema,
            is_shadowed=self.lacks_views or bool(self._stand_ins),
            has_positions=self.has_positions,
            make_macros=_make_macros if self.lacks_views else None,
        )

    def before_change(self, rows: Lazy) -> None:
        """Have some rows fetched before this process next writes to the database."""
        with _lazy_lock:
            _lazy[rows] = self._key

    @contextmanager
    def writing(self, *, may_create: bool = False, may_wipe: bool = False) -> Iterator[Session]:
        """One transaction, in which the file is first brought up to date. A file that it creates
        appears only if it succeeds."""
        change = self._writing(may_create, may_wipe)
        if self.path:  # a temporary database may be closed before the command ends
            change = staging.until_the_end(change, is_transaction=True)
        with change as session:
            yield session

    def wipe_at_the_end(self) -> None:
        """Within a `writing` that `may_wipe`: leave no byte of what it deletes in the file."""
        self._must_wipe = True

    @contextmanager
    def _writing(self, may_create: bool, may_wipe: bool) -> Iterator[Session]:
        with thread_locks.writing(self._key):
            with _lazy_lock:
                waiting = [rows for rows, key in _lazy.items() if key == self._key]
            for rows in waiting:
                rows._fetch_before_change()
            try:
                change = (
                    self._writing_file(may_create, may_wipe) if self.path else self._transaction()
                )
                with change as session:
                    yield session
                    revision = session.settings().get(REVISION)
                self.revision = revision
            finally:
                self._forget()

    def _forget(self) -> None:
        self.memory = Memory(self._instance.spare_bytes if self._instance else 0)

    @contextmanager
    def _writing_file(self, may_create: bool, may_wipe: bool) -> Iterator[Session]:
        try:
            with self._lock:
                self._is_writing, self._must_wipe = True, False
                self._disconnect()
            with self._on_a_copy_if_needed(may_create, may_wipe) as is_new:
                replacing.waited(lambda: self._connect_for_writing(is_new), self)
                with self._transaction() as session:
                    if not is_new:
                        self._bring_up_to_date(session, formats.stored_version(session, self))
                    yield session
        finally:
            with self._lock:
                self._is_writing = False
                self._disconnect()
                if self._stays_open:
                    with suppress(LockedError, UsageError):  # the next query tries again
                        self._connect_for_reading()

    @contextmanager
    def _on_a_copy_if_needed(self, may_create: bool, may_wipe: bool) -> Iterator[bool]:
        """Gives whether it made the file."""
        file = self._file
        assert file is not None and self.path is not None
        if may_create and not file.resolve().parent.is_dir():
            raise UsageError(
                f"There is no folder named {self.path.parent} to make {self.path.name} in."
            )
        is_served = replacing.is_served(file)
        if not file.exists():
            needs_copy = may_create
        else:
            needs_copy = (may_wipe or replacing.wants_copy(file)) and is_database(file)
        if not needs_copy:
            yield False
            return
        if own_descriptor(file) is not None:
            raise AlreadyOpenError.of(self)
        with replacing.by_a_copy(file, self, lets_others_read=is_served) as draft:
            self._file = draft
            try:
                if is_new := may_create and not draft.exists():
                    blank.write(draft, self._migrate)
                yield is_new
            finally:
                self._file = file
                self._disconnect()
            if self._must_wipe:
                with progress.task("Wiping"):
                    memory = self.allowance.memory_limit or _LOADING_MEMORY
                    wiping.wipe(draft, Allowance(memory, self.allowance.threads), str(self))

    def _bring_up_to_date(self, session: Session, version: int) -> None:
        if version < formats.current_version():
            formats.migrate(session)
        if session.settings().get(definitions.HASH_SETTING) != definitions.package_hash():
            _install_sql(session)
        if version == 1:
            with self.bounded_memory(session):
                index.add_all(session)

    @contextmanager
    def _transaction(self) -> Iterator[Session]:
        with plain_errors(self), self._pool.transaction(MAIN) as connection:
            yield self._session(connection, None, MAIN)

    @contextmanager
    def bounded_memory(self, session: Session) -> Iterator[None]:
        """Stop DuckDB from keeping all that it writes in memory, unless the user set a limit."""
        if self.allowance.memory_limit:
            yield
            return
        limit = session.value("SELECT current_setting('memory_limit')")
        session.run(f"SET memory_limit = '{_LOADING_MEMORY}'")
        yield
        session.run(f"SET memory_limit = {text_literal(limit)}")

    def _opened(self, file: Path | None, *, read_only: bool) -> Instance:
        return Instance(file, self.allowance, read_only=read_only, label=str(self))

    def _connect_as_it_is(self) -> Path:
        """Open the file for reading. Refuses one that is not ours, untouched."""
        if self._file is None:
            raise UsageError(f"The corpus in {self} is closed.")
        if not self._file.exists():
            raise UsageError(f"There is no database named {self}. `colldb load` makes one.")
        if not is_database(self._file):
            raise DataError(f"{self} is not a colldb database. It was left untouched.")
        self._instance = self._opened(self._file, read_only=True)
        with self._connecting() as session:
            self.format_version = formats.stored_version(session, self)
        return self._file

    @contextmanager
    def _connecting(self) -> Iterator[Session]:
        try:
            with plain_errors(self), self._pool.connection(MAIN) as connection:
                yield Session(connection, self)
        except BaseException:
            self._disconnect()
            raise

    def _connect_for_reading(self) -> None:
        file = self._connect_as_it_is()
        assert self._instance is not None
        with self._connecting() as session:
            settings, tables = session.settings(), formats.added_tables(self.format_version)
            self.revision = settings.get(REVISION)
            is_current = settings.get(definitions.HASH_SETTING) == definitions.package_hash()
            if tables is None:
                self._go_on_with_a_copy(file, self._instance)
            elif tables or not is_current:
                session.run(f"{tables} SELECT 1")  # `languages` may be among them
                sides = languages.each(session)
                self._stand_ins = {side.schema: older.StandIns.of(side, tables) for side in sides}
        if tables != "" or not is_current:
            self._drop_connections()  # its connection has seen the file as it is
        self._forget()

    def _go_on_with_a_copy(self, file: Path, original: Instance) -> None:
        migrate = Storage(self.path, self.allowance)._migrate
        copy = older.migrated_copy(file, str(self), migrate, self._beneath)
        self._instance = self._opened(copy, read_only=True)
        self._beneath.callback(original.close)  # its lock keeps writers out, as for any other file
        self._is_copy = True
        # Where an open file can be deleted, not even a killed process then leaves it behind.
        shutil.rmtree(copy.parent, ignore_errors=True)

    def _connect_for_writing(self, is_new: bool) -> bool:
        assert self._file is not None
        found = drafts.identity(self._file)
        try:
            if not is_new:
                self._connect_as_it_is()
                self._disconnect()
            self._instance = self._opened(self._file, read_only=False)
        finally:
            if drafts.identity(self._file) != found:
                self._disconnect()
                raise LockedError(f"{self} was replaced by another program meanwhile. Try again.")
        return True

    def _migrate(self, file: Path) -> None:
        """Bring a file that nobody else has up to date, or make an empty one."""
        is_new = not file.exists()
        self._instance = self._opened(file, read_only=False)
        try:
            with self._transaction() as session:
                if is_new:
                    formats.create_tables(session)
                self._bring_up_to_date(session, formats.stored_version(session, self))
        finally:
            self._disconnect()

    def _disconnect(self) -> None:
        self._drop_connections()
        self._stand_ins, self._is_copy = {}, False
        with self._beneath:
            if self._instance is not None:
                instance, self._instance = self._instance, None
                self._forget()
                instance.close()

    def _connection(self, schema: str) -> duckdb.DuckDBPyConnection:
        if self._instance is None:
            raise UsageError(f"The corpus in {self} is closed.")
        preamble = "" if schema == MAIN else use(schema)
        if self._stand_ins:
            preamble += self._stand_ins[schema].script()
        return self._instance.cursor(preamble)


def _install_sql(session: Session) -> None:
    definitions.install_macros(session)
    for side in languages.each(session):
        languages.create_views(side, are_public=True)


def _make_macros(query: str, connection: Connection) -> None:
    """Give a connection temporary copies of those that a query needs. To install all of them takes
    longer than most queries do."""
    present = {"beta_quantile", *definitions.views(), *connection.macros}
    if lacking := definitions.temporary_copies(query, present):
        connection.native.execute("\n".join(lacking.values()))
        connection.macros.update(lacking)

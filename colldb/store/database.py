"""Opens, creates and locks a database."""

import os
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import duckdb
import pyarrow as pa
from duckdb_sqlalchemy import ConnectionWrapper
from sqlalchemy import Engine, QueuePool, create_engine

from colldb.errors import DataError, LockedError, UsageError
from colldb.options import Resources
from colldb.store import confinement, definitions, formats, index, metadata, vectors
from colldb.store.failures import explained
from colldb.store.quantiles import BetaQuantile
from colldb.store.session import Session, Statement, text_literal

LOCK_PATIENCE_SECONDS = 5.0
_LOADING_MEMORY = "1GB"


def is_database(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(12)[8:] == b"DUCK" and path.stat().st_size >= 4096
    except OSError as error:
        raise DataError(f"{path} cannot be read: {error.strerror}.") from error


class Database:
    """A colldb file, which is held read-only except inside `writing`; or, with no path, a
    temporary database in memory."""

    def __init__(self, path: Path | None, resources: Resources) -> None:
        self.path = path
        self.resources = resources
        self._root: duckdb.DuckDBPyConnection | None = None
        self._shadowing = ""
        self._beta_quantile = BetaQuantile()
        self.lacks_views = self.lacks_index = path is None
        self.is_confined = False
        self._engine = create_engine(
            "duckdb://", creator=self._connection, poolclass=QueuePool, max_overflow=-1
        )

    def __str__(self) -> str:
        return str(self.path or "the temporary database")

    @classmethod
    def open(cls, path: Path, resources: Resources) -> Self:
        database = cls(path, resources)
        database._open_for_reading(any_format=False)
        return database

    @classmethod
    def temporary(cls, resources: Resources) -> Self:
        database = cls(None, resources)
        database._connect(read_only=False)
        with database._transaction() as session:
            formats.create_tables(session)
            definitions.install_macros(session)
            metadata.create_view(session)
            vectors.create_view(session)
        return database

    @classmethod
    def create(cls, path: Path, resources: Resources) -> None:
        """Make an empty database. It appears whole or not at all."""
        if not path.parent.is_dir():
            raise UsageError(f"There is no folder named {path.parent} to make {path.name} in.")
        draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}")
        try:
            with cls(draft, resources).writing(is_new=True):
                pass
            draft.rename(path)
        finally:
            delete(draft)

    @property
    def is_open(self) -> bool:
        return self._root is not None

    @property
    def engine(self) -> Engine:
        self.complete()
        return self._engine

    def indexed(self) -> Self:
        """Give a temporary database its index, which a ranking of all pairs does without."""
        if self.lacks_index:
            with self._transaction() as session:
                index.add(session, 1)
            self.lacks_index = False
        return self

    def complete(self) -> None:
        """Give a temporary database its views, which only users' own SQL needs."""
        if self.lacks_views:
            self.lacks_views = False
            with self._transaction() as session:
                definitions.install_views(session)
                metadata.refresh(session)

    def confine(self) -> None:
        """From now on, no query reaches another file or changes a setting."""
        assert self._root is not None
        with explained(self):
            self._root.execute(confinement.SETTINGS)
        self.is_confined = True

    def close(self) -> None:
        self._engine.dispose()
        if self._root is not None:
            root, self._root = self._root, None
            with explained(self), closing(root):
                self._beta_quantile.remove(root)

    @contextmanager
    def session(self) -> Iterator[Session]:
        """A connection for reading. A closed file is opened for as long as that lasts."""
        if not self.is_open and self.path:
            visitor = Database.open(self.path, self.resources)
            try:
                with visitor.session() as session:
                    yield session
            finally:
                visitor.close()
            return
        with explained(self), self._engine.connect() as connection:
            yield Session(connection, self)

    def rows(self, statement: Statement, **values: object) -> list[tuple[Any, ...]]:
        with self.session() as session:
            return session.rows(statement, **values)

    def value(self, statement: Statement, **values: object) -> Any:
        with self.session() as session:
            return session.value(statement, **values)

    def settings(self) -> dict[str, str]:
        with self.session() as session:
            return session.settings()

    def table(self, statement: Statement) -> pa.Table:
        return pa.Table.from_batches(self.batches(statement))

    def batches(self, statement: Statement) -> Iterator[pa.RecordBatch]:
        with self.session() as session:
            yield from session.batches(statement)

    @contextmanager
    def writing(self, *, is_new: bool = False) -> Iterator[Session]:
        """One transaction, in which the file is first brought up to date."""
        if self.path is None:
            with self._transaction() as session:
                yield session
            return
        was_open = self.is_open
        if not (was_open or is_new):
            self._open_for_reading(any_format=True)  # refuses a file that is not ours, untouched
        self.close()
        try:
            self._connect_for_writing()
            with self._transaction() as session:
                if is_new or formats.stored_version(session, self) < formats.current_version():
                    formats.migrate(session.connection)
                if session.settings().get(definitions.HASH_SETTING) != definitions.package_hash():
                    definitions.install_macros(session)
                    metadata.create_view(session)
                    vectors.create_view(session)
                    definitions.install_views(session)
                    metadata.refresh(session)
                yield session
        finally:
            self.close()
            if was_open:
                with suppress(LockedError, UsageError):
                    self._open_for_reading(any_format=False)

    @contextmanager
    def _transaction(self) -> Iterator[Session]:
        with explained(self), self._engine.begin() as connection:
            yield Session(connection, self)

    @contextmanager
    def bounded_memory(self, session: Session) -> Iterator[None]:
        """Stop DuckDB from keeping all that it writes in memory, unless the user set a limit."""
        if self.resources.memory_limit:
            yield
            return
        limit = session.value("SELECT current_setting('memory_limit')")
        session.run(f"SET memory_limit = '{_LOADING_MEMORY}'")
        yield
        session.run(f"SET memory_limit = {text_literal(limit)}")

    def _open_for_reading(self, any_format: bool) -> None:
        assert self.path is not None
        if not self.path.exists():
            raise UsageError(f"There is no database named {self}. `colldb load` makes one.")
        if not is_database(self.path):
            raise DataError(f"{self} is not a colldb database. It was left untouched.")
        self._connect(read_only=True)
        try:
            with self.session() as session:
                version = formats.stored_version(session, self)
                if version < formats.current_version() and not any_format:
                    raise UsageError(f"{self} has an older format. Run: colldb upgrade {self}")
                stored_hash = session.settings().get(definitions.HASH_SETTING)
        except BaseException:
            self.close()
            raise
        if stored_hash != definitions.package_hash() and not any_format:
            self._shadowing = definitions.shadowing_script()
            self._engine.dispose()

    def _connect_for_writing(self) -> None:
        """A reader such as the web service lets go after a moment, so wait for it."""
        deadline = time.monotonic() + LOCK_PATIENCE_SECONDS
        while True:
            try:
                return self._connect(read_only=False)
            except LockedError as error:
                if time.monotonic() > deadline or "this program" in str(error):
                    raise
                time.sleep(0.1)

    def _connect(self, *, read_only: bool) -> None:
        # A reader passes no configuration, so that users' own read-only connections can coexist.
        config: dict[str, Any] = {} if read_only else {"storage_compatibility_version": "v1.4.0"}
        # An absolute path, as DuckDB gives names like `md:x` and `:memory:` a meaning.
        name = str(self.path.absolute()) if self.path else ":memory:"
        self._shadowing = ""
        with explained(self):
            self._root = duckdb.connect(name, read_only=read_only, config=config)
        try:
            with explained(self):
                self._beta_quantile.register(self._root)
                self._configure(self._root)
        except BaseException:
            self.close()
            raise

    def _configure(self, root: duckdb.DuckDBPyConnection) -> None:
        root.execute("SET autoinstall_known_extensions = false")
        root.execute("SET write_buffer_row_group_count = 1")
        # Two readers of one file would otherwise spill into the same folder beside it.
        spill = Path(tempfile.gettempdir(), f"colldb-{uuid.uuid4().hex}")
        with suppress(duckdb.NotImplementedException):  # another reader in this process has spilt
            root.execute(f"SET temp_directory = {text_literal(os.fspath(spill))}")
        if self.resources.threads:
            root.execute(f"SET threads = {self.resources.threads:d}")
        if limit := self.resources.memory_limit:
            try:
                root.execute(f"SET memory_limit = {text_literal(limit)}")
            except (duckdb.ParserException, duckdb.InvalidInputException) as error:
                raise UsageError(f"--memory-limit takes a size like 2GB, not {limit!r}.") from error

    def _connection(self) -> ConnectionWrapper:
        if self._root is None:
            raise UsageError(f"The corpus in {self} is closed.")
        cursor = self._root.cursor()
        cursor.execute("SET enable_progress_bar = false")
        if self._shadowing:
            cursor.execute(self._shadowing)
        cursor.execute(self._beta_quantile.macro)  # last, as the script has one of that name too
        return ConnectionWrapper(cursor)


def delete(path: Path) -> None:
    """Remove a database file and its log."""
    path.unlink(missing_ok=True)
    path.with_name(path.name + ".wal").unlink(missing_ok=True)

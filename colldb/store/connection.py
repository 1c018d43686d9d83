"""A DuckDB instance on one file or in memory, with colldb's settings where they are its to make."""

import os
import tempfile
import uuid
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from colldb.errors import UsageError, flag
from colldb.runtime import leaving
from colldb.runtime.progress import notice
from colldb.store import locks
from colldb.store.expressions import text_literal
from colldb.store.failures import AlreadyOpenError, plain_errors
from colldb.store.quantiles import BetaQuantile

_HAS_LIMIT = (
    "SELECT format_bytes(parse_formatted_bytes($1)::BIGINT) = current_setting('memory_limit')"
)
_SPARE = """
SELECT least(try(parse_formatted_bytes(current_setting('memory_limit'))) // 4, 2e9)::BIGINT
"""


class Allowance(NamedTuple):
    """What DuckDB may use. None leaves its own default."""

    memory_limit: str | None = None
    threads: int | None = None


class Instance:
    def __init__(
        self, path: Path | None, allowance: Allowance, *, read_only: bool, label: str
    ) -> None:
        self._path, self._label = path, label
        self._beta_quantile = BetaQuantile()
        self._is_reader = read_only
        with locks.opening:
            with plain_errors(self._label):
                self.root = self._connect()
                self._beta_quantile.register(self.root)
            try:
                with plain_errors(self._label):
                    self._configure(allowance)
                    # For what colldb itself keeps between queries.
                    self.spare_bytes: int = self.root.execute(_SPARE).fetchall()[0][0]
            except BaseException:
                self.close()
                raise

    def _connect(self) -> duckdb.DuckDBPyConnection:
        if self._path is None:
            return duckdb.connect(":memory:")
        # An absolute path, as DuckDB gives names like `md:x` and `:memory:` a meaning.
        name = str(self._path.absolute())
        if not self._is_reader:
            # With the prefix, DuckDB sees that this process has the file before it opens it.
            config: dict[str, Any] = {"storage_compatibility_version": "v1.4.0"}
            return duckdb.connect(f"duckdb:{name}", config=config)
        if locks.is_being_written_here(self._path):
            raise AlreadyOpenError.of(self._label)
        # With no prefix and no configuration, a reader shares the instance of users' own.
        return duckdb.connect(name, read_only=True)

    def _configure(self, allowance: Allowance) -> None:
        """Settings hold for all of an instance's connections, so only the first makes any."""
        root = self.root
        if root.execute("FROM duckdb_connection_count()").fetchall() != [(1,)]:
            self._say_what_is_not_set(allowance)
            return
        # Two readers of one file would otherwise spill into the same folder beside it.
        spill = Path(tempfile.gettempdir(), f"colldb-{uuid.uuid4().hex}")
        leaving.scratch_folders[self] = spill
        root.execute(f"SET temp_directory = {text_literal(os.fspath(spill))}")
        root.execute("SET autoinstall_known_extensions = false")
        if not self._is_reader:
            root.execute("SET write_buffer_row_group_count = 1")
            # A large change then goes straight into the file, and not through the log first.
            root.execute("SET checkpoint_threshold = '1MB'")
        if allowance.threads:
            root.execute(f"SET threads = {allowance.threads:d}")
        if allowance.memory_limit:
            self._with_limit(
                f"SET memory_limit = {text_literal(allowance.memory_limit)}", allowance
            )

    def _say_what_is_not_set(self, allowance: Allowance) -> None:
        unset = []
        threads = self.root.execute("SELECT current_setting('threads')").fetchall()[0][0]
        if allowance.threads not in (None, threads):
            unset.append(flag("threads"))
        limit = allowance.memory_limit
        if limit and self._with_limit(_HAS_LIMIT, allowance, limit) != [(True,)]:
            unset.append(flag("memory_limit"))
        if unset:
            notice(
                f"{self._label} is already open in this program, and that connection's settings "
                f"hold, in place of {' and '.join(unset)}."
            )

    def _with_limit(self, query: str, allowance: Allowance, *values: str) -> list[Any]:
        try:
            return self.root.execute(query, values or None).fetchall()
        except (duckdb.ParserException, duckdb.InvalidInputException) as error:
            raise UsageError(
                f"{flag('memory_limit')} takes a size like 2GB, not {allowance.memory_limit!r}."
            ) from error

    def cursor(self, preamble: str = "") -> duckdb.DuckDBPyConnection:
        with locks.opening:
            cursor = self.root.cursor()
        cursor.execute("SET enable_progress_bar = false")
        if preamble:
            cursor.execute(preamble)
        cursor.execute(self._beta_quantile.macro)  # last, as the preamble has one of that name too
        return cursor

    def close(self) -> None:
        with locks.opening:
            with plain_errors(self._label), closing(self.root):
                self._beta_quantile.remove(self.root)
            if self._path and self._is_reader:
                locks.restore_read_lock(self._path)

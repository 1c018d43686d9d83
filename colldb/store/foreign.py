"""Reads a user's own DuckDB file, which need not be a corpus."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa

from colldb.errors import UsageError, flag
from colldb.store import locks
from colldb.store.expressions import quoted, text_literal
from colldb.store.failures import plain_errors

_MEMORY = "1GB"  # or DuckDB would keep all that it has read
_VECTOR = 2048  # rows, which DuckDB holds at once in any case
_TABLES = """
SELECT table_schema, table_name, table_schema = 'main' FROM information_schema.tables
WHERE table_catalog = current_database() ORDER BY 3 DESC, 1, 2
"""


class DuckFile:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection

    quoted = staticmethod(quoted)

    def tables(self) -> list[tuple[str, str, bool]]:
        return self._connection.execute(_TABLES).fetchall()

    def rows(self, query: str) -> Iterator[tuple[list[str], list[pa.Array]]]:
        kinds = [statement.type for statement in self._connection.extract_statements(query)]
        if kinds != [duckdb.StatementType.SELECT]:
            raise UsageError(f"{flag('input_query')} takes one SELECT: colldb only reads a source.")
        rows = self._connection.sql(query)
        columns = [_plain(f"#{at}", kind.id) for at, kind in enumerate(rows.types, 1)]
        with rows.project(", ".join(columns)).to_arrow_reader(_VECTOR) as batches:
            yield rows.columns, batches.schema.empty_table().columns
            for batch in batches:
                yield rows.columns, batch.columns


def _plain(column: str, kind: str) -> str:
    """SQL for a column's values in a type that Arrow and Python have too."""
    if kind in ("double", "blob"):
        return column
    if kind == "float":  # or 0.1 would be 0.10000000149
        return f"{column}::VARCHAR::DOUBLE"
    if kind.startswith("timestamp"):
        return f"CASE WHEN isfinite({column}) THEN {column} END"
    if kind == "date":
        return f"CASE WHEN isfinite({column}) THEN {column}::VARCHAR END"
    is_nested = kind in ("list", "array", "struct", "map")
    return f"to_json({column})::VARCHAR" if is_nested else f"{column}::VARCHAR"


@contextmanager
def opened(path: Path, memory_limit: str | None) -> Iterator[DuckFile]:
    """Where this program has the file open already, its instance and its settings serve."""
    with plain_errors(path), tempfile.TemporaryDirectory(prefix="colldb-") as spill:
        with locks.opening:
            is_reader = not locks.is_being_written_here(path)
            connection = duckdb.connect(str(path.absolute()), read_only=is_reader)
        try:
            with closing(connection):
                if connection.execute("FROM duckdb_connection_count()").fetchall() == [(1,)]:
                    connection.execute(
                        f"SET temp_directory = {text_literal(spill)};"
                        f"SET memory_limit = {text_literal(memory_limit or _MEMORY)};"
                        "SET autoinstall_known_extensions = false"
                    )
                connection.execute("SET enable_progress_bar = false; BEGIN TRANSACTION READ ONLY")
                yield DuckFile(connection)
        finally:
            if is_reader:
                with locks.opening:
                    locks.restore_read_lock(path)

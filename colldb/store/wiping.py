"""Rids a database file of the bytes of deleted rows, which DuckDB never overwrites by itself."""

import shutil
from contextlib import closing
from pathlib import Path

from colldb.store.connection import Allowance, Instance
from colldb.store.expressions import text_literal
from colldb.store.failures import plain_errors

_STORAGE = "SELECT tags['storage_version'] FROM duckdb_databases() WHERE database_name = 'worn'"


def wipe(draft: Path, allowance: Allowance, label: str) -> None:
    """Put a new file in a closed draft's place, with all its tables, views, macros and indexes."""
    fresh = draft.with_name("fresh" if draft.name != "fresh" else "new")
    with (
        closing(Instance(None, allowance, read_only=False, label=label)) as instance,
        plain_errors(label),
    ):
        run = instance.root.execute
        run("SET enable_progress_bar = false")
        run(f"ATTACH {text_literal(str(draft))} AS worn (TYPE duckdb, READ_ONLY)")
        storage = text_literal(run(_STORAGE).fetchall()[0][0].removesuffix("+"))
        run(f"ATTACH {text_literal(str(fresh))} AS fresh (TYPE duckdb, STORAGE_VERSION {storage})")
        shutil.copymode(draft, fresh)
        run("USE worn; COPY FROM DATABASE worn TO fresh; CHECKPOINT fresh")
    fresh.replace(draft)

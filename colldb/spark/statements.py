"""Runs the Spark SQL files of this folder."""

from pathlib import Path
from typing import Any


def query(session: Any, name: str, tables: dict[str, Any], **values: object) -> Any:
    """A file's data frame. In it, `{name}` is one of the tables, and `:name` one of the values."""
    text = Path(__file__).with_name(f"{name}.sql").read_text("utf-8")
    return session.sql(text, values or None, **tables)

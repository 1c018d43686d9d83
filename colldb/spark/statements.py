"""Runs the Spark SQL files of this folder."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


@contextmanager
def querying(session: Any, frame: Any) -> Iterator[Callable[..., Any]]:
    """Gives a function from a file's name and its `:values` to the file's result. In the files,
    `IDENTIFIER(:source)` is the frame. What Spark has cached of it is freed at the end."""
    view = f"colldb_{uuid.uuid4().hex}"

    def query(name: str, **values: object) -> Any:
        text = Path(__file__).with_name(f"{name}.sql").read_text("utf-8")
        return session.sql(text, {"source": view, **values})

    frame.createTempView(view)
    try:
        yield query
    finally:
        session.catalog.dropTempView(view)

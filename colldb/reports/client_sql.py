"""A query from a client of the service: one SELECT, whose errors quote the client's own lines."""

import re
import uuid
from collections.abc import Iterator

import pyarrow as pa

from colldb.errors import UsageError
from colldb.store.database import Database

_INDENT = 100  # more than the length of the wrapper's first line
_EXCERPT = re.compile(r"\n\nLINE (\d+): (.*)\n( *\^+)$")
_ONE_SELECT = "This service runs one SELECT at a time, and no other kind of statement."


def wrapped(text: str, command: str = "") -> str:
    """DuckDB's query() takes one SELECT, and nothing else. It finds an error at some offset in its
    argument, but quotes what stands at that offset in the whole statement. So the text starts at
    the same offset in both, on the statement's second line."""
    quote = f"$q{uuid.uuid4().hex}$"
    opening = f"{command} FROM query(repeat(' ', {_INDENT}) || {quote}"
    return f"{opening.rjust(_INDENT)}\n{text}\n{quote})"


def batches(database: Database, text: str) -> Iterator[pa.RecordBatch]:
    """On one thread, rows whose order the query leaves open come alike each time, so pages fit
    together. The setting ends when the confined database is closed."""
    database.rows("SET threads = 1")
    try:
        yield from _streamed(database, text)
    except UsageError as error:
        if "Expected a single SELECT" in (message := error.args[0]):
            raise UsageError(_ONE_SELECT) from error
        raise UsageError(_EXCERPT.sub(lambda found: _own(found, text), message)) from error


def _streamed(database: Database, text: str) -> Iterator[pa.RecordBatch]:
    try:
        yield from database.batches(wrapped(text))
    except UsageError:
        database.rows(wrapped(text, "DESCRIBE"))  # a stream does not say where a name is wrong
        raise


def _own(excerpt: re.Match[str], text: str) -> str:
    """The excerpt under the client's number for the line, or nothing if the line is ours."""
    line = int(excerpt[1]) - 1
    if not 1 <= line <= len(text.splitlines()):
        return ""
    shift = len(excerpt[1]) - len(str(line))  # as from 10 to 9
    return f"\n\nLINE {line}: {excerpt[2]}\n{excerpt[3][shift:]}"

"""What a user's query may be, and how a cursor's rows are fetched.

Each engine is also told to write nothing. These checks keep a query from undoing that.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from colldb.errors import UsageError, flag
from colldb.readers.tables.rows import Columns

_COMMENT = r"--[^\r\n]*|/\*.*?\*/"
_QUOTED = re.compile(rf"""'[^']*'|"[^"]*"|{_COMMENT}""", re.DOTALL)
_READS = re.compile(r"[\s(]*(select|with|values|table|from|unpivot)\b", re.IGNORECASE)
# With these, engines disagree on where a string or a comment ends.
_DOUBTFUL = re.compile(r"[\\$#`\[]|/\*|--\S|\bq'", re.IGNORECASE)
_WRITES = re.compile(
    r"\b(insert|update|delete|merge|into|create|alter|drop|truncate|grant|revoke|exec|execute"
    r"|commit)\b",
    re.IGNORECASE,
)
_BATCH_CHARACTERS = 4_000_000
_MOST_ROWS = 5_000


def _refusal(more: str = "") -> UsageError:
    return UsageError(f"{flag('input_query')} takes one SELECT: colldb only reads a source.{more}")


def one_select(query: str) -> str:
    """Less its last semicolon, and any comment after that."""
    if not _READS.match(_QUOTED.sub(" ", query)):
        raise _refusal()
    uncommented = _QUOTED.sub(lambda m: m[0] if m[0][0] in "'\"" else " " * len(m[0]), query)
    if uncommented.rstrip().endswith(";"):
        query = query[: len(uncommented.rstrip("; \t\r\n"))]
    return query.strip()


def check_for_a_server(query: str, *, can_refuse_writes: bool) -> None:
    """Unlike SQLite and DuckDB, a server may run several statements, and the first could end the
    transaction that only reads."""
    bare = _QUOTED.sub(" ", query)
    if ";" in bare.rstrip().removesuffix(";"):
        raise _refusal()
    if _DOUBTFUL.search(query):
        if ";" in query:
            raise _refusal(" Write this one with no semicolon, even in a string or a comment.")
        bare = query
    if not can_refuse_writes and (word := _WRITES.search(bare)):
        raise _refusal(f" Write this one without the word {word[0]}, or read a view.")


def fetched(names: Sequence[str], fetch: Callable[[int], Sequence[Any]]) -> Iterator[Columns]:
    """The longer the rows turn out to be, the fewer are fetched at once."""
    yield names, [()] * len(names)
    size = 16
    while rows := fetch(size):
        yield names, list(zip(*rows, strict=True))
        sample = rows[:: len(rows) // 50 + 1]
        length = sum(len(v) for row in sample for v in row if isinstance(v, str | bytes)) + 1
        size = min(4 * size, _MOST_ROWS, _BATCH_CHARACTERS * len(sample) // length + 1)

"""Rows that Python hands to a query, such as a search's hits."""

from collections.abc import Callable, Iterable
from itertools import count
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from sqlalchemy import FromClause
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql import ClauseElement

from colldb.errors import UsageError

MOST_PRINTED_VALUES = 20_000_000
_TYPES = {
    "bool": "BOOLEAN",
    "int8": "TINYINT",
    "int16": "SMALLINT",
    "int32": "INTEGER",
    "int64": "BIGINT",
    "double": "DOUBLE",
    "string": "VARCHAR",
    "date32[day]": "DATE",
    "timestamp[us]": "TIMESTAMP",
}
_numbers = count()  # rows may be worked out by a query that is itself supplied, on one connection


class Supplied(FromClause):
    """In a FROM clause. The rows are worked out just before the query runs, in one part or more.
    Where the query is printed for another client, `in_sql` stands in their place, or else they are
    written out."""

    inherit_cache = False
    named_with_column = False

    def __init__(
        self,
        parts: Callable[[], Iterable[pa.Table]],
        in_sql: Callable[[], ClauseElement] | None = None,
    ) -> None:
        self.parts, self.in_sql = parts, in_sql

    @property
    def _from_objects(self) -> list[FromClause]:
        return [self]


def supplied_to(compiled: Any) -> dict[str, Supplied]:
    """What a compiled statement needs, by the names that it reads them under."""
    return vars(compiled).setdefault("supplied", {})


@compiles(Supplied)
def _render(rows: Supplied, compiler: Any, **how: Any) -> str:
    if not how.get("literal_binds"):
        name = f"supplied_{next(_numbers)}"
        supplied_to(compiler)[name] = rows
        return name
    if rows.in_sql is None:
        return f"({_written_out(rows.parts())})"
    query = rows.in_sql().compile(dialect=compiler.dialect, compile_kwargs={"literal_binds": True})
    return f"({query})"


def _written_out(parts: Iterable[pa.Table]) -> str:
    kept, values = [], 0
    for part in parts:
        kept.append(part)
        if (values := values + part.num_rows * part.num_columns) > MOST_PRINTED_VALUES:
            raise UsageError(
                f"As SQL, this query would list more than {MOST_PRINTED_VALUES:,} numbers for its "
                "hits, which is the limit. Ask for less, or save the rows."
            )
    rows = pa.concat_tables(kept)
    columns = (f'{_unnested(rows[name])} AS "{name}"' for name in rows.column_names)
    return f"SELECT {', '.join(columns)}"


def _unnested(values: pa.ChunkedArray) -> str:
    if pa.types.is_string(values.type) or pa.types.is_temporal(values.type):
        texts = pc.replace_substring(values.cast(pa.string()), "'", "''").to_pylist()
        listed = ", ".join("NULL" if text is None else f"'{text}'" for text in texts)
        return f"unnest([{listed}]::{_TYPES[str(values.type)]}[])"
    kind = _TYPES[str(values.type.value_type)] + "[]" if pa.types.is_list(values.type) else ""
    # As one string, which a parser reads much sooner than so many numbers.
    listed = str(values.to_pylist()).replace("None", "NULL").replace(" ", "")
    return f"unnest('{listed}'::{kind or _TYPES[str(values.type)]}[])"

"""Rows that Python hands to a query, such as a search's hits."""

from collections.abc import Callable, Iterable

import pyarrow as pa
import pyarrow.compute as pc

from colldb.errors import UsageError
from colldb.store.expressions import Clause, Writer
from colldb.store.queries import FromClause

MOST_PRINTED_VALUES = 20_000_000
TYPES = {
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


class Supplied(FromClause):
    """In a FROM clause. The rows are worked out just before the query runs, in one part or more.
    Where the query is printed for another client, `in_sql` stands in their place, or else they are
    written out."""

    def __init__(
        self,
        parts: Callable[[], Iterable[pa.Table]],
        in_sql: Callable[[], Clause] | None = None,
    ) -> None:
        super().__init__()
        self.tables, self.in_sql = parts, in_sql

    def written(self, writer: Writer) -> str:
        if writer.is_printing:
            return f"({self.in_sql() if self.in_sql else _written_out(self.tables())})"
        return writer.rows(self)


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
        return f"unnest([{listed}]::{TYPES[str(values.type)]}[])"
    kind = TYPES[str(values.type.value_type)] + "[]" if pa.types.is_list(values.type) else ""
    # As one string, which a parser reads much sooner than so many numbers.
    listed = str(values.to_pylist()).replace("None", "NULL").replace(" ", "")
    return f"unnest('{listed}'::{kind or TYPES[str(values.type)]}[])"

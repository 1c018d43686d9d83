"""What `explain` gives: a row a fact."""

from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import IO

import pyarrow as pa

from colldb.export import explanation
from colldb.export.explanation import Fact
from colldb.results.rows import Result
from colldb.store.database import Database
from colldb.store.session import Statement

__all__ = ["Explanation", "Fact"]

_TYPES = (pa.string(), pa.string(), pa.float64(), pa.string(), pa.string())


class Explanation(Result):
    """The rows are `section, item, value, detail, worked`. `sql` gives the pair's scores."""

    def __init__(
        self,
        database: Database,
        query: Statement,
        facts: Sequence[Fact],
        *,
        words: tuple[str, str],
        caption: str,
        hints: list[str],
    ) -> None:
        super().__init__(database, query, caption=caption)
        self._hints = hints
        self.words = words
        self._facts = [*facts, Fact("sql", "query", None, self.sql)]
        rows = [f._replace(value=f.value and float(f.value))._asdict() for f in self._facts]
        self._table = pa.Table.from_pylist(rows, pa.schema(zip(Fact._fields, _TYPES, strict=True)))

    def section(self, name: str) -> dict[str, float | None]:
        """Each item's value: `section("measures")["pmi"]`."""
        return {fact.item: fact.value for fact in self._facts if fact.section == name}

    def _in_shape(self, query: str) -> str:
        return query  # its columns are not those of the facts

    def _write(self, stream: IO[bytes], kind: str, path: Path | None) -> None:
        if kind == "table" and self._shape.names is None:
            stream.write(f"{self!r}\n".encode())
        else:
            super()._write(stream, kind, path)

    def __repr__(self) -> str:
        if self._shape.names is not None:
            return super().__repr__()
        return explanation.text(self.words, self.caption, self._facts, self._shape.digits)

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"

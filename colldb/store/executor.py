"""What a query needs of a database, whether or not it runs inside a change."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from colldb.runtime.waiting import Done, Item
from colldb.store.expressions import Clause
from colldb.store.memory import Memory

MAIN = "main"  # the schema of a corpus's one language, or of its source language


@dataclass(frozen=True)
class UserQuery:
    """A user's SQL, with the values of its parameters and the tables that it brings along."""

    text: str
    params: dict[str, Any] | list[Any] | None
    tables: Mapping[str, pa.Table]


Statement = str | Clause | UserQuery


class SqlExecutor(ABC):
    """A database, or a session in one, in one of its languages."""

    schema: str  # of that language's tables

    @property
    @abstractmethod
    def has_positions(self) -> bool:
        """Whether the index is filled. If not, a search must read the blocks."""

    @property
    @abstractmethod
    def _memory(self) -> Memory: ...

    @abstractmethod
    def rows(self, statement: Statement, **values: object) -> list[tuple[Any, ...]]: ...

    @abstractmethod
    def table(self, statement: Statement, **values: object) -> pa.Table: ...

    def value(self, statement: Statement, **values: object) -> Any:
        """The first column of the first row, or None."""
        found = self.rows(statement, **values)
        return found[0][0] if found else None

    @property
    def spare_bytes(self) -> int:
        """How much can be `remembered`."""
        return self._memory.most_bytes

    def remembered(self, key: Hashable, work_out: Callable[[], Done]) -> Done:
        """A value that is kept while the database is open and unchanged, if there is room."""
        return self._memory.get((self.schema, key), work_out)

    def facts(self, query: str, **values: Hashable) -> list[tuple[Any, ...]]:
        """The few rows of a query that many calls ask."""
        return self.remembered((query, *values.items()), lambda: self.rows(query, **values))

    def settings(self) -> dict[str, str]:
        return dict(self.facts("SELECT name, value FROM settings"))

    def each(self, work: Callable[[Item], Done], items: Iterable[Item]) -> Iterator[Done]:
        """`map`, for work that reads the database. One connection does one thing at a time."""
        return map(work, items)

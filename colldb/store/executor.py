"""What a query needs of a database, whether or not it runs inside a change."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, Protocol

import pyarrow as pa

from colldb.runtime.waiting import Done, Item
from colldb.store.memory import Kept
from colldb.store.session import Statement


class SqlExecutor(Protocol):
    """A database, or a session in one."""

    @property
    def has_positions(self) -> bool: ...

    @property
    def spare_bytes(self) -> int: ...

    def rows(self, statement: Statement, **values: object) -> list[tuple[Any, ...]]: ...

    def value(self, statement: Statement, **values: object) -> Any: ...

    def table(self, statement: Statement, **values: object) -> pa.Table: ...

    def facts(self, query: str, **values: Hashable) -> list[tuple[Any, ...]]: ...

    def remembered(self, key: Hashable, work_out: Callable[[], Kept]) -> Kept: ...

    def each(self, work: Callable[[Item], Done], items: Iterable[Item]) -> Iterator[Done]: ...

    def settings(self) -> dict[str, str]: ...

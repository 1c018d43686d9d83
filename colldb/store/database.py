"""A database, in one of its languages: what a report reads, and a change writes."""

import os
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pyarrow as pa

from colldb.runtime.waiting import Done, Item, ahead
from colldb.store import languages, thread_locks
from colldb.store.connection import Allowance
from colldb.store.executor import MAIN, SqlExecutor
from colldb.store.memory import Memory
from colldb.store.session import Session, Statement
from colldb.store.storage import Storage

if TYPE_CHECKING:
    from sqlalchemy import Engine

_MOST_THREADS = 4


class Database(SqlExecutor):
    """Any number of threads may use it. The other languages of a parallel corpus share its
    `storage`, and so are opened, changed and closed with it."""

    def __init__(self, storage: Storage, schema: str = MAIN) -> None:
        self.storage, self.schema = storage, schema
        self.path, self.allowance = storage.path, storage.allowance

    @classmethod
    def at(cls, path: Path, allowance: Allowance | None = None) -> Self:
        """A file that is opened only for each query or change, and may not exist yet."""
        return cls(Storage(path, allowance))

    @classmethod
    def open(cls, path: Path, allowance: Allowance | None = None) -> Self:
        return cls(Storage(path, allowance).open())

    @classmethod
    def temporary(cls, allowance: Allowance | None = None) -> Self:
        return cls(Storage(None, allowance).open())

    def in_language(self, asked: str, option: str = "lang") -> "Database":
        """Of a parallel corpus. `option` is the one that asked."""
        known = languages.listed(self)
        lang = languages.chosen(asked, known, option, self.name or "the corpus")
        return Database(self.storage, known[lang])

    def __str__(self) -> str:
        return str(self.storage)

    @property
    def name(self) -> str:
        return self.storage.name

    @property
    def has_positions(self) -> bool:
        return self.storage.has_positions

    @property
    def _memory(self) -> Memory:
        return self.storage.memory

    @property
    def engine(self) -> "Engine":
        self.complete()
        return self.storage.engine(self.schema)

    def indexed(self) -> Self:
        if not self.path:
            self.storage.add_index()
        return self

    def complete(self) -> None:
        self.storage.complete()

    def close(self) -> None:
        self.storage.close()

    def reading(self) -> AbstractContextManager[None]:
        return self.storage.reading()

    def session(self) -> AbstractContextManager[Session]:
        return self.storage.session(self.schema)

    @contextmanager
    def writing(self, *, may_create: bool = False, may_wipe: bool = False) -> Iterator[Session]:
        with self.storage.writing(may_create=may_create, may_wipe=may_wipe) as session:
            yield session.in_schema(self.schema)

    @property
    def spare_bytes(self) -> int:
        with self.reading():
            return super().spare_bytes

    def remembered(self, key: Hashable, work_out: Callable[[], Done]) -> Done:
        with self.reading():
            return super().remembered(key, work_out)

    def each(self, work: Callable[[Item], Done], items: Iterable[Item]) -> Iterator[Done]:
        """`map`, on several threads, for work that reads the database."""
        threads = min(self.allowance.threads or os.cpu_count() or 1, _MOST_THREADS)
        rest = iter(items)
        first = list(islice(rest, 2))
        if len(first) < 2 or threads == 1 or self.storage.usual_threads:
            return map(work, chain(first, rest))
        return ahead(thread_locks.under_my_lock(work), chain(first, rest), threads)

    def rows(self, statement: Statement, **values: object) -> list[tuple[Any, ...]]:
        with self.session() as session:
            return session.rows(statement, **values)

    def table(self, statement: Statement, **values: object) -> pa.Table:
        if not isinstance(statement, str):
            return pa.Table.from_batches(self.batches(statement))
        with self.session() as session:
            return session.table(statement, **values)

    def batches(self, statement: Statement) -> Iterator[pa.RecordBatch]:
        with self.session() as session:
            yield from session.batches(statement)

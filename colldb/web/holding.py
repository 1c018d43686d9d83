"""The corpus that a worker has open."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from colldb.corpus import Corpus
from colldb.store import locks
from colldb.store.database import Database
from colldb.web.library import revision
from colldb.web.messages import Service


@dataclass(frozen=True)
class Opened:
    corpus: Corpus
    database: Database
    revision: str | None


def _log(file: Path) -> Path:
    """Where the changes of a writer that was killed are."""
    return file.with_name(f"{file.name}.wal")


class Holder:
    """Holds a file open from one call to the next, until another has taken its place."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._held: Opened | None = None
        self._resting: tuple[Path, str | None] | None = None  # the file, and its log's revision

    def let_go(self) -> None:
        if self._held:
            self._held.corpus.close()
        self._held = self._resting = None

    def rest(self) -> None:
        """Let other programs write to the file, but keep what was read of it in case none does."""
        if self._held and not self._resting and (file := self._held.database.path):
            self._resting = file, revision(_log(file))
            if not locks.release_read_lock(file):
                self.let_go()

    def _wake(self) -> None:
        if self._resting:
            (file, log), self._resting = self._resting, None
            if not locks.restore_read_lock(file) or revision(_log(file)) != log:
                self.let_go()

    def _open(self, file: Path) -> Opened:
        while True:
            before = revision(file)
            database = Database.open(file, self._service.options)
            if revision(file) == before:
                database.name = self._service.name_of(file)
                # Or the worker would keep the memory of its largest query.
                database.rows("SET allocator_background_threads = true")
                return Opened(Corpus(database), database, before)
            database.close()  # there is no telling which of the two it is

    def _kept(self, file: Path) -> Opened:
        self._wake()
        held = self._held
        if held is None or (held.database.path, held.revision) != (file, revision(file)):
            self.let_go()
            held = self._held = self._open(file)
        return held

    @contextmanager
    def opened(
        self, file: Path, reference: Path | None, *, is_confined: bool, leaves_no_trace: bool
    ) -> Iterator[tuple[Opened, Corpus | None]]:
        """Confinement holds for the whole process. A confined call opens the file for itself alone,
        unless it `leaves_no_trace`."""
        with ExitStack() as stack:
            was_confined = self._held is not None and self._held.database.is_confined
            is_alone = is_confined and not leaves_no_trace
            if is_alone or is_confined != was_confined:
                self.let_go()
            if is_alone:
                stack.callback(self.let_go)
            own = other = self._kept(file)
            if reference and reference.resolve() != file.resolve():
                other = self._open(reference)
                stack.callback(other.corpus.close)
            if is_confined:
                for database in {own.database, other.database}:
                    database.confine()
            try:
                yield own, other.corpus if reference else None
            except BaseException:
                if is_confined:  # after some errors, DuckDB answers no more
                    self.let_go()
                raise

"""Reads a file from an earlier colldb as a current one, and leaves it as it is.

Temporary objects hide its stored SQL, and stand in for the tables that later formats add. That
costs the same for a file of any size. Only where a migration does more is the file copied.
"""

import shutil
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from colldb.errors import DataError
from colldb.runtime import progress
from colldb.store import attributes, definitions, drafts, locks, metadata, subcorpora
from colldb.store.session import Session, without_schema

_LARGE_BYTES = 50 << 20


@dataclass(frozen=True)
class StandIns:
    """Scripts that make temporary objects."""

    tables: str
    typed_metadata: str
    stored_attributes: list[str]
    schemas: list[str]
    documents: str  # the view, if there are named subcorpora

    @classmethod
    def of(cls, session: Session, tables: str) -> "StandIns":
        stored = attributes.stored(session.settings())
        schemas = definitions.further_schemas(session)
        documents = subcorpora.documents_view(session, "TEMP ")
        return cls(tables, metadata.stand_in(session), stored, schemas, documents)

    def script(self, query: str | None = None) -> str:
        """All of them, or those that a query needs."""
        copies = definitions.temporary_copies(query, (), self.stored_attributes, self.schemas)
        if self.documents and "documents" in copies:
            copies["documents"] = self.documents
        view = self.typed_metadata if query is None or "typed_metadata" in query else ""
        return self.tables + view + "\n".join(copies.values())

    def before(self, query: str) -> str:
        """A query for another client, which has only the file."""
        if not (script := self.script(query)):
            return query
        remark = "-- After `colldb upgrade`, the file has these macros itself."
        return f"{remark}\n{script}\n{without_schema(query)}"


def after_upgrade(query: str) -> str:
    """A query for another client, of a file that colldb reads through a copy."""
    return f"-- The file has an older format. Run `colldb upgrade` on it first.\n{query}"


def migrated_copy(
    file: Path, label: str, migrate: Callable[[Path], None], stack: ExitStack
) -> Path:
    """It is deleted when the stack closes."""
    if file.stat().st_size > _LARGE_BYTES:
        progress.notice(
            f"{label} has an older format, and is copied each time that it is opened. "
            "`colldb upgrade` ends that."
        )
    scratch = TemporaryDirectory(prefix="colldb-", ignore_cleanup_errors=True)
    copy = Path(stack.enter_context(scratch), file.name)
    with progress.task("Reading an older format"):
        try:
            locks.copy(file, copy)
            for log, copied in zip(drafts.logs(file), drafts.logs(copy), strict=True):
                if log.exists():
                    shutil.copyfile(log, copied)
        except OSError as error:
            raise DataError(
                f"{label} has an older format, and so is read through a copy in the folder that "
                f"TMPDIR names. That failed: {error.strerror}. `colldb upgrade` needs no copy."
            ) from error
        migrate(copy)
    return copy

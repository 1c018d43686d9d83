"""What a database knows of the files that it was loaded from. It holds no path, only hashes."""

import hashlib
import json
import os
import zipfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple, Self

from colldb.errors import ColldbError
from colldb.runtime import overwriting
from colldb.store.database import Database
from colldb.store.locks import is_database
from colldb.store.session import Session

_OTHER_FILES = "other_files"  # the setting with the hashes of those that `sources` does not list
_MENTIONS = """
WITH records AS (
    SELECT digest AS record FROM sources
    UNION ALL SELECT options FROM stored_counts WHERE is_imported
    UNION ALL SELECT value FROM settings WHERE name = $setting
)
SELECT 1 FROM (SELECT unnest(regexp_extract_all(record, '[0-9a-f]{16,}')) AS hash FROM records)
WHERE hash IN (SELECT unnest($hashes)) LIMIT 1
"""


class Origin(NamedTuple):
    """What `sources.digest` holds. For a text from Python, and for a file that an earlier colldb
    loaded, that is only the digest."""

    digest: str  # of the content
    place: str = ""  # a hash of where the file lay
    reading: dict[str, Any] | None = None  # its format, and the options that it was read with

    @classmethod
    def parse(cls, record: str) -> Self:
        if " " not in record:
            return cls(record)
        digest, place, reading = record.split(" ", 2)
        return cls(digest, place, json.loads(reading))

    @property
    def record(self) -> str:
        if self.reading is None:
            return self.digest
        return f"{self.digest} {self.place} {json.dumps(self.reading)}"


def place_of(path: Path | None) -> str:
    """By this, a file is known even after it was edited."""
    return hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:16] if path else ""


def note_file(session: Session, path: Path) -> None:
    """Remember a file that was read and has no documents, such as a table of metadata."""
    noted = session.settings().get(_OTHER_FILES, "").split()
    session.set(_OTHER_FILES, " ".join(sorted({*noted, *_hashes(path)})))


def protect(database: Database) -> None:
    """Keep the outputs of this command off the files that a database was loaded from."""
    if database.path:
        overwriting.protect_origins(str(database), partial(_was_loaded_from, database))


def _was_loaded_from(database: Database, path: Path) -> bool:
    """False where there is no telling, as the database is gone or locked by now."""
    with suppress(ColldbError, OSError):
        if not is_database(path):
            return bool(database.rows(_MENTIONS, setting=_OTHER_FILES, hashes=_hashes(path)))
    return False


def _digest(stream: IO[bytes]) -> str:
    return hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]


def _hashes(path: Path) -> list[str]:
    hashes = [place_of(path)]
    if path.stat().st_size:  # all empty files are alike
        with path.open("rb") as stream:
            hashes.append(_digest(stream))
    if path.resolve().suffix.lower() == ".zip":
        with suppress(zipfile.BadZipFile, RuntimeError), zipfile.ZipFile(path) as archive:
            hashes += [_digest(archive.open(m)) for m in archive.infolist() if m.file_size]
    return hashes

"""The corpora that a service has: one file, or a folder with NAME.duckdb for each."""

import hashlib
import os
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import regex

from colldb.errors import LockedError, UsageError, unknown

SUFFIX = ".duckdb"
# Letters come with their marks, and with the joiners that Persian and Sinhala are spelt with.
_NAME = regex.compile(r"[\p{L}\p{M}\p{N}\u200c\u200d_-]{1,60}")


class Refusal(UsageError):
    """A bad call that has a status of its own."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def status_of(error: Exception) -> int:
    if isinstance(error, Refusal):
        return error.status
    if isinstance(error, LockedError):
        return 503
    return 400 if isinstance(error, UsageError) else 422


def revision(file: Path) -> str | None:
    """A text that changes whenever the file does."""
    try:
        found = file.stat()
    except OSError:
        return None
    stamp = f"{found.st_ino} {found.st_mtime_ns} {found.st_size}"
    return hashlib.sha256(stamp.encode()).hexdigest()[:16]


def without_folder(message: str, folder: Path) -> str:
    """Clients know a file by its name alone."""
    return message.replace(f"{folder}{os.sep}", "")


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


@dataclass(frozen=True)
class Library:
    folder: Path

    def file(self, name: str) -> Path:
        if not _NAME.fullmatch(_composed(name)):
            raise UsageError(
                f"A corpus's name is up to 60 letters, digits, - and _, not {name[:80]!r}."
            )
        typed = self.folder / f"{name}{SUFFIX}"
        return typed if os.path.lexists(typed) else typed.with_name(_composed(typed.name))

    def check_is_new(self, name: str, is_new: bool | None) -> None:
        """Refuse to add to a corpus where a new one is meant, and the reverse."""
        if is_new and _composed(name).lower() in (_composed(n).lower() for n in self.names()):
            raise Refusal(409, f"There is a corpus named {name} already. Choose another name.")
        if is_new is False:
            self.existing(name)

    def files(self) -> list[Path]:
        found = self.folder.glob(f"*{SUFFIX}")
        return sorted(file for file in found if file.is_file() and not file.name.startswith("."))

    def names(self) -> list[str]:
        return sorted(file.stem for file in self.files() if _NAME.fullmatch(file.stem))

    def existing(self, name: str | None) -> Path:
        """With no name, the only corpus."""
        if name is None:
            if not (names := self.names()):
                raise Refusal(404, "The library has no corpus yet. Add one first.")
            if len(names) > 1:
                raise UsageError(f"Say which corpus, as corpus=NAME: {', '.join(names)}.")
            name = names[0]
        if not (file := self.file(name)).is_file():
            raise Refusal(404, str(unknown("corpus", name, self.names())))
        return file

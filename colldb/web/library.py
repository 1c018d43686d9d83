"""The corpora that a service has: one file, or a folder with NAME.duckdb for each."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from colldb.errors import UsageError, unknown

SUFFIX = ".duckdb"
_NAME = re.compile(r"[\w-]{1,60}")


class Refusal(UsageError):
    """A bad call that has a status of its own."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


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


@dataclass(frozen=True)
class Library:
    folder: Path

    def file(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise UsageError(
                f"A corpus's name is up to 60 letters, digits, - and _, not {name[:80]!r}."
            )
        return self.folder / f"{name}{SUFFIX}"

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

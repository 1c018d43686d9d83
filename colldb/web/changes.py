"""What the server asks a loader to do, and what it hears back."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

from colldb.options import Serve
from colldb.web.library import Refusal, without_folder

Action = Literal["load", "demo", "remove", "preview"]


@dataclass(frozen=True)
class Limits:
    files: int
    bytes: int

    @classmethod
    def of(cls, options: Serve) -> Self:
        return cls(options.max_files, round(options.max_upload * 1e6))

    def check(self, files: int, size: int) -> None:
        if files > self.files:
            raise Refusal(
                413,
                f"An upload has at most {self.files:,} files, those in a zip included. Send them in "
                "parts, or start the service with a higher --max-files.",
            )
        if size > self.bytes:
            raise Refusal(
                413,
                f"An upload holds at most {self.bytes / 1e6:,g} MB, also when unpacked. Send it in "
                "parts, or start the service with a higher --max-upload.",
            )


@dataclass(frozen=True)
class Upload:
    folder: Path
    origin: str | None = None  # the name of the sender's folder, or zip, that held all the files
    table_name: str | None = None  # of metadata that came among the files, as in a zip
    is_named_from_above: bool = False  # whether the files' names start with the origin

    @property
    def files(self) -> Path:
        return self.folder / "files"

    @property
    def table(self) -> Path:
        """The folder of the metadata's one file."""
        return self.folder / "table"

    def paths(self) -> list[Path]:
        """What to load. A zip that comes alone stands for a folder, so its name is left out."""
        found = list(self.files.glob("*"))
        if len(found) == 1 and found[0].suffix.lower() == ".zip" and not self.is_named_from_above:
            return found
        return [self.files] if found else []

    def metadata(self) -> Path | None:
        return next(self.table.glob("*"), None)

    def in_own_names(self, message: str) -> str:
        """Speak of the files as their sender knows them."""
        if message.startswith(f"{self.files} "):
            message = message.replace(os.fspath(self.files), "The upload", 1)
        message = without_folder(without_folder(message, self.files), self.table)
        return message.replace(os.fspath(self.files), "the upload")


@dataclass(frozen=True)
class Change:
    action: Action
    database: Path
    upload: Upload  # its folder is the loader's scratch too, and may hold no files
    options: dict[str, Any] = field(default_factory=dict)
    is_new: bool | None = None  # whether the corpus must not be there yet, or must be
    documents: list[str] = field(default_factory=list)  # to remove


@dataclass(frozen=True)
class Progress:
    step: str
    fraction: float | None = None


class Ready:
    """The copy is whole. It takes the corpus's place once the server sends this back."""


@dataclass(frozen=True)
class Outcome:
    status: int
    report: dict[str, Any] | None = None
    error: str | None = None
    notices: list[str] = field(default_factory=list)

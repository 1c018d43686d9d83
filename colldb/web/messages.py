"""What passes between the server and the processes that work for it."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from colldb.errors import flag
from colldb.options import Serve
from colldb.web.library import Library, Refusal, without_folder
from colldb.wording import worded

Action = Literal["load", "demo", "remove", "preview"]
# A worker can take calls; or a loader's copy is whole, and is kept once the server says this too.
READY = "ready"
FAULT = "colldb has a fault here. The service's log shows where."


@dataclass(frozen=True)
class Service:
    database: Path  # or the library's folder
    source: str  # its name, as users know it
    scratch: Path  # a folder for downloads and uploads
    options: Serve
    allows_sql: bool
    allows_changes: bool = False

    @property
    def allows_upload(self) -> bool:
        return self.allows_changes and self.options.library is not None

    @property
    def library(self) -> Library | None:
        return None if self.options.library is None else Library(self.database)

    def name_of(self, file: Path | None) -> str:
        return file.name if file and self.library else self.source

    @property
    def max_upload_bytes(self) -> int:
        return round(self.options.max_upload * 1e6)

    def check_upload(self, files: int, size: int) -> None:
        if files > self.options.max_files:
            raise Refusal(
                413,
                f"An upload has at most {self.options.max_files:,} files, those in a "
                "zip included. Send them in parts, or start the service with a "
                f"higher {flag('max_files')}.",
            )
        if size > self.max_upload_bytes:
            raise Refusal(
                413,
                f"An upload holds at most {self.options.max_upload:,g} MB, also when unpacked. "
                f"Send it in parts, or start the service with a higher {flag('max_upload')}.",
            )


@dataclass(frozen=True)
class Answer:
    status: int
    body: bytes = b""
    file: Path | None = None  # in place of a body; removed once it is sent
    revision: str | None = None  # of the corpus that it is from


def refusal(status: int, message: object, **details: object) -> Answer:
    return Answer(status, json.dumps({"error": worded(str(message), "http"), **details}).encode())


@dataclass(frozen=True)
class Write:
    """A small change that a worker makes in place."""

    command: str  # annotate or subcorpus
    file: Path
    given: dict[str, Any]


@dataclass(frozen=True)
class LetGo:
    """Tells an idle worker to let a writer in. It sends no answer."""

    file: Path
    has_changed: bool = False  # then what it has read of the file is of no more use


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
class Outcome:
    status: int
    report: dict[str, Any] | None = None
    error: str | None = None
    notices: list[str] = field(default_factory=list)

"""What passes between the server and its workers."""

import json
import pickle
from dataclasses import dataclass
from pathlib import Path

from colldb.options import Serve
from colldb.web.library import Library

HEAD_BYTES = 8


@dataclass(frozen=True)
class Service:
    database: Path  # or the library's folder
    source: str  # its name, as users know it
    scratch: Path  # a folder for downloads and uploads
    options: Serve
    allows_sql: bool
    allows_upload: bool = False

    @property
    def library(self) -> Library | None:
        return None if self.options.library is None else Library(self.database)

    def name_of(self, file: Path | None) -> str:
        return file.name if file and self.library else self.source


@dataclass(frozen=True)
class Answer:
    status: int
    body: bytes = b""
    file: Path | None = None  # in place of a body; removed once it is sent
    revision: str | None = None  # of the corpus that it is from


def refusal(status: int, message: object, **details: object) -> Answer:
    return Answer(status, json.dumps({"error": str(message), **details}).encode())


def packed(message: object) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(HEAD_BYTES) + data

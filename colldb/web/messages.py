"""What passes between the server and its workers."""

import json
import pickle
from dataclasses import dataclass
from pathlib import Path

from colldb.options import Serve

HEAD_BYTES = 8


@dataclass(frozen=True)
class Service:
    database: Path
    source: str  # its name, as users know it
    scratch: Path  # a folder for downloads
    options: Serve
    allows_sql: bool


@dataclass(frozen=True)
class Answer:
    status: int
    body: bytes = b""
    file: Path | None = None  # in place of a body; removed once it is sent


def refusal(status: int, message: object, **details: object) -> Answer:
    return Answer(status, json.dumps({"error": str(message), **details}).encode())


def packed(message: object) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(HEAD_BYTES) + data

"""What all tables share: a column's name, and a cell's text."""

import datetime
import json
import math
import unicodedata
from collections.abc import Iterable
from itertools import islice

from colldb.errors import DataError

MAX_CELL = 16_000_000


class NoHeaderError(DataError):
    """No row has the columns that were looked for. The caller knows which option would help."""

    def __init__(self, file: object, columns: Iterable[str]) -> None:
        self.columns = ", ".join(islice(filter(None, (name.strip()[:40] for name in columns)), 30))
        super().__init__(f"{file} has the columns: {self.columns or 'none'}")


def key(name: str) -> str:
    """A column's name, whatever its case and spacing."""
    return " ".join(unicodedata.normalize("NFC", name).lower().strip("\ufeff").split())


def as_text(value: object) -> str:
    """Any table's value as the text that a CSV would hold. A missing one is empty."""
    if isinstance(value, str):
        return value
    if type(value) is int:
        return str(value)
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e18:
        return str(int(value))
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return str(value)


def filled(row: Iterable[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)

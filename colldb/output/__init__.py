"""Rows as terminal tables, documents and data files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa


@dataclass(frozen=True)
class Listing:
    batches: Iterator[pa.RecordBatch]  # at least one
    caption: str = ""
    hidden: Sequence[str] = ()  # columns that a table for reading leaves out
    as_records: bool = False  # a table for reading shows a row as lines of name and value

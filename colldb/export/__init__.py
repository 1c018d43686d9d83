"""Rows as terminal tables, documents and data files."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pyarrow as pa

if TYPE_CHECKING:
    from colldb.export.stamps import Stamp

# On both sides of a word that a reader is to notice. Unicode keeps this code point for such uses.
HIGHLIGHT = "\ufdd0"


@dataclass(frozen=True)
class Listing:
    batches: Iterator[pa.RecordBatch]  # at least one
    caption: str = ""
    hidden: Sequence[str] = ()  # columns that a table for reading leaves out
    as_records: bool = False  # a table for reading shows a row as lines of name and value
    missing: str = ""  # what stands for NULL in a table of text or a sheet
    as_sentences: bool = False  # a concordance for reading is running text, and is not cut
    as_entries: bool = False  # a table for reading, Markdown and HTML are a dictionary's entries
    grouped_by: Sequence[str] = ()  # columns that a table for reading shows as headings
    digits: int | None = None  # the decimals that fractions were rounded to, and are written with
    unrounded: Collection[str] = ()  # but for those of these columns
    p_values: Collection[str] = ()  # columns in which a reader is never shown 0
    spells_non_finite: bool = False  # inf, -inf and nan are written as text, and not as missing
    stamp: "Stamp | None" = None

    def digits_of(self, name: str) -> int | None:
        return None if name in self.unrounded else self.digits


def batches_of(table: pa.Table) -> Iterator[pa.RecordBatch]:
    empty = [pa.array([], field.type) for field in table.schema]
    return iter(table.to_batches(1 << 16) or [pa.record_batch(empty, schema=table.schema)])

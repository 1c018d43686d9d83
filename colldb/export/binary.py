"""Parquet and xlsx."""

import math
import tempfile
from decimal import Decimal
from typing import IO, Any

from colldb.errors import UsageError, flag
from colldb.export import Listing
from colldb.export.cells import is_fraction
from colldb.export.stamps import Stamp

_SHEET_ROWS = 1_048_575
_SHEET_COLUMNS = 16_384
_CELL_CHARACTERS = 32_767


def parquet(listing: Listing, stream: IO[bytes]) -> None:
    from pyarrow.parquet import ParquetWriter

    first = next(listing.batches)
    schema = first.schema
    if listing.stamp:
        facts = {f"colldb.{name}": value for name, value in listing.stamp.facts.items()}
        schema = schema.with_metadata({**(schema.metadata or {}), **facts})
    with ParquetWriter(stream, schema, compression="zstd") as writer:
        writer.write_batch(first)
        for batch in listing.batches:
            writer.write_batch(batch)


def _add_stamp(sheet: Any, stamp: Stamp) -> None:
    """A fact a row. A command that is too long for its cell goes on in the next."""
    sheet.set_column(0, 0, 22)
    for row, (name, value) in enumerate(stamp.facts.items()):
        sheet.write_string(row, 0, "colldb" if name == "version" else name)
        for place, start in enumerate(range(0, len(value), _CELL_CHARACTERS), 1):
            sheet.write_string(row, place, value[start : start + _CELL_CHARACTERS])


def xlsx(listing: Listing, stream: IO[bytes]) -> None:
    from xlsxwriter import Workbook

    # A sheet is small enough to hold, and so one that is too long is refused before the slow part.
    batches, size = [], 0
    for batch in listing.batches:
        batches.append(batch)
        if batch.num_columns > _SHEET_COLUMNS:
            raise UsageError(f"A sheet holds at most {_SHEET_COLUMNS:,} columns. Write .csv.")
        if (size := size + len(batch)) > _SHEET_ROWS:
            raise UsageError(
                f"A sheet holds at most {_SHEET_ROWS:,} rows. Give {flag('top')} or "
                f"{flag('min_freq')}, or write .csv or .parquet."
            )
    with (
        tempfile.TemporaryDirectory(prefix="colldb-") as scratch,
        Workbook(stream, {"constant_memory": True, "tmpdir": scratch}) as book,
    ):
        sheet, bold = book.add_worksheet("colldb"), book.add_format({"bold": True})
        if listing.caption:
            book.add_worksheet("caption").write_string(0, 0, listing.caption)
        if listing.stamp:
            _add_stamp(book.add_worksheet("stamp"), listing.stamp)
        sheet.freeze_panes(1, 0)
        for place, field in enumerate(batches[0].schema):
            digits, style = listing.digits_of(field.name), None
            if digits is not None and is_fraction(field.type):
                style = book.add_format({"num_format": f"{0:.{digits}f}"})
            sheet.set_column(place, place, max(14, len(field.name) + 2), style)
            sheet.write_string(0, place, field.name, bold)
        rows = (
            row
            for batch in batches
            for row in zip(*(column.to_pylist() for column in batch.columns), strict=True)
        )
        for number, row in enumerate(rows, 1):
            for place, value in enumerate(row):
                value = listing.missing or None if value is None else value
                if isinstance(value, bool):
                    sheet.write_boolean(number, place, value)
                elif isinstance(value, int | float | Decimal):
                    if math.isfinite(value):
                        sheet.write_number(number, place, value)
                    elif listing.spells_non_finite:
                        sheet.write_string(number, place, str(value))
                elif value is not None:
                    if len(text := str(value)) > _CELL_CHARACTERS:
                        raise UsageError(
                            f"Row {number} has more than the {_CELL_CHARACTERS:,} characters that "
                            "a sheet's cell holds. Write .csv or .parquet."
                        )
                    sheet.write_string(number, place, text)  # a string is never a formula

"""The one reader of tables, for texts, metadata, counts and gold lists.

It opens delimited text, a workbook or Parquet as a `Sheet`. A caller brings a `Layout`, which knows
its kind of table by the header, and takes the cells in the shape that it needs.
"""

import io
from dataclasses import replace
from pathlib import PurePath

from colldb.errors import DataError
from colldb.readers import grids
from colldb.readers.decoding import BLOCK_BYTES
from colldb.readers.files import DECOMPRESSORS, InputFile, format_by_extension
from colldb.readers.tables.columnar import Columnar, of_parquet, of_table
from colldb.readers.tables.sheet import Block, Sheet
from colldb.readers.tables.typed import Typed
from colldb.runtime.progress import some

__all__ = ["FORMATS", "Block", "Columnar", "Sheet", "Typed", "all_of_file", "of_file", "of_table"]

FORMATS = ("csv", "tsv", "xlsx", "parquet")


def of_file(file: InputFile, encoding: str, layout: grids.Layout) -> Sheet:
    """A file's one table."""
    first, *others = sheets = all_of_file(file, encoding, layout)
    if others:
        raise DataError(
            f"{file} has such a table on {len(sheets)} sheets: {some([s.title for s in sheets])}. "
            "If they are parts of one table, put them on one sheet. If they are different tables, "
            "save the one that you mean as a file of its own."
        )
    return first


def all_of_file(file: InputFile, encoding: str, layout: grids.Layout) -> list[Sheet]:
    """Where the file's format names no container, as `counts` does not, its extension tells."""
    container = file.format if file.format in FORMATS else format_by_extension(file.name)
    if container in ("xlsx", "parquet") and PurePath(file.name).suffix.lower() in DECOMPRESSORS:
        whole = b"".join(file.blocks(BLOCK_BYTES))
        file = InputFile(file.name, file.label, container, len(whole), lambda: io.BytesIO(whole))
    if container == "parquet":
        return [of_parquet(file)]
    file = replace(file, format=container if container in ("tsv", "xlsx") else "csv")
    try:
        found = grids.find(file, encoding, layout)
    except grids.NoHeaderError as error:  # each kind of table says what it needs
        return [Sheet(str(file), error.columns.split(", "))]
    return [
        Typed(
            f"{file}, sheet {grid.title}" if grid.title else str(file),
            grid.header,
            grid.line,
            grid.rows,
            grid.separator,
            title=grid.title,
        )
        for grid in found
    ]

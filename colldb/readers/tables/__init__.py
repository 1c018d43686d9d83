"""The one reader of tables, for texts, metadata, counts and gold lists.

It opens delimited text, a workbook or Parquet as a `Sheet`. A caller brings a `TableKind`, which
knows the table by its header, and takes the cells in the shape that it needs.
"""

import io

from colldb.errors import DataError
from colldb.readers.decoding import content_of
from colldb.readers.files import InputFile, format_by_extension
from colldb.readers.grids import NoHeaderError
from colldb.readers.tables.columnar import of_parquet
from colldb.readers.tables.searching import TableKind, delimited, workbook
from colldb.readers.tables.sheet import Sheet
from colldb.runtime.progress import some

FORMATS = ("csv", "tsv", "xlsx", "parquet")


def of_file(file: InputFile, encoding: str, kind: TableKind) -> Sheet:
    """A file's one table."""
    first, *others = sheets = all_of_file(file, encoding, kind)
    if others:
        raise DataError(
            f"{file} has such a table on {len(sheets)} sheets: {some([s.title for s in sheets])}. "
            "If they are parts of one table, put them on one sheet. If they are different tables, "
            "save the one that you mean as a file of its own."
        )
    return first


def all_of_file(file: InputFile, encoding: str, kind: TableKind) -> list[Sheet]:
    """Where the file's format names no container, as `counts` does not, its extension tells."""
    container = file.format if file.format in FORMATS else format_by_extension(file.name)
    if container in ("xlsx", "parquet") and file.is_compressed:
        whole = content_of(file)
        file = InputFile("", file.label, container, len(whole), lambda: io.BytesIO(whole))
    if container == "parquet":
        return [of_parquet(file)]
    try:
        if container == "xlsx":
            return [*workbook(file, kind)]
        return [delimited(file, encoding, kind, is_tsv=container == "tsv")]
    except NoHeaderError as error:  # each kind of table says what it needs
        return [Sheet(str(file), error.columns.split(", "))]

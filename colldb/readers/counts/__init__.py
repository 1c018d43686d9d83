"""Counts that were made elsewhere: a list of pairs, a matrix, or a UCS data set."""

import pyarrow as pa

from colldb.errors import UsageError, unknown
from colldb.readers import tables
from colldb.readers.counts.tally import Tally
from colldb.readers.files import InputFile
from colldb.readers.tables import columnar

__all__ = ["FORMATS", "Tally", "of_table", "read"]

FORMATS = ("counts", "matrix", "ucs")


def read(file: InputFile, kind: str, encoding: str) -> Tally:
    """The file's extension tells what holds the table: a workbook, Parquet or delimited text."""
    from colldb.readers.counts import headers, matrix, pairs, ucs

    if kind == "ucs":
        return pairs.read(ucs.sheet(file, encoding))
    if kind == "matrix":
        return matrix.read(tables.of_file(file, encoding, headers.Matrices()))
    return pairs.read(tables.of_file(file, encoding, pairs.PairLists()))


def of_table(table: pa.Table, kind: str) -> Tally:
    from colldb.readers.counts import matrix, pairs

    if kind == "ucs":
        raise UsageError(
            "ucs is a format of files. Call the table's columns word, collocate, f12, f1, f2 and n, "
            'and give input_format="counts".'
        )
    if kind not in FORMATS:
        raise unknown("format of counts", kind, FORMATS)
    sheet = columnar.of_table(table)
    return matrix.read(sheet) if kind == "matrix" else pairs.read(sheet)

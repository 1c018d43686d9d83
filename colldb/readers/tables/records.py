"""Tables in which a row is a document, and the other columns are its metadata. See also `turns`."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import compress
from operator import not_

from colldb.errors import DataError, UsageError, flag
from colldb.readers import tables
from colldb.readers.files import InputFile
from colldb.readers.grids import NoHeaderError, key
from colldb.readers.piece import CLOSE, Piece
from colldb.readers.settings import Settings
from colldb.readers.tables import json_objects, turns, units
from colldb.readers.tables.columnar import of_parquet
from colldb.readers.tables.rows import Columns, batches_of
from colldb.readers.tables.searching import Named
from colldb.readers.tables.sheet import BATCH_CHARACTERS, BATCH_ROWS, Batch, row_names
from colldb.runtime.progress import counted, notice, some
from colldb.text.stream import without_reserved

FORMATS = ("csv", "tsv", "xlsx", "jsonl", "parquet")


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    wanted = settings.text_column or "text"
    if "," in wanted and not units.columns_in(wanted):
        _refuse_several(file, settings.encoding, wanted)
    table = batches(file, settings.encoding, units.first_column(wanted), names_sheets=True)
    return documents(table, wanted, file.name, None, settings.document_column)


def _refuse_several(file: InputFile, encoding: str, wanted: str) -> None:
    """Or the header source,target would be taken for the name of a table's only column."""
    names = [key(name) for name in wanted.split(",")]
    try:
        header, _ = next(batches(file.uncounted(), encoding, names[0]))
    except (DataError, StopIteration):
        return
    if {*names} <= {*map(key, header)}:
        advice = units.advice(wanted, header)
        raise DataError(f"{flag('text_column', wanted)} names several columns of {file}.{advice}")


def has_text(file: InputFile, settings: Settings) -> bool:
    try:
        return any(True for _ in batches(file.uncounted(), settings.encoding, "text"))
    except DataError as error:
        return not isinstance(error, NoHeaderError)


def documents(
    table: Iterable[Batch],
    text_column: str,
    name: str,
    first: int | None = None,
    document_column: str | None = None,
    key_column: str | None = None,
) -> Iterator[Piece]:
    """`first` is the number of the first, where other tables' documents have the same `name`."""
    with naming_the_text(text_column):
        if languages := units.columns_in(text_column):
            if document_column is not None:
                raise UsageError(
                    f"A translation unit is a row, so {flag('document_column')} cannot apply. "
                    "That column is kept as metadata without it."
                )
            yield from units.documents(table, languages, name, first or 1, key_column)
        elif document_column is None:
            yield from _one_a_row(table, text_column, name, first or 1, key_column)
        else:
            yield from turns.documents(table, text_column, document_column, name, first)


def check_text_column(label: str, header: Sequence[str], text_column: str) -> None:
    with naming_the_text(text_column):
        if key(units.first_column(text_column)) not in map(key, header):
            raise NoHeaderError(label, header)


@contextmanager
def naming_the_text(text_column: str) -> Iterator[None]:
    """Says what to do where the column of text is not found."""
    try:
        yield
    except NoHeaderError as error:
        raise DataError(
            f"{error.marked}. None is called {units.first_column(text_column)}: name the one with the "
            f"text by {flag('text_column')}.{units.advice(text_column, error.columns.split(', '))}"
        ) from error


def _one_a_row(
    table: Iterable[Batch], text_column: str, name: str, first: int, key_column: str | None
) -> Iterator[Piece]:
    empty: list[str] = []
    for header, columns in table:
        keys = list(map(key, header))
        at = keys.index(key(text_column)) if key(text_column) in keys else None
        size = len(columns[0])
        texts = [""] * size if at is None else columns[at]
        others = [i for i in range(len(header)) if i != at]
        names = row_names((header, columns), name, first, key_column)
        is_clean = without_reserved(whole := "".join(texts)) == whole
        yield Piece(
            CLOSE.join(texts if is_clean else map(without_reserved, texts)) + CLOSE,
            names,
            [header[i] for i in others],
            [columns[i] for i in others],
        )
        empty += compress(names, map(not_, texts))
        first += size
    if empty:
        notice(f"{counted(len(empty), 'row')} with no text, kept as empty documents: {some(empty)}")


def batches(
    file: InputFile, encoding: str, wanted: str, *, names_sheets: bool = False
) -> Iterator[Batch]:
    """A table of any of the formats, which must have the wanted column. Where several sheets have
    it, `names_sheets` adds the column `sheet`."""
    if file.rows:
        for part in file.rows:
            if key(wanted) not in map(key, part.column_names):
                raise NoHeaderError(file, part.column_names)
            yield from batches_of(part)
        return
    if file.format in ("json", "jsonl"):
        yield from json_objects.batches(file, encoding, wanted)
        return

    def is_header(row: list[str]) -> bool:
        return key(wanted) in map(key, row)

    for sheet in tables.all_of_file(file, encoding, Named(is_header)):
        if not is_header(sheet.header):
            raise NoHeaderError(file, sheet.header)
        for header, columns in sheet.texts():
            if names_sheets and sheet.title:
                yield [*header, "sheet"], [*columns, [sheet.title] * len(columns[0])]
            else:
                yield header, columns


def columns(file: InputFile, encoding: str, wanted: str) -> Iterator[Columns]:
    """`batches`, but Parquet's columns stay in Arrow."""
    if file.format != "parquet" or file.is_compressed:
        yield from batches(file, encoding, wanted, names_sheets=True)
        return
    sheet = of_parquet(file)
    size = max(1, min(BATCH_ROWS, BATCH_CHARACTERS // sheet.row_bytes))
    for some_rows in sheet.batches(list(range(len(sheet.header))), size):
        yield sheet.header, some_rows

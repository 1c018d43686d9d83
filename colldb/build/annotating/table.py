"""Reads a coded concordance: each row's place, and the cells that its user added."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from colldb.build.annotating.changing import attribute_name
from colldb.build.annotating.lines import Line
from colldb.errors import DataError, UsageError, flag
from colldb.options import PATH_TYPES
from colldb.readers import objects, tables
from colldb.readers.files import InputFile, format_by_extension
from colldb.readers.grids import NoHeaderError, key
from colldb.readers.tables import records
from colldb.readers.tables.searching import Named
from colldb.readers.tables.sheet import Batch, Sheet
from colldb.readers.tables.typed import Typed

_OF_KWIC = {"document", "position", "length", "left_context", "match", "right_context"}
_ALSO_OF_KWIC = re.compile(r"hits|(hits|aligned|" + "|".join(_OF_KWIC) + ")_2")
_ROW_NUMBERS = re.compile(r"|unnamed: \d+|__index_level_\d+__")  # as R and pandas head them
_WHOLE = re.compile(r"(\d{1,10})(?:[.,]0{1,2}|\.0{4,})?|(\d{1,3}(?:[,.'\s]\d{3}){1,2})")


@dataclass
class Row:
    sheet: Sheet
    line: int
    cells: dict[str, str]  # by the columns' keys

    def fault(self, problem: str) -> DataError:
        return self.sheet.fault(self.line, problem)

    @property
    def document(self) -> str:
        return self.cells["document"]

    @property
    def quoted(self) -> Line:
        return Line(*(self.cells.get(n, "") for n in ("left_context", "match", "right_context")))

    def number(self, name: str) -> int:
        found = _WHOLE.fullmatch(self.cells[name])
        if not found or not (number := int(re.sub(r"\D", "", found[1] or found[2]))):
            raise self.fault(
                f"the {name} is {self.cells[name][:40]!r}, and must be a whole number from 1. "
                f"Keep it as kwic {flag('lengths')} gave it."
            )
        return number


def is_of_kwic(column: str) -> bool:
    return column in _OF_KWIC or bool(_ALSO_OF_KWIC.fullmatch(column))


def rows_of(table: Any, encoding: str) -> list[Row]:
    """Those of a file or a data frame. All sheets of a workbook that have such a table count."""
    try:
        return [row for sheet, cells in _sheets(table, encoding) for row in _rows(sheet, cells)]
    except NoHeaderError as error:
        raise DataError(
            f"{error.marked}. Codes need document, position and length, as kwic "
            f"{flag('lengths')} gives them."
        ) from error


def _is_header(row: list[str]) -> bool:
    names = set(map(key, row))
    return {"document", "position"} <= names and bool(names & {"length", "match"})


def _sheets(table: Any, encoding: str) -> Iterator[tuple[Sheet, Iterator[tuple[int, Any]]]]:
    if objects.is_table(table):
        yield from _in_batches("The table", objects.table_batches(table, "document"))
        return
    if not isinstance(table, PATH_TYPES):
        raise UsageError("Codes come from a file or a data frame.")
    if not Path(table).is_file():
        raise UsageError(f"There is no file named {table}.")
    kind = format_by_extension(Path(table).name)
    file = InputFile.at(Path(table), kind if kind and kind in records.FORMATS else "csv")
    if file.format in ("jsonl", "parquet"):
        yield from _in_batches(str(file), records.batches(file, encoding, "document"))
        return
    for sheet in tables.all_of_file(file, encoding, Named(_is_header)):
        if not isinstance(sheet, Typed):
            raise NoHeaderError(file, sheet.header)
        yield sheet, sheet.rows()


def _in_batches(name: str, batches: Iterator[Batch]) -> Iterator[tuple[Sheet, Any]]:
    first = 1
    for header, columns in batches:
        yield Sheet(name, list(header)), enumerate(zip(*columns, strict=True), first)
        first += len(columns[0])


def _rows(sheet: Sheet, numbered: Iterator[tuple[int, Any]]) -> Iterator[Row]:
    if not _is_header(sheet.header):
        raise NoHeaderError(sheet.source, sheet.header)
    names = [key(sheet.word(name)) for name in sheet.header]
    names = [attribute_name(n) if attribute_name(n) in _OF_KWIC else n for n in names]
    named = [(at, name) for at, name in enumerate(names) if not _ROW_NUMBERS.fullmatch(name)]
    after_document = range(names.index("document"), len(names))
    nameless = [at for at in after_document if not names[at] or names[at].startswith("unnamed: ")]
    seen = set()
    for _, name in named:
        if not (attribute := attribute_name(name)):
            raise sheet.fault(0, f"the column {name!r} needs a word as its name, such as use.")
        if attribute in seen:
            raise sheet.fault(0, f"two columns are called {attribute}. Rename one.")
        seen.add(attribute)
    for line, cells in numbered:
        for at in nameless:
            if cell := cells[at].strip():
                raise sheet.fault(
                    line, f"{cell[:40]!r} is in a column with no name. Give it one, such as use."
                )
        yield Row(sheet, line, {name: sheet.word(cells[at]) for at, name in named})

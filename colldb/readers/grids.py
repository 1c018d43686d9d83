"""Tables with a header row, as people save them: CSV, TSV and xlsx."""

import datetime
import io
import json
import math
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from importlib.util import find_spec, module_from_spec
from itertools import chain, islice
from typing import Any, NamedTuple

from colldb.errors import DataError, bad_line
from colldb.readers.decoding import decoded, lines
from colldb.readers.files import InputFile, check_expansion

MAX_CELL = 16_000_000
_HEADER_WITHIN = 50  # lines
_NO_SEPARATOR = "\x00"

Numbered = tuple[int, list[str]]
IsHeader = Callable[[list[str]], bool]


def _own_csv() -> Any:
    """The standard parser once more. Its limit on a cell belongs to the module, and so this one can
    be raised without raising that of the program around us."""
    spec = find_spec("_csv")
    assert spec is not None and spec.loader is not None
    spec.loader.exec_module(module := module_from_spec(spec))
    module.field_size_limit(MAX_CELL)
    return module


csv = _own_csv()


class Grid(NamedTuple):
    header: list[str]
    rows: Iterator[Numbered]  # each with its line, and yet to be `fitted`
    line: int  # the header's
    separator: str = ""
    title: str = ""  # its sheet's, in a workbook that has several such tables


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


class Layout:
    """How a kind of table is found in a file."""

    separators = ",;\t|"
    may_be_one_column = True
    text = staticmethod(as_text)  # of a workbook's cell

    def header_at(self, rows: list[list[str]]) -> int | None:
        raise NotImplementedError

    def is_sure(self, rows: list[list[str]]) -> bool:
        """Whether a header and the rows under it can be nothing else, such as a sheet of notes."""
        return True

    def merit(self, rows: list[list[str]], separator: str) -> tuple[int, ...]:
        """How well a separator splits the header and the rows after it."""
        return filled(rows[0]), len(rows[0])


class Named(Layout):
    """A table that is known by its header alone."""

    def __init__(self, is_header: IsHeader) -> None:
        self.is_header = is_header

    def header_at(self, rows: list[list[str]]) -> int | None:
        """A row right under one as full as itself is data, even if it holds the word looked for."""
        passing = [
            at
            for at, row in enumerate(rows)
            if self.is_header(row) and (at == 0 or filled(rows[at - 1]) < max(2, filled(row)))
        ]
        # A title may pass too, as one cell above a wider header.
        return next((at for at in passing if filled(rows[at]) > 1), passing[0] if passing else None)


def find(file: InputFile, encoding: str, layout: Layout) -> list[Grid]:
    """The table under the row that passes as its header, which may be below a title. A workbook
    may have one on each sheet."""
    if file.format == "xlsx":
        return _workbook(file, layout)
    source = lines(file, encoding)
    top = list(islice(source, _HEADER_WITHIN))
    preferred = "\t" if file.format == "tsv" else ","
    readings = {
        s: [_cells(line[:100_000], s) for line in top]
        for s in dict.fromkeys(preferred + layout.separators)
    }
    found = {s: at for s, rows in readings.items() if (at := layout.header_at(rows)) is not None}
    if not found:
        raise NoHeaderError(
            file, max(chain(*(r[:5] for r in readings.values())), key=filled, default=[])
        )
    separator = max(found, key=lambda s: layout.merit(readings[s][found[s] :], s))
    at, header = found[separator], _cells(top[found[separator]][:MAX_CELL], separator)
    if len(header) == 1 and layout.may_be_one_column:  # then a comma in a cell needs no quotes
        separator = _NO_SEPARATOR
    is_plain = (separator == "\t" or file.format == "tsv") and not _has_quoting(file, encoding, at)
    records = _records(file, chain(top[at + 1 :], source), at + 1, separator, not is_plain)
    return [Grid(header, records, at + 1, separator)]


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def filled(row: Iterable[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _records(
    file: InputFile, source: Iterable[str], skipped: int, separator: str, has_quoting: bool
) -> Iterator[Numbered]:
    reader = csv.reader(
        (line + "\n" for line in source),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if has_quoting else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = skipped + 1
    try:
        for row in reader:
            yield line, row
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        problem = (
            f"a cell holds more than the limit of {MAX_CELL:,} characters, or its quote is not closed."
            if "field limit" in str(error)
            else 'a quote is not closed where its cell ends. Inside a quoted cell, write " as "".'
        )
        raise bad_line(file, line, problem) from error


def _has_quoting(file: InputFile, encoding: str, header_at: int) -> bool:
    """Spreadsheets quote the cells of a TSV, and most programs do not."""
    quiet = replace(file, advance=lambda amount: None)
    try:
        if not any('"' in block for block in decoded(quiet, encoding)):
            return False
        rows = _records(
            file, islice(lines(quiet, encoding), header_at, None), header_at, "\t", True
        )
        return not any("\t" in cell and "\n" in cell for _, row in rows for cell in row)
    except DataError:
        return False


def fitted(file: object, header: list[str], rows: Iterable[Numbered]) -> Iterator[Numbered]:
    width = len(header)
    for line, row in rows:
        if not "".join(row).strip() or (width > 1 and row == header):
            continue
        if len(row) != width:
            if filled(row[width:]):
                problem = f"{len(row)} cells, but the header has {width}."
                raise bad_line(
                    file, line, f"{problem} Put a cell that holds the separator in quotes."
                )
            row = row[:width] + [""] * (width - len(row))
        yield line, row


def _workbook(file: InputFile, layout: Layout) -> list[Grid]:
    """The sheets that have such a header. One that is hidden, or may be something else, counts only
    if there is no better."""
    seen: list[list[str]] = []
    found: dict[tuple[bool, bool], list[Grid]] = {}
    for title, is_visible, rows in _sheets(file, layout.text):
        top = list(islice(rows, _HEADER_WITHIN))
        seen += top[:5]
        if (at := layout.header_at(top)) is not None:
            header = top[at] + [""] * (max(map(len, top)) - len(top[at]))
            grid = Grid(header, enumerate(chain(top[at + 1 :], rows), at + 2), at + 1, title=title)
            found.setdefault((layout.is_sure(top[at:]), is_visible), []).append(grid)
    if not found:
        raise NoHeaderError(file, max(seen, key=filled, default=[]))
    best = found[max(found)]
    return best if len(best) > 1 else [best[0]._replace(title="")]


def _sheets(
    file: InputFile, text: Callable[[object], str]
) -> Iterator[tuple[str, bool, Iterator[list[str]]]]:
    """Each one's title, whether it is visible, and its rows."""
    import openpyxl

    def guarded(rows: Iterable[Any]) -> Iterator[Any]:
        try:
            yield from rows
        except (DataError, MemoryError):
            raise
        except Exception as error:  # openpyxl raises whatever its parsers do
            raise DataError(f"{file} is not a whole xlsx file ({error}). Save it again.") from error

    def opened(stream: Any) -> Iterator[Any]:
        with zipfile.ZipFile(stream) as archive:
            check_expansion(file, file.size, sum(part.file_size for part in archive.infolist()))
        yield from openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets

    with file.open() as stream:
        packed = io.BytesIO(stream.read())  # the rows are read after this has returned
    for sheet in guarded(opened(packed)):
        sheet.reset_dimensions()  # some programs state them wrongly
        rows = ([text(cell) for cell in row] for row in guarded(sheet.values))
        yield sheet.title, sheet.sheet_state == "visible", rows

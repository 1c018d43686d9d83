"""Finds a table under its header in delimited text or a workbook, as people save them."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from importlib.util import find_spec, module_from_spec
from itertools import chain, islice
from typing import Any

from colldb.errors import DataError, bad_line
from colldb.readers.decoding import content_of, decoded, lines
from colldb.readers.files import InputFile, check_expansion
from colldb.readers.grids import MAX_CELL, NoHeaderError, as_text, filled
from colldb.readers.tables.sheet import cell_text
from colldb.readers.tables.typed import Numbered, Typed

_HEADER_WITHIN = 50  # lines
_NO_SEPARATOR = "\x00"


def _own_csv() -> Any:
    """The standard parser once more. Its limit on a cell belongs to the module, and so this one can
    be raised without raising that of the program around us."""
    spec = find_spec("_csv")
    assert spec is not None and spec.loader is not None
    spec.loader.exec_module(module := module_from_spec(spec))
    module.field_size_limit(MAX_CELL)
    return module


csv = _own_csv()


class TableKind:
    """How a kind of table is found in a file."""

    separators = ",;\t| "
    may_be_one_column = False
    text = staticmethod(cell_text)  # of a workbook's cell

    def header_at(self, rows: list[list[str]]) -> int | None:
        raise NotImplementedError

    def is_sure(self, rows: list[list[str]]) -> bool:
        """Whether a header and the rows under it can be nothing else, such as a sheet of notes."""
        return True

    def merit(self, rows: list[list[str]], separator: str) -> tuple[int, ...]:
        """How well a separator splits the header and the rows after it."""
        return filled(rows[0]), len(rows[0])


class Named(TableKind):
    """A table of texts, which is known by its header alone."""

    separators = ",;\t|"
    may_be_one_column = True
    text = staticmethod(as_text)

    def __init__(self, is_header: Callable[[list[str]], bool]) -> None:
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


def delimited(file: InputFile, encoding: str, kind: TableKind, is_tsv: bool) -> Typed:
    """The table under the row that passes as its header, which may be below a title."""
    source = lines(file, encoding)
    top = list(islice(source, _HEADER_WITHIN))
    preferred = "\t" if is_tsv else ","
    readings = {
        s: [_cells(line[:100_000], s) for line in top]
        for s in dict.fromkeys(preferred + kind.separators)
    }
    found = {s: at for s, rows in readings.items() if (at := kind.header_at(rows)) is not None}
    if not found:
        raise NoHeaderError(
            file, max(chain(*(r[:5] for r in readings.values())), key=filled, default=[])
        )
    separator = max(found, key=lambda s: kind.merit(readings[s][found[s] :], s))
    at, header = found[separator], _cells(top[found[separator]][:MAX_CELL], separator)
    if len(header) == 1 and kind.may_be_one_column:  # then a comma in a cell needs no quotes
        separator = _NO_SEPARATOR
    is_plain = (separator == "\t" or is_tsv) and not _has_quoting(file, encoding, at)
    records = _records(file, chain(top[at + 1 :], source), at + 1, separator, not is_plain)
    return Typed(str(file), header, at + 1, records, separator)


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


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
    quiet = file.uncounted()
    try:
        if not any('"' in block for block in decoded(quiet, encoding)):
            return False
        rows = _records(
            file, islice(lines(quiet, encoding), header_at, None), header_at, "\t", True
        )
        return not any("\t" in cell and "\n" in cell for _, row in rows for cell in row)
    except DataError:
        return False


def workbook(file: InputFile, kind: TableKind) -> list[Typed]:
    """The sheets that have such a header. One that is hidden, or may be something else, counts only
    if there is no better."""
    import openpyxl

    content = io.BytesIO(content_of(file.uncounted()))
    with file.parsing("xlsx"):
        parts = zipfile.ZipFile(content).infolist()
        check_expansion(file, file.size, sum(part.file_size for part in parts))
        sheets = openpyxl.load_workbook(content, read_only=True, data_only=True).worksheets

    def rows_of(sheet: Any) -> Iterator[list[str]]:
        with file.parsing("xlsx"):
            sheet.reset_dimensions()  # some programs state them wrongly
            yield from (list(map(kind.text, row)) for row in sheet.values)

    seen: list[list[str]] = []
    found: dict[tuple[bool, bool], list[Typed]] = {}
    for sheet in sheets:
        top = list(islice(rows := rows_of(sheet), _HEADER_WITHIN))
        seen += top[:5]
        if (at := kind.header_at(top)) is not None:
            header = top[at] + [""] * (max(map(len, top)) - len(top[at]))
            rest = enumerate(chain(top[at + 1 :], rows), at + 2)
            table = Typed(f"{file}, sheet {sheet.title}", header, at + 1, rest, title=sheet.title)
            rank = kind.is_sure(top[at:]), sheet.sheet_state == "visible"
            found.setdefault(rank, []).append(table)
    if not found:
        raise NoHeaderError(file, max(seen, key=filled, default=[]))
    best = found[max(found)]
    return best if len(best) > 1 else [replace(best[0], source=str(file), title="")]

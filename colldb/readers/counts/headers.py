"""Where a matrix has its header and its words, neither of which has a fixed name."""

from itertools import takewhile
from statistics import median_low

from colldb.errors import DataError
from colldb.readers.counts.numbers import looks_numeric
from colldb.readers.grids import NoHeaderError, filled, key
from colldb.readers.tables.columnar import Columnar, is_text
from colldb.readers.tables.searching import TableKind
from colldb.readers.tables.sheet import STORED, Sheet
from colldb.readers.tables.typed import Typed

_CORNERS = ("", "word", "words", "term", "terms", "lemma", "context")


def is_corner(cell: str) -> bool:
    return key(cell) in _CORNERS


def is_data(row: list[str]) -> bool:
    cells = [cell for cell in row[1:200] if cell.strip()]
    return 2 * sum(map(looks_numeric, cells)) > len(cells)


def _extent(row: list[str]) -> int:
    return next((at for at in range(len(row), 0, -1) if row[at - 1].strip()), 0)


def _indent(rows: list[list[str]]) -> int:
    """The number of empty columns left of the table."""
    return min((next(at for at, c in enumerate(row) if c.strip()) for row in rows), default=0)


class Matrices(TableKind):
    def header_at(self, rows: list[list[str]]) -> int | None:
        """The first row that spans the counts, and has no fuller row of labels right below."""
        indent = _indent([row for row in rows if filled(row) > 1 and is_data(row)])
        places = [at for at, row in enumerate(rows) if filled(row[indent:])]
        rows = [rows[at][indent:] for at in places]
        width = median_low([_extent(row) for row in rows if is_data(row)] or [0])
        for at, row in enumerate(rows):
            below, labels = rows[at + 1 :], filled(row[1:])
            heads = list(takewhile(lambda r: not is_data(r) or is_corner(r[0]), below))
            if not labels:  # a title, or R's header for a single column
                if len(row) == 1 and width == 2 and below and not heads:
                    return places[at]
            elif _extent(row) >= width - 1 and (
                len(heads) == len(below) or all(filled(r[1:]) <= labels for r in heads)
            ):
                return places[at]
        return None

    def is_sure(self, rows: list[list[str]]) -> bool:
        """A sheet of scores or shares that were worked out from the counts is no rival to those."""
        below = [row for row in rows[1:] if filled(row)]
        has_fractions = any(cell.endswith(STORED) for row in below for cell in row)
        return 2 * sum(map(is_data, below)) > len(below) and not has_fractions

    def merit(self, rows: list[list[str]], separator: str) -> tuple[int, ...]:
        return sum(map(is_data, rows[1:])), separator != " ", filled(rows[0])


def word_column(sheet: Sheet) -> tuple[int, list[int]]:
    """The place of the words, and those of the counts."""
    everything = range(len(sheet.header))
    if isinstance(sheet, Typed):
        at = min(_indent(sheet.top), _indent([sheet.header]))
        if _is_numbered(sheet):
            at = 1
        return at, list(everything[at + 1 :])
    if not isinstance(sheet, Columnar) or len(sheet.header) < 2:
        raise DataError(
            f"{NoHeaderError(sheet.source, sheet.header)}. A matrix needs words in its "
            "first column, contexts in its header, and counts between them."
        )
    # pandas stores the index last.
    stored = (sheet.schema.pandas_metadata or {}).get("index_columns", [])
    index = [at for at in everything if sheet.header[at] in (*stored, "__index_level_0__")]
    texts = [at for at in (*index, 0, everything[-1]) if is_text(sheet.schema.types[at])]
    if not (texts or index):
        raise DataError(
            f"{sheet.source} has no words. A matrix has them as text in its first column, or as "
            "its index."
        )
    at = (texts or index)[0]
    return at, [other for other in everything if other != at and other not in index]


def _is_numbered(sheet: Typed) -> bool:
    """pandas and R write the rows' numbers before the words."""
    return (
        len(sheet.header) > 2
        and not sheet.header[0].strip()
        and is_corner(sheet.header[1])
        and all(row[0].isdecimal() for row in sheet.top)
        and not all(looks_numeric(row[1] or "0") for row in sheet.top)
    )

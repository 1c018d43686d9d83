"""`ucs` input: a data set of Evert's UCS toolkit. It has no quoting, nulls or row of totals."""

from collections.abc import Iterator
from dataclasses import dataclass

from colldb.errors import DataError, bad_line, flag
from colldb.readers.counts.tally import MARGINALS
from colldb.readers.decoding import lines
from colldb.readers.files import InputFile
from colldb.readers.grids import filled, key
from colldb.readers.tables.sheet import Sheet
from colldb.readers.tables.typed import Lined, Numbered
from colldb.runtime.progress import notice

_NAMES = {"word": "l1", "collocate": "l2", "f12": "f", "f1": "f1", "f2": "f2", "n": "N"}
_FORM = (
    "A UCS data set has comments that start with #, then the header id, l1, l2, f, f1, f2, N, "
    "with tabs between its cells and no quotes."
)


@dataclass
class _DataSet(Lined):
    """Its header has colldb's names for the columns that are read, and no others."""

    may_have_total = False

    def rows(self) -> Iterator[Numbered]:
        width = len(self.header)
        for line, row in self.rest:
            if not any(map(str.strip, row)) or (row[0].startswith("#") and filled(row) == 1):
                continue
            if len(row) < width or (len(row) > width and filled(row[width:])):
                noun = "cells" if len(row) > 1 else "cell"
                raise self.fault(
                    line,
                    f"{len(row)} {noun}, but the header has {width}. "
                    "Put one tab between cells, and none inside a word.",
                )
            yield line, row[:width]

    def called(self, name: str) -> str:
        return _NAMES[name]


def sheet(file: InputFile, encoding: str) -> Sheet:
    rest = enumerate(lines(file, encoding), 1)
    for line, text in rest:
        if text.strip() and not text.lstrip().startswith("#"):
            rows = ((number, row.split("\t")) for number, row in rest)
            return _DataSet(str(file), _header(file, line, text), line, rows)
    raise DataError(f"{file} has no header. {_FORM}")


def _header(file: InputFile, line: int, text: str) -> list[str]:
    cells = [cell.strip() for cell in text.rstrip().split("\t")]
    header = [""] * len(cells)
    for ours, theirs in _NAMES.items():
        # Case counts in UCS, so a further column may be called n or F.
        places = [at for at, cell in enumerate(cells) if cell == theirs] or [
            at for at, cell in enumerate(cells) if key(cell) == key(theirs)
        ]
        if not places and ours not in MARGINALS:
            raise bad_line(
                file,
                line,
                f"the header has no column {theirs}. {_FORM} For a table with word, collocate and "
                f"f12, give {flag('input_format', 'counts')}.",
            )
        if len(places) > 1:
            raise bad_line(file, line, f"two columns are called {theirs}. Rename or remove one.")
        if places:
            header[places[0]] = ours
    if lacking := [_NAMES[name] for name in MARGINALS if name not in header]:
        notice(f"{file} has no column {' or '.join(lacking)}, so the table's own sums are used.")
    return header

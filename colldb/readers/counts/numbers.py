"""Counts as people type them."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal

import numpy as np
import pyarrow as pa

from colldb.errors import DataError
from colldb.readers.counts.tally import Integers
from colldb.readers.tables.sheet import STORED, Block, Sheet, cell_text

MAX_COUNT = 10**15
EMPTY = -1
DASHES = "-‐‑‒–—―−"

_NUMBER = re.compile(
    r"""(?P<sign>[-+−–]?)
    (?P<whole> [1-9]\d{0,2} (?P<group>[ ,.'’_]) (?:\d{2,3}(?P=group))* \d{3} | \d* )
    (?: (?!(?P=group)) (?P<point>[.,]) (?P<fraction>\d*) )?
    (?P<power>[eE][-+]?\d{1,4})?""",
    re.VERBOSE,
)
_NUMERIC = re.compile(rf"[{DASHES}\d\s.,'’+]+(?:[eE][-+]?\d+)?\s*")


def looks_numeric(cell: str) -> bool:
    return _NUMERIC.fullmatch(cell) is not None


class Counts:
    """Reads the numbers of one table.

    1.819 and 12,000 are thousands, unless the table has decimals after that mark elsewhere. As
    this is known only at its end, `read` gives such counts negated, and `settled` decides.
    """

    def __init__(self, sheet: Sheet, names: Sequence[str], blank: int, fix: str) -> None:
        self.sheet, self.names, self.blank, self.fix = sheet, names, blank, fix
        self.points: dict[str, str] = {}  # for each decimal mark, a number that has it
        self.groups: set[str] = set()  # marks without which a number is no count
        self.doubts: dict[tuple[str, bool], tuple[int, str]] = {}  # by mark and ending in 000
        self.has_plain = False

    def read(self, block: Block) -> Integers:
        """A row of counts for each of the block's."""
        coded = block.counts.dictionary_encode(null_encoding="encode")
        codes, width = coded.indices.to_numpy(), len(self.names)

        def first(code: int) -> tuple[int, str]:
            row, column = divmod(int(np.argmax(codes == code)), width)
            return int(block.lines[row]), self.names[column]

        values = []
        for code, text in enumerate(_texts(coded.dictionary)):
            try:
                value = self._parsed(text)
            except ValueError as error:
                line, name = first(code)
                where = f"in column {name}" if name else "in a column with no label"
                raise self.sheet.fault(line, f'"{text.strip()[:40]}" {where} {error}') from None
            if value < EMPTY:
                shown = unicodedata.normalize("NFKC", text).strip()
                if (kind := (shown[-4], value % 1000 == 0)) not in self.doubts:
                    self.doubts[kind] = first(code)[0], shown
            values.append(value)
        return np.array(values, np.int64)[codes].reshape(-1, width)

    def settled(self, counts: Integers) -> Integers:
        marks = {mark for mark, _ in self.doubts}
        for (mark, is_round), (line, text) in self.doubts.items():
            if mark in self.points:
                if not is_round or mark in self.groups or len(marks) > 1:
                    cause = f'"{mark}" is the decimal mark in "{self.points[mark]}"'
                    raise self._ambiguous(line, text, cause)
            elif not (self.has_plain or self.points or self.groups):
                raise self._ambiguous(line, text, "every count here ends in 000")
        scale = 1000 if marks & self.points.keys() else 1
        return np.where(counts < EMPTY, -counts // scale, counts) if marks else counts

    def _ambiguous(self, line: int, text: str, cause: str) -> DataError:
        return self.sheet.fault(
            line,
            f'"{text}" is ambiguous: it may have thousands or three decimals, as {cause}. '
            f"Write counts as digits alone, like {text[:-4] + text[-3:]} or {text[:-4]}.",
        )

    def _parsed(self, cell: str) -> int:
        if cell.isdecimal() and len(cell) < 16:
            self.has_plain = True
            return int(cell)
        text = unicodedata.normalize("NFKC", cell).strip().removeprefix("'")
        if not text:
            return self.blank
        if not text.strip(DASHES):
            return 0
        number = _NUMBER.fullmatch(text)
        if number is None or not (number["whole"] or number["fraction"]):
            raise ValueError(f"is not a count. {self.fix}")
        sign, whole, group, point, fraction, power = number.groups("")
        is_lone = group in (".", ",") and whole.count(group) == 1 and not point
        if is_lone and (power or cell.endswith(STORED)):  # 1.819e3, or a workbook's 1.819
            (whole, point, fraction), group, is_lone = whole.partition(group), "", False
        value = Decimal(f"{whole.replace(group, '')}.{fraction}{power}")
        if value and sign not in ("", "+"):
            raise ValueError("is negative. A count is 0 or more: give counts, not scores.")
        if value > MAX_COUNT:
            raise ValueError("is above the limit of 10^15. Check it, or scale all counts down.")
        if value != int(value):
            raise ValueError("is not a whole number. Give raw counts, or round them.")
        if point and not power:
            self.points.setdefault(point, text)
        if group and not (is_lone and value % 1000 == 0):
            self.groups.add(group)
        self.has_plain |= not (group or point)
        return -int(value) if is_lone else int(value)


def _texts(values: pa.Array) -> list[str]:
    is_text = pa.types.is_string(values.type) and not values.null_count
    return values.to_pylist() if is_text else list(map(cell_text, values.to_pylist()))

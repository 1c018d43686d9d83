"""How a cell may come back from a spreadsheet, which writes numbers, dates and truth in its own way."""

import re
from decimal import Decimal

from colldb.build.annotating import lines

_NUMBER = re.compile(r"-?\d*[.,]?\d+(?:[eE][-+]?\d{1,3})?")
_LIKE_A_NUMBER = re.compile(r"[-+\d.,:/%Ee ]*\d[-+\d.,:/%Ee ]*|\d+[-. ]+\w{3}|\w{3}[-. ]\d+")
_DAY_NUMBER = re.compile(r"\d{5}(?:[.,]\d+)?")  # a date in a cell that has lost its format


def _number(cell: str) -> Decimal | None:
    return Decimal(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def is_like_a_number(cell: str) -> bool:
    """Or like a date, such as 05-May."""
    return bool(_LIKE_A_NUMBER.fullmatch(cell))


def is_truth_value(cell: str) -> bool:
    """In other languages they are words in capitals, such as WAHR."""
    return cell.lower() in ("true", "false") or (cell.isupper() and len(cell) > 3)


def is_respelt(cell: str, held: str) -> bool:
    """Whether it is a code's value, but for how a whole number or a truth value is written."""
    spellings = {re.sub(r"(?<=\d)[.,]0$", "", each) for each in (cell, held)}
    return len(spellings) == 1 or cell.lower() == held.lower() in ("true", "false")


def may_show(cell: str, value: str, kind: str = "VARCHAR") -> bool:
    """Whether a cell may be what became of a value of the corpus, which has that type."""
    if not value:
        return False
    if kind == "BOOLEAN":
        return is_truth_value(cell)
    if kind in ("DATE", "TIMESTAMP"):
        day = int(re.findall(r"\d+", value)[2])
        return day in map(int, re.findall(r"\d{1,9}", cell)) or bool(_DAY_NUMBER.fullmatch(cell))
    shown, exact = _number(cell), _number(value)
    if shown is not None and exact is not None:
        margin = abs(exact) / 100 if kind == "DOUBLE" or "E" in cell else 0  # it may be rounded
        if abs(shown - exact) <= margin:
            return True
    return lines.is_same(cell, value)

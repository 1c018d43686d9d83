"""Praat's TextGrids, as tiers. The long and the short form hold the same values in the same order:
the long one only has names between them."""

import re
from collections.abc import Iterator

from colldb.errors import DataError, bad_line
from colldb.readers.decoding import decoded, first_bytes
from colldb.readers.files import InputFile
from colldb.readers.piece import Piece
from colldb.readers.settings import Settings
from colldb.readers.talk.tiers import Annotation, Tier
from colldb.readers.talk.timeline import in_order_of_time

_VALUE = re.compile(
    r'"(?P<text>[^"]*+(?:""[^"]*+)*+)"'
    r"|(?<![^\s=])(?P<number>[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d+)?)(?!\S)"
    r"|![^\r\n]*|\[[ \d]*+\]"  # a comment, and an item's number
)
_FIX = "Open the file in Praat, and choose Save as text file."


class _Values:
    def __init__(self, file: InputFile, text: str) -> None:
        self._file, self._text, self._at = file, text, 0
        self._found = (found for found in _VALUE.finditer(text) if found.lastgroup)

    def text(self) -> str:
        found = self._next("text")
        if self._text[found.end() : found.end() + 1].strip():
            raise self.refuse('a " within a text must be doubled.')
        return found["text"].replace('""', '"')

    def number(self) -> float:
        return float(self._next("number")["number"])

    def count(self) -> int:
        if not (number := self.number()).is_integer():
            raise self.refuse("a size must be a whole number.")
        return int(number)

    def end(self) -> None:
        if found := next(self._found, None):
            self._at = found.start()
            raise self.refuse("there are more tiers or intervals than the sizes above say.")

    def refuse(self, problem: str) -> DataError:
        return bad_line(self._file, self._text.count("\n", 0, self._at) + 1, f"{problem} {_FIX}")

    def _next(self, kind: str) -> re.Match[str]:
        if not (found := next(self._found, None)):
            raise self.refuse("the TextGrid is cut short.")
        self._at = found.start()
        if found.lastgroup != kind:
            raise self.refuse(f"a {kind} should stand here, and not {found[0][:40]!r}.")
        return found


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    if first_bytes(file, 12) == b"ooBinaryFile":
        raise DataError(f"{file} is a binary TextGrid. {_FIX}")
    values = _Values(file, "".join(decoded(file, settings.encoding)))
    if not values.text().startswith("ooTextFile") or values.text() != "TextGrid":
        raise values.refuse("this is no TextGrid in the long or the short text form.")
    values.number(), values.number()  # its start and end
    tiers = [_tier(values) for _ in range(values.count())]
    values.end()
    return in_order_of_time(file, tiers, settings)


def _tier(values: _Values) -> Tier:
    kind = values.text()
    if kind not in ("IntervalTier", "TextTier"):
        raise values.refuse(f"{kind[:40]!r} is no class of tier.")
    has_points = kind == "TextTier"
    tier = Tier([], values.text().strip(), is_labels=has_points)
    values.number(), values.number()
    for _ in range(values.count()):
        start = values.number()
        end = start if has_points else values.number()
        if text := " ".join(values.text().split()):
            tier.annotations.append(Annotation(start, end, text))
    return tier

"""IRaMuTeQ and Alceste: a line of four stars starts a document, and gives its variables."""

import re
from collections.abc import Iterator
from itertools import chain

from colldb.errors import bad_line
from colldb.options import Reading
from colldb.readers.decoding import BLOCK_BYTES, lines
from colldb.readers.files import InputFile
from colldb.readers.piece import CLOSE, Piece
from colldb.text.stream import without_reserved

# Alceste also takes a number in place of the stars. A longer row of stars is an ornament.
_HEADER = re.compile(r"[\s\ufeff]*(?:\*{4}(?=\s|$|\*\w)|\d{4,8}(?=\s+\*\w))")
_THEME = re.compile(r"\s*-\*\w\S*")
_NO_HEADER = "a text must start with a line like **** *year_2001."


def read(file: InputFile, options: Reading) -> Iterator[Piece]:
    parts: list[str] = []
    closed: list[dict[str, str]] = []
    variables: dict[str, str] | None = None
    size = done = 0

    def piece() -> Piece:
        names = [f"{file.name}#{done + number}" for number in range(1, len(closed) + 1)]
        fields = list(dict.fromkeys(chain.from_iterable(closed)))
        values = [[each.get(field, "") for each in closed] for field in fields]
        return Piece("".join(parts), names, fields, values)

    for number, line in enumerate(lines(file, options.encoding), 1):
        if header := _HEADER.match(line):
            if variables is not None:
                parts.append(CLOSE)
                closed.append(variables)
            variables = _variables(file, number, line[header.end() :])
        elif variables is not None:
            theme = _THEME.match(line)
            parts.append(without_reserved(f"\n{line[theme.end() :]}" if theme else line) + "\n")
        elif line.strip():
            raise bad_line(file, number, _NO_HEADER)
        size += len(line) + 1
        if size > BLOCK_BYTES:
            yield piece()
            parts, closed, size, done = [], [], 0, done + len(closed)
    if variables is None:
        raise bad_line(file, 1, _NO_HEADER)
    parts.append(CLOSE)
    closed.append(variables)
    yield piece()


def _variables(file: InputFile, number: int, line: str) -> dict[str, str]:
    """A name ends at the first underscore. One that has no value is true."""
    before, *starred = line.split("*")
    if before.strip():
        raise bad_line(file, number, "each variable needs a star, as in **** *year_2001.")
    variables: dict[str, str] = {}
    for variable in filter(None, map(str.strip, starred)):
        name, has_value, value = variable.partition("_")
        name, value = name.lower(), value if has_value else "true"
        variables[name] = f"{variables[name]}; {value}" if name in variables else value
    return variables

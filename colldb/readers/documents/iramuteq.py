"""IRaMuTeQ and Alceste: a line of four stars starts a document, and gives its variables."""

import re
from collections.abc import Iterator

from colldb.errors import bad_line
from colldb.readers.decoding import BLOCK_BYTES, lines
from colldb.readers.files import InputFile
from colldb.readers.piece import CLOSE, Piece
from colldb.readers.settings import Settings
from colldb.text import marks
from colldb.text.stream import without_reserved

# Alceste also takes a number in place of the stars. A longer row of stars is an ornament.
_HEADER = re.compile(r"[\s\ufeff]*(?:\*{4}(?=\s|$|\*\w)|\d{4,8}(?=\s+\*\w))")
_THEME = re.compile(r"\s*-\*(\w\S*)")
_NO_HEADER = "a text must start with a line like **** *year_2001."


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    parts: list[str] = []
    closed: dict[str, dict[str, str]] = {}
    variables: dict[str, str] = {}
    size = opened = 0
    for number, line in enumerate(lines(file, settings.encoding), 1):
        if header := _HEADER.match(line):
            if opened:
                parts.append(CLOSE)
                closed[f"{file.name}#{opened}"] = variables
            variables, opened = _variables(file, number, line[header.end() :]), opened + 1
        elif opened:
            if theme := _THEME.match(line):
                parts.append(_next_theme(theme[1]))
            parts.append(without_reserved(line[theme.end() :] if theme else line) + "\n")
        elif line.strip():
            raise bad_line(file, number, _NO_HEADER)
        size += len(line) + 1
        if size > BLOCK_BYTES:
            yield Piece.closing("".join(parts), closed)
            parts, closed, size = [], {}, 0
    if not opened:
        raise bad_line(file, 1, _NO_HEADER)
    yield Piece.closing("".join(parts) + CLOSE, closed | {f"{file.name}#{opened}": variables})


def _next_theme(name: str) -> str:
    """It runs until the next one."""
    opening = marks.opening("theme", {"name": name})
    return f"{marks.closing('theme')}\n{marks.PLAIN_PARAGRAPHS}{opening}"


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

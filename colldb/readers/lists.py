"""Lists of words, such as stop words."""

import re
from pathlib import Path

from colldb.errors import DataError, UsageError
from colldb.readers.decoding import lines
from colldb.readers.files import InputFile

_COMMENT = re.compile(r"(?:^|\s)#\s")
# With no space after it, # may open an entry, as in `#tag, #other`. It opens a comment where that
# entry would hold a space.
_TIGHT_COMMENT = re.compile(r"(?:^|\s)#[^\s,;]*+ ++[^\s,;#]|(?<=[^\s,;]) ++#")
# `a|b`, and a | alone or between commas, are entries.
_BAR_COMMENT = re.compile(r"[^,;|\t]*+\s*+(?:(?<!\S)\|(?![,;])|\|\s)\W*+\w|\s*+[^\s,;|]++ ++\|\s*$")


def word_list(path: Path) -> list[str]:
    """An entry a line, or several with tabs, commas or semicolons between. `# ` starts a comment."""
    return [entry for line in _lines(path) for entry in _entries(line)]


def stop_list(path: Path) -> list[str]:
    """A word list, or one in Snowball's form: | starts a comment, and spaces divide the words."""
    found = [_TIGHT_COMMENT.split(line, maxsplit=1)[0] for line in _lines(path)]
    if not any(map(_BAR_COMMENT.match, found)):
        return [entry for line in found for entry in _entries(line)]
    entries = (entry for line in found for entry in _entries(line.partition("|")[0]))
    return [word for entry in entries for word in entry.split()]


def _lines(path: Path) -> list[str]:
    if not path.is_file():
        raise UsageError(f"There is no file named {path}.")
    try:
        read = lines(InputFile.at(path, "text"), "utf-8")
        return [_COMMENT.split(line, maxsplit=1)[0] for line in read]
    except DataError as error:
        where = str(error).partition(". ")[0]
        raise DataError(f"{where}. Save this list as UTF-8 text.") from error


def _entries(line: str) -> list[str]:
    content = line.strip()
    cells = (
        re.split(r"[\t;]|(?<![\d\\]),|(?<!\\),(?!\d)", content) if len(content) > 1 else [content]
    )
    return [re.sub(r'^"(.+)"$', r"\1", cell.strip()) for cell in cells if cell.strip()]

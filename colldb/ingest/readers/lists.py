"""Lists of words, such as stop words."""

import re
from pathlib import Path

from colldb.errors import DataError, UsageError
from colldb.ingest.readers.decoding import lines
from colldb.ingest.readers.files import InputFile


def word_list(path: Path) -> list[str]:
    """An entry a line, or several with tabs, commas or semicolons between. `# ` starts a comment."""
    entries = []
    if not path.is_file():
        raise UsageError(f"There is no file named {path}.")
    try:
        for line in lines(InputFile.at(path, "text"), "utf-8"):
            content = re.split(r"(?:^|\s)#\s", line, maxsplit=1)[0].strip()
            cells = (
                re.split(r"[\t;]|(?<![\d\\]),|(?<!\\),(?!\d)", content)
                if len(content) > 1
                else [content]
            )
            entries += [re.sub(r'^"(.+)"$', r"\1", cell.strip()) for cell in cells if cell.strip()]
    except DataError as error:
        where = str(error).partition(". ")[0]
        raise DataError(f"{where}. Save this list as UTF-8 text.") from error
    return entries

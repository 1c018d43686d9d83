"""The error for a mistake in a query: what is wrong, and a caret under its place."""

import re

from rich.cells import cell_len

from colldb.errors import QueryError, UsageError
from colldb.export.cells import readable


def mistake(text: str, what: str, problem: str, at: int) -> UsageError:
    text = text.encode(errors="replace").decode()
    before, after = readable(text[max(0, at - 60) : at]), readable(text[at : at + 30])
    message = f"{what}: {problem}.\n  {before}{after}\n  {' ' * cell_len(before)}^"
    return QueryError.of(message, text, at)


def check_is_text(text: str, what: str) -> None:
    if not isinstance(text, str):
        raise UsageError(f"{what} takes text, not {text!r}.")
    if found := re.search("[\0\x1f\ud800-\udfff]", text):
        raise mistake(text, what, "no word holds this character", found.start())

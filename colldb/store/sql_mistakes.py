"""DuckDB's messages on a mistake in a user's SQL, in plain words."""

import re
from collections.abc import Callable

_KIND_OF_ERROR = re.compile(r"^(?:[A-Z][\w ]{1,30}? Error: )+", re.MULTILINE)
_TYPE = r"[A-Z]\w*(?:\(\d+, ?\d+\))?(?: WITH TIME ZONE)?(?:\[\])*"
_KINDS = {
    r"VARCHAR|STRING_LITERAL": "text",
    r"U?(?:TINY|SMALL|BIG|HUGE)?INT(?:\d+|EGER(?:_LITERAL)?)?|DOUBLE|FLOAT|DECIMAL.*": "a number",
    r"DATE|TIMESTAMP.*": "a date",
    r"BOOL(?:EAN)?": "true or false",
    r".*\[\]": "a list",
}
_HOW_TO_WRITE = "Write a number bare, and text or a date in single quotes."


def kind_of(type_name: str) -> str:
    """What a value of one of DuckDB's types is."""
    kinds = (kind for names, kind in _KINDS.items() if re.fullmatch(names, type_name))
    return next(kinds, type_name)


def _wrong_arguments(found: re.Match[str]) -> str:
    name = re.sub(r"!?~~\*?", "LIKE", found[1])
    kinds = " and ".join(map(kind_of, re.findall(_TYPE, found[2]))) or "nothing"
    if name == "LIKE":
        return f"LIKE compares text, not {kinds}. Put ::TEXT after a number or a date."
    if name == "contains":
        return f"IN or contains() cannot take {kinds}. A list goes in brackets: IN (1, 2)."
    return f"{name} cannot take {kinds}. To change a value's kind, put ::TEXT or ::DOUBLE after it."


def _unconverted(found: re.Match[str]) -> str:
    value = f"'{found[1]}'"
    if found[3] is None:
        return f"{value} is not {kind_of(found[2])}."
    if kind_of(found[2]) == "true or false":
        return f"The column {found[3]} alone is no condition. Compare it: {found[3]} = {value}."
    problem = f"The column {found[3]} holds text, such as {value}, which is not"
    return f"{problem} {kind_of(found[2])}. Compare it with text in single quotes."


_REWORDINGS: dict[str, str | Callable[[re.Match[str]], str]] = {
    r'Referenced column "(.*?)" (?:was )?not found.*': r'There is no column named "\1".',
    r'Referenced table "(.*?)" not found.*': r'There is no table named "\1".',
    r'(?:Values list|Table) (".*?") does not have a column named (".*")': r"\1 has no column \2.",
    r"Table with name (.*) does not exist.*": r'There is no table named "\1".',
    r"[\w ]*Function with name (.*) does not exist.*": r'There is no function named "\1".',
    r"Candidate bindings: (.*)": r"Did you mean \1?",
    r"Candidate (?:macros|functions):": "It takes:",
    r"Macro (\w+\(\)) does not support the supplied.*": r"\1 does not take these arguments.",
    r"No function matches the given name and argument types '(.*?)\((.*)\)'.*": _wrong_arguments,
    rf"Cannot (?:compare|mix) values of type ({_TYPE}) and (?:type )?({_TYPE}).*": lambda found: (
        f"This compares {kind_of(found[1])} with {kind_of(found[2])}. {_HOW_TO_WRITE}"
    ),
    rf"""Could not convert string ['"](.*)['"] to ({_TYPE})"""
    r"(?: when casting from source column (.*))?": _unconverted,
    r'(?:invalid )?(?:date|timestamp) field (?:format|value out of range): "(.*?)".*': (
        r"'\1' is not a date. Write the year, month and day, as in '1999-12-31'."
    ),
    r"(.*) cannot contain (?:aggregates|window functions)!": (
        r"\1 is worked out for one row at a time, and so cannot hold an aggregate such as sum()."
    ),
    r'syntax error at or near (".*")': r"The SQL cannot be read at \1: a part is missing or extra.",
    r"syntax error at end of input": "The SQL ends too soon.",
    r"unterminated (?:string literal|quoted string).*": (
        "A quote is never closed. Inside single quotes, write an apostrophe twice: 'O''Neil'."
    ),
}


def in_plain_words(message: str) -> str:
    """The excerpt of a query, which DuckDB may add, stays as it is."""
    said, opening, excerpt = message.partition("\n\nLINE ")
    said = _KIND_OF_ERROR.sub("", said)
    for theirs, ours in _REWORDINGS.items():
        said = re.sub(rf"(?m)^[ \t]*{theirs}", ours, said)
    return said + opening + excerpt

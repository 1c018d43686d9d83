"""Puts messages in their reader's language. They are written with the command line's flags; in
Python and over HTTP, `--min-freq 3` becomes `min_freq=3`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

Caller = Literal["shell", "python", "http"]

_caller: ContextVar[Caller] = ContextVar("caller", default="python")
_is_switch = {"format": False}  # for each keyword. `format` is that of `Result.write`

# The service is started with these, so a client cannot give them as parameters.
_OF_THE_SERVICE = {"allow_sql", "allow_host", "token", "memory_limit", "threads"}
_OF_THE_SERVICE |= {"library", "allow_upload", "max_upload", "max_files", "max_corpora"}
# What may follow a flag in a sentence, and is not its value.
_PROSE = (
    "a|an|and|are|asks|both|can|cannot|changes|does|each|for|gives|goes|has|if|in|is|it|joins|may"
    "|must|named|names|needs|never|nor|on|one|or|removes|resamples|says|share|shows|spills|take|takes"
    "|that|to|whose|with|words|works"
)
_PARTS = re.compile(
    rf"""
      ^(?:\ \ |LINE\ \d+:).*$                           # an excerpt of a query
    | (?<!\w)'[^'\n]*'(?!\w) | "[^"\n]*" | `[^`\n]*`    # quoted text
    | (?<=:\ )(?:colldb|uv|pip|python)\ .*$             # a command to type
    | (?<![^\s(])--(?P<name>[a-z][a-z-]*[a-z]|[ab])(?![\w-]|\.\w)
      (?:\ (?!(?:{_PROSE})\b)(?P<value>"[^"\n]*"|[\w*](?:[\w*=/-]|[.,:](?=[\w/]))*))?
      (?P<gap>\ (?=--)|:\ )?                            # before a further flag, or a problem
    """,
    re.VERBOSE | re.MULTILINE,
)


def declare(name: str, *, is_switch: bool) -> None:
    _is_switch[name] = is_switch


@contextmanager
def speaking_to(caller: Caller) -> Iterator[None]:
    before = _caller.set(caller)
    try:
        yield
    finally:
        _caller.reset(before)


def worded(message: str) -> str:
    """Users' own text stays as it is where the message quotes it."""
    return message if is_for_shell() else _PARTS.sub(_as_keyword, message)


def is_for_shell() -> bool:
    return _caller.get() == "shell"


def as_given(flag: str, value: object) -> str:
    """An option with a user's value, which may be any text, as the caller would write it."""
    if is_for_shell():
        return flag if value is True else f"{flag} {value}"
    if value is True:
        return worded(flag)
    return f"{flag.removeprefix('--').replace('-', '_')}={value!r}"


def _as_keyword(found: re.Match[str]) -> str:
    name = (found["name"] or "").replace("-", "_")
    is_http = _caller.get() == "http"
    if name not in _is_switch or (is_http and name in _OF_THE_SERVICE):
        return found[0]
    keyword = _keyword(name, found["value"], is_http)
    if found["gap"] == ": ":
        return f"{keyword.removesuffix('=')}: "
    if found["gap"]:
        return keyword + ("&" if is_http else ", ")
    return keyword


def _keyword(name: str, value: str | None, is_http: bool) -> str:
    if _is_switch[name]:
        return f"{name}={'true' if is_http else 'True'}" + (f" {value}" if value else "")
    if value is None:
        return f"{name}="
    is_bare = is_http or re.fullmatch(r'[\d.]+|[A-Z]+|".*"', value)
    return f"{name}={value if is_bare else repr(value)}"

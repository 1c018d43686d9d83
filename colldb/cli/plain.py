"""Reads a plain command line as typer would, which takes longer to do so than a query takes.

Whatever is unusual or wrong is left to typer, so no message comes from here.
"""

import re
from collections.abc import Sequence
from typing import Any, get_args

from colldb.cli.binding import Command, flags_of
from colldb.options.declaration import plain_type

_TEXT = r"(?s)[^-\ud800-\udfff][^\ud800-\udfff]*"  # no flag, and no bytes that failed to decode
_VALUES = {str: _TEXT, int: r"[0-9]{1,18}", float: r"[0-9]{1,18}(\.[0-9]+)?"}


def values(command: Command, words: Sequence[str]) -> dict[str, Any] | None:
    """Those of all a command's arguments and options, or None if the words are not plain."""
    options = command.options
    by_flag = {flag: field for name, field in options.items() for flag in flags_of(name)}
    given = {name: field.default for name, field in options.items()}
    arguments, rest = [], iter(words)
    for word in rest:
        if word not in by_flag:
            arguments.append(word)
            continue
        name, kind = by_flag[word].name, plain_type(by_flag[word])
        if kind is bool:
            given[name] = True
        elif kind in _VALUES and re.fullmatch(_VALUES[kind], value := next(rest, "")):
            given[name] = kind(value)
        else:
            return None
    named = _named(command, arguments)
    return None if named is None else named | given


def _named(command: Command, words: list[str]) -> dict[str, Any] | None:
    if not all(re.fullmatch(_TEXT, word) for word in words):
        return None
    named: dict[str, Any] = {}
    for argument in command.arguments:
        if not words:
            if argument.default is argument.empty:
                return None
            named[argument.name] = argument.default
        elif get_args(argument.annotation)[0] in (str, str | None):
            named[argument.name], *words = words
        else:
            named[argument.name], words = words, []
    return None if words else named

"""How a message names an option, and how each front end spells it.

A message says `f"Try {flag('min_freq', 3)}."`, with `errors.flag`. The shell reads `--min-freq 3`,
and Python and HTTP read `min_freq=3`. Until then the option is a mark in a plain string, so messages
join as any text does. Errors, notices, hints and help are `worded` on their way out. Other text
that names an option, such as a caption, must call `worded` itself.
"""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal, NamedTuple

Caller = Literal["shell", "python", "http"]

caller: ContextVar[Caller] = ContextVar("caller", default="python")
switches: set[str] = set()  # the options that are on or off, as they are declared

# The service is started with these, so a client cannot give them as parameters.
_OF_THE_SERVICE = {"allow_sql", "allow_host", "token", "memory_limit", "threads"}
_OF_THE_SERVICE |= {"library", "allow_upload", "max_upload", "max_files", "max_corpora"}
_SECRET = os.urandom(12).hex()  # is in each mark, so that no user's text can pass for one


class Option(NamedTuple):
    name: str
    value: object = None
    example: str | None = None  # in place of a value, and the same for all: NAME, year >= 1945

    def __str__(self) -> str:
        """Its mark. The data are in hex, so that no cut at a line or a sentence splits them."""
        return f"<{_SECRET}:{json.dumps(self, default=str).encode().hex()}>"


class Message(str):
    """A text as its reader spells it. Its `parts` are plain text and options, by turns."""

    parts: list[str | Option]

    @property
    def options(self) -> dict[str, object]:
        """The options that it names, each with the value that it gives, or None."""
        return {part.name: part.value for part in self.parts if isinstance(part, Option)}


def marked(parts: Iterable[str | Option]) -> str:
    """A message as it was written, to go into another."""
    return "".join(map(str, parts))


def dashed(name: str) -> str:
    return "--" + name.replace("_", "-")


@contextmanager
def speaking_to(reader: Caller) -> Iterator[None]:
    before = caller.set(reader)
    try:
        yield
    finally:
        caller.reset(before)


def worded(text: str, reader: Caller | None = None) -> Message:
    """Spell a message's options for a reader: by default, the one who is calling."""
    reader = reader or caller.get()
    written = marked(text.parts) if isinstance(text, Message) else text
    pieces = re.split(rf"<{_SECRET}:(\w+)>", written)  # text, mark, text...
    parts: list[str | Option] = [pieces[0]]
    spelt = pieces[0]
    for at in range(1, len(pieces), 2):
        option, after = Option(*json.loads(bytes.fromhex(pieces[at]))), pieces[at + 1]
        parts += [option, after]
        said = _spelt(option, reader)
        if after.startswith(": "):  # "pattern: no Y"
            said = said.removesuffix("=")
        elif after == " " and at + 2 < len(pieces):  # options that are given together
            after = {"shell": " ", "python": ", ", "http": "&"}[reader]
        spelt += said + after
    message = Message(spelt)
    message.parts = parts
    return message


def _spelt(option: Option, reader: Caller) -> str:
    name, value, example = option
    if example:
        value = f'"{example}"' if " " in example else example
    if reader == "shell" or (reader == "http" and name in _OF_THE_SERVICE):
        return dashed(name) if value is None or value is True else f"{dashed(name)} {value}"
    if value is True or (value is None and name in switches):
        return f"{name}={'true' if reader == 'http' else 'True'}"
    if value is None:
        return f"{name}="
    is_bare = example or (reader == "http" and " " not in str(value))
    return f"{name}={value if is_bare else repr(value)}"

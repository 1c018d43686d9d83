"""Declares commands, whose flags are the declared options."""

import dataclasses
import inspect
from collections.abc import Callable
from typing import Any, NamedTuple

from colldb.cli.feedback import on_standard_error
from colldb.options import Options
from colldb.runtime import overwriting
from colldb.runtime.startup import reuse_memory
from colldb.wording import dashed

Function = Callable[..., None]
_SHORT = {"output": ["-o"]}


class ReaderLeft(Exception):
    """Standard output was closed by the program that read it."""


class Command(NamedTuple):
    function: Function
    panel: str
    example: str
    groups: tuple[type[Options], ...]

    @property
    def arguments(self) -> list[inspect.Parameter]:
        """Each is `Annotated` with an `Argument`."""
        own = inspect.signature(self.function).parameters.values()
        return [parameter for parameter in own if parameter.kind != parameter.VAR_KEYWORD]

    @property
    def options(self) -> dict[str, dataclasses.Field[Any]]:
        return {field.name: field for group in self.groups for field in dataclasses.fields(group)}

    def run(self, given: dict[str, Any]) -> None:
        reuse_memory()
        try:
            with on_standard_error(), overwriting.watching():
                self.function(**given)
        except BrokenPipeError as error:
            raise ReaderLeft from error


COMMANDS: dict[str, Command] = {}


def flags_of(name: str) -> list[str]:
    return [dashed(name), *_SHORT.get(name, [])]


def command(panel: str, example: str, *groups: type[Options]) -> Callable[[Function], Function]:
    """Register a function that takes its arguments, and these groups' options as `**given`. It is
    listed in that `panel` of the help. The `example` is what follows its name."""

    def register(function: Function) -> Function:
        COMMANDS[function.__name__] = Command(function, panel, example, groups)
        return function

    return register

"""Makes typer commands whose flags are the declared options."""

import dataclasses
import inspect
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any

import typer

from colldb.options import Options, flag
from colldb.options.declaration import plain_type
from colldb.runtime import overwriting
from colldb.runtime.startup import reuse_memory

Command = Callable[..., None]

app = typer.Typer(
    help="The word-association database: which words keep each other company. "
    "New here? Run `colldb demo`.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
_METAVARS = {int: "N", float: "X"}
_SHORT = {"output": ["-o"]}


class ReaderLeft(Exception):
    """Standard output was closed by the program that read it."""


@cache  # most options belong to many commands
def _parameter(field: dataclasses.Field[Any]) -> inspect.Parameter:
    about, kind = field.metadata, plain_type(field)
    metavar = about["metavar"] or "|".join(about["choices"]) or _METAVARS.get(kind)
    option = typer.Option(
        flag(field.name),
        *_SHORT.get(field.name, []),
        help=about["help"],
        metavar=metavar,
        show_default=kind is not bool and field.default is not None,
    )
    return inspect.Parameter(
        field.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=field.default,
        annotation=Annotated[kind | None, option],
    )


def command(*groups: type[Options]) -> Callable[[Command], Command]:
    """Register a function that takes its arguments, and these groups' options as `**given`."""

    def register(function: Command) -> Command:
        def run(**given: Any) -> None:
            from colldb.cli.feedback import on_standard_error

            reuse_memory()
            try:
                with on_standard_error(), overwriting.watching():
                    function(**given)
            except BrokenPipeError as error:
                raise ReaderLeft from error

        own = inspect.signature(function).parameters.values()
        fields = {field.name: field for group in groups for field in dataclasses.fields(group)}
        parameters = [p for p in own if p.kind != p.VAR_KEYWORD]
        parameters += map(_parameter, fields.values())
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in parameters}
        about = " ".join((function.__doc__ or "").split())
        app.command(function.__name__, help=about, short_help=about.partition(". ")[0])(run)
        return function

    return register

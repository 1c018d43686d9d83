"""The commands as typer has them. It gives the help, and says what is wrong with a command line."""

import dataclasses
import inspect
from copy import copy
from functools import cache
from typing import Annotated, Any, get_args

import typer
from typer.core import TyperGroup

import colldb
from colldb import urls
from colldb.cli.binding import COMMANDS, Command, flags_of
from colldb.cli.panels import panel_of, place_of
from colldb.options.declaration import plain_type
from colldb.wording import worded


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            if hasattr(error, "message"):  # typer's own, which repeats a misplaced argument
                error.message = urls.without_passwords(error.message)
            raise


app = typer.Typer(
    cls=_Commands,
    help="The word-association database: which words keep each other company. "
    "New here? Run `colldb demo`.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode="rich",
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_METAVARS = {int: "N", float: "X"}


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"colldb {colldb.__version__}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool,
        typer.Option("--version", metavar="", help="Show the version.", callback=_print_version),
    ] = False,
) -> None:
    pass


def _argument(parameter: inspect.Parameter) -> inspect.Parameter:
    kind, about = get_args(parameter.annotation)
    argument = typer.Argument(metavar=about.metavar, help=about.help, show_default=False)
    return parameter.replace(annotation=Annotated[kind, argument])


@cache  # most options belong to many commands
def _option(field: dataclasses.Field[Any]) -> inspect.Parameter:
    about, kind = field.metadata, plain_type(field)
    meaning: str = worded(about["help"], "shell")
    metavar = about["metavar"] or _METAVARS.get(kind)
    if about["choices"] and not metavar:
        meaning, metavar = f"{meaning} One of: {', '.join(about['choices'])}.", "NAME"
    option = typer.Option(
        *flags_of(field.name),
        help=meaning,
        rich_help_panel=panel_of(field.name),
        metavar="" if kind is bool else metavar,
        show_default=kind is not bool and field.default is not None,
    )
    return inspect.Parameter(
        field.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=field.default,
        annotation=Annotated[kind | None, option],
    )


def _register(name: str, command: Command) -> None:
    def run(**given: Any) -> None:
        command.run(given)

    options = sorted(command.options.values(), key=lambda field: place_of(field.name))
    parameters = [*map(_argument, command.arguments), *map(_option, options)]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    about = " ".join((command.function.__doc__ or "").split())
    app.command(
        name,
        help=f"{about}\n\nExample: colldb {name} {command.example}".rstrip(),
        short_help=about.partition(". ")[0].removesuffix("."),
        rich_help_panel=command.panel,
    )(run)


def only(name: str) -> typer.Typer:
    """The same with one command, as typer builds the options of all that it has."""
    narrowed = copy(app)
    narrowed.registered_commands = [each for each in app.registered_commands if each.name == name]
    return narrowed


for _name, _command in COMMANDS.items():
    _register(_name, _command)

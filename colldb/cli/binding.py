"""Makes typer commands whose flags are the declared options."""

import dataclasses
import inspect
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from colldb import urls
from colldb.cli.panels import panel_of, place_of
from colldb.options import Options
from colldb.options.declaration import plain_type
from colldb.runtime import overwriting
from colldb.runtime.startup import reuse_memory
from colldb.wording import dashed, worded

Command = Callable[..., None]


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
_SHORT = {"output": ["-o"]}


class ReaderLeft(Exception):
    """Standard output was closed by the program that read it."""


@cache  # most options belong to many commands
def _parameter(field: dataclasses.Field[Any]) -> inspect.Parameter:
    about, kind = field.metadata, plain_type(field)
    meaning: str = worded(about["help"], "shell")
    metavar = about["metavar"] or _METAVARS.get(kind)
    if about["choices"] and not metavar:
        meaning, metavar = f"{meaning} One of: {', '.join(about['choices'])}.", "NAME"
    option = typer.Option(
        dashed(field.name),
        *_SHORT.get(field.name, []),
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


def command(panel: str, example: str, *groups: type[Options]) -> Callable[[Command], Command]:
    """Register a function that takes its arguments, and these groups' options as `**given`. It is
    listed in that `panel` of the help. The `example` is what follows its name."""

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
        parameters += map(_parameter, (fields[name] for name in sorted(fields, key=place_of)))
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in parameters}
        about = " ".join((function.__doc__ or "").split())
        app.command(
            function.__name__,
            help=f"{about}\n\nExample: colldb {function.__name__} {example}".rstrip(),
            short_help=about.partition(". ")[0].removesuffix("."),
            rich_help_panel=panel,
        )(run)
        return function

    return register

"""The commands. Each calls the Python function or method of the same name."""

from typing import Annotated

import typer

import colldb
from colldb.cli.binding import app
from colldb.cli.commands import (
    building,
    collocations,
    contrasts,
    evaluation,
    serving,
    terminology,
    vectors,
)

__all__ = [
    "building",
    "collocations",
    "contrasts",
    "evaluation",
    "serving",
    "terminology",
    "vectors",
]


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"colldb {colldb.__version__}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version)
    ] = False,
) -> None:
    pass

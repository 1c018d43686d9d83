"""The commands. Each calls the Python function or method of the same name."""

from typing import Annotated

import typer

import colldb
from colldb.cli.binding import app

# The help lists them in this order.
from colldb.cli.commands import common, listing, measuring, database  # noqa: F401 # isort: skip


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

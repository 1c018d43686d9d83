"""The command line: a thin layer over the Python API."""

import gc
import os
import sys

from colldb.cli import commands  # noqa: F401 (registers them)
from colldb.cli.binding import ReaderLeft, app
from colldb.cli.feedback import say
from colldb.errors import ColldbError
from colldb.runtime.startup import prepare
from colldb.wording import speaking_to


def main() -> None:
    prepare()
    # typer would build every command's options, to run one.
    named = [each for each in app.registered_commands if [each.name] == sys.argv[1:2]]
    app.registered_commands = named or app.registered_commands
    try:
        run(sys.argv[1:])
    finally:
        gc.freeze()  # spares the last collection, as the process is ending


def run(arguments: list[str]) -> None:
    with speaking_to("shell"):
        _run(arguments)


def _run(arguments: list[str]) -> None:
    try:
        app(arguments, prog_name="colldb")
    except ColldbError as error:
        say(f"Error: {error}")
        sys.exit(error.exit_code)
    except ReaderLeft:
        # As after `| head`. Python would complain when it flushes the closed pipe at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

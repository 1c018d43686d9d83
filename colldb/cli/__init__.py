"""The command line: a thin layer over the Python API."""

import os
import sys

from colldb.cli import commands  # noqa: F401 (registers them)
from colldb.cli.binding import ReaderLeft, app
from colldb.errors import ColldbError
from colldb.startup import without_pandas


def main() -> None:
    without_pandas()
    run(sys.argv[1:])


def run(arguments: list[str]) -> None:
    try:
        app(arguments, prog_name="colldb")
    except ColldbError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
    except ReaderLeft:
        # As after `| head`. Python would complain when it flushes the closed pipe at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

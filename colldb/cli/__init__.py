"""The command line: a thin layer over the Python API."""

import gc
import os
import sys

from colldb.cli import commands  # noqa: F401 (registers them)
from colldb.cli.binding import ReaderLeft, app
from colldb.errors import ColldbError


class _WithoutPandas:
    """No command needs pandas, but PyArrow imports it wherever it is installed, and that takes
    longer than most queries do."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("The command line does without pandas.", name=name)


def main() -> None:
    sys.meta_path.insert(0, _WithoutPandas())
    gc.set_threshold(100_000)  # imports make little garbage, yet set off many collections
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

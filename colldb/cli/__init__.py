"""The command line: a thin layer over the Python API."""

import errno
import gc
import os
import sys

from colldb.cli import commands, plain  # noqa: F401 (registers them)
from colldb.cli.binding import COMMANDS, ReaderLeft
from colldb.cli.feedback import say
from colldb.errors import ColldbError
from colldb.runtime import leaving
from colldb.runtime.startup import prepare
from colldb.wording import speaking_to


def main() -> None:
    prepare()
    try:
        with leaving.quickly():
            run(sys.argv[1:])
    finally:
        gc.freeze()  # spares the last collection, as the process is ending


def run(arguments: list[str]) -> None:
    with speaking_to("shell"):
        _run(arguments)


def _run(arguments: list[str]) -> None:
    try:
        _dispatch(arguments)
    except KeyboardInterrupt:
        sys.exit(130)
    except ColldbError as error:
        say(f"Error: {error}")
        sys.exit(error.exit_code)
    except ReaderLeft:  # as after `| head`
        _drop_the_output()
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        _drop_the_output()
        say(f"Error: The output cannot be written: {error.strerror}. Free some space.")
        sys.exit(1)


def _drop_the_output() -> None:
    """Python would complain when it flushes the rest at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _dispatch(arguments: list[str]) -> None:
    command = COMMANDS.get(arguments[0]) if arguments else None
    if command and (given := plain.values(command, arguments[1:])) is not None:
        command.run(given)
        sys.exit(0)
    from colldb.cli.application import app, only

    (only(arguments[0]) if command else app)(arguments, prog_name="colldb")

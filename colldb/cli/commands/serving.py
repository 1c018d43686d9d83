"""The command that starts the web service."""

from typing import Annotated, Any

import colldb
from colldb import options
from colldb.cli.binding import command
from colldb.cli.commands.arguments import argument


@command(options.Serve)
def serve(
    source: Annotated[
        str | None, argument("[SOURCE]", "A database, or an input file or folder.")
    ] = None,
    **given: Any,
) -> None:
    """Serve a corpus, or a library of them, as a web page and an HTTP API."""
    colldb.serve(source, **given)

"""The command that starts the web service."""

from typing import Any

import colldb
from colldb import options
from colldb.cli.binding import command
from colldb.cli.commands.arguments import Source


@command(options.Serve)
def serve(source: Source, **given: Any) -> None:
    """Serve a corpus as a web page and an HTTP API."""
    colldb.serve(source, **given)

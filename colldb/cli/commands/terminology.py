"""The command that lists a field's terms."""

from typing import Any

from colldb import options
from colldb.cli.binding import command
from colldb.cli.commands.arguments import Source
from colldb.cli.showing import Output, ask
from colldb.options import Opening


@command(Output, Opening, options.Terminology)
def terms(source: Source, **given: Any) -> None:
    """List a field's terms, of one word or several, each with an example. -o FILE.tbx writes a
    termbase."""
    from colldb.build import names_a_database

    # Files are tokenised by --lang too. A database has its tokens already.
    lang = given.pop("lang") if names_a_database(source) else given["lang"]
    ask("terms", source, given=given, lang=lang)

"""The arguments that several commands take."""

from typing import Annotated, Any

import typer


def argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help, show_default=False)


Db = Annotated[str, argument("DB", "A colldb database file.")]
Source = Annotated[
    str, argument("SOURCE", "A corpus, an input file or folder, or a database's URL.")
]
Word = Annotated[str, argument("WORD", "The word to look at, or any query.")]

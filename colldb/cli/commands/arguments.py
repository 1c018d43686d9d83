"""The arguments that several commands take."""

from typing import Annotated, NamedTuple


class Argument(NamedTuple):
    metavar: str
    help: str


Db = Annotated[str, Argument("DB", "A colldb database file.")]
Source = Annotated[
    str, Argument("SOURCE", "A corpus, an input file or folder, or a database's URL.")
]
Word = Annotated[str, Argument("WORD", "The word to look at, or any query.")]

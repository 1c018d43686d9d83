"""A file's token stream, with no database, which takes a second to make."""

from contextlib import ExitStack

from helpers import write

from colldb.readers import READERS
from colldb.readers.finding import find
from colldb.readers.settings import Settings
from colldb.text.language import Language
from colldb.text.stream import SENTENCE
from colldb.text.tokeniser import Tokeniser


def pieces(name, content, **given):
    settings = Settings(**given)
    with ExitStack() as stack:
        [file] = find([write(name, content)], settings, stack)
        return list(READERS[file.format](file, settings))


def tokens(read, **language):
    """The rows that the pieces give, without the ends of documents."""
    tables = Tokeniser(Language.of(**language), 1).stream(piece.content for piece in read)
    return [row for table in tables for row in table.to_pylist() if row["form"]]


def sentences(text, **language):
    """With | between them."""
    rows = tokens(pieces("a.txt", text, input_format="text"), **language)
    return " ".join("| " * (r["level"] == SENTENCE) + r["form"] for r in rows).removeprefix("| ")

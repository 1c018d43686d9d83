"""Tokens split by white space: a sentence a line, a document a file."""

import re
from collections.abc import Iterator

from colldb.errors import bad_line
from colldb.readers.decoding import decoded
from colldb.readers.files import InputFile
from colldb.readers.piece import Collector, Piece
from colldb.readers.settings import Settings
from colldb.readers.text import MAX_WORD, TOO_LONG


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    out, rest, number, continues = Collector(file.name), "", 1, False
    for block in decoded(file, settings.encoding):
        text = rest + block
        rest = "" if text[-1].isspace() else text.rsplit(None, 1)[-1]
        if len(rest) > MAX_WORD:
            raise bad_line(file, number, TOO_LONG)
        number += block.count("\n")
        for place, line in enumerate(re.split(r"[\r\n]", text[: len(text) - len(rest)])):
            continues = continues and place == 0
            if forms := line.split():
                out.tokens.add(forms, continues=continues)
                continues = True
        yield from out.if_full()
    if rest:
        out.tokens.add([rest], continues=continues)
    out.close_document()
    yield from out.rest()

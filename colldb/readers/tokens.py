"""Tokens split by white space: a sentence a line, a document a file."""

from collections.abc import Iterator

from colldb.options import Reading
from colldb.readers.decoding import lines
from colldb.readers.files import InputFile
from colldb.readers.piece import Piece
from colldb.text.given import Tokens

PIECE_TOKENS = 50_000


def read(file: InputFile, options: Reading) -> Iterator[Piece]:
    tokens = Tokens()
    for line in lines(file, options.encoding):
        if forms := line.split():
            tokens.add(forms)
        if len(tokens) >= PIECE_TOKENS:
            yield Piece(tokens)
            tokens = Tokens()
    tokens.close_document()
    yield Piece(tokens, [file.name])

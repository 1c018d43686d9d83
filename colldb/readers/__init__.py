"""One module a format. A reader takes an input file and yields pieces of documents."""

from collections.abc import Callable, Iterator

from colldb.options import Reading
from colldb.readers import conllu, records, tei, text, tokens, vrt
from colldb.readers.files import InputFile
from colldb.readers.piece import Piece

Reader = Callable[[InputFile, Reading], Iterator[Piece]]

READERS: dict[str, Reader] = {
    "text": text.read,
    "tokens": tokens.read,
    "conllu": conllu.read,
    "vrt": vrt.read,
    "tei": tei.read,
    **dict.fromkeys(records.FORMATS, records.read),
}

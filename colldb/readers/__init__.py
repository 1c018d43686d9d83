"""One module a format. A reader takes an input file and yields pieces of documents."""

from collections.abc import Callable, Iterator

from colldb.options import Reading
from colldb.readers import (
    conllu,
    iramuteq,
    json_arrays,
    records,
    subtitles,
    tagged,
    tei,
    text,
    tokens,
    vrt,
)
from colldb.readers.documents import epub, html, nexis, opendocument, pdf, word
from colldb.readers.files import InputFile
from colldb.readers.piece import Piece

Reader = Callable[[InputFile, Reading], Iterator[Piece]]

READERS: dict[str, Reader] = {
    "text": text.read,
    "tokens": tokens.read,
    "conllu": conllu.read,
    "vrt": vrt.read,
    "treetagger": vrt.read,
    "tagged": tagged.read,
    "tei": tei.read,
    "docx": word.read,
    "odt": opendocument.read,
    "pdf": pdf.read,
    "epub": epub.read,
    "html": html.read,
    "subtitles": subtitles.read,
    "iramuteq": iramuteq.read,
    "nexis": nexis.read,
    "json": json_arrays.read,
    **dict.fromkeys(records.FORMATS, records.read),
}

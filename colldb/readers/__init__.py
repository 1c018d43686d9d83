"""One module a format. A reader takes an input file and yields pieces of documents.

The formats are in `text` and in the packages `annotated`, `verticals`, `tei`, `documents`, `talk`,
`memories`, `tables` and `databases`.
`counts`, `gold` and `lists` read what is no text, and `objects` what comes
from Python. The other modules are shared: `finding`, `signs` and `trials` choose the files and their
formats, `files` and `decoding` give their bytes and text, and `piece` is what comes out.
"""

from collections.abc import Callable, Iterator
from functools import partial

from colldb.readers import tei, text, verticals
from colldb.readers.annotated import conllu, tagged, tokens
from colldb.readers.documents import epub, html, iramuteq, nexis, opendocument, pdf, word
from colldb.readers.files import InputFile
from colldb.readers.memories import aligned, po, tmx, worker, xliff
from colldb.readers.piece import Piece
from colldb.readers.settings import Settings
from colldb.readers.tables import records
from colldb.readers.talk import chat, elan, subtitles, textgrid, whatsapp

READERS: dict[str, Callable[[InputFile, Settings], Iterator[Piece]]] = {
    "text": text.read,
    "tokens": tokens.read,
    "conllu": conllu.read,
    "vrt": verticals.read,
    "treetagger": verticals.read,
    "tagged": tagged.read,
    "tei": tei.read,
    "docx": word.read,
    "odt": opendocument.read,
    "pdf": pdf.read,
    "epub": epub.read,
    "html": html.read,
    "subtitles": subtitles.read,
    "chat": chat.read,
    "elan": elan.read,
    "textgrid": textgrid.read,
    "whatsapp": whatsapp.read,
    "iramuteq": iramuteq.read,
    "nexis": nexis.read,
    "tmx": partial(worker.read, tmx.read),
    "xliff": partial(worker.read, xliff.read),
    "po": po.read,
    "aligned": aligned.read,
    "json": records.read,
    "database": records.read,
    **dict.fromkeys(records.FORMATS, records.read),
}

"""One module a format. A reader takes an input file and yields pieces of documents.

The formats are in `text` and in the packages `annotated`, `verticals`, `tei`, `documents`, `talk`,
`memories`, `tables` and `databases`.
`counts`, `gold` and `lists` read what is no text, and `objects` what comes
from Python. The other modules are shared: `finding`, `signs` and `trials` choose the files and their
formats, `files` and `decoding` give their bytes and text, and `piece` is what comes out.
"""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from colldb.readers.files import InputFile
    from colldb.readers.piece import Piece
    from colldb.readers.settings import Settings

Reader = Callable[["InputFile", "Settings"], Iterator["Piece"]]


def _in(module: str) -> Reader:
    """A module's `read`. The module is imported once a file needs it."""
    return lambda file, settings: import_module(f"{__name__}.{module}").read(file, settings)


def _in_a_worker(module: str) -> Reader:
    def read(file: "InputFile", settings: "Settings") -> Iterator["Piece"]:
        from colldb.readers.memories import worker

        return worker.read(import_module(f"{__name__}.{module}").read, file, settings)

    return read


READERS: dict[str, Reader] = {
    "text": _in("text"),
    "tokens": _in("annotated.tokens"),
    "conllu": _in("annotated.conllu"),
    "vrt": _in("verticals"),
    "treetagger": _in("verticals"),
    "tagged": _in("annotated.tagged"),
    "tei": _in("tei"),
    "docx": _in("documents.word"),
    "odt": _in("documents.opendocument"),
    "pdf": _in("documents.pdf"),
    "epub": _in("documents.epub"),
    "html": _in("documents.html"),
    "subtitles": _in("talk.subtitles"),
    "chat": _in("talk.chat"),
    "elan": _in("talk.elan"),
    "textgrid": _in("talk.textgrid"),
    "whatsapp": _in("talk.whatsapp"),
    "iramuteq": _in("documents.iramuteq"),
    "nexis": _in("documents.nexis"),
    "tmx": _in_a_worker("memories.tmx"),
    "xliff": _in_a_worker("memories.xliff"),
    "po": _in("memories.po"),
    "aligned": _in("memories.aligned"),
    "json": _in("tables.records"),
    "database": _in("tables.records"),
    "csv": _in("tables.records"),
    "tsv": _in("tables.records"),
    "xlsx": _in("tables.records"),
    "jsonl": _in("tables.records"),
    "parquet": _in("tables.records"),
}

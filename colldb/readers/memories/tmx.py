"""Translation Memory eXchange, versions 1.1 to 1.4."""

from collections.abc import Iterator

from colldb.readers.files import InputFile
from colldb.readers.memories import units
from colldb.readers.memories.inline import text_of
from colldb.readers.memories.trees import local, trees
from colldb.readers.piece import Piece
from colldb.readers.settings import Settings

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    return units.pieces(file, _units(file, settings))


def _units(file: InputFile, settings: Settings) -> Iterator[units.Unit]:
    for _, elements in trees(file, settings.encoding, "tmx", ("body",)):
        for element in elements:
            if local(element) == "header":
                source = element.get("srclang", "")
            elif local(element) == "tu":
                texts = {
                    v.get(_XML_LANG) or v.get("lang", ""): text_of(v.find("{*}seg"))
                    for v in element
                    if local(v) == "tuv"
                }
                yield {**{c: "" for c in texts if c.lower() == source.lower()}, **texts}, {}

"""Translation Memory eXchange, versions 1.1 to 1.4."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from xml.etree.ElementTree import Element

from colldb.readers.files import InputFile
from colldb.readers.memories import units
from colldb.readers.memories.inline import text_of
from colldb.readers.memories.trees import XML_LANG, namespace, trees
from colldb.readers.piece import Piece, Translations
from colldb.readers.settings import Settings
from colldb.store import languages

_DATES = ("creationdate", "changedate", "lastusagedate")
_TECHNICAL = {XML_LANG, "lang", "srclang", "datatype", "segtype", "o-tmf", "o-encoding"}
_TECHNICAL |= {"creationtool", "creationtoolversion"}
# In these Trados and memoQ keep the neighbouring segments, or their hashes.
_NEIGHBOURS = {"x-Context", "x-ContextContent", "x-context-pre", "x-context-post"}
# Trados puts a field's type after its name.
_FIELD_TYPE = re.compile(r":(?:(?:Single|Multiple)(?:String|Picklist)|Integer|DateTime)$")
_DATE = re.compile(r"\d{8}T\d{6}Z?")


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    memory = _Memory(file, settings)
    for piece in units.pieces(file, memory.read()):
        texts = piece.content
        assert isinstance(texts, Translations)
        codes = [*languages.fitting(memory.source, texts), *texts]
        piece.content = Translations((code, texts[code]) for code in codes)
        described = {
            field: list(map(_timestamp, values)) if field in _DATES else values
            for field, values in zip(piece.fields, piece.metadata, strict=True)
            if field not in _TECHNICAL
        }
        piece.fields, piece.metadata = list(described), list(described.values())
        yield piece


def _timestamp(t: str) -> str:
    """20240131T093000Z, in the form that a metadata column knows as a time."""
    return f"{t[:4]}-{t[4:6]}-{t[6:8]} {t[9:11]}:{t[11:13]}:{t[13:15]}" if _DATE.fullmatch(t) else t


class _Memory:
    def __init__(self, file: InputFile, settings: Settings) -> None:
        self.source = ""  # the code that the header names, or else the first unit to name one
        self._file, self._settings = file, settings
        self._checked = cache(partial(units.checked_code, file, settings))

    def read(self) -> Iterator[units.Unit]:
        for around, elements in trees(self._file, self._settings.encoding, "tmx", ("body",)):
            tu, tuv, seg = (namespace(around[0]) + name for name in ("tu", "tuv", "seg"))
            for element in elements:
                if not self.source and "*" not in (named := element.get("srclang", "")):
                    self.source = named
                if element.tag == tu and (unit := self._unit(element, tuv, seg))[0]:
                    yield unit

    def _unit(self, unit: Element, tuv: str, seg: str) -> units.Unit:
        texts: dict[str, str] = {}
        metadata = unit.attrib
        for variant in unit:
            if variant.tag != tuv:
                _describe(metadata, variant)
                continue
            attributes = variant.attrib
            code = self._checked(attributes.get(XML_LANG) or self._older_code(variant))
            if len(attributes) > 1:  # OmegaT says here who translated it, and when
                metadata |= attributes
            for part in variant:
                if part.tag != seg:
                    _describe(metadata, part)
                elif not texts.get(code):
                    texts[code] = text_of(part) if len(part) else part.text or ""
                else:
                    self._settings.hint(
                        "alternatives",
                        f"Where a unit of {self._file} has two texts in {code}, the first counts.",
                    )
        return texts, metadata

    def _older_code(self, variant: Element) -> str:
        if code := variant.get("lang"):
            return code
        raise units.bad_xml(
            self._file,
            self._settings,
            r"""<tuv\b(?![^>]*lang\s*=\s*["'][^"'])[^>]*>""",
            'a <tuv> names no language. Give it one, as in <tuv xml:lang="fr">.',
        )


def _describe(metadata: dict[str, str], element: Element) -> None:
    if element.tag.endswith("note"):
        units.add(metadata, "note", element.text)
    elif element.tag.endswith("prop") and (kind := element.get("type", "prop")) not in _NEIGHBOURS:
        units.add(metadata, _field(kind), element.text)


@lru_cache(units.MOST_FIELDS)
def _field(kind: str) -> str:
    return _FIELD_TYPE.sub("", kind).lower()

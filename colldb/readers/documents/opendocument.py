"""OpenDocument text: the text as it reads with all changes accepted, and then its notes."""

import re
from collections.abc import Iterator
from typing import Any

from colldb.readers.decoding import content_of
from colldb.readers.documents.nexis import document_or_articles
from colldb.readers.documents.packages import checked, local, parsed
from colldb.readers.documents.whole import BREAK, LockedOrScannedError
from colldb.readers.files import InputFile
from colldb.readers.piece import Piece
from colldb.readers.settings import Settings

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_MANIFEST = "META-INF/manifest.xml"
_STYLES = "styles.xml"
_STYLE_FAMILIES = {"p": "paragraph", "h": "paragraph", "span": "text", "a": "text"}
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_LEFT_OUT = set(
    "tracked-changes annotation note-citation ruby-text number script hidden-text "
    "hidden-paragraph object forms".split()
)
_SPACES = re.compile(r"[ \t\r\n]+")


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    content = content_of(file)
    styles: list[Any] = []
    with file.parsing("OpenDocument"):
        if not content.startswith(b"<?xml"):  # as the flat kind does
            archive = checked(file, content)
            names = archive.namelist()
            if _MANIFEST in names and b"encryption-data" in archive.read(_MANIFEST):
                raise LockedOrScannedError(f"{file} has a password. Save a copy without it.")
            content = archive.read("content.xml")
            if named := _STYLES in names and archive.read(_STYLES):
                # The automatic styles beside these are those of headers and footers.
                styles += parsed(file, named).iterfind(f"{{*}}styles/{_STYLE}style")
        root = parsed(file, content)
        if (body := root.find("{*}body/{*}text")) is None:
            raise ValueError("it is another kind of file than a text")
        styles += root.iter(_STYLE + "style")
        text = _Text(_hiding(styles))
        text.add(body)
        for note in text.notes:
            text.add(note)
    return document_or_articles(file, "".join(text.found))


def _hiding(styles: list[Any]) -> dict[tuple[str, str], bool]:
    """By family and name, whether a style hides text or shows it, if it or an ancestor says so."""
    named = {(style.get(_STYLE + "family"), style.get(_STYLE + "name")): style for style in styles}
    found = {}
    for key in named:
        at, passed = key, set()
        while at in named and at not in passed and key not in found:
            passed.add(at)
            for properties in named[at].iterchildren(_STYLE + "text-properties"):
                if display := properties.get(_TEXT + "display"):
                    found[key] = display != "true"  # the only condition that there is, is "none"
            at = (at[0], named[at].get(_STYLE + "parent-style-name"))
    return found


class _Text:
    def __init__(self, hiding: dict[tuple[str, str], bool]) -> None:
        self.found: list[str] = []
        self.notes: list[Any] = []
        self._shapes: list[Any] = []  # they wait for the end of the paragraph that they stand in
        self._hiding = hiding

    def add(self, parent: Any, *, in_paragraph: bool = False, is_hidden: bool = False) -> None:
        """Characters are text only within a paragraph or heading. A span may show itself in text
        that a style hides."""
        if family := _STYLE_FAMILIES.get(local(parent.tag)):
            is_hidden = self._hiding.get((family, parent.get(_TEXT + "style-name")), is_hidden)
        shows_text = in_paragraph and not is_hidden
        if shows_text and parent.text:
            self.found.append(_SPACES.sub(" ", parent.text))
        for element in parent:
            name = local(element.tag)
            if not name or name in _LEFT_OUT or _is_switched_off(element, name):
                pass
            elif name in _CHARACTERS:
                self.found.append("" if is_hidden else _CHARACTERS[name])
            elif is_hidden and name not in _STYLE_FAMILIES:
                pass
            elif name == "note-body":
                self.notes.append(element)
            elif name == "note":
                self.add(element)
            elif name in ("p", "h"):
                self._paragraph(element)
            elif in_paragraph and element.tag.startswith(_DRAWING):
                self._shapes.append(element)
            else:
                self.add(element, in_paragraph=in_paragraph, is_hidden=is_hidden)
            if shows_text and element.tail:
                self.found.append(_SPACES.sub(" ", element.tail))

    def _paragraph(self, element: Any) -> None:
        self.add(element, in_paragraph=True)
        self.found.append(BREAK)
        shapes, self._shapes = self._shapes, []
        for shape in shapes:
            self.add(shape)


def _is_switched_off(element: Any, name: str) -> bool:
    """A section or field that is not shown, or a paragraph that a field in it hides."""
    if name in ("p", "h"):
        fields = element.iterchildren(_TEXT + "hidden-paragraph")
        return any(field.get(_TEXT + "is-hidden") == "true" for field in fields)
    return element.get(_TEXT + "display") == "none" or element.get(_TEXT + "is-hidden") == "true"

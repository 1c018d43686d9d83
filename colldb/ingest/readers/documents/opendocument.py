"""OpenDocument text: the text as it reads with all changes accepted, and then its notes."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from colldb.ingest.readers.documents.nexis import document_or_articles
from colldb.ingest.readers.documents.packages import check_markup, checked, guarded, local
from colldb.ingest.readers.documents.whole import (
    BREAK,
    LockedOrScannedError,
    content_of,
    library,
)
from colldb.ingest.readers.files import InputFile
from colldb.ingest.readers.piece import Piece
from colldb.options import Reading

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_MANIFEST = "META-INF/manifest.xml"
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_LEFT_OUT = set(
    "tracked-changes annotation note-citation ruby-text number script hidden-text "
    "hidden-paragraph object forms".split()
)
_SPACES = re.compile(r"[ \t\r\n]+")


def read(file: InputFile, options: Reading) -> Iterator[Piece]:
    odfdo = library("odfdo", file)
    content = content_of(file)
    with guarded(file, "OpenDocument"):
        if content.startswith(b"<?xml"):  # the flat kind
            check_markup(file, content)
        else:
            content = _text_parts(file, checked(file, content))
        # The tree under odfdo's own elements, which are too slow to visit one by one.
        body = odfdo.Document(io.BytesIO(content)).body._xml_element
        if local(body.tag) != "text":
            raise ValueError(f"it is a {local(body.tag)}, not a text")
        text = _Text(body)
        text.add(body)
        for note in text.notes:
            text.add(note)
    return document_or_articles(file, "".join(text.found))


def _text_parts(file: InputFile, archive: zipfile.ZipFile) -> bytes:
    """An unpacked copy without the pictures. odfdo refuses a file if any part shrinks very well."""
    names = archive.namelist()
    if _MANIFEST in names and b"encryption-data" in archive.read(_MANIFEST):
        raise LockedOrScannedError(f"{file} has a password. Save a copy without it.")
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as parts:
        parts.writestr("mimetype", archive.read("mimetype").strip())
        parts.writestr("content.xml", check_markup(file, archive.read("content.xml")))
    return copy.getvalue()


class _Text:
    def __init__(self, body: Any) -> None:
        self.found: list[str] = []
        self.notes: list[Any] = []
        self._shapes: list[Any] = []  # they wait for the end of the paragraph that they stand in
        self._hidden = {
            properties.getparent().get(_STYLE + "name")
            for properties in body.getroottree().iter(_STYLE + "text-properties")
            if properties.get(_TEXT + "display") == "none"
        } - {None}

    def add(self, parent: Any, *, in_paragraph: bool = False) -> None:
        """Characters are text only within a paragraph or heading."""
        if in_paragraph and parent.text:
            self.found.append(_SPACES.sub(" ", parent.text))
        for element in parent:
            name = local(element.tag)
            if not name or name in _LEFT_OUT or self._is_hidden(element, name):
                pass
            elif name in _CHARACTERS:
                self.found.append(_CHARACTERS[name])
            elif name == "note-body":
                self.notes.append(element)
            elif name == "note":
                self.add(element)
            elif name in ("p", "h"):
                self._paragraph(element)
            elif in_paragraph and element.tag.startswith(_DRAWING):
                self._shapes.append(element)
            else:
                self.add(element, in_paragraph=in_paragraph)
            if in_paragraph and element.tail:
                self.found.append(_SPACES.sub(" ", element.tail))

    def _paragraph(self, element: Any) -> None:
        self.add(element, in_paragraph=True)
        self.found.append(BREAK)
        shapes, self._shapes = self._shapes, []
        for shape in shapes:
            self.add(shape)

    def _is_hidden(self, element: Any, name: str) -> bool:
        if name in ("span", "p", "h"):
            return element.get(_TEXT + "style-name") in self._hidden
        return element.get(_TEXT + "display") == "none"

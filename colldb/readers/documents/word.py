"""Word (ECMA-376): the text as it reads with all changes accepted, and then its notes."""

import posixpath
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from colldb.errors import DataError
from colldb.readers.decoding import content_of
from colldb.readers.documents.nexis import document_or_articles
from colldb.readers.documents.packages import checked, local, parsed
from colldb.readers.documents.whole import BREAK, LockedOrScannedError
from colldb.readers.files import InputFile
from colldb.readers.piece import Piece
from colldb.readers.settings import Settings
from colldb.runtime.progress import notice

_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")  # an old .doc, or an encrypted .docx
_CHARACTERS = {
    **{"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"},
    **dict.fromkeys(("sym", "oMath"), " "),
}
# Deleted and moved text, the reading aids over a word, and properties, which hold tab stops.
_LEFT_OUT = {"del", "moveFrom", "rt", "pPr", "rPr", "sdtPr", "tblPr", "tcPr", "sectPr"}


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    content = content_of(file)
    if content.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise LockedOrScannedError(f"{file} has a password. Save a copy without it.")
        raise DataError(f"{file} is in Word's old .doc format. Save it as .docx.")
    with file.parsing("Word"):
        parts = _parts(file, checked(file, content))
        if local(parts["officeDocument"].tag) != "document":
            raise ValueError("it is another kind of Office file")
        text = _Text(parts["officeDocument"], parts.get("styles", ()))
        text.add(parts["officeDocument"])
        text.add_notes([*parts.get("footnotes", ()), *parts.get("endnotes", ())])
    if text.has_insert:
        notice(f"{file} holds an inserted file, which is not read. Save it again in Word.")
    return document_or_articles(file, "".join(text.found))


def _parts(file: InputFile, archive: zipfile.ZipFile) -> dict[str, Any]:
    """The main part and those with notes and styles, by the last word of their relationships' types."""
    names = archive.namelist()
    parts: dict[str, Any] = {}

    def follow(source: str, wanted: set[str]) -> None:
        folder, name = posixpath.split(source)
        links = posixpath.join(folder, "_rels", f"{name}.rels")
        for link in parsed(file, archive.read(links)) if links in names else ():
            if (kind := link.get("Type", "").rpartition("/")[2]) in wanted:
                wanted.remove(kind)
                target = posixpath.normpath(posixpath.join("/", folder, link.get("Target")))[1:]
                if target in names or kind != "styles":  # Word does without them
                    parts[kind] = parsed(file, archive.read(target))
                if kind == "officeDocument":
                    follow(target, {"footnotes", "endnotes", "styles"})

    follow("", {"officeDocument"})
    if not parts:
        raise ValueError("it has no main part")
    return parts


class _Text:
    def __init__(self, root: Any, styles: Iterable[Any]) -> None:
        self.found: list[str] = []
        self._cited: set[tuple[str, str]] = set()  # each note's kind and id
        self.has_insert = False
        self._w = root.tag.removesuffix("document")  # the namespace differs between dialects
        self._boxes: list[Any] = []  # they wait for the end of the paragraph that they stand in
        self._fields: list[bool] = []  # for each open field, whether its code is still going on
        self._styles = {self._value(style, "styleId"): style for style in styles}
        self._hiding = {name for name in self._styles if self._hides(name)}
        self._default_styles = {
            self._value(style, "type"): name
            for name, style in self._styles.items()
            if self._is_on(self._value(style, "default"))
        }

    def add_notes(self, notes: list[Any]) -> None:
        """Those that the text so far refers to. A deleted note stays in its part."""
        for note in notes:
            if (local(note.tag), note.get(self._w + "id")) in self._cited:
                self.add(note)

    def add(self, parent: Any) -> None:
        for element in parent:
            name = local(element.tag)
            if name == "t":
                if element.tag == self._w + "t" and not (self._fields and self._fields[-1]):
                    self.found.append((element.text or "").replace("\n", " "))
            elif name in _LEFT_OUT or self._is_unseen(element, name):
                continue
            elif name in _CHARACTERS:
                self.found.append(_CHARACTERS[name])
            elif name == "p":
                self._paragraph(element)
            elif name == "txbxContent":
                self._boxes.append(element)
            elif name == "AlternateContent":  # the same thing, for newer and older programs
                self.add(element[:1])
            elif name == "fldChar":
                self._field(element.get(self._w + "fldCharType"))
            elif name in ("footnoteReference", "endnoteReference"):
                self._cited.add((name.removesuffix("Reference"), element.get(self._w + "id")))
                if self._is_on(element.get(self._w + "customMarkFollows", "0")):
                    return  # the rest of the run is the note's mark
            elif name == "altChunk":
                self.has_insert = True
            else:
                self.add(element)
                if name in ("tc", "body"):
                    self._end_paragraph()

    def _paragraph(self, element: Any) -> None:
        self.add(element)
        if not (len(element) and self._runs_on(self._child(element, "pPr"))):
            self._end_paragraph()

    def _runs_on(self, settings: Any) -> bool:
        """Whether a paragraph's end was deleted, or it holds only the next one's large initial."""
        mark, frame = self._child(settings, "rPr"), self._child(settings, "framePr")
        is_removed = any(self._child(mark, name) is not None for name in ("del", "moveFrom"))
        is_initial = frame is not None and frame.get(self._w + "dropCap", "none") != "none"
        return is_removed or is_initial

    def _end_paragraph(self) -> None:
        self.found.append(BREAK)
        boxes, self._boxes = self._boxes, []
        for box in boxes:
            self.add(box)

    def _field(self, step: str) -> None:
        """A field is its code, which may hold other fields, and then the result that is shown."""
        if step == "begin":
            self._fields.append(True)
        elif self._fields:
            self._fields.pop()
            if step == "separate":
                self._fields.append(any(self._fields[-1:]))

    def _is_unseen(self, element: Any, name: str) -> bool:
        """Hidden text, a deleted row, or the prompt in a form's empty box."""
        if name == "r":
            switch = self._child(self._child(element, "rPr"), "vanish")
            if switch is None and self._hiding:
                return self._is_hidden_by_styles(element)
        elif name == "tr":
            switch = self._child(self._child(element, "trPr"), "del")
        elif name == "sdt":
            switch = self._child(self._child(element, "sdtPr"), "showingPlcHdr")
        else:
            return False
        return switch is not None and self._is_on(switch.get(self._w + "val", "1"))

    def _hides(self, style_name: str) -> bool:
        """The nearest setting holds, among a style and those that it is based on."""
        passed = set()
        while style_name in self._styles and style_name not in passed:
            passed.add(style_name)
            style = self._styles[style_name]
            if (switch := self._child(self._child(style, "rPr"), "vanish")) is not None:
                return self._is_on(switch.get(self._w + "val", "1"))
            style_name = self._value(self._child(style, "basedOn"))
        return False

    def _is_hidden_by_styles(self, run: Any) -> bool:
        """Each of the three kinds of style toggles it (ECMA-376, 17.7.3): two cancel out."""
        is_hidden = False
        for kind, tag in (("character", "r"), ("paragraph", "p"), ("table", "tbl")):
            holder = run if tag == "r" else next(run.iterancestors(self._w + tag), None)
            if holder is not None:
                named = self._value(self._child(self._child(holder, f"{tag}Pr"), f"{tag}Style"))
                is_hidden ^= (named or self._default_styles.get(kind)) in self._hiding
        return is_hidden

    def _value(self, element: Any, attribute: str = "val") -> str:
        return "" if element is None else element.get(self._w + attribute, "")

    def _child(self, element: Any, name: str) -> Any:
        return None if element is None else next(element.iterchildren(self._w + name), None)

    @staticmethod
    def _is_on(value: str) -> bool:
        return value in ("1", "true", "on")

"""EPUB 2 and 3: the chapters in the order of the spine."""

import posixpath
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import unquote

from colldb.readers.decoding import content_of
from colldb.readers.documents import html
from colldb.readers.documents.packages import checked, parsed
from colldb.readers.documents.whole import BREAK, LockedOrScannedError, document
from colldb.readers.files import InputFile
from colldb.readers.piece import Piece
from colldb.readers.settings import Settings

_METADATA = {"title": "title", "author": "creator", "language": "language"}
_PAGES = ("html", "svg", "dtbook", "x-oeb1-document")  # in their media types
_ENCRYPTED = "META-INF/encryption.xml"


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    with file.parsing("EPUB"):
        archive = checked(file, content_of(file))
        root = parsed(file, archive.read("META-INF/container.xml")).find(".//{*}rootfile")
        if root is None:
            raise ValueError("it names no package")
        package = parsed(file, archive.read(root.get("full-path")))
        chapters = _chapters(package, posixpath.dirname(root.get("full-path")))
        if _ENCRYPTED in archive.namelist():  # it may list only fonts
            locked = parsed(file, archive.read(_ENCRYPTED)).iter("{*}CipherReference")
            if {unquote(entry.get("URI", "")) for entry in locked} & set(chapters):
                raise LockedOrScannedError(
                    f"{file} is encrypted against copying (DRM). Use a copy that is not."
                )
        text = BREAK.join(html.text_of(_part(file, archive, name), "utf-8") for name in chapters)
    metadata = {}
    for field, tag in _METADATA.items():
        values = (" ".join((e.text or "").split()) for e in package.iterfind(f".//{{*}}{tag}"))
        metadata[field] = "; ".join(values) if field == "author" else next(values, "")
    return document(file, text, metadata)


def _chapters(package: Any, folder: str) -> list[str]:
    """Their names in the archive, each once, without the table of contents and pictures."""
    items = {item.get("id"): item for item in package.iter("{*}item")}
    spine = dict.fromkeys(entry.get("idref") for entry in package.iter("{*}itemref"))
    if not spine or spine.keys() - items.keys():
        raise ValueError("its spine is empty, or names a chapter that its manifest lacks")
    names = (
        posixpath.join(folder, unquote(item.get("href").partition("#")[0]))
        for item in map(items.__getitem__, spine)
        if "nav" not in item.get("properties", "").split()
        and any(kind in item.get("media-type", "html") for kind in _PAGES)
    )
    return list(dict.fromkeys(posixpath.normpath(name).lstrip("/") for name in names))


def _part(file: InputFile, archive: zipfile.ZipFile, name: str) -> InputFile:
    part = archive.getinfo(name)
    return InputFile("", f"{file}/{name}", "html", part.file_size, partial(archive.open, part))

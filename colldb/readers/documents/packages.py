"""The zip archives that Word, OpenDocument and EPUB files are, within stated limits."""

import io
import zipfile
from typing import Any

from colldb.errors import DataError
from colldb.readers.decoding import BLOCK_BYTES
from colldb.readers.documents.whole import library
from colldb.readers.files import InputFile, check_expansion

# lxml holds a part as a tree, with up to 250 bytes for each of these.
MAX_MARKUP = 4_000_000


def checked(file: InputFile, content: bytes) -> zipfile.ZipFile:
    """The archive, once it is known that any of its parts may be unpacked in one go."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_expansion(file, file.packed_size, sum(part.file_size for part in archive.infolist()))
        for part in archive.infolist():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile(f"{part.filename} is packed by a method that it forbids")
            stated = part.file_size
            part.file_size += 1  # zipfile stops at this size, and would not see a longer part
            with archive.open(part) as stream:
                size = sum(map(len, iter(lambda: stream.read(BLOCK_BYTES), b"")))
            if size != stated:
                raise zipfile.BadZipFile(f"{part.filename} is not of its stated size")
    return zipfile.ZipFile(io.BytesIO(content))


def parsed(file: InputFile, xml: bytes) -> Any:
    """The root of a part's tree."""
    if xml.count(b"<") + xml.count(b"=") > MAX_MARKUP:
        raise DataError(
            f"{file} has more than the limit of {MAX_MARKUP:,} tags and attributes. "
            "Split it, or save it as text."
        )
    if b"<!ENTITY" in xml:
        raise DataError(f"{file} defines XML entities, which are never read. Save it again.")
    etree = library("lxml.etree", file)
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False))


def local(name: object) -> str:
    """An XML name without its namespace. A comment has none."""
    return name.rpartition("}")[2] if isinstance(name, str) else ""

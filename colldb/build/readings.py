"""Tells whether a file that is already loaded would now be read in another way."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from colldb.errors import ColldbError, flag
from colldb.options import Reading
from colldb.readers import READERS
from colldb.readers.files import InputFile
from colldb.readers.settings import Settings

# These say how metadata is read, and leave the documents as they are.
_NOT_OF_A_FILE: tuple[str, ...] = (
    "metadata",
    "metadata_key",
    "metadata_encoding",
    "date_order",
    "decimal_mark",
)
_NOT_OF_A_FILE += ("input_table", "input_query", "key")  # these are in a source's name or origin


def reading_of(file: InputFile, options: Reading) -> dict[str, Any]:
    """A file's format, and the options that were given for reading it."""
    given = {k: v for k, v in options.given(Reading).items() if k not in _NOT_OF_A_FILE}
    if file.format == "whatsapp" and options.date_order:  # there it says how the file is read
        given["date_order"] = options.date_order
    return {"format": file.format, **given}


def described(reading: Mapping[str, Any]) -> str:
    flags = [f"{flag(name)} '{value}'" for name, value in reading.items() if name != "format"]
    return f"as {reading['format']}, with {' '.join(flags) or 'no reading options'}"


def outcome(file: InputFile, reading: Mapping[str, Any]) -> tuple[str, str] | None:
    """Digests of the text and of the documents that a reading gives, or None if it fails."""
    if reading["format"] not in READERS:
        return None
    trial = replace(file, format=reading["format"], advance=lambda _: None)
    text, documents = hashlib.sha256(), hashlib.sha256()
    try:
        for piece in READERS[trial.format](trial, Settings.among(reading)):
            text.update(str(piece.content).encode(errors="surrogatepass"))
            if piece.names:
                documents.update(ascii((piece.names, piece.fields, piece.metadata)).encode())
    except ColldbError:
        return None
    return text.hexdigest(), documents.hexdigest()

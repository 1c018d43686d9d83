"""What the readers of whole documents share: their libraries, and the text that goes out."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from colldb.errors import DataError, UsageError, require
from colldb.readers.files import InputFile
from colldb.readers.piece import CLOSE, Piece
from colldb.readers.text import in_blocks, running_text
from colldb.runtime.progress import notice

BREAK = "\n\n"  # ends a sentence


class LockedOrScannedError(DataError):
    """A sound file whose text is out of reach."""


def library(module: str, file: InputFile) -> Any:
    try:
        return require(module, "documents")
    except UsageError as error:
        raise UsageError(f"{file} cannot be read yet. {error.marked}") from error


def document(
    file: InputFile, text: str, metadata: Mapping[str, str] = {}, name: str = ""
) -> Iterator[Piece]:
    text = re.sub(r"\n[ \t]*\n\s*", BREAK, text).strip()
    if not text:
        which = f"{file}{name.removeprefix(file.name)}"
        notice(f"{which} holds no text, and is kept as an empty document.")
    return running_text(in_blocks(text), Piece.closing(CLOSE, {name or file.name: metadata}), file)

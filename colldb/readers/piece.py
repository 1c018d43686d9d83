"""What a reader yields."""

from collections.abc import Sequence
from dataclasses import dataclass

from colldb.text.given import Tokens
from colldb.text.stream import DOCUMENT_END

CLOSE = f" {DOCUMENT_END} "


@dataclass(slots=True)
class Piece:
    """Some running text or tokens, and the documents that are closed in it.

    Running text is cut only between words, and has `CLOSE` after each document.
    """

    content: str | Tokens
    names: Sequence[str] = ()
    fields: Sequence[str] = ()
    metadata: Sequence[Sequence[str | None]] = ()  # for each document, a value for each field

"""What a reader yields."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from colldb.text.given import Tokens
from colldb.text.stream import DOCUMENT_END

CLOSE = f" {DOCUMENT_END} "
PIECE_TOKENS = 50_000


class Translations(dict[str, Sequence[str | None]]):
    """For each language's code, the source's first, the text of each of some translation units; or
    None where a unit lacks that language."""


@dataclass(slots=True)
class Piece:
    """Some running text, tokens or translation units, and the documents that are closed in it.

    Running text is cut only between words, and has `CLOSE` after each document.
    """

    content: str | Tokens | Translations
    names: Sequence[str] = ()
    fields: Sequence[str] = ()
    metadata: Sequence[Sequence[str]] = ()  # for each field, a value for each document

    @classmethod
    def closing(
        cls, content: str | Tokens | Translations, documents: Mapping[str, Mapping[str, str]]
    ) -> "Piece":
        """From each document's metadata, by its name."""
        fields = list(dict.fromkeys(chain.from_iterable(documents.values())))
        values = [[own.get(field, "") for own in documents.values()] for field in fields]
        return cls(content, list(documents), fields, values)


class Collector:
    """Gathers the tokens and documents of one file into pieces."""

    def __init__(self, file_name: str) -> None:
        self.tokens = Tokens()
        self.metadata: dict[str, str] = {}  # of the open document
        self._file_name = file_name
        self._name = file_name
        self._taken: set[str] = set()
        self._closed: dict[str, dict[str, str]] = {}

    def open_document(self, own_id: str | None) -> None:
        self._name = f"{self._file_name}#{(own_id or '').strip() or len(self._taken) + 1}"

    def close_document(self) -> None:
        name = self._name
        while name in self._taken:
            name += f"#{len(self._taken) + 1}"
        self._taken.add(name)
        self._closed[name] = self.metadata
        self._name, self.metadata = self._file_name, {}
        self.tokens.close_document()

    def if_full(self) -> Sequence[Piece]:
        return list(self.rest()) if len(self.tokens.forms) >= PIECE_TOKENS else ()

    def rest(self) -> Iterator[Piece]:
        yield Piece.closing(self.tokens, self._closed)
        self.tokens, self._closed = Tokens(), {}

"""The beginnings of some inputs, which a dry run reads in place of them all."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

from colldb.build.sources import Source
from colldb.readers.piece import CLOSE, Piece, Translations
from colldb.runtime.progress import Advance
from colldb.text.given import Tokens

MOST_FILES = 200
CHARACTERS = 2_000_000  # of all files together
_TOKEN_CHARACTERS = 20  # an annotated token takes about as long to read as this much text
_LEAST = 40_000  # of one file. The longest of Project Gutenberg's headers fits in it


class Sample:
    """Lets through the start of each input, until enough is read. Some of each format is read."""

    def __init__(self, formats: Mapping[str, str], characters: int) -> None:
        """`formats` gives each file's, by its name."""
        self.read: set[str] = set()  # the sources, in part or whole
        self.is_whole = True
        self._formats = formats
        self._seen: set[str | None] = set()
        self._left = characters
        self._each = max(_LEAST, characters // max(len(formats), 1))

    def narrow(self, source: Source) -> None:
        source.read = partial(self._of_source, source.name, source.read)

    def _of_source(
        self, name: str, read: Callable[[Advance], Iterable[Piece]], advance: Advance
    ) -> Iterator[Piece]:
        kind = self._formats.get(name)
        if kind in self._seen and (self._left <= 0 or len(self.read) >= MOST_FILES):
            self.is_whole = False
            return
        self._seen.add(kind)
        self.read.add(name)
        yield from self.start_of(read(advance), name)

    def start_of(self, pieces: Iterable[Piece], name: str) -> Iterator[Piece]:
        """A document that is cut short is closed, under `name` if it has not told its own yet."""
        room, last = self._each, None
        for piece in pieces:
            if isinstance(piece.content, Translations):  # which come in whole units
                if room < 0:
                    self.is_whole = False
                    return
                size = sum(len(text or "") for texts in piece.content.values() for text in texts)
                room, self._left = room - size, self._left - size
                yield piece
                continue
            is_text = isinstance(piece.content, str)
            size = len(piece.content) * (1 if is_text else _TOKEN_CHARACTERS)
            is_last = room < 0 or (is_text and size > room + len(CLOSE))
            if is_last:
                self.is_whole = False
                self._left -= max(room, 0)
                if room >= 0:
                    yield _shortened(piece, room, name)
                elif last is not None and _is_open(last):
                    yield _closing(last, name)
                return
            room, self._left = room - size, self._left - size
            if size:
                last = piece.content
            yield piece


def _shortened(piece: Piece, room: int, name: str) -> Piece:
    """Running text up to the end of a document, or else of a word."""
    text = str(piece.content)
    if documents := text.count(CLOSE, 0, room):
        end = text.rindex(CLOSE, 0, room) + len(CLOSE)
        text = text[:end]
    else:
        end = max(text.rfind(" ", 0, room), text.rfind("\n", 0, room))
        text, documents = text[: end if end >= 0 else room] + CLOSE, 1
    if not piece.names:
        return Piece(text, [name])
    metadata = [values[:documents] for values in piece.metadata]
    return Piece(text, piece.names[:documents], piece.fields, metadata)


def _is_open(content: str | Tokens) -> bool:
    if isinstance(content, str):
        return not content.endswith(CLOSE)
    return content.forms[-1] is not None


def _closing(content: str | Tokens, name: str) -> Piece:
    if isinstance(content, str):
        return Piece(CLOSE, [name])
    tokens = Tokens()
    tokens.close_document()
    return Piece(tokens, [name])

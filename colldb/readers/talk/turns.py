"""What the readers of conversation share: a file is a document, made of turns."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from colldb.readers.decoding import BLOCK_BYTES
from colldb.readers.files import InputFile
from colldb.readers.piece import CLOSE, Piece
from colldb.readers.text import in_blocks, running_text
from colldb.runtime.progress import notice
from colldb.text import marks

BREAK = "\n\n"  # ends a sentence


class Turn(NamedTuple):
    text: str
    attributes: Mapping[str, str]  # with none, nobody is known to say the text, and it is no turn


def conversation(
    file: InputFile, turns: Iterable[Turn], metadata: Mapping[str, str] = {}
) -> Iterator[Piece]:
    return running_text(_blocks(file, turns), Piece.closing(CLOSE, {file.name: metadata}), file)


def _blocks(file: InputFile, turns: Iterable[Turn]) -> Iterator[str]:
    parts, size, between = [marks.OWN_PARAGRAPHS], 0, ""
    for text, attributes in turns:
        if not (text := text.strip()):
            continue
        if attributes:
            text = marks.opening("turn", attributes) + text + marks.closing("turn")
        parts += (between, text)
        size, between = size + len(text), BREAK
        if size > BLOCK_BYTES:
            yield from in_blocks("".join(parts))
            parts, size = [], 0
    if not between:
        notice(f"{file} holds no text, and is kept as an empty document.")
    yield from in_blocks("".join(parts))

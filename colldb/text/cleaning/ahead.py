"""Reads one document in windows that do not depend on the blocks it came in."""

from collections.abc import Iterable


class Ahead:
    def __init__(self, blocks: Iterable[str]) -> None:
        self._blocks = iter(blocks)
        self._text, self._at = "", 0

    def peek(self, size: int) -> str:
        """The next characters. They are fewer only at the document's end."""
        if (missing := size - (len(self._text) - self._at)) > 0:
            more = []
            while missing > 0 and (block := next(self._blocks, None)) is not None:
                more.append(block)
                missing -= len(block)
            if more:
                self._text, self._at = self._text[self._at :] + "".join(more), 0
        return self._text[self._at : self._at + size]

    def skip(self, size: int) -> None:
        self._at += size

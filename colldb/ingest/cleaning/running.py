"""Cleans running text on its way to the tokeniser, a document at a time."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from typing import Any

from colldb.ingest.cleaning import gutenberg, hyphens, tags
from colldb.ingest.readers.piece import CLOSE, Piece
from colldb.ingest.readers.text import running_text
from colldb.progress import counted, notice

# In this order: a tag may stand before a header's line, or between the halves of a word.
_CLEANERS = {"html": tags.cleaned, "gutenberg": gutenberg.cleaned, "hyphens": hyphens.cleaned}


class Cleaner:
    def __init__(self, names: Collection[str]) -> None:
        self._names = [name for name in _CLEANERS if name in names]
        self._tally: Counter[str] = Counter()
        self._saw_text = False

    def stream(self, contents: Iterable[Any]) -> Iterator[object]:
        """`contents` are those of pieces. Ready-made tokens pass as they are."""
        if not self._names:
            yield from contents
            return
        for kind, run in groupby(contents, type):
            yield from (self._documents if kind is str else iter)(run)

    def _documents(self, texts: Iterable[str]) -> Iterator[object]:
        self._saw_text = True
        for (_, is_close), parts in groupby(_numbered(texts), lambda part: part[0]):
            blocks: Iterable[str] = (text for _, text in parts)
            if is_close:
                yield CLOSE
                continue
            for name in self._names:
                blocks = _CLEANERS[name](blocks, self._tally)
            for piece in running_text(blocks, Piece(""), "A document, once cleaned"):
                yield piece.content

    def report(self) -> dict[str, int]:
        """Say what was taken out. Returns how many things, for each cleaning."""
        n = self._tally
        words = n["hyphens dropped"] + n["hyphens kept"]
        entities = "1 entity" if n["entities"] == 1 else f"{n['entities']:,} entities"
        done = {
            "html": (
                n["tags"] + n["entities"],
                f"took out {counted(n['tags'], 'tag')} and decoded {entities}",
            ),
            "gutenberg": (
                n["headers"] + n["footers"],
                f"took out {counted(n['headers'], 'header')} and {counted(n['footers'], 'footer')}"
                f", {counted(n['licence characters'], 'character')} in all",
            ),
            "hyphens": (
                words,
                f"joined {counted(words, 'broken word')}, and kept the hyphen in "
                f"{n['hyphens kept']:,} of them",
            ),
        }
        nothing = "changed nothing" + ("" if self._saw_text else ": it is for running text")
        for name in self._names:
            number, deed = done[name]
            notice(f"--clean {name} {deed if number else nothing}.")
        return {name: done[name][0] for name in self._names}


def _numbered(texts: Iterable[str]) -> Iterator[tuple[tuple[int, bool], str]]:
    """Each part of the text with its document's number, and whether it is the closing mark."""
    number = 0
    for text in texts:
        *closed, rest = text.split(CLOSE)
        for part in closed:
            yield (number, False), part
            yield (number, True), CLOSE
            number += 1
        if rest:
            yield (number, False), rest

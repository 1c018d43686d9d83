"""Cleans running text on its way to the tokeniser, a document or a turn at a time."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from itertools import compress, count, groupby
from typing import Any, NamedTuple

from colldb.errors import flag
from colldb.readers.piece import CLOSE, Piece
from colldb.readers.text import running_text
from colldb.runtime.progress import counted, notice
from colldb.text import marks
from colldb.text.cleaning import gutenberg, hyphens, tags
from colldb.text.language import DEFAULT_CLEANINGS, PART_OF
from colldb.text.stream import DOCUMENT_END


class _Cleaning(NamedTuple):
    clean: Callable[[Iterable[str], Counter[str]], Iterator[str]]
    may_change: Callable[[str], bool]  # a quick test of whole documents
    is_for: Callable[[str], bool] = lambda _: True  # by the input's format


# In this order: a tag may stand before a header's line, or between the halves of a word.
_CLEANINGS = {
    "html": _Cleaning(partial(tags.cleaned, any_tag=True), tags.may_be_in),
    # A page's markup is gone by now, so any tag that is left was shown to its readers.
    "html-own": _Cleaning(
        partial(tags.cleaned, any_tag=False),
        tags.may_be_in,
        lambda kind: kind not in ("html", "epub"),
    ),
    "gutenberg": _Cleaning(gutenberg.cleaned, gutenberg.mentions),
    "hyphens": _Cleaning(hyphens.cleaned, bool),
    "hyphens-pdf": _Cleaning(hyphens.cleaned, bool, lambda kind: kind == "pdf"),
}


class Cleaner:
    def __init__(self, names: Collection[str]) -> None:
        self._names = [name for name in _CLEANINGS if name in names]
        self._tally: Counter[str] = Counter()
        self._saw_text = False

    def joins_words(self, input_format: str) -> bool:
        return any(c.clean is hyphens.cleaned for c in self._cleanings(input_format))

    def stream(self, contents: Iterable[Any], input_format: str = "text") -> Iterator[object]:
        """`contents` are those of pieces. Ready-made tokens pass as they are."""
        cleanings = self._cleanings(input_format)
        for kind, run in groupby(contents, type):
            if kind is str and cleanings:
                yield from self._documents(run, cleanings)
            else:
                yield from run

    def _cleanings(self, input_format: str) -> list[_Cleaning]:
        return [_CLEANINGS[name] for name in self._names if _CLEANINGS[name].is_for(input_format)]

    def _documents(self, texts: Iterable[str], cleanings: list[_Cleaning]) -> Iterator[object]:
        self._saw_text = True
        for passes, parts in groupby(
            _turns(_parts(texts, cleanings), cleanings), lambda part: part[0]
        ):
            blocks: Iterable[str] = (text for _, text in parts)
            if passes:
                yield from blocks
                continue
            for cleaning in cleanings:
                blocks = cleaning.clean(blocks, self._tally)
            for piece in running_text(blocks, Piece(""), "A document, once cleaned"):
                yield piece.content

    def report(self, lang: str | None = None) -> dict[str, int]:
        """Say what was taken out. Returns how many things, for each cleaning. `lang` is given
        where it is one of several."""
        where = f" in {lang}" if lang else ""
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
                f" of Project Gutenberg, {counted(n['licence characters'], 'character')} in all",
            ),
            "hyphens": (
                words,
                f"joined {counted(words, 'broken word')}, and kept the hyphen in "
                f"{n['hyphens kept']:,} of them",
            ),
        }
        nothing = "changed nothing" + ("" if self._saw_text else ": it is for running text")
        numbers = {}
        for name in self._names:
            whole = PART_OF.get(name, name)
            numbers[whole], deed = done[whole]
            if name not in DEFAULT_CLEANINGS:
                notice(f"{flag('clean', name)} {deed if numbers[whole] else nothing}{where}.")
            elif numbers[whole]:
                notice(f"Cleaning {deed}{where}.")
        return numbers


def _parts(texts: Iterable[str], cleanings: list[_Cleaning]) -> Iterator[tuple[bool, str]]:
    """Each part of the text, and whether it passes as it is. Those that do are the closing marks,
    and whole documents that no cleaning would change."""
    is_open = False
    for text in texts:
        if DOCUMENT_END not in text:
            is_open = True
            yield False, text
            continue
        tests = [cleaning.may_change for cleaning in cleanings if cleaning.may_change(text)]
        if not (tests or is_open) and text.endswith(CLOSE):
            yield True, text
            continue
        *closed, rest = text.split(CLOSE)
        chosen = {place for test in tests for place in compress(count(), map(test, closed))}
        start = 0
        for place in sorted(chosen | {0} if is_open else chosen):
            if start < place:
                yield True, CLOSE.join(closed[start:place]) + CLOSE
            yield from ((False, closed[place]), (True, CLOSE))
            start = place + 1
        yield True, CLOSE.join([*closed[start:], ""])
        if is_open := bool(rest):
            yield False, rest


def _turns(
    parts: Iterable[tuple[bool, str]], cleanings: list[_Cleaning]
) -> Iterator[tuple[bool, str]]:
    """The parts, cut at the marks of turns, so that a comment or a footer ends with its turn."""
    for passes, text in parts:
        start = 0
        for found in () if passes or marks.END not in text else marks.MARK.finditer(text):
            if any(mark.kind == "turn" for mark in marks.found_in(found[0])):
                before = text[start : found.start()]
                yield bool(start) and not any(c.may_change(before) for c in cleanings), before
                yield True, found[0]
                start = found.end()
        yield passes, text[start:]

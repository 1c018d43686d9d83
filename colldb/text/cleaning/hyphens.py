"""Words that the printer broke at the end of a line."""

import tempfile
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

import regex

from colldb.text.cleaning.ahead import Ahead

WINDOW = 1_000_000

_ONLY_BREAKS = "\u00ad¬"  # a soft hyphen, and what OCR programs write for one
_HYPHEN = rf"[\-\u2010\u2011\u2e17{_ONLY_BREAKS}]"
_LETTER = r"[\p{L}\p{M}\p{N}]"
_LINE_END = r"[ \t\xa0]*+(?:\r*+\n\f?|[\r\f\x85\u2028])[ \t\xa0]*+"
_BROKEN = regex.compile(rf"{_HYPHEN}{_LINE_END}{_LETTER}")
# From a word's first hyphen on, which is far quicker to search for. The group is the part before.
_ONWARD = rf"(?:{_LINE_END})?+{_LETTER}++"
_COMPOUND = regex.compile(rf"{_HYPHEN}(?<=({_LETTER}+).){_ONWARD}(?:{_HYPHEN}{_ONWARD})*+")
_JOINT = regex.compile(rf"({_HYPHEN})({_LINE_END}|)")
_BETWEEN_WORDS = regex.compile(rf"(?<!\s|{_HYPHEN})\s", regex.REVERSE)
# "Ein- und Ausgang", "pre- and post-war"
_SUSPENDED = regex.compile(rf"(?:und|oder|bzw|sowie)\b|(?:and|or|to)\s+{_LETTER}++{_HYPHEN}\w")


def cleaned(blocks: Iterable[str], tally: Counter[str]) -> Iterator[str]:
    """A document is read twice: first for the words that it writes with a hyphen."""
    windows = _windows(Ahead(blocks))
    first, second = next(windows, ""), next(windows, None)
    if second is None:
        yield _mended(first, _hyphenated(first), tally) if _BROKEN.search(first) else first
        return
    known: set[str] = set()
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as copy:
        for text in chain([first, second], windows):
            known |= _hyphenated(text)
            copy.write(text)
        copy.seek(0)
        for text in _windows(Ahead(iter(partial(copy.read, WINDOW), ""))):
            yield _mended(text, known, tally)


def _windows(ahead: Ahead) -> Iterator[str]:
    while text := ahead.peek(WINDOW):
        if len(text) == WINDOW and (space := _BETWEEN_WORDS.search(text, WINDOW // 2)):
            text = text[: space.start()]
        ahead.skip(len(text))
        yield text


def _key(parts: Iterable[str]) -> str:
    return unicodedata.normalize("NFKC", "-".join(parts)).casefold()


def _hyphenated(text: str) -> set[str]:
    splits = map(_JOINT.split, {found[1] + found[0] for found in _COMPOUND.finditer(text)})
    return {
        _key(parts[::3])
        for parts in splits
        if not any(parts[2::3]) and set(parts[1::3]).isdisjoint(_ONLY_BREAKS)
    }


def _mended(text: str, known: set[str], tally: Counter[str]) -> str:
    def whole(found: "regex.Match[str]") -> str:
        # A part, its hyphen, a line's end or nothing, a part, and so on.
        parts = _JOINT.split(found[1] + found[0])
        is_known = _key(parts[::3]) in known
        for at in range(1, len(parts), 3):
            left, hyphen, line_end, right = parts[at - 1 : at + 3]
            if not line_end:
                continue
            if hyphen in _ONLY_BREAKS:
                stays = False
            elif is_known or _key([left, right]) in known or _needs_hyphen(left, right):
                stays = True
            elif at + 3 == len(parts) and _SUSPENDED.match(text, found.end() - len(right)):
                continue
            else:
                stays = False
            tally["hyphens kept" if stays else "hyphens dropped"] += 1
            parts[at : at + 2] = hyphen if stays else "", ""
        return "".join(parts[1:])

    return _COMPOUND.sub(whole, text) if _BROKEN.search(text) else text


def _needs_hyphen(left: str, right: str) -> bool:
    """No printer breaks a word at a digit or before a capital: 1914-1918, Anglo-Saxon."""
    is_name = right[0].isupper() and not (left + right).isupper() and left not in ("Mc", "Mac")
    return is_name or left[-1].isdigit() or right[0].isdigit()

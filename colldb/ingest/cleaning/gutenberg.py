"""`--clean gutenberg`: what Project Gutenberg puts before and after a book."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from colldb.ingest.cleaning.ahead import Ahead

REACH = 64_000  # a footer and the next book's header are shorter than this together


def _line(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\r\n])[ \t\ufeff]*+(?:{pattern})", re.IGNORECASE)


_REST = r"[^\r\n]*+"
_NEXT_LINE = r"(?:\r\n?+|\n)(?![ \t]*[\r\n])"  # within the paragraph
_NAME = r"(?:(?:the|this)\s+)?(?:copyrighted\s+)?proje[ck]t\s+gutenberg"
# A long title takes the closing stars to a further line.
_TITLE = rf"(?:[^*\r\n]*+(?:{_NEXT_LINE}[^*\r\n]*+){{0,2}}\*{{3,}}+|{_REST})"
# The last line of a header, in the styles from today's back to those of the 1990s.
_HEADER_ENDS = [
    _line(rf"\*{{3,}}+\s*start\s+of\s+{_NAME}{_TITLE}"),
    _line(rf"\**+ ?end\*? ?the small print{_REST}|\*+ ?small print! ?ver{_REST}"),
    _line(rf"\*++these e-?(?:books|texts) (?:were|are) prepared by{_REST}"),
]
_FOOTER = _line(
    rf"\*{{3,}}+\s*end\s+of\s+{_NAME}"
    rf"|\**+ ?(?-i:End|END|The [Ee]nd|THE END|Fin)e? (?:of |de |dieses )?{_NAME}"
    r"(?:['’]s\s|(?:-tm)?,?\s+e-?(?:book|text))"
)
_LICENCE = _line(r"\*++ ?start\*+ ?the small print|\**+ ?start: full license")
_OF_A_LICENCE = _line(rf"[^\r\n]*?(?:gutenberg|\bebooks\b|small print){_REST}")
# Paragraphs that stand between a header and its book.
_CREDIT = re.compile(
    r"\s*+(?:(?:this )?(?:project gutenberg )?(?:e-?text|e-?book|file) (?:was )?"
    r"(?:prepared|produced|scanned|transcribed|created|typed) (?:by|from)"
    r"|(?:produced|scanned|scanned and proofed|digitized) by|transcribed from the"
    r"|\[?portions of this (?:ebook's )?header|\[project gutenberg is a trademark)\b"
    rf"{_REST}(?:{_NEXT_LINE}{_REST}){{0,7}}+(?=\s*\Z|(?:\r\n?+|\n)[ \t]*[\r\n])",
    re.IGNORECASE,
)
_LONGEST_CREDIT = 800


def cleaned(blocks: Iterable[str], tally: Counter[str]) -> Iterator[str]:
    """A file may hold several books, one after another."""
    ahead = Ahead(blocks)

    def drop(what: str, size: int) -> None:
        tally[what] += 1
        tally["licence characters"] += size
        ahead.skip(size)

    if size := header_size(ahead.peek(REACH)):
        drop("headers", size)
    while text := ahead.peek(REACH):
        footer = _footer_start(text)
        if footer is None:
            # The last lines are looked at again, as a footer's first words may begin there.
            last_lines = max(text.rfind(end, REACH // 2, REACH * 3 // 4) for end in "\r\n") + 1
            size = len(text) if len(text) < REACH else last_lines or REACH * 3 // 4
            ahead.skip(size)
            yield text[:size]
            continue
        ahead.skip(footer)
        yield text[:footer]
        drop("footers", _footer_size(ahead.peek(REACH)))


def _mentions(text: str) -> bool:
    return "utenberg" in text or "UTENBERG" in text or "SMALL PRINT" in text


def _footer_start(text: str) -> int | None:
    found = _mentions(text) and (_FOOTER.search(text) or _LICENCE.search(text))
    return found.start() if found else None


def header_size(text: str) -> int:
    """How much of a text's start is a header."""
    if not _mentions(text):
        return 0
    footer = _FOOTER.search(text)
    return _after_header(text, footer.start() if footer else len(text), _HEADER_ENDS)


def _after_header(text: str, stop: int, styles: list[re.Pattern[str]]) -> int:
    for style in styles:
        if found := style.search(text, 0, stop):
            end = found.end()
            while (credit := _CREDIT.match(text, end)) and len(credit[0]) <= _LONGEST_CREDIT:
                end = credit.end()
            return end
    return 0


def _footer_size(text: str) -> int:
    """It runs to the next book or to the end. If those are far off, other text has been added."""
    if size := _after_header(text, len(text), _HEADER_ENDS[:2]):
        return size
    if len(text) < REACH:
        return len(text)
    return max((line.end() for line in _OF_A_LICENCE.finditer(text)), default=1)

"""What Project Gutenberg puts before and after a book."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from colldb.text.cleaning.ahead import Ahead
from colldb.text.marks import MARK, PATTERN

REACH = 64_000  # a footer and the next book's header are shorter than this together


def _line(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\r\n])(?:[ \t\ufeff]|{PATTERN})*+(?:{pattern})", re.IGNORECASE)


_REST = r"[^\r\n]*+"
_NEXT_LINE = r"(?:\r\n?+|\n)(?![ \t]*[\r\n])"  # within the paragraph
_NAME = r"(?:(?:the|this)\s+)?(?:copyrighted\s+)?proje[ck]t\s+gutenberg"
# A long title takes the closing stars to a further line.
_TITLE = rf"(?:[^*\r\n]*+(?:{_NEXT_LINE}[^*\r\n]*+){{0,2}}\*{{3,}}+|{_REST})"
# The last line of a header, in the styles from today's back to those of the 1990s.
_START = rf"\*{{3,}}+\s*start\s+of\s+{_NAME}{_TITLE}"
_SMALL_PRINT_END = rf"\**+ ?end\*? ?the small print{_REST}|\*+ ?small print! ?ver{_REST}"
_VOLUNTEERS = rf"\*++these e-?(?:books|texts) (?:were|are) prepared by{_REST}"
_HEADER_ENDS = [_line(style) for style in (_START, _SMALL_PRINT_END, _VOLUNTEERS)]
_NEXT_HEADER = _line(f"{_START}|{_SMALL_PRINT_END}")
_END = (
    rf"\*{{3,}}+\s*end\s+of\s+{_NAME}"
    rf"|\**+ ?(?-i:End|END|The [Ee]nd|THE END|Fin)e? (?:of |de |dieses? )?{_NAME}"
    r"(?:['’]s\s|(?:-tm)?,?\s+(?:e-?book|e-?text|edition)|[ .*]*+(?![^\r\n]))"
)
_BOOK_END = _line(_END)
# What interrupts a book: its end, a licence, or the notice between the scenes of Shakespeare.
_INTERRUPTION = _line(
    rf"{_END}|\*++ ?start\*+ ?the small print|\**+ ?start: full license"
    r"|(?P<notice><<this electronic version of[^<>]{0,1000}+>>)"
)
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
_MENTION = re.compile("G(?:utenberg|UTENBERG)")


def cleaned(blocks: Iterable[str], tally: Counter[str]) -> Iterator[str]:
    """A file may hold several books, one after another."""
    ahead = Ahead(blocks)

    def drop(what: str, size: int) -> str:
        """Returns the marks, which stay."""
        kept = "".join(MARK.findall(ahead.peek(size)))
        tally[what] += 1
        tally["licence characters"] += size - len(kept)
        ahead.skip(size)
        return kept

    start = ahead.peek(REACH)
    if mentions(start) and (size := _after_header(start, _BOOK_END.search(start))):
        yield drop("headers", size)
    while text := ahead.peek(REACH):
        found = mentions(text) and _INTERRUPTION.search(text)
        if not found:
            # The last lines are looked at again, as a footer's first words may begin there.
            last_lines = max(text.rfind(end, REACH // 2, REACH * 3 // 4) for end in "\r\n") + 1
            size = len(text) if len(text) < REACH else last_lines or REACH * 3 // 4
            ahead.skip(size)
            yield text[:size]
            continue
        ahead.skip(found.start())
        yield text[: found.start()]
        yield drop("footers", len(found[0]) if found["notice"] else _footer_size(ahead.peek(REACH)))


def mentions(text: str) -> bool:
    """A quick test, which spares most text the patterns."""
    return bool(_MENTION.search(text)) or ("*" in text and "SMALL PRINT" in text)


def _after_header(text: str, book_end: re.Match[str] | None) -> int:
    for style in _HEADER_ENDS:
        if found := style.search(text, 0, book_end.start() if book_end else len(text)):
            end = found.end()
            while (credit := _CREDIT.match(text, end)) and len(credit[0]) <= _LONGEST_CREDIT:
                end = credit.end()
            return end
    return 0


def _footer_size(text: str) -> int:
    """It runs to the next book or to the end. If those are far off, other text has been added."""
    if header := _NEXT_HEADER.search(text):
        return _after_header(text, _INTERRUPTION.search(text, header.end()))
    if len(text) < REACH:
        return len(text)
    return max((line.end() for line in _OF_A_LICENCE.finditer(text)), default=1)

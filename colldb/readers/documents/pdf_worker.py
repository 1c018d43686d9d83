"""A program that takes a PDF on standard input, and prints each page's lines as a line of JSON.

PDFium has no limit on what a small file unpacks to, and may not run in two threads. So it has a
process of its own, which the system ends at the limits. This imports nothing of colldb's, to start
quickly.
"""

import ctypes
import json
import re
import sys
import time
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

PASSWORD, BROKEN = 3, 4  # exit codes
HEIGHT = 10_000  # of any page, in the units of a line's place

# PDFium puts U+FFFE for a hyphen and a line's end.
_LINE = re.compile(r"[^\s\ufffe][^\r\n\ufffe]*\ufffe?")
_WIDE = re.compile(r"[\U00010000-\U0010ffff]")  # two characters to PDFium
# TeX's older fonts draw an accent, and then the letter under it.
_ACCENTS = dict(zip("`´ˆ˜¨˚ˇ¸", "\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", strict=True))
_DOUBTFUL = re.compile(
    r"(?P<number>(?<=[^\W\d])\d{1,3}\b)"
    r"|(?P<leftward>[\u05b0-\u05f2\u0620-\u065f\u066e-\u06d3\ufb1d-\ufdfb\ufe70-\ufefc]{2,})"
    rf"|[{''.join(_ACCENTS)}][A-Za-zı]"
)
# TeX's bitmap (Type 3) fonts name no characters, and so these come as their places in its encodings
# OT1 and T1. In its fonts for formulas, the same places hold Greek letters.
_TEX = {
    **dict(zip("\x0b\x0c\r\x0e\x0f\x12\x13\x7f\x19", "ﬀﬁﬂﬃﬄ`´¨ß", strict=True)),
    **dict(zip("\x1b\x1c\x1d\x1e\x1f\x10\x11\x15\x16\xf7\xff", "ﬀﬁﬂﬃﬄ“”–—œß", strict=True)),
}
_TEX_PLACE = re.compile(rf"(?!\r\n)[{''.join(_TEX)}]")
_TEX_WORD = re.compile(r"[A-Za-z\x0b\x0c\x0e\x0f\x1b-\x1f]{3,}")
_TEX_RARE = re.compile(r"[\x01-\x09\x14\x17\x18\x1a]")
_LIGATURES = str.maketrans({each: unicodedata.normalize("NFKC", each) for each in "ﬀﬁﬂﬃﬄ"})
_SAMPLE = 40  # characters of a page that are asked whether their font names them


def _limit(name: str, most: int) -> None:
    with suppress(ImportError, ValueError, OSError):  # not every system has each limit
        import resource

        kind = getattr(resource, name)
        resource.setrlimit(kind, (most, resource.getrlimit(kind)[1]))


class _Page:
    def __init__(self, page: Any) -> None:
        from pypdfium2 import raw

        self._raw, self._page, self._characters = raw, page, page.get_textpage()
        self._text = self._characters.get_text_range(errors="replace")
        self._wide = [found.start() for found in _WIDE.finditer(self._text)]
        self._text = _TEX_PLACE.sub(self._tex_character, self._text)

    def is_unmapped(self) -> bool:
        """Whether most characters are in fonts that do not say which they are."""
        places = range(0, len(self._text), len(self._text) // _SAMPLE + 1)
        asked = [self._is_unmapped(at) for at in places if self._text[at] not in " \r\n"]
        return 2 * sum(asked) > len(asked)

    def lines(self) -> Iterator[tuple[str, int, int, int]]:
        """Each line's text, how far below the top of the page it stands, its letters' size,
        and how far to the right it starts."""
        across, down = ctypes.c_int(), ctypes.c_int()
        scale = HEIGHT / (self._page.get_height() or 1)
        device = self._page, 0, 0, round(self._page.get_width() * scale), HEIGHT, 0
        for line in _LINE.finditer(self._text):
            self._raw.FPDF_PageToDevice(*device, *self._place(line.start())[:2], across, down)
            left = across.value
            # A line's middle is seldom a raised mark or a large initial.
            middle = (line.start() + line.end()) // 2
            while self._text[middle].isspace():
                middle -= 1
            x, y, size = self._place(middle)
            self._raw.FPDF_PageToDevice(*device, x, y, across, down)
            words = _DOUBTFUL.sub(partial(self._mended, line.start()), line[0])
            words = words.rstrip().replace("\ufffe", "-").translate(_LIGATURES)
            yield words, down.value, round(size * scale), left

    def _tex_character(self, found: re.Match[str]) -> str:
        at, code = found.start(), found[0]
        if code == "\r" and self._has_lost_c:
            return "c"
        if not self._is_unmapped(at) or self._font(at) not in self._fonts_of_words:
            return code
        before = self._text[at - 1 : at]
        if code == "\x1b" and before.lower() not in tuple("aeiouyr"):
            return "œ"  # in OT1
        if code == "\x10" and before in ("\x12", "\x13", "\x7f", "^"):
            return "ı"
        return _TEX[code]

    @cached_property
    def _fonts_of_words(self) -> set[int | None]:
        """Without those that have letters in the places of TeX's rare signs, and so are not TeX's."""
        fonts = {self._font(word.start()) for word in _TEX_WORD.finditer(self._text)}
        rare = Counter(self._font(sign.start()) for sign in _TEX_RARE.finditer(self._text))
        return {font for font in fonts if rare[font] <= 0.02 * len(self._text)}

    @cached_property
    def _has_lost_c(self) -> bool:
        """Some old files have each c in the place of fl."""
        strays = len(re.findall(r"\r(?!\n)", self._text))
        unlike_fl = len(re.findall(r"[a-z]\r[hkt]", self._text))
        return 20 * unlike_fl > strays > max(2, self._text.count("c"))

    def _index(self, at: int) -> int:
        """PDFium's number for a character of the text."""
        wide = bisect_left(self._wide, at)
        return self._raw.FPDFText_GetCharIndexFromTextIndex(self._characters, at + wide)

    def _is_unmapped(self, at: int) -> bool:
        return self._raw.FPDFText_HasUnicodeMapError(self._characters, self._index(at)) == 1

    def _font(self, at: int) -> int | None:
        drawn = self._raw.FPDFText_GetTextObject(self._characters, self._index(at))
        return ctypes.cast(self._raw.FPDFTextObj_GetFont(drawn), ctypes.c_void_p).value

    def _mended(self, offset: int, found: re.Match[str]) -> str:
        """Parts a note's raised number from its word, turns a Hebrew or Arabic word that came
        backwards, and puts a loose accent on its letter."""
        at = offset + found.start()
        if found["leftward"]:
            places = range(at, offset + found.end())
            (x, y, _), (last_x, last_y, _) = self._place(at), self._place(places[-1])
            if last_x - x <= abs(last_y - y):
                return found[0]
            return "".join(self._text[i] for i in sorted(places, key=lambda i: -self._place(i)[0]))
        if found["number"]:
            (_, y, size), (_, own_y, own_size) = self._place(at - 1), self._place(at)
            is_raised = own_size < 0.9 * size and own_y - y > 0.15 * size
            return f" {found[0]}" if is_raised else found[0]
        (own_x, _, _), (x, _, size) = self._place(at), self._place(at + 1)
        if abs(x - own_x) > 0.2 * size:  # beside the letter, as an apostrophe is
            return found[0]
        return unicodedata.normalize("NFC", found[0][1].replace("ı", "i") + _ACCENTS[found[0][0]])

    def _place(self, at: int) -> tuple[float, float, float]:
        """Where a character of the text stands, and its size."""
        raw, x, y, matrix = self._raw, ctypes.c_double(), ctypes.c_double(), self._raw.FS_MATRIX()
        index = self._index(at)
        raw.FPDFText_GetCharOrigin(self._characters, index, x, y)
        raw.FPDFText_GetMatrix(self._characters, index, matrix)
        size = raw.FPDFText_GetFontSize(self._characters, index) * complex(matrix.c, matrix.d)
        return x.value, y.value, abs(size)


def _is_picture(page: Any, lines: int) -> bool:
    """It shows something and has no text, or it is a scan with no more than a stamp on it."""
    from pypdfium2 import raw

    if not lines:
        return raw.FPDFPage_CountObjects(page) > 0
    images = page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]) if lines <= 2 else ()
    boxes = (image.get_bounds() for image in images)
    areas = ((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return any(area > 0.8 * page.get_width() * page.get_height() for area in areas)


def main(memory: int, seconds: int) -> int:
    import pypdfium2

    content = sys.stdin.buffer.read()
    _limit("RLIMIT_CORE", 0)
    _limit("RLIMIT_AS", memory + 2 * len(content))
    _limit("RLIMIT_CPU", seconds)
    try:
        pdf = pypdfium2.PdfDocument(content)
        for number in range(len(pdf)):
            _limit("RLIMIT_CPU", int(time.process_time()) + seconds)
            page = pdf[number]
            text = _Page(page)
            lines = list(text.lines())
            print(json.dumps([lines, _is_picture(page, len(lines)), text.is_unmapped()]))
            page.close()
    except pypdfium2.PdfiumError as error:
        locks = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        return PASSWORD if error.err_code in locks else BROKEN
    return 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2])))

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
from contextlib import suppress
from typing import Any

PASSWORD, BROKEN = 3, 4  # exit codes
HEIGHT = 10_000  # of any page, in the units of a line's place

_LINE = re.compile(r"[^\r\n\ufffe]+\ufffe?")  # PDFium puts U+FFFE for a hyphen and a line's end


def _limit(name: str, most: int) -> None:
    with suppress(ImportError, ValueError, OSError):  # not every system has each limit
        import resource

        kind = getattr(resource, name)
        resource.setrlimit(kind, (most, resource.getrlimit(kind)[1]))


def _lines(page: Any) -> list[tuple[str, int, int]]:
    """Each line's text, how far below the top of the page it stands, and its letters' size."""
    from pypdfium2 import raw

    text_page = page.get_textpage()
    x, y, across, down = ctypes.c_double(), ctypes.c_double(), ctypes.c_int(), ctypes.c_int()
    matrix, scale = raw.FS_MATRIX(), HEIGHT / (page.get_height() or 1)
    text = text_page.get_text_range(errors="replace")
    lines, passed, wide = [], 0, 0
    for line in _LINE.finditer(text):
        if not (words := line[0].strip()):
            continue
        # PDFium counts in UTF-16. A line's middle is seldom a raised mark or a large initial.
        middle = line.start() + line[0].index(words) + len(words) // 2
        while text[middle].isspace():
            middle += 1
        wide += len(text[passed:middle].encode("utf-16-le")) // 2 - (middle - passed)
        passed = middle
        index = raw.FPDFText_GetCharIndexFromTextIndex(text_page, middle + wide)
        raw.FPDFText_GetCharOrigin(text_page, index, x, y)
        raw.FPDF_PageToDevice(page, 0, 0, HEIGHT, HEIGHT, 0, x, y, across, down)
        raw.FPDFText_GetMatrix(text_page, index, matrix)
        size = raw.FPDFText_GetFontSize(text_page, index) * abs(complex(matrix.c, matrix.d))
        lines.append((words.replace("\ufffe", "-"), down.value, round(abs(size) * scale)))
    return lines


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
            lines = _lines(page)
            is_drawn = not lines and pypdfium2.raw.FPDFPage_CountObjects(page) > 0
            print(json.dumps([lines, is_drawn]))
            page.close()
    except pypdfium2.PdfiumError as error:
        locks = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        return PASSWORD if error.err_code in locks else BROKEN
    return 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2])))

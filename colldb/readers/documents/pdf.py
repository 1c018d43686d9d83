"""PDF: the lines of the pages in the order of their writing, less running heads."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import chain, pairwise
from statistics import median_low

from colldb.errors import DataError
from colldb.readers.decoding import BLOCK_BYTES
from colldb.readers.documents import pdf_worker
from colldb.readers.documents.garbled import is_garbled
from colldb.readers.documents.nexis import document_or_articles
from colldb.readers.documents.running_heads import Line, Page, without_running_heads
from colldb.readers.documents.whole import BREAK, LockedOrScannedError, library
from colldb.readers.files import InputFile, check_expansion
from colldb.readers.piece import Piece
from colldb.readers.settings import Settings
from colldb.runtime.progress import counted, notice, some

MAX_MEMORY = 2**30
MAX_SECONDS = 20  # of work on one page
_LINE_BYTES = 100  # what it takes to hold a line, besides its text
_FULL_STOP = re.compile(r"[.!?…:。！？][\"'’”»«)\]]*(?: ?\d{1,3})?$")  # and perhaps a note's mark
_NEAR = 8  # lines, among which one shows the margin


def read(file: InputFile, settings: Settings) -> Iterator[Piece]:
    library("pypdfium2", file)
    pages, pictures, garbled = _pages(file)
    pages = _without_garbled(file, pages, garbled)
    if any(pages):
        pages = without_running_heads(pages)
    lines = {line.text for page in pages for line in page}
    is_stamped = len(pictures) == len(pages) and len(lines) <= 2
    if not lines or is_stamped:
        what = "scanned, or only pictures" if pictures else "blank, damaged or scanned"
        raise LockedOrScannedError(
            f"{file} has no text: it is {what}. A scan needs text recognition (OCR) first."
        )
    if pictures:
        notice(
            f"{file} has little or no text on {counted(len(pictures), 'page')} of {len(pages):,}: "
            f"{some(pictures)}. If it is partly scanned, run text recognition (OCR) on it."
        )
    return document_or_articles(file, _joined(pages))


def _without_garbled(file: InputFile, pages: list[Page], garbled: list[int]) -> list[Page]:
    sizes = [sum(len(line.text) for line in page) for page in pages]
    cause = "fonts do not say which letters they draw. Run text recognition (OCR) on it"
    if 2 * sum(sizes[number - 1] for number in garbled) > sum(sizes):
        raise LockedOrScannedError(f"{file} has garbage for text: its {cause} first.")
    if garbled:
        notice(
            f"Left out {counted(len(garbled), 'page')} of {len(pages):,} in {file}: "
            f"{some(list(map(str, garbled)))}. The text there is garbage, as the {cause}."
        )
    return [[] if number in garbled else page for number, page in enumerate(pages, 1)]


def _pages(file: InputFile) -> tuple[list[Page], list[str], list[int]]:
    """The pages, the numbers of those that are pictures, and those of the garbled ones."""
    pages: list[Page] = []
    pictures, garbled, size = [], [], 0
    command = [sys.executable, "-P", pdf_worker.__file__, str(MAX_MEMORY), str(MAX_SECONDS)]
    with tempfile.TemporaryFile() as copy:
        copy.writelines(file.blocks(BLOCK_BYTES))
        copy.seek(0)
        with subprocess.Popen(
            command, stdin=copy, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as worker:
            try:
                for answer in worker.stdout or ():
                    if not answer.endswith(b"\n"):  # it was ended in the middle
                        break
                    lines, is_picture, is_unmapped = json.loads(answer)
                    size += sum(len(line[0]) + _LINE_BYTES for line in lines) + _LINE_BYTES
                    check_expansion(file, file.packed_size, size)
                    pages.append([Line(*line) for line in lines])
                    if is_picture:
                        pictures.append(str(len(pages)))
                    if is_garbled("\n".join(line.text for line in pages[-1]), is_unmapped):
                        garbled.append(len(pages))
            except BaseException:
                worker.kill()
                raise
    if worker.returncode == pdf_worker.PASSWORD:
        raise LockedOrScannedError(f"{file} has a password. Save a copy without it.")
    if worker.returncode == pdf_worker.BROKEN:
        raise DataError(f"{file} is not a whole PDF file. Save or download it again.")
    if worker.returncode:
        raise DataError(
            f"{file}, page {len(pages) + 1}: it is damaged, or takes more than the limit of "
            f"{MAX_MEMORY >> 30} GB and {MAX_SECONDS} seconds to read. Save it as text."
        )
    return pages, pictures, garbled


def _joined(pages: list[Page]) -> str:
    """A PDF marks no paragraphs. One starts after a wide space, where the letters' size changes,
    or with an indented line after a sentence's end."""
    steps = [b.down - a.down for page in pages for a, b in pairwise(page)]
    usual = median_low([step for step in steps if step > 0] or [0])
    lines = list(chain.from_iterable(pages))
    firsts = {id(page[0]) for page in pages if page}
    indented = {id(line) for page in pages for line in _indented(page)}
    parts = [line.text for line in lines[:1]]
    for before, line in pairwise(lines):
        is_apart = id(line) not in firsts and line.down - before.down > min(
            1.3 * usual, 2.6 * line.size
        )
        is_resized = abs(line.size - before.size) > 0.12 * max(line.size, before.size)
        is_indented = id(line) in indented and _FULL_STOP.search(before.text[-10:])
        is_new = (is_apart or is_resized or is_indented) and not line.text[0].islower()
        parts += [BREAK if is_new else "\n", line.text]
    return "".join(parts)


def _indented(page: Page) -> Iterator[Line]:
    """Those that start a little to the right of the margin. In an indented quotation, or under a
    list's bullet, all lines do: so the line above must be short, or both neighbours at the margin."""
    for at, line in enumerate(page):
        near = page[max(at - _NEAR, 0) : at + _NEAR + 1]
        at_margin = [
            other for other in near if 0.7 < (line.left - other.left) / (line.size or 1) < 5
        ]
        if not at_margin:
            continue
        width = max(len(other.text) for other in at_margin)
        above, below = page[max(at - 1, 0) : at], page[at + 1 : at + 2]
        follows_short = any(len(other.text) < 0.85 * width for other in above)
        if follows_short or (len(line.text) > 0.85 * width and {*above, *below} <= {*at_margin}):
            yield line

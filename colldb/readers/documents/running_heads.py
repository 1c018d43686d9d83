"""Tells a PDF's running heads, feet and page numbers from its text.

They stand at a page's edge, apart from the text, and at the same height from page to page. There
they repeat their words, or hold a number that rises with the pages.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from colldb.readers.documents.pdf_worker import HEIGHT

_EDGE = 0.2 * HEIGHT
_MARGIN = 0.1 * HEIGHT  # a second head may follow the first down to here
_RIM = 0.06 * HEIGHT  # here a line need not stand apart
_SAME_HEIGHT = 0.004 * HEIGHT
_MOST_ROWS = 3
_NUMBER = re.compile(
    r"(?<!\d)\d{1,6}(?!\d)|\b(?=[clxvi])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})\b"
)
_ONLY_A_NUMBER = re.compile(r"\W*(?:(?:page|p\.) ?)?#(?: ?(?:/|of) ?\d+)?\W*")
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}


class Line(NamedTuple):
    text: str
    down: int  # from the top of the page, whose height is HEIGHT
    size: int
    left: int = 0  # where it starts, in the same units


Page = list[Line]


class _Candidate(NamedTuple):
    page: int
    at: int  # among the lines of its page
    line: Line
    is_large: bool  # as a heading is


def without_running_heads(pages: list[Page]) -> list[Page]:
    sizes: Counter[int] = Counter()
    for page in pages:
        for line in page:
            sizes[line.size] += len(line.text)
    usual = max(sizes, key=sizes.__getitem__)
    candidates = [
        _Candidate(number, index, page[index], page[index].size > 1.15 * usual)
        for number, page in enumerate(pages, 1)
        for index in _at_edges(page)
    ]
    most = max(2, sum(map(bool, pages)) / 2)
    apart = {(candidate.page, candidate.at) for candidate in candidates}
    in_text = Counter(
        line.down // _SAME_HEIGHT
        for number, page in enumerate(pages, 1)
        for index, line in enumerate(page)
        if (number, index) not in apart
    )
    heads = {head for level in _by_height(candidates) for head in _heads(level, most, in_text)}
    if len(heads) == sum(map(len, pages)):  # then they are the text
        heads = {head for head in heads if _is_page_number(head)}
    places = {(head.page, head.at) for head in heads}
    return [
        [line for index, line in enumerate(page) if (number, index) not in places]
        for number, page in enumerate(pages, 1)
    ]


def _at_edges(page: Page) -> set[int]:
    """The lines that a space parts from the text, above and below it."""
    above = _outermost(page, [line.down for line in page], HEIGHT - _EDGE)
    return {*above, *_outermost(page, [HEIGHT - line.down for line in page], HEIGHT)}


def _outermost(page: Page, depths: list[int], text_ends: float) -> list[int]:
    """`depths` are the lines' distances from one edge."""
    order = sorted(range(len(page)), key=depths.__getitem__)
    taken, rows = 0, 1
    for count, (index, following) in enumerate(pairwise([*order, -1]), 1):
        depth, next_depth = depths[index], depths[following] if following >= 0 else HEIGHT
        if depth > (_MARGIN if taken else _EDGE) or rows > _MOST_ROWS:
            break
        is_apart = next_depth - depth > 1.7 * page[index].size or depth < _RIM
        # Several rows with no text after them are a short page's text.
        if is_apart and (rows == 1 or next_depth < text_ends):
            taken = count
        rows += next_depth - depth > _SAME_HEIGHT
    return order[:taken]


def _by_height(candidates: list[_Candidate]) -> Iterator[list[_Candidate]]:
    level: list[_Candidate] = []
    for candidate in sorted(candidates, key=lambda candidate: candidate.line.down):
        if level and candidate.line.down - level[-1].line.down > _SAME_HEIGHT:
            yield level
            level = []
        level.append(candidate)
    yield level


def _heads(level: list[_Candidate], most: float, in_text: Counter[float]) -> set[_Candidate]:
    """The running heads among lines at one height. `most` is a good share of the pages, and
    `in_text` counts the lines at each height that are surely text."""
    alike: dict[tuple[str, int | None], list[_Candidate]] = defaultdict(list)
    in_step: dict[int, list[_Candidate]] = defaultdict(list)
    for candidate in level:
        alike[candidate.line.text, None].append(candidate)
        for words, lead in _numbers(candidate):
            alike[words, lead].append(candidate)
            is_note = candidate.line.down > HEIGHT / 2 and words[0] == "#" and words[-1] == "."
            if "#" in (words[0], words[-1]) and not (candidate.is_large or is_note):
                in_step[lead].append(candidate)
    heads = set(filter(_is_page_number, level))
    for (words, rise), group in alike.items():
        pages = sorted({candidate.page for candidate in group})
        # Left and right pages take turns, and a chapter may be short.
        is_run = any(b - a <= 2 for a, b in pairwise(pages))
        if rise is not None and _ONLY_A_NUMBER.fullmatch(words):
            is_head = len(pages) > 1
        elif group[0].is_large:
            is_head = rise is None and len(pages) >= most
        else:
            is_margin = in_text[group[0].line.down // _SAME_HEIGHT] < len(pages)
            is_head = (is_run and is_margin) or len(pages) >= most
        if is_head:
            heads.update(group)
    for group in in_step.values():
        if len({candidate.page for candidate in group}) >= max(3, most):
            heads.update(group)
    if len({head.page for head in heads}) >= most:
        # This height is kept for heads, so one that names a section of a single page is one too.
        sizes = {head.line.size for head in heads}
        heads.update(c for c in level if c.line.size in sizes and c.line.down < HEIGHT / 2)
    return heads


def _numbers(candidate: _Candidate) -> Iterator[tuple[str, int]]:
    """For each number in a line: the line with # in its place, and its lead over the page's count."""
    text = candidate.line.text.lower()
    if len(text) <= 300:
        for found in _NUMBER.finditer(text):
            if found[0]:
                words = f"{text[: found.start()]}#{text[found.end() :]}"
                yield words, _value(found[0]) - candidate.page


def _value(number: str) -> int:
    if number.isdecimal():
        return int(number)
    values = [_ROMAN[letter] for letter in number]
    return sum(-a if a < b else a for a, b in pairwise([*values, 0]))


def _is_page_number(candidate: _Candidate) -> bool:
    return any(not lead and _ONLY_A_NUMBER.fullmatch(words) for words, lead in _numbers(candidate))

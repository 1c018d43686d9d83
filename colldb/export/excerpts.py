"""Cuts an example that is too long for its column, around the words that it is to show."""

from collections.abc import Sequence
from itertools import product

import regex
from rich.cells import cell_len

_STEM = 4  # letters, by which a lemma may be found where it is inflected
_MOST_PLACES = 20


def around(example: str, words: Sequence[str], width: int) -> str:
    """The example from so late a word that the `words` stand in the middle of `width` cells, where
    they are closest together. Its end is left for the column to cut."""
    places = [found for word in words if (found := _places(example, word))]
    if cell_len(example) <= width or not places:
        return example
    stretches = [
        (min(start for start, _ in chosen), max(end for _, end in chosen))
        for chosen in product(*places)
    ]
    start, end = min(stretches, key=lambda stretch: stretch[1] - stretch[0])
    room = width - 2 - cell_len(example[start:end])
    before = max(room // 2, room - cell_len(example[end:]), 0)
    if cell_len(example[:start]) <= before + 1:
        return example
    cuts = (found.start() for found in regex.finditer(r"(?<= )\S|\p{Han}", example[:start]))
    cut = next((at for at in cuts if cell_len(example[at:start]) <= before), start)
    return "…" + example[cut:]


def _places(example: str, word: str) -> list[tuple[int, int]]:
    whole, stem = regex.escape(word), regex.escape(word[:_STEM])
    for pattern in (rf"(?<!\w){whole}(?!\w)", rf"(?<!\w){stem}\w*", whole):
        if found := [each.span() for each in regex.finditer(pattern, example, regex.IGNORECASE)]:
            return found[:_MOST_PLACES]
    return []

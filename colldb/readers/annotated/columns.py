"""What the named columns of an annotated file mean."""

import re
from collections import Counter
from collections.abc import Sequence

from colldb.errors import bad_line
from colldb.text.stream import ATTRIBUTE

MAX_COLUMNS = 100

_ROLES = {
    "word": "word",
    "form": "word",
    "pos": "pos",
    "tag": "pos",
    "lemma": "lemma",
    "deprel": "relation",
    "dephead": "head",
}
# These names skip a column: the view `tokens`, or CQL, has its own use for most of them.
_SKIPPED = {"", "_", "-", *"document position sentence head cased_lemma lc lemma_lc".split()}


def places(names: Sequence[str]) -> dict[str, int]:
    """Where each of the stream's columns stands in a line, and `word`. The names are lower case."""
    found: dict[str, int] = {}
    for place, name in enumerate(names):
        if name == "tag" and "pos" in names and "xpos" not in names:
            found.setdefault(ATTRIBUTE + "xpos", place)
        elif name not in _SKIPPED:
            found.setdefault(_ROLES.get(name, ATTRIBUTE + name), place)
    return found


def declared(file: object, line: int, declaration: str) -> list[str]:
    """The names that a file gives its own columns, spelt so that a query can use them."""
    names = declaration.lower().split()
    if len(names) > MAX_COLUMNS:
        raise bad_line(file, line, f"this names more columns than the limit of {MAX_COLUMNS}.")
    return [re.sub(r"\W", "_", name.rstrip("/")) for name in names]


def is_tight(notes: str) -> bool:
    """Whether no space follows a token. `CorrectSpaceAfter=No` says that one does, by mistake."""
    return "SpaceAfter=No" in notes and "SpaceAfter=No" in notes.replace("|", " ").split()


def head_offsets(ids: Sequence[str | None], heads: Sequence[str | None]) -> list[int]:
    """How far each token's head is from it. One that is not the id of one token is no head."""
    place_of = {own: place for place, own in enumerate(ids) if own}
    if len(place_of) < len(ids):
        place_of = {own: place_of[own] for own, n in Counter(ids).items() if own and n == 1}
    return [place_of.get(head or "", place) - place for place, head in enumerate(heads)]

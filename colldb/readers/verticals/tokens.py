"""The token lines of a vertical file, as columns."""

import re
from collections.abc import Sequence
from typing import Any

from colldb.readers.annotated.columns import head_offsets, is_tight
from colldb.readers.verticals.tags import unescaped
from colldb.text.stream import ATTRIBUTE

_NO_VALUE = frozenset(("", "_", "<unknown>", "__UNDEF__"))
_PART_OF_SPEECH = re.compile(r"(?<=.)-[a-z]$")  # as in Sketch Engine's tea-n


def as_columns(
    lines: Sequence[str], places: dict[str, int], glued: Sequence[int]
) -> tuple[list[str], dict[str, Any]]:
    """The forms, and the columns for `Tokens.add`. `glued` tokens have no space after them."""
    width = max(places.values()) + 1
    rows = [line.split("\t", width) for line in lines]
    if min(map(len, rows)) < width:
        rows = [row + [""] * (width - len(row)) for row in rows]
    fields = {name: [row[i].strip(" ") for row in rows] for name, i in places.items()}
    if "&" in "".join(lines):
        fields = {name: list(map(unescaped, values)) for name, values in fields.items()}
    forms = fields.pop("word")
    columns: dict[str, Any] = fields
    for name, values in fields.items():
        if not _NO_VALUE.isdisjoint(values):
            columns[name] = [None if value in _NO_VALUE else value for value in values]
    _derive(columns, len(forms))
    if glued:
        spaces = columns.setdefault("space", [None] * len(forms))
        for place in glued:
            spaces[place] = ""
    return forms, columns


def _derive(columns: dict[str, Any], size: int) -> None:
    """Add what the usual columns of Korp and Sketch Engine tell."""

    def first_of(*names: str) -> Any:
        return next((columns[ATTRIBUTE + n] for n in names if ATTRIBUTE + n in columns), None)

    if "pos" not in columns:
        columns["pos"] = first_of("upos", "xpos")
    if "lemma" not in columns:
        columns["lemma"] = first_of("baseform")
        if lempos := first_of("lempos"):
            columns["lemma"] = [value and _PART_OF_SPEECH.sub("", value) for value in lempos]
    if "head" in columns:
        ids = first_of("ref", "id") or [str(number) for number in range(1, size + 1)]
        heads = [head and head.lstrip("0") for head in columns["head"]]  # Korp may write 01
        columns["head"] = head_offsets([own and own.lstrip("0") for own in ids], heads)
    if ATTRIBUTE + "spaces" in columns:
        notes = columns[ATTRIBUTE + "spaces"]
        columns["space"] = ["" if note and is_tight(note) else None for note in notes]

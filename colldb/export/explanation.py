"""One pair's facts as a page of text."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from colldb.export.cells import readable

_BAR = 40


class Fact(NamedTuple):
    section: str
    item: str
    value: float | None
    detail: str | None = None
    worked: str | None = None  # a measure's formula, with the numbers in it


def text(words: tuple[str, str], caption: str, facts: Sequence[Fact], digits: int | None) -> str:
    width = max(40, shutil.get_terminal_size().columns)
    sections: dict[str, list[Fact]] = {}
    for fact in facts:
        sections.setdefault(fact.section, []).append(fact)
    word, collocate = map(readable, words)
    counts = {fact.item: readable(fact.value, digits) for fact in sections["counts"]}
    smoothed = ", smoothed" if sections["observed"][0].detail else ""
    parts = {
        f"{word} + {collocate}": [
            *textwrap.wrap(readable(caption), width - 2),
            "f12 = {f12}, f1 = {f1}, f2 = {f2}, n = {n}".format_map(counts),
            f"In the corpus: {word} {counts['word_freq']}, {collocate} {counts['collocate_freq']}",
        ],
        f"Observed{smoothed} (expected)": _table(word, collocate, sections, digits),
        "Measures": _measures(
            _at_their_splits(sections, f"{words[0]} | {words[1]}"), width - 2, digits
        ),
    }
    if "splits" in sections:
        splits = sections["splits"]
        heads = _aligned([[readable(fact.item), readable(fact.value, digits)] for fact in splits])
        parts["Splits"] = [f"{head}  {f.detail}" for head, f in zip(heads, splits, strict=True)]
    if "distances" in sections:
        parts[f"Where {collocate} stands, from {word}"] = _bars(sections["distances"], width)
        spread = {fact.item: fact.value for fact in sections["dispersion"]}
        summary = "In {docs:,} of {documents:,}; {top_doc_share:.0%} in one of them; DP "
        summary += readable(spread["dp"], 2 if digits is None else digits)
        parts["Documents"] = [summary.format_map(spread), *_bars(sections["documents"], width)]
    if "lines" in sections:
        parts["Some lines"] = [
            part
            for fact in sections["lines"]
            for part in _wrapped(readable(f"{fact.item}: {fact.detail}"), width - 2, 2)
        ]
    parts["SQL"] = [readable(line).rstrip() for line in str(sections["sql"][0].detail).split("\n")]
    return "\n\n".join(
        "\n".join([title, *(f"  {line}".rstrip() for line in lines)])
        for title, lines in parts.items()
    )


def _at_their_splits(sections: dict[str, list[Fact]], shown: str) -> list[Fact]:
    """The measures. One that is weakest at another split than that `shown` says so."""
    others = {f.item: f.detail for f in sections.get("weakest", []) if f.detail != shown}
    return [
        fact._replace(worked=f"{fact.worked}, at {others[fact.item]}")
        if fact.item in others
        else fact
        for fact in sections["measures"]
    ]


def _wrapped(line: str, width: int, indent: int) -> list[str]:
    return textwrap.wrap(line, width, subsequent_indent=" " * indent, break_on_hyphens=False)


def _aligned(rows: list[list[str]]) -> list[str]:
    """The first column to the left, and the others to the right."""
    widths = [max(map(cell_len, cells)) for cells in zip(*rows, strict=True)]

    def padded(place: int, cell: str) -> str:
        room = " " * (widths[place] - cell_len(cell))
        return room + cell if place else cell + room

    return ["  ".join(padded(*cell) for cell in enumerate(row)) for row in rows]


def _table(
    word: str, collocate: str, sections: dict[str, list[Fact]], digits: int | None
) -> list[str]:
    pairs = zip(sections["observed"], sections["expected"], strict=True)
    cells = [f"{readable(o.value, digits)} ({readable(e.value, digits)})" for o, e in pairs]
    return _aligned([["", collocate, "others"], [word, *cells[:2]], ["others", *cells[2:]]])


def _measures(facts: list[Fact], width: int, digits: int | None) -> Iterator[str]:
    heads = _aligned([[fact.item, readable(fact.value, digits)] for fact in facts])
    for head, fact in zip(heads, facts, strict=True):
        indent = len(head) + 2
        both = f"{head}  = {readable(fact.detail)} = {readable(fact.worked)}"
        if len(both) <= width:
            yield both
            continue
        for start, formula in ((head, fact.detail), (" " * len(head), fact.worked)):
            yield from _wrapped(
                f"{start}  = {readable(formula)}", max(width, indent + 24), indent + 2
            )


def _bars(facts: list[Fact], width: int) -> list[str]:
    most = max(fact.value or 0 for fact in facts) or 1
    heads = _aligned([[readable(fact.item), readable(fact.value)] for fact in facts])
    room = max(5, min(_BAR, width - cell_len(heads[0]) - 4))
    sizes = (round(room * (fact.value or 0) / most) or bool(fact.value) for fact in facts)
    return [f"{head}  {'█' * size}" for head, size in zip(heads, sizes, strict=True)]

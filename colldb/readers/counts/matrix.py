"""`matrix` input: words in the first column, and contexts in the header."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from colldb.errors import DataError, flag
from colldb.readers.counts import headers, margins
from colldb.readers.counts.numbers import Counts, looks_numeric
from colldb.readers.counts.tally import Integers, Tally, cells, no_counts
from colldb.readers.grids import key
from colldb.readers.tables.sheet import Sheet
from colldb.readers.tables.typed import Typed


@dataclass
class _Axis:
    noun: str
    labels: list[str]
    lines: list[int]  # 0 is the header
    of_cell: Integers  # for each count above 0, its place on this axis

    def kept(self) -> list[int]:
        """All places but the spacers, which have neither a label nor a count."""
        used = np.bincount(self.of_cell, minlength=len(self.labels))
        return [at for at, label in enumerate(self.labels) if label or used[at]]


def read(sheet: Sheet) -> Tally:
    if {"word", "collocate", "f12"} <= {*map(key, sheet.header)}:
        raise DataError(
            f"{sheet.source} lists pairs, and is no matrix. Give {flag('input_format', 'counts')}."
        )
    is_short = isinstance(sheet, Typed) and _has_short_header(sheet)
    if is_short:
        sheet.header = [*sheet.header, ""]
    at, others = headers.word_column(sheet)
    corner = sheet.word(sheet.header[at])
    rows, columns, f12 = _read_cells(sheet, at, others)
    if is_short and columns.kept()[-1] == len(others) - 1:
        _mend_header(sheet, corner, rows, columns, f12)
    elif not headers.is_corner(corner) and _may_be_counts(columns.labels):
        raise sheet.fault(
            0,
            f"the row of {corner} holds numbers, so it may be the header or a word's counts. If it "
            'is the header, write "word" in its first cell. If not, put the contexts above it.',
        )
    elif not headers.is_corner(corner) and _may_be_counts(rows.labels):
        raise sheet.fault(
            0,
            f"column {corner} holds numbers, so it may be the words or a context's counts. If it is "
            'the words, call it "word". If not, put a column of words before it.',
        )
    kept = _without_margins(sheet, rows, columns, f12), _without_margins(sheet, columns, rows, f12)
    words: dict[str, int] = {}
    row, column = (_coded(sheet, *each, words) for each in zip((rows, columns), kept, strict=True))
    word, context = row[rows.of_cell], column[columns.of_cell]
    found = cells(sheet.source, word, context, {"f12": f12 * ((word >= 0) & (context >= 0))})
    return Tally(
        pa.array(words, pa.string()), found, row[kept[0]].tolist(), column[kept[1]].tolist()
    )


def _may_be_counts(labels: list[str]) -> bool:
    """Whether labels are all numbers, and not years in their order."""
    given = list(filter(None, labels))
    are_years = all(re.fullmatch(r"1\d{3}|20\d\d", label) for label in given)
    is_series = are_years and sorted(set(given)) in (given, given[::-1])
    return all(map(looks_numeric, given)) and not is_series


def _has_short_header(sheet: Typed) -> bool:
    return {len(row) for row in sheet.top} == {len(sheet.header) + 1}


def _read_cells(sheet: Sheet, at: int, others: list[int]) -> tuple[_Axis, _Axis, Integers]:
    if not others:
        raise no_counts(sheet.source)
    contexts = [sheet.word(sheet.header[other]) for other in others]
    fix = "Write a whole number, or nothing for 0. Only the first column may hold words."
    counts = Counts(sheet, contexts, 0, fix)
    words: list[str] = []
    lines: list[int] = []
    parts = []
    for block in sheet.blocks([at], others):
        values = counts.read(block)
        row, column = values.nonzero()
        parts.append((row + len(words), column, values[row, column]))
        words += map(sheet.word, block.labels.to_pylist())
        lines += block.lines.tolist()
    if not any(len(part[0]) for part in parts):
        raise no_counts(sheet.source)
    row, column, f12 = map(np.concatenate, zip(*parts, strict=True))
    columns = _Axis("column", contexts, [0] * len(contexts), column)
    return _Axis("row", words, lines, row), columns, counts.settled(f12)


def _mend_header(sheet: Sheet, corner: str, rows: _Axis, columns: _Axis, f12: Integers) -> None:
    """A header that is a cell short lacks its corner, as in R, or the label of the margin."""
    *labels, _ = columns.labels
    signed = np.where(columns.of_cell == len(labels), -f12, f12)
    is_sums = not np.bincount(rows.of_cell, signed).any()
    if headers.is_corner(corner) and not is_sums:
        raise sheet.fault(
            0,
            "the header has one cell less than the rows. Add the missing label, or put a count "
            "that holds the separator in quotes.",
        )
    if not headers.is_corner(corner) and (
        not is_sums or len(labels) < 2 or margins.may_be_margin(labels[-1])
    ):
        columns.labels = [corner, *labels]


def _without_margins(sheet: Sheet, axis: _Axis, across: _Axis, f12: Integers) -> list[int]:
    kept, size = axis.kept(), len(across.labels)
    # The grand total is often left out, so the other margin is no evidence.
    last = across.kept()[-1]
    if size > 1 and margins.may_be_margin(across.labels[last]):
        f12 = f12 * (across.of_cell != last)
    for at in reversed([at for at in kept if margins.may_be_margin(axis.labels[at])]):
        is_last = at == kept[-1]
        if is_last or (axis.labels[at] and len(kept) > 2):
            own = axis.of_cell == at
            values, sums = (np.bincount(across.of_cell, f12 * m, size) for m in (own, ~own))
            where = sheet.place(axis.lines[at]) if axis.lines[at] else f"column {at + 2}"
            if margins.is_margin(
                f"{sheet.source}: {where}", axis.labels[at], values, sums, is_last
            ):
                return [other for other in kept if other != at]
    return kept


def _coded(sheet: Sheet, axis: _Axis, kept: list[int], words: dict[str, int]) -> Integers:
    """Each label's place in `words`, which grows, or -1 for one that is not kept."""
    codes = np.full(len(axis.labels), -1)
    seen: dict[str, int] = {}
    for at in kept:
        label, line = axis.labels[at], axis.lines[at]
        if not label:
            what = "this row" if line else f"column {at + 2}"
            fix = "" if line else " If the header starts too far left, put an empty cell before it."
            raise sheet.fault(
                line, f"{what} has counts but no label. Give it one, or Σ if it is the margin.{fix}"
            )
        if (first := seen.setdefault(label, at)) != at:
            where = sheet.place(axis.lines[first]) if line else "the header"
            raise sheet.fault(
                line,
                f'the {axis.noun} "{label}" is already in {where}. Merge the two, or rename one.',
            )
        codes[at] = words.setdefault(label, len(words))
    return codes

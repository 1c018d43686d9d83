"""`counts` input: a row for each pair."""

import numpy as np
import pyarrow as pa

from colldb.errors import DataError, flag
from colldb.readers import grids
from colldb.readers.counts import margins
from colldb.readers.counts.numbers import DASHES, EMPTY, MAX_COUNT, Counts
from colldb.readers.counts.tally import MARGINALS, Integers, Tally, cells, no_counts
from colldb.readers.tables.searching import TableKind
from colldb.readers.tables.sheet import Sheet
from colldb.readers.tables.typed import Typed
from colldb.runtime.progress import counted, notice

_NEEDED = ("word", "collocate", "f12")
_LIMITS = (("f12", "f1"), ("f12", "f2"), ("f12", "n"), ("f1", "n"), ("f2", "n"))

Columns = dict[str, Integers]  # line, word, collocate, f12, and the marginals that there are


class PairLists(TableKind):
    def header_at(self, rows: list[list[str]]) -> int | None:
        return next((at for at, r in enumerate(rows) if {*_NEEDED} <= {*map(grids.key, r)}), None)

    def merit(self, rows: list[list[str]], separator: str) -> tuple[int, ...]:
        return separator != " ", grids.filled(rows[0])


def read(sheet: Sheet) -> Tally:
    words, table = _columns(sheet)
    if sheet.may_have_total:
        table = _without_total(sheet, words, table)
    words = words[: max(table["word"].max(), table["collocate"].max()) + 1]
    table = _complete(sheet, words, table)
    _check(sheet, table, "")
    table = _merged(sheet, words, table)
    found = cells(sheet.source, table["word"], table["collocate"], table)
    return Tally(pa.array(words, pa.string()), found)


def _places(sheet: Sheet) -> dict[str, int]:
    top = sheet.top if isinstance(sheet, Typed) else []
    if sheet.has_row_names() and all(row[0].isdecimal() for row in top):
        sheet.header = ["", *sheet.header]
    keys = list(map(grids.key, sheet.header))
    if not {*_NEEDED} <= {*keys}:
        raise DataError(
            f"{grids.NoHeaderError(sheet.source, sheet.header)}. Counts need word, collocate and "
            "f12, and may have f1, f2 and n. For words in rows and contexts in columns, give "
            f"{flag('input_format', 'matrix')}."
        )
    for name in (*_NEEDED, *MARGINALS):
        if keys.count(name) > 1:
            raise sheet.fault(0, f"two columns are called {name}. Rename or remove one.")
    return {name: keys.index(name) for name in (*_NEEDED, *MARGINALS) if name in keys}


def _columns(sheet: Sheet) -> tuple[list[str], Columns]:
    places = _places(sheet)
    names, at = list(places)[2:], list(places.values())
    counts = Counts(
        sheet, list(map(sheet.called, names)), EMPTY, "Write a whole number, like 1819."
    )
    parts = [
        (block.lines, block.labels.dictionary_encode(), counts.read(block))
        for block in sheet.blocks(at[:2], at[2:])
    ]
    if not parts:
        raise no_counts(sheet.source)
    lines, labels, numbers = zip(*parts, strict=True)
    coded = pa.chunked_array(labels).combine_chunks()
    words: dict[str, int] = {}
    codes = [words.setdefault(sheet.word(w), len(words)) for w in coded.dictionary.to_pylist()]
    word, collocate = np.array(codes)[coded.indices.to_numpy()].reshape(-1, 2).T
    table = dict(zip(names, counts.settled(np.concatenate(numbers)).T, strict=True))
    table = {"line": np.concatenate(lines), "word": word, "collocate": collocate} | table
    return list(words), table


def _without_total(sheet: Sheet, words: list[str], table: Columns) -> Columns:
    labels = [words[table[side][-1]] for side in ("word", "collocate")]
    named = [label for label in labels if label.strip(DASHES)]
    if len(table["f12"]) < 2 or not all(map(margins.may_be_margin, named)):
        return table
    where = f"{sheet.source}: {sheet.place(table['line'][-1])}"
    value, total = (
        table["f12"][-1:].astype(float),
        table["f12"][:-1].sum(dtype=float, keepdims=True),
    )
    if named and "" in labels and value != total:  # it cannot be a pair
        notice(f"{where} ({named[0]}) was dropped as a total, though it is not the sum of f12.")
    elif (not named and any(labels)) or not margins.is_margin(
        where, named[0] if named else "", value, total, len({*labels} - {""}) < 2
    ):
        return table
    return {name: column[:-1] for name, column in table.items()}


def _complete(sheet: Sheet, words: list[str], table: Columns) -> Columns:
    """Without the marginals that no row has. Any other empty cell is an error."""
    table = {k: v for k, v in table.items() if k not in MARGINALS or (v != EMPTY).any()}
    no_word = words.index("") if "" in words else EMPTY
    for name, column in table.items():
        if (empty := column == (no_word if name in ("word", "collocate") else EMPTY)).any():
            called = sheet.called(name)
            fix = f"give {called} in no row" if name in MARGINALS else "remove the row"
            raise sheet.fault(table["line"][empty][0], f"{called} is empty. Fill it in, or {fix}.")
    return table


def _check(sheet: Sheet, table: Columns, when: str) -> None:
    called = sheet.called
    limits = [(called(a), table[a], b) for a, b in _LIMITS if a in table and b in table]
    if all(name in table for name in MARGINALS):
        union = table["f1"] + table["f2"] - table["f12"]
        limits.append((f"f1 + f2 - {called('f12')}", union, "n"))
    wrong = [
        (int(over.argmax()), i)
        for i, (_, v, b) in enumerate(limits)
        if (over := v > table[b]).any()
    ]
    if wrong:
        row, rule = min(wrong)
        name, values, limit = limits[rule]
        raise sheet.fault(
            table["line"][row],
            f"impossible counts{when}: {name} = {values[row]} is more than {called(limit)} = "
            f"{table[limit][row]}. f1 counts the pairs with this word, f2 those with this "
            f"collocate, and {called('n')} all pairs. Correct them, or remove those columns to use "
            "the table's own sums.",
        )


def _merged(sheet: Sheet, words: list[str], table: Columns) -> Columns:
    """One row for each pair, in the place of its first."""
    pairs = pa.array(table["word"] * len(words) + table["collocate"]).dictionary_encode()
    if len(pairs.dictionary) == len(pairs):
        return table
    group = pairs.indices.to_numpy()
    is_first = np.diff(np.maximum.accumulate(group), prepend=-1) > 0
    merged = {name: column[is_first] for name, column in table.items()}

    def pair(row: int) -> str:
        return f'"{words[table["word"][row]]} {words[table["collocate"][row]]}"'

    for name in filter(table.__contains__, MARGINALS):
        if (differs := table[name] != merged[name][group]).any():
            row = int(differs.argmax())
            raise sheet.fault(
                table["line"][row],
                f"{pair(row)} is also in {sheet.place(merged['line'][group[row]])}, with "
                f"{sheet.called(name)} = {merged[name][group[row]]} and not {table[name][row]}. "
                "Keep one of the two.",
            )
    sums = np.bincount(group, table["f12"])  # floats are exact up to the limit
    if sums.max() > MAX_COUNT:
        problem = "this pair's rows add up to more than the limit of 10^15. Scale all counts down."
        raise sheet.fault(merged["line"][sums.argmax()], problem)
    merged["f12"] = sums.astype(np.int64)
    _check(sheet, merged, " once this pair's repeated rows are added up")
    again = np.flatnonzero(~is_first)
    first = f"{pair(again[0])} in {sheet.place(table['line'][again[0]])}"
    notice(f"{sheet.source}: added up {counted(len(again), 'repeated pair')}, the first {first}.")
    return merged

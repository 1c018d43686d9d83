"""What `evaluate` judges by: a list of true pairs, or a table of labels and scores."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colldb.errors import DataError, UsageError, bad_line, flag, unknown
from colldb.options import PATH_TYPES
from colldb.readers import objects, tables
from colldb.readers.counts.numbers import looks_numeric
from colldb.readers.decoding import lines, well_formed
from colldb.readers.files import InputFile, format_by_extension, printable
from colldb.readers.grids import as_text, filled, key
from colldb.readers.tables.columnar import Columnar, of_table
from colldb.readers.tables.searching import Named, TableKind
from colldb.readers.tables.sheet import STORED, Sheet
from colldb.readers.tables.typed import Numbered, Typed
from colldb.runtime.progress import notice

TABLE_FORMATS = tables.FORMATS

Pair = tuple[str, str]
Entry = tuple[Pair, ...]  # a true pair's readings: `new york city` may be cut in two places

_PAIR_COLUMNS = (
    *(("word", "collocate"), ("node", "collocate"), ("word1", "word2"), ("w1", "w2")),
    *(("l1", "l2"), ("pair",), ("collocation",), ("bigram",)),
)
_TRUE = (*"true yes 1 1.0 y t tp correct ja wahr oui vrai sí si sim verdadero".split(), "✓", "✔")
_FALSE = (*"false no 0 0.0 n f fp incorrect nein falsch non faux não nee falso".split(), "✗", "✘")
_MISSING = ("", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none")
_ID = re.compile(r"|#|no\.?|nr\.?|row|index|unnamed: \d+|__index_level_\d+__|(.*[ ._])?(id|rank)")
_NUMBER = r"^[-+]?(inf(inity)?|(\d+(P\d*)?|P\d+|[1-9]\d{0,2}(G\d{3})+(P\d*)?)(e[-+]?\d+)?)$"
_COMMENT = re.compile(r"(?:^|\s)#(?:\s.*|$)")
_LONGEST_ENTRY = 20  # words


class NoLabelError(UsageError):
    """A table has no column of the name that was given for its labels."""


class Scored(NamedTuple):
    source: str
    label: str
    is_true: pa.Array
    scores: dict[str, pa.Array]


class _Gold(TableKind):
    """The header is the row that names the label or the words. A plain list needs none."""

    def __init__(self, label: str | None) -> None:
        self.label = label
        if label is None:
            self.separators = Named.separators

    def is_header(self, row: list[str]) -> bool:
        return bool(_named(row)) if self.label is None else key(self.label) in map(key, row)

    def header_at(self, rows: list[list[str]]) -> int | None:
        if (at := Named(self.is_header).header_at(rows)) is not None or self.label:
            return at
        return next((at for at, row in enumerate(rows) if filled(row)), None)

    def is_sure(self, rows: list[list[str]]) -> bool:
        return self.is_header(rows[0])

    def merit(self, rows: list[list[str]], separator: str) -> tuple[int, ...]:
        split = sum(filled(row) > 1 for row in rows)
        return self.is_header(rows[0]), separator != " ", split, filled(rows[0])


def _named(header: Sequence[str]) -> list[int]:
    """The places of the columns that are known to hold the words."""
    keys = list(map(key, header))
    return next(([*map(keys.index, names)] for names in _PAIR_COLUMNS if {*names} <= {*keys}), [])


class _Table:
    """A whole table's columns. Each holds numbers, if it was stored so, or else text."""

    def __init__(self, sheet: Sheet, label: str | None) -> None:
        if sheet.has_row_names():
            sheet.header = ["", *sheet.header]
        self.sheet, self.names = sheet, [sheet.word(name) for name in sheet.header]
        self.label = None if label is None else self.place("label column", label, NoLabelError)
        parts = list(sheet.columns())
        if not parts:
            raise DataError(f"{sheet.source} has no rows under its header.")
        numbers, *self.columns = (pa.concat_arrays(part) for part in zip(*parts, strict=True))
        self.lines = numbers.to_numpy()

    def place(self, kind: str, name: str, error: type[UsageError] = UsageError) -> int:
        places = [at for at, own in enumerate(self.names) if key(own) == key(name)]
        if len(places) > 1:
            places = [at for at in places if self.names[at] == name.strip()]
            if len(places) != 1:
                raise self.sheet.fault(0, f"two columns are called {name}. Rename or remove one.")
        if not places:
            known = [own for own in self.names if own]
            raise error(f"{self.sheet.source}: {unknown(kind, name, known)}")
        return places[0]

    def texts(self, at: int) -> pa.Array:
        return self.columns[at].cast(pa.string()).fill_null("")

    def keys(self, at: int) -> pa.Array:
        return pc.utf8_lower(pc.utf8_trim_whitespace(self.texts(at)))

    def check(self, at: int, is_good: pa.Array, problem: str) -> None:
        if (row := pc.index(is_good, False).as_py()) >= 0:
            cell = self.texts(at)[row].as_py().strip()[:40]
            shown = f'"{cell}"' if cell else "an empty cell"
            raise self.sheet.fault(self.lines[row], f"{shown} in column {self.names[at]} {problem}")

    def labels(self) -> pa.Array:
        assert self.label is not None
        keys = self.keys(self.label)
        fix = "Write TRUE or FALSE, 1 or 0, yes or no; or remove the row."
        self.check(self.label, _among(keys, _TRUE + _FALSE), f"is not a label. {fix}")
        is_true = _among(keys, _TRUE)
        if not is_true.true_count:
            raise DataError(f"{self.sheet.source} has no true pair in {self.names[self.label]}.")
        return is_true

    def holds_labels(self, at: int) -> bool:
        found = {*self.keys(at).unique()[:50].to_pylist()} - {*_MISSING}
        return bool(found) and found <= {*_TRUE, *_FALSE}

    def may_reject(self, at: int) -> bool:
        """Whether a column seems to mark some rows as not true. Among words, most cells decide, so
        that a slip or a gap is reported."""
        keys = self.keys(at)
        given = keys.filter(pc.invert(_among(keys, _MISSING)))
        if self.holds_numbers(at):
            return self.holds_labels(at) and _among(keys, _TRUE).false_count > 0
        is_true = _among(keys, (*_TRUE, "x"))
        # With no `y` beside it, `n` is more likely a noun.
        is_mixed = is_true.true_count or _among(keys, ("no", "false")).true_count
        if not (is_true.false_count and is_mixed):
            return False
        return 2 * _among(given, (*_TRUE, *_FALSE, "x")).true_count > len(given)

    def holds_numbers(self, at: int) -> bool:
        """Most cells decide, so that a slip in one of them is reported."""
        if self.columns[at].type != pa.string():
            return self.columns[at].null_count < len(self.lines)
        keys = self.keys(at)
        cells = keys.filter(pc.invert(_among(keys, _MISSING)))[:200].to_pylist()
        return 2 * sum(looks_numeric(c) or c.lstrip("+-") == "inf" for c in cells) > len(cells)

    def numbers(self, places: Sequence[int]) -> list[pa.Array]:
        """1,234 and 1.234 are read by the decimal mark that the table's other numbers show."""
        typed = [at for at in places if self.columns[at].type == pa.string()]
        readings = {at: {point: self._reading(at, point) for point in ".,"} for at in typed}
        fitting = {
            at: [point for point, (is_good, _) in both.items() if not is_good.false_count]
            for at, both in readings.items()
        }
        shown = {points[0] for points in fitting.values() if len(points) == 1}
        found = dict(enumerate(self.columns))
        for at, both in readings.items():
            (point, *others) = fitting[at] or sorted(both, key=lambda p: both[p][0].false_count)[:1]
            if others and len(shown) == 1:
                (point,) = shown
            elif others:
                is_plain = pc.invert(pc.match_substring(self.columns[at], ","))
                fix = "Write it with no mark for thousands, and with a dot for decimals."
                self.check(at, is_plain, f"may have thousands or three decimals. {fix}")
            is_good, found[at] = both[point]
            fix = "Write a score like 12.5, or leave the cell empty if there is none."
            self.check(at, is_good, f"is not a number. {fix}")
        return [found[at] for at in places]

    def _reading(self, at: int, point: str) -> tuple[pa.Array, pa.Array]:
        """Which cells can be read with this decimal mark, and their values."""
        text, group = self.keys(at), "[ '’\u00a0\u202f" + ("," if point == "." else ".") + "]"
        is_stored = pc.ends_with(self.columns[at], STORED)
        text = pc.if_else(is_stored, pc.replace_substring(text, ".", point), text)
        is_missing = _among(text, _MISSING)
        text = pc.replace_substring_regex(pc.utf8_ltrim(text, "'"), "^[−–]", "-")
        number = _NUMBER.replace("P", f"[{point}]").replace("G", group)
        is_number = pc.match_substring_regex(text, number)
        text = pc.replace_substring(pc.replace_substring_regex(text, group, ""), point, ".")
        return pc.or_(is_number, is_missing), pc.if_else(is_number, text, None).cast(pa.float64())


def _among(keys: pa.Array, values: Sequence[str]) -> pa.Array:
    return pc.is_in(keys, pa.array(values, pa.string()))


def _file(path: Path, kind: str | None = None) -> InputFile:
    """`kind` takes the place of the file's extension."""
    if not path.is_file():
        raise UsageError(f"There is no file named {printable(path)}.")
    is_told = kind is not None and kind != format_by_extension(path.name)
    return InputFile.at(path, "text", f"{path.name}.{kind}" if is_told else None)


def _in_memory(table: Any) -> Sheet:
    return of_table(objects.as_arrow(table))


def scored_table(
    source: Any, label: str, wanted: Sequence[str], kind: str | None, encoding: str
) -> Scored:
    """With no `wanted` columns, the scores are all those of numbers, but for labels and ids."""
    if isinstance(source, PATH_TYPES):
        sheet = tables.of_file(_file(Path(source), kind), encoding, _Gold(label))
    else:
        sheet = _in_memory(source)
    table = _Table(sheet, label)
    assert table.label is not None
    is_true = table.labels()
    if wanted:
        places = list(dict.fromkeys(table.place("score column", name) for name in wanted))
    else:
        places = [
            table.place("score column", name)
            for at, name in enumerate(table.names)
            if at not in (table.label, *_named(table.names)) and not _ID.fullmatch(key(name))
            if table.holds_numbers(at) and not table.holds_labels(at)
        ]
    if not places:
        raise DataError(
            f"{sheet.source} has no column of scores. Name any with {flag('measures')}. To use it "
            "as the gold list for a corpus: colldb evaluate SOURCE GOLD --label COLUMN"
        )
    scores = dict(zip((table.names[at] for at in places), table.numbers(places), strict=True))
    return Scored(sheet.source, table.names[table.label], is_true, scores)


def true_pairs(gold: Any, label: str | None) -> list[Entry]:
    """From a file, a table, or Python's pairs or strings. Each is given once."""
    if isinstance(gold, PATH_TYPES):
        entries = _of_file(_file(Path(gold)), label)
    elif objects.is_table(gold):
        entries = _of_table(_Table(_in_memory(gold), label))
    elif label is not None:
        raise UsageError(
            f"{flag('label')} names a column, so the gold pairs must be a table or a file."
        )
    else:
        entries = _of_objects(gold)
    try:
        found = list(dict.fromkeys(entries))
    except DataError as error:
        if "encoding" not in error.options:
            raise
        raise DataError(f"{error.marked.partition('. ')[0]}. Save it as UTF-8 text.") from error
    if not found:
        name = printable(gold) if isinstance(gold, PATH_TYPES) else "The gold list"
        raise DataError(f"{name} has no pairs. Write one a line, like: strong tea")
    return found


def _entry(cells: Iterable[str]) -> Entry:
    """Two cells, or one that holds both words. Anything else has no reading."""
    parts = [words for cell in cells if (words := well_formed(cell).split())]
    if len(parts) == 2:
        return ((" ".join(parts[0]), " ".join(parts[1])),)
    words = parts[0] if len(parts) == 1 and len(parts[0]) <= _LONGEST_ENTRY else []
    return tuple((" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(1, len(words)))


def _no_pair(cells: Iterable[str]) -> str:
    shown = " | ".join(cell.strip() for cell in cells if cell.strip())[:60]
    return (
        f'"{shown}" is not a pair. Write two words, like: strong tea. In a wider table, call their '
        f"columns word and collocate, and name any column of labels with {flag('label')}."
    )


def _of_objects(gold: Any) -> Iterator[Entry]:
    if isinstance(gold, Mapping | bytes) or not isinstance(gold, Iterable):
        raise UsageError(
            "The gold list is a file, a table, or a list of pairs or strings, not "
            f"{type(gold).__name__}."
        )
    for item in gold:
        cells = [item] if isinstance(item, str) or not isinstance(item, Iterable) else item
        if not (entry := _entry(map(as_text, cells))):
            raise UsageError(
                f"A gold pair is like 'strong tea' or ('strong', 'tea'), not {item!r}."
            )
        yield entry


def _of_file(file: InputFile, label: str | None) -> Iterator[Entry]:
    if format_by_extension(file.name) not in TABLE_FORMATS and label is None:
        rows = [(line, _cells(text)) for line, text in enumerate(lines(file, "utf-8"), 1)]
        cells = [cells for _, cells in rows if filled(cells)]
        if not (cells and len(cells[0]) > 1 and _is_table(cells[0], cells[1:])):
            yield from _of_list(str(file), rows)
            return
    for sheet in tables.all_of_file(file, "utf-8", _Gold(label)):
        top = sheet.top if isinstance(sheet, Typed) else []
        if label is not None or isinstance(sheet, Columnar) or _is_table(sheet.header, top):
            yield from _of_table(_Table(sheet, label))
        elif isinstance(sheet, Typed):
            every = chain([(sheet.line, sheet.header)], sheet.rest)
            yield from _of_list(sheet.source, ((n, [*map(sheet.word, row)]) for n, row in every))


def _is_table(first: list[str], others: list[list[str]]) -> bool:
    """Whether the first row is a header: it names the words, or stands over a column of labels."""

    def is_label(row: list[str], at: int) -> bool:
        return at < len(row) and key(row[at]) in (*_TRUE, *_FALSE)

    return bool(_named(first)) or any(
        not is_label(first, at) and 2 * sum(is_label(row, at) for row in others) > len(others) > 1
        for at in range(len(first))
    )


def _of_list(source: str, rows: Iterable[Numbered]) -> Iterator[Entry]:
    for line, cells in rows:
        if filled(cells) and not _COMMENT.match(cells[0]):
            if not (entry := _entry(cells)):
                raise bad_line(source, line, _no_pair(cells))
            if entry != _PAIR_COLUMNS[:1]:
                yield entry


def _cells(line: str) -> list[str]:
    """A comma or a semicolon divides the words, unless it stands alone or within a number."""
    text = _COMMENT.sub("", line).strip()
    cells = re.split(r"\t" if "\t" in text else r"(?<=[^\s\d])[,;](?=.)|(?<=\d)[,;](?=\D)", text)
    return [re.sub(r'^"(.+)"$', r"\1", cell.strip()) for cell in cells]


def _of_table(table: _Table) -> Iterator[Entry]:
    sheet = table.sheet
    others = [at for at in range(len(table.names)) if at != table.label]
    marks = [at for at in others if table.holds_labels(at) or table.may_reject(at)]
    places = _named(table.names) or [
        at
        for at in others
        if at not in marks and not _ID.fullmatch(key(table.names[at]) or "?")
        if not table.holds_numbers(at) and pc.any(pc.not_equal(table.keys(at), "")).as_py()
    ]
    if not 1 <= len(places) <= 2:
        raise sheet.fault(0, "which columns hold the pairs? Call them word and collocate.")
    judged = [at for at in marks if at not in places and table.may_reject(at)]
    if table.label is None and judged:
        names = [table.names[at] for at in judged]
        if len(judged) > 1:
            raise UsageError(
                f"{sheet.source} has labels in {' and in '.join(names)}. Name the column that "
                f"marks the true pairs with {flag('label')}."
            )
        (table.label,) = judged
        notice(f"{sheet.source}: the true pairs are those marked so in {names[0]}.")
    rows = np.arange(len(table.lines))
    if table.label is not None:
        rows = rows[table.labels().to_numpy(zero_copy_only=False)]
    columns = (map(sheet.word, table.texts(at).take(rows).to_pylist()) for at in places)
    for line, *cells in zip(table.lines[rows], *columns, strict=True):
        if not (entry := _entry(cells)):
            raise sheet.fault(line, _no_pair(cells))
        yield entry

"""Tables for reading in a terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import IO

import pyarrow as pa
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from colldb.export import Listing
from colldb.export.cells import highlighted, is_number, readable, readable_column
from colldb.export.excerpts import around
from colldb.export.sentences import running

_GAP = 2
_NARROWEST_TEXT = 12
_OF_A_LINE = ("left_context", "match", "right_context")
_EXEMPLIFIED = ("word", "versus", "collocate", "term")  # the columns whose words an example shows
_OF_A_PAIR = {"example": _EXEMPLIFIED, "aligned": ("translation",)}
_OTHER_SIDE = "→ "


@dataclass
class _Column:
    name: str
    cells: list[str]
    is_right: bool
    is_text: bool

    def __post_init__(self) -> None:
        widest = max(map(cell_len, self.cells), default=0)
        # A long name over short values takes two lines: `collocate` above `freq`.
        above, _, below = readable(self.name).rpartition("_")
        fits = cell_len(self.name) <= max(widest, 8) or not above
        self.heading = ("", readable(self.name)) if fits else (above, below)
        self.width = max(widest, *map(cell_len, self.heading))

    def fitted(self, text: str) -> str:
        if (room := self.width - cell_len(text)) < 0:
            step = -1 if self.is_right else 1
            return (set_cell_size(text[::step], self.width - 1) + "…")[::step]
        return " " * room + text if self.is_right else text + " " * room


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # for the caller to handle; rich would end the program


def show(listing: Listing, stream: IO[str]) -> None:
    console = _Console(file=stream, highlight=False, markup=False, emoji=False, force_jupyter=False)
    if listing.caption:
        caption = readable(listing.caption)
        if cell_len(caption) > console.width:
            caption = caption.replace("; ", "\n", 1)
        console.print(Text(caption, style="dim"))
        console.print()
    if listing.as_entries:
        from colldb.export import entries

        entries.show(listing, console)
        return
    table = pa.Table.from_batches(list(listing.batches))
    if listing.as_records:
        _records(table, listing.digits, console)
        return
    if listing.as_sentences and set(_OF_A_LINE) <= set(table.column_names):
        _sentences(table, listing, console)
        return
    if "aligned" in table.column_names:
        table = _bracketed(table)
    has_pairs = _OF_A_PAIR.keys() <= set(table.column_names) and table.num_columns > 2
    beneath = _pairs(table, console.width) if has_pairs else [""] * len(table)
    columns = [
        _Column(
            f.name,
            readable_column(listing, f.name, c.to_pylist()),
            is_number(f.type) or f.name == "left_context",
            not is_number(f.type),
        )
        for f, c in zip(table.schema, table.columns, strict=True)
        if f.name not in (*listing.hidden, *listing.grouped_by, *(_OF_A_PAIR if has_pairs else ()))
    ]
    groups: list[str | None] = [None] * len(table)
    if listing.grouped_by:
        groups = [_group(row) for row in table.select(listing.grouped_by).to_pylist()]
    for number, panel in enumerate(_panels(columns, console.width)):
        if number:
            console.print()
        for column in panel:
            if column.name == "example":
                column.cells = _excerpts(table, column.cells, _EXEMPLIFIED, column.width)
        _print(panel, groups, [""] * len(table) if number else beneath, console)


def _group(row: dict[str, object]) -> str:
    """A heading. A bare number would not say what it is the number of."""
    return ", ".join(f"{k} {v}" if isinstance(v, int) else str(v) for k, v in row.items())


def _bracketed(table: pa.Table) -> pa.Table:
    texts = [
        highlighted(text, "[", "]") if isinstance(text, str) else text
        for text in table["aligned"].to_pylist()
    ]
    place = table.column_names.index("aligned")
    return table.set_column(place, "aligned", pa.array(texts, table["aligned"].type))


def _pairs(table: pa.Table, room: int) -> list[str]:
    """For each row, its example and that one's other side, a line each."""
    indent = " " * (_GAP + len(_OTHER_SIDE))
    width, sides = max(room - len(indent), _NARROWEST_TEXT), []
    for (name, shown), lead in zip(
        _OF_A_PAIR.items(), (indent, _OTHER_SIDE.rjust(len(indent))), strict=True
    ):
        texts = ["" if text is None else readable(text) for text in table[name].to_pylist()]
        column = _Column(name, _excerpts(table, texts, shown, width), False, True)
        column.width = width
        sides.append([cell and f"{lead}{column.fitted(cell).rstrip()}\n" for cell in column.cells])
    return [example + aligned for example, aligned in zip(*sides, strict=True)]


def _excerpts(table: pa.Table, examples: list[str], names: Sequence[str], width: int) -> list[str]:
    """Each cut around its row's words in the columns `names`."""
    named = table.select([name for name in names if name in table.column_names])
    words = [[str(word) for word in row.values() if word] for row in named.to_pylist()]
    return [
        around(example, shown, width)
        for example, shown in zip(examples, words or [[]] * len(table), strict=True)
    ]


def _sentences(table: pa.Table, listing: Listing, console: Console) -> None:
    """Each line under its document and further columns, and above its other side."""
    for number, row in enumerate(table.to_pylist()):
        line = running(*(readable(row.pop(name)) for name in _OF_A_LINE))
        parts = [part.plain for part in Text(line).wrap(console, console.width)]
        if "aligned" in row:
            other = Text(highlighted(readable(row.pop("aligned")), "[", "]"))
            first, *rest = other.wrap(console, console.width - len(_OTHER_SIDE))
            parts += [
                f"{_OTHER_SIDE}{first}",
                *(f"{' ' * len(_OTHER_SIDE)}{part}" for part in rest),
            ]
        source = [
            readable(value) if name == "document" else f"{readable(name)} {readable(value)}"
            for name, value in row.items()
            if name not in listing.hidden and value is not None
        ]
        if number:
            console.print()
        console.print(Text(", ".join(source), style="dim"))
        for part in parts:
            console.print(part.rstrip())


def _records(table: pa.Table, digits: int | None, console: Console) -> None:
    from rich.table import Table

    grid = Table.grid(padding=(0, _GAP))
    grid.add_column(style="dim", no_wrap=True)
    grid.add_column(overflow="fold")
    for number, record in enumerate(table.to_pylist()):
        if number:
            grid.add_row()
        for place, (name, value) in enumerate(record.items()):
            if value not in (None, ""):
                is_title = place == 0 and len(table) > 1
                grid.add_row(
                    readable(name), Text(readable(value, digits), style="bold" if is_title else "")
                )
    for line in console.render_lines(grid, pad=False):
        text = Text.assemble(*((part.text, part.style or "") for part in line))
        text.rstrip()
        console.print(text)


def _width(columns: list[_Column]) -> int:
    return sum(column.width + _GAP for column in columns) - _GAP


def _spare(column: _Column) -> int:
    """A concordance's line matters more than its document's name."""
    is_spare = column.name == "document" and column.width > _NARROWEST_TEXT
    return column.width * (3 if is_spare else 1)


def _panels(columns: list[_Column], room: int) -> Iterator[list[_Column]]:
    """Columns that do not fit go on in a further table, which repeats the leading words."""
    texts = [column for column in columns if column.is_text]
    if _width(columns) - sum(max(0, c.width - _NARROWEST_TEXT) for c in texts) <= room:
        while _width(columns) > room:
            max(texts, key=_spare).width -= 1
        yield columns
        return
    keys = [column for column in columns[:2] if column.is_text]
    for column in texts:
        widest = room // 2 // len(keys) if column in keys else room // 2 - 2 * _GAP
        column.width = min(column.width, widest)
    panel = list(keys)
    for column in (column for column in columns if column not in keys):
        if len(panel) > len(keys) and _width([*panel, column]) > room:
            yield panel
            panel = list(keys)
        panel.append(column)
    yield panel


def _print(
    columns: list[_Column], groups: list[str | None], beneath: list[str], console: Console
) -> None:
    def line(cells: tuple[str, ...]) -> str:
        return (" " * _GAP).join(map(_Column.fitted, columns, cells)).rstrip()

    for heading in zip(*(column.heading for column in columns), strict=True):
        if any(heading):
            console.print(line(heading), style="bold", soft_wrap=True)
    console.print("─" * _width(columns), style="dim", soft_wrap=True)
    for number, row in enumerate(zip(*(column.cells for column in columns), strict=True)):
        if groups[number] is not None and (number == 0 or groups[number] != groups[number - 1]):
            gap = "\n" if number else ""
            console.print(gap + readable(groups[number]).upper(), style="bold")
        console.file.write(line(row) + "\n" + beneath[number])

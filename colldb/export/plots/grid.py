"""A table of numbers as coloured cells."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from colldb.errors import UsageError
from colldb.export.plots import scales
from colldb.export.plots.fonts import mpl
from colldb.export.plots.inputs import Array, check_count
from colldb.export.plots.sheet import FAINT, INK, MARGIN, MUTED, Sheet, drawing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_CELLS = 60  # each way
_MOST_NUMBERED = 20  # each way
_KEY = 56  # the room for the key, below the cells
_SEQUENTIAL = ["#e6f0f7", "#8fbcd9", "#0072b2", "#083254"]
_DIVERGING = ["#8c3400", "#e8965a", "#ededed", "#6aaad2", "#08467a"]


def heat_map(
    rows: Sequence[str],
    columns: Sequence[str],
    values: Array | Sequence[Sequence[float]],
    *,
    value_label: str,
    title: str,
    subtitle: str = "",
) -> "Figure":
    """A cell that holds NaN is unseen: it is struck through, and has no colour."""
    check_count(len(rows), "row", MOST_CELLS)
    check_count(len(columns), "column", MOST_CELLS)
    cells = np.array(values, dtype=float)
    if cells.shape != (len(rows), len(columns)):
        raise UsageError(f"There must be {len(rows)} by {len(columns)} values to draw.")
    reach = np.abs(cells[np.isfinite(cells)]).max(initial=0) or 1
    signed, integers = (cells < 0).any(), scales.whole(cells)
    low = -reach if signed else 0
    palette = mpl("colors").LinearSegmentedColormap.from_list(
        "cells", _DIVERGING if signed else _SEQUENTIAL, 255
    )
    shares = np.clip((cells - low) / (reach - low), 0, 1)
    seen = np.argwhere(~np.isnan(cells) & (max(cells.shape) <= _MOST_NUMBERED))
    numbers = {(row, column): _written(cells[row, column], integers) for row, column in seen}
    with drawing() as sheet:
        widest = max((sheet.measure(text, 8)[0] for text in numbers.values()), default=0)
        _lay_out(sheet, rows, columns, title, subtitle, widest + 8)
        sheet.axes.pcolormesh(shares, cmap=palette, vmin=0, vmax=1, ec="white", lw=0.5)
        unseen = np.argwhere(np.isnan(cells))[:, None, ::-1] + np.array(
            [(0.35, 0.65), (0.65, 0.35)]
        )
        sheet.strokes(sheet.locate(unseen.reshape(-1, 2)).reshape(-1, 2, 2), colors=FAINT, lw=0.6)
        for (row, column), text in numbers.items():
            dark = np.dot(palette(shares[row, column])[:3], (0.3, 0.59, 0.11)) < 0.5
            x, y = sheet.locate((column + 0.5, row + 0.5))
            sheet.write(x, y, text, 8, ha="center", color="white" if dark else INK)
        _key(sheet, palette, low, reach, integers, value_label, bool(len(unseen)))
    return sheet.figure


def _lay_out(
    sheet: Sheet,
    rows: Sequence[str],
    columns: Sequence[str],
    title: str,
    subtitle: str,
    least: float,
) -> None:
    rows, columns = [sheet.fit(row) for row in rows], [sheet.fit(column) for column in columns]
    row_width, row_height = np.max([sheet.measure(text) for text in rows], axis=0)
    name_width, name_height = np.max([sheet.measure(text) for text in columns], axis=0)
    level = (name_width + 10) * len(columns) <= 620
    across = max(least, np.clip(420 / len(columns), 13, 70), name_height + 1)
    across = max(across, name_width + 10) if level else across
    down = max(row_height + 1, np.clip(420 / len(rows), 13, 28))
    left, top = row_width + 6, (name_height if level else name_width) + 6
    needed = left + across * len(columns) + 2 * MARGIN
    width = max(np.ceil(needed), left + 360, 460)
    sheet.open(title, subtitle, width, down * len(rows) + top + _KEY + MARGIN + 6)
    sheet.frame(left, _KEY, width - needed, top)
    sheet.axes.set(xlim=(0, len(columns)), ylim=(len(rows), 0))
    for row, text in enumerate(rows):
        x, y = sheet.locate((0, row + 0.5))
        sheet.write(x - 6, y, text, ha="right")
    for column, text in enumerate(columns):
        x, y = sheet.locate((column + 0.5, 0))
        sheet.write(x, y + 5, text, ha="center", va="bottom", rotation=0 if level else 90)


def _key(
    sheet: Sheet, palette: Any, low: float, high: float, integers: bool, name: str, unseen: bool
) -> None:
    left, bottom, width = sheet.area[0], MARGIN + 12, 220
    key = sheet.figure.add_axes(tuple(sheet.fractions(left, bottom, width, 8)))
    key.imshow([np.linspace(0, 1, 255)], cmap=palette, aspect="auto")
    key.set_axis_off()
    sheet.write(left, bottom + 18, sheet.fit(name, 310))
    ticks = scales.linear((low, high), integers)
    crowded = sum(sheet.measure(text, 8)[0] + 10 for _, text in ticks) / width
    step = int(np.ceil(crowded * 1.2))
    zero = [value for value, _ in ticks].index(0)
    for value, text in ticks[zero % step :: step]:
        x = left + width * (value - low) / (high - low)
        if x > sheet.measure(text, 8)[0] / 2:
            sheet.write(x, bottom - 8, text, 8, color=MUTED, ha="center")
    if unseen:
        x = left + width + 30
        sheet.strokes([[(x, bottom + 1), (x + 8, bottom + 7)]], colors=FAINT, lw=0.6)
        sheet.write(x + 13, bottom + 4, "unseen", 8, color=MUTED)


def _written(value: float, integers: bool) -> str:
    size = abs(value)
    if size >= 1e9 or 0 < size < 0.01:
        text = f"{value:.1g}" if size < 1 else f"{value:.2g}"
    else:
        text = f"{value + 0.0:,.{0 if integers or size >= 100 else 1 if size >= 10 else 2}f}"
    return text.replace("-", "−")

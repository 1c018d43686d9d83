"""A table of numbers as coloured cells."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from colldb.errors import UsageError
from colldb.export.plots import scales
from colldb.export.plots.fonts import mpl
from colldb.export.plots.inputs import Array, check_count
from colldb.export.plots.sheet import FAINT, INK, Figure, Sheet, drawing

MOST_CELLS = 60  # each way
_MOST_NUMBERED = 20  # each way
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
) -> Figure:
    """A cell that holds NaN is unseen: it is struck through, and has no colour."""
    check_count(len(rows), "row", MOST_CELLS)
    check_count(len(columns), "column", MOST_CELLS)
    cells = np.array(values, dtype=float)
    if cells.shape != (len(rows), len(columns)):
        raise UsageError(f"There must be {len(rows)} by {len(columns)} values to draw.")
    reach = np.abs(cells[np.isfinite(cells)]).max(initial=0) or 1
    signed, integers = (cells < 0).any(), scales.whole(cells)
    palette = mpl("colors").LinearSegmentedColormap.from_list(
        "cells", _DIVERGING if signed else _SEQUENTIAL, 255
    )
    norm = mpl("colors").Normalize(-reach if signed else 0, reach, clip=True)
    seen = np.argwhere(~np.isnan(cells) & (max(cells.shape) <= _MOST_NUMBERED))
    numbers = {(row, column): _written(cells[row, column], integers) for row, column in seen}
    with drawing(title, subtitle) as sheet:
        widest = max((sheet.measure(text, 8)[0] for text in numbers.values()), default=0)
        axes = _table(sheet, rows, columns, widest + 8)
        shown = np.clip(cells, -reach, reach)  # or an infinite value would pass for unseen
        mesh = axes.pcolormesh(shown, cmap=palette, norm=norm, ec="white", lw=0.5)
        for (row, column), text in numbers.items():
            is_dark = np.dot(mesh.to_rgba(shown[row, column])[:3], (0.3, 0.59, 0.11)) < 0.5
            style = {"color": "white" if is_dark else INK, "ha": "center", "va": "center"}
            axes.text(column + 0.5, row + 0.5, text, size=8, **style)
        below = mpl("transforms").ScaledTranslation(0, 0, axes.transAxes)
        strip = axes.inset_axes(
            [0, -0.3, 3.6, 0.11], transform=sheet.figure.dpi_scale_trans + below
        )
        key = sheet.figure.colorbar(mesh, cax=strip, orientation="horizontal")
        key.outline.set_visible(False)
        scales.numbered(sheet, key.ax.xaxis, value_label, integers)
        if len(unseen := np.argwhere(np.isnan(cells)) + 0.5):
            stroke = axes.plot(
                *unseen.T[::-1], ls="", marker=(2, 2, -55), color=FAINT, ms=9, mew=0.7
            )
            sheet.legend(stroke, ["unseen"], loc="lower right")
    return sheet.figure


def _table(sheet: Sheet, rows: Sequence[str], columns: Sequence[str], least_width: float) -> Any:
    """Axes with a cell for each row and column. Names too long to lie side by side stand upright."""
    rows, columns = [sheet.fit(row) for row in rows], [sheet.fit(column) for column in columns]
    row_width, row_height = np.max([sheet.measure(text) for text in rows], axis=0)
    name_width, name_height = np.max([sheet.measure(text) for text in columns], axis=0)
    is_level = (name_width + 10) * len(columns) <= 620
    across = max(least_width, 13, name_width + 10 if is_level else name_height + 1)
    down = max(row_height + 1, np.clip(420 / len(rows), 13, 28))
    axes = sheet.open(
        row_width + max(across * len(columns), 420) + 40,
        down * len(rows) + (name_height if is_level else name_width) + 80,
    )
    axes.tick_params(labeltop=True, labelbottom=False)
    axes.set_xticks(np.arange(len(columns)) + 0.5, columns, rotation=0 if is_level else 90)
    axes.set_yticks(np.arange(len(rows)) + 0.5, rows)
    axes.set(xlim=(0, len(columns)), ylim=(len(rows), 0))
    return axes


def _written(value: float, integers: bool) -> str:
    size = abs(value)
    if size >= 1e9 or 0 < size < 0.01:
        text = f"{value:.1g}" if size < 1 else f"{value:.2g}"
    else:
        text = f"{value + 0.0:,.{0 if integers or size >= 100 else 1 if size >= 10 else 2}f}"
    return text.replace("-", "−")

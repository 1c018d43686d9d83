"""A row for each label, the first on top: bars, or dots with intervals."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from colldb.export.cells import readable
from colldb.export.plots import scales
from colldb.export.plots.inputs import Array, Numbers, check_count, floats
from colldb.export.plots.sheet import BLUE, MUTED, ORANGE, Sheet, drawing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_ROWS = 100


def bars(
    labels: Sequence[str], values: Numbers, *, value_label: str, title: str, subtitle: str = ""
) -> "Figure":
    check_count(len(labels), most=MOST_ROWS)
    numbers = floats(values, len(labels))
    lengths = np.where(np.isfinite(numbers), numbers, 0)
    integers = scales.whole(numbers)
    texts = [_written(value, integers) for value in numbers]
    with drawing() as sheet:
        _rows(sheet, labels, title, subtitle)
        room = min(max(sheet.measure(text, 8)[0] for text in texts), 90) + 8
        low, high = min(lengths.min(), 0), max(lengths.max(), 0)
        before = room if low < 0 else 0
        after = room if lengths.max() >= 0 else 0
        unit = (high - low or 1) / (sheet.extent[0] - before - after)
        start = low - before * unit
        limits = sheet.axes.set_xlim(start, start + sheet.extent[0] * unit)
        scales.x_axis(sheet, scales.linear(limits, integers), value_label)
        sheet.axes.barh(range(len(labels)), lengths, 0.68, color=_colours(lengths), zorder=2)
        for row, (length, text) in enumerate(zip(lengths, texts, strict=True)):
            x, y = sheet.locate((length, row))
            gap, side = (-4, "right") if length < 0 else (4, "left")
            sheet.write(x + gap, y, sheet.fit(text, 90, 8), 8, color=MUTED, ha=side)
    return sheet.figure


def intervals(
    labels: Sequence[str],
    values: Numbers,
    lows: Numbers,
    highs: Numbers,
    *,
    value_label: str,
    left_label: str,
    right_label: str,
    title: str,
    subtitle: str = "",
) -> "Figure":
    """A dot is hollow if its interval includes zero. An infinite bound runs to the edge."""
    check_count(len(labels), most=MOST_ROWS)
    dots, starts, ends = (floats(column, len(labels)) for column in (values, lows, highs))
    rows, colours = np.arange(len(labels)), _colours(dots)
    with drawing() as sheet:
        _rows(sheet, labels, title, subtitle, top=18)
        low, high = scales.span(np.concatenate([dots, starts, ends, [0]]))
        # Each side of zero keeps room for its name.
        limits = sheet.axes.set_xlim(min(low, -high / 3), max(high, -low / 3))
        hollow = (starts <= 0) & (ends >= 0)
        note = " (○ the interval includes 0)" if hollow.any() else ""
        scales.x_axis(sheet, scales.linear(limits), value_label, note)
        sheet.axes.hlines(rows, *np.clip([starts, ends], *limits), colours, lw=1.6, alpha=0.6)
        fills = np.where(hollow, "#ffffff", colours)
        sheet.axes.scatter(dots, rows, s=26, c=fills, edgecolors=colours, lw=1.1, zorder=3)
        left, _, right, top = sheet.area
        zero = sheet.locate((0, 0))[0]
        before, after = sheet.fit(left_label, zero - 40), sheet.fit(right_label, right - zero - 20)
        sheet.write(zero - 7, top + 11, f"← {before}", color=ORANGE, ha="right")
        sheet.write(zero + 7, top + 11, f"{after} →", color=BLUE)
        heights = sheet.locate(np.column_stack([rows * 0, rows]))[:, 1]
        sheet.strokes(
            [[(left, y), (right, y)] for y in heights], colors="#f2f2f2", lw=0.5, zorder=0
        )
    return sheet.figure


def _rows(sheet: Sheet, labels: Sequence[str], title: str, subtitle: str, top: float = 0) -> None:
    texts = [sheet.fit(label, 190) for label in labels]
    width, height = np.max([sheet.measure(text) for text in texts], axis=0)
    step = max(height + 1, 18 if len(texts) <= 30 else 13)
    sheet.open(title, subtitle, 600, step * (len(texts) + 0.4) + scales.BELOW + top + 24)
    sheet.frame(left=width + 8, bottom=scales.BELOW, top=top)
    sheet.axes.set_ylim(len(texts) - 0.3, -0.7)
    sheet.axes.axvline(0, color=MUTED, lw=0.8, zorder=2.2, clip_on=False)
    for row, text in enumerate(texts):
        sheet.write(sheet.area[0] - 8, sheet.locate((0, row))[1], text, ha="right")


def _colours(values: Array) -> Array:
    return np.where(values < 0, ORANGE, BLUE)


def _written(value: float, integers: bool) -> str:
    if np.isnan(value):
        return "–"
    text = readable(int(value) if integers and np.isfinite(value) else float(value))
    return text.replace("-", "−")

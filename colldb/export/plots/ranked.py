"""A row for each label, the first on top: bars, or dots with intervals."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from colldb.export.cells import readable
from colldb.export.plots import scales
from colldb.export.plots.inputs import Numbers, check_count, floats
from colldb.export.plots.sheet import BLUE, MUTED, ORANGE, SIZE, Figure, Sheet, drawing

MOST_ROWS = 100


def bars(
    labels: Sequence[str], values: Numbers, *, value_label: str, title: str, subtitle: str = ""
) -> Figure:
    check_count(len(labels), most=MOST_ROWS)
    numbers = floats(values, len(labels))
    lengths = np.where(np.isfinite(numbers), numbers, 0)
    integers, colours = scales.whole(numbers), np.where(lengths < 0, ORANGE, BLUE)
    with drawing(title, subtitle) as sheet:
        axes = _rows(sheet, labels)
        texts = [sheet.fit(_written(value, integers), 90, 8) for value in numbers]
        drawn = axes.barh(range(len(labels)), lengths, 0.68, color=colours)
        axes.bar_label(drawn, texts, padding=4, size=8, color=MUTED)
        axes.set_xmargin(max(sheet.measure(text, 8)[0] + 8 for text in texts) / 180)
        scales.numbered(sheet, axes.xaxis, value_label, integers)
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
) -> Figure:
    """A dot is hollow if its interval includes zero. An infinite bound runs to the edge."""
    check_count(len(labels), most=MOST_ROWS)
    dots, starts, ends = (floats(column, len(labels)) for column in (values, lows, highs))
    rows, colours = np.arange(len(labels)), np.where(dots < 0, ORANGE, BLUE)
    hollow = (starts <= 0) & (ends >= 0)
    with drawing(title, subtitle) as sheet:
        axes = _rows(sheet, labels)
        low, high = scales.limits(np.concatenate([dots, starts, ends, [0]]))
        # Each side of zero keeps room for its name.
        limits = axes.set_xlim(min(low, -high / 3), max(high, -low / 3))
        note = " (○ the interval includes 0)" if hollow.any() else ""
        scales.numbered(sheet, axes.xaxis, value_label, note=note)
        axes.yaxis.grid(color="#f2f2f2", lw=0.5)
        axes.hlines(rows, *np.clip([starts, ends], *limits), colours, lw=1.6, alpha=0.6)
        fills = np.where(hollow, "#ffffff", colours)
        axes.scatter(dots, rows, s=26, c=fills, edgecolors=colours, lw=1.1, zorder=3)
        axes.set_title(f"← {sheet.fit(left_label, 165)}", loc="left", size=SIZE, color=ORANGE)
        axes.set_title(f"{sheet.fit(right_label, 165)} →", loc="right", size=SIZE, color=BLUE)
    return sheet.figure


def _rows(sheet: Sheet, labels: Sequence[str]) -> Any:
    texts = [sheet.fit(label, 190) for label in labels]
    step = max(*(sheet.measure(text)[1] + 1 for text in texts), 18 if len(texts) <= 30 else 13)
    axes = sheet.open(600, step * (len(texts) + 0.4) + 64)
    axes.set_yticks(range(len(texts)), texts)
    axes.set_ylim(len(texts) - 0.3, -0.7)
    axes.axvline(0, color=MUTED, lw=0.8, clip_on=False)
    return axes


def _written(value: float, integers: bool) -> str:
    if np.isnan(value):
        return "–"
    text = readable(int(value) if integers and np.isfinite(value) else float(value))
    return text.replace("-", "−")

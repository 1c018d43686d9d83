"""The ranges, ticks and names of axes."""

from typing import Any

import numpy as np

from colldb.export.plots.fonts import mpl
from colldb.export.plots.inputs import Array
from colldb.export.plots.sheet import INK, MUTED, RULE, SIZE, Sheet


def limits(values: Array, pad: float = 0.05) -> tuple[float, float]:
    """A range around the finite values that is never empty."""
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if values.size else (0.0, 0.0)
    scale = max(abs(low), abs(high))
    if high - low <= max(scale * 1e-9, 1e-200):
        half = scale / 10 if scale > 1e-200 else 1.0
        return low - half, high + half
    return low - (high - low) * pad, high + (high - low) * pad


def whole(values: Array) -> bool:
    values = values[np.isfinite(values)]
    return bool((values == values.round()).all())


def numbered(sheet: Sheet, axis: Any, name: str, integers: bool = False, note: str = "") -> None:
    """Give an x or y axis its name, ticks and grid."""
    if axis.get_scale() == "linear":
        steps = [1, 2, 5, 10]
        axis.set_major_locator(
            mpl("ticker").MaxNLocator(8, steps=steps, integer=integers, min_n_ticks=1)
        )
    else:
        note = " (log scale)"
        axis.minorticks_off()
    axis.set_major_formatter("{x:,.11g}")
    axis.set_tick_params(labelsize=8.5, labelcolor=MUTED, pad=6)
    axis.set_label_text(sheet.fit(name, 220) + note, size=SIZE, color=INK)
    axis.grid(color=RULE, lw=0.6)
    sheet.scales.append(axis)


def automatic(sheet: Sheet, side: str, values: Array, name: str) -> None:
    """Scale the x or y axis to the values, logarithmically if they call for it."""
    sizes, set_scale = np.abs(values[values != 0]), getattr(sheet.axes, f"set_{side}scale")
    # A few values near zero do not call for a logarithmic axis; a long upper tail does.
    is_skewed = sizes.size and sizes.max() >= max(100 * sizes.min(), 12 * np.median(sizes))
    if is_skewed and values.min() > 0:
        set_scale("log")
    elif is_skewed:
        set_scale("symlog", linthresh=10 ** np.log10(np.quantile(sizes, 0.1)).round())
    axis = getattr(sheet.axes, f"{side}axis")
    numbered(sheet, axis, name, whole(values))
    scale = axis.get_transform()
    with np.errstate(over="ignore"):  # matplotlib's own margins fail near the largest number
        ends = scale.inverted().transform(np.array(limits(scale.transform(values), 0.07)))
        ends = ends.clip(5e-324 if axis.get_scale() == "log" else -1e308, 1e308)
        sheet.axes.set(**{f"{side}lim": ends})
        axis.set_ticks([tick for tick in axis.get_ticklocs() if ends[0] <= tick <= ends[1]])


def equal(sheet: Sheet, xy: Array, pad: float) -> None:
    """Show the points at one scale in both directions, with at least `pad` around them."""
    low, high = xy.min(axis=0), xy.max(axis=0)
    scale = max(((high - low) / (sheet.extent - 2 * pad)).max(), np.abs(xy).max() * 1e-11) or 0.01
    middle, half = (low + high) / 2, sheet.extent * scale / 2
    sheet.axes.set_xlim(middle[0] - half[0], middle[0] + half[0])
    sheet.axes.set_ylim(middle[1] - half[1], middle[1] + half[1])

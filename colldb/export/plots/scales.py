"""Axes: their ranges, and ticks whose texts keep clear of each other."""

from collections.abc import Sequence

import numpy as np

from colldb.export.plots.fonts import mpl
from colldb.export.plots.inputs import Array
from colldb.export.plots.sheet import MUTED, RULE, Sheet

Ticks = Sequence[tuple[float, str]]

TICK_SIZE = 8.5
BELOW = 34.0  # room for the ticks and name of an x axis


def span(values: Array, pad: float = 0.05) -> tuple[float, float]:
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


def number(value: float, commas: bool = True) -> str:
    separator = "," if commas else ""
    return f"{value + 0.0:{separator}.11g}".replace("-", "−")


def linear(limits: tuple[float, float], integers: bool = False, commas: bool = True) -> Ticks:
    low, high = limits
    locator = mpl("ticker").MaxNLocator(8, steps=[1, 2, 5, 10], integer=integers, min_n_ticks=1)
    values = locator.tick_values(low, high)
    values[np.abs(values) < (high - low) * 1e-9] = 0
    return [(value, number(value, commas)) for value in values if low <= value <= high]


def automatic(sheet: Sheet, axis: str, values: Array) -> tuple[Ticks, bool]:
    """Scale an axis to the values. Returns its ticks, and whether it is logarithmic."""
    sizes = np.abs(values[values != 0])
    set_scale, set_range = (getattr(sheet.axes, f"set_{axis}{part}") for part in ("scale", "lim"))
    # A few values near zero do not call for a logarithmic axis; a long upper tail does.
    skewed = sizes.size and sizes.max() >= max(100 * sizes.min(), 12 * np.median(sizes))
    if not skewed or np.ptp(values) == 0:
        return linear(set_range(span(values, 0.07)), whole(values)), False
    first = np.floor(np.log10(sizes.min()))
    if values.min() > 0:
        set_scale("log")
    else:
        first = np.round(np.log10(np.quantile(sizes, 0.1)))
        set_scale("symlog", linthresh=10.0**first, linscale=0.6)
    transform = getattr(sheet.axes, f"{axis}axis").get_transform()
    with np.errstate(over="ignore"):
        ends = transform.inverted().transform(np.array(span(transform.transform(values), 0.07)))
    low, high = set_range(np.clip(ends, 5e-324 if values.min() > 0 else -1e308, 1e308))
    exponents = np.arange(first, np.log10(max(-low, high)))
    powers = 10.0 ** exponents[:: len(exponents) // 10 + 1]
    ticks = [*-powers[::-1], 0.0, *powers]
    return [(tick, number(tick)) for tick in ticks if low <= tick <= high], True


def equal(sheet: Sheet, xy: Array, pad: float) -> None:
    """Show the points at one scale in both directions, with at least `pad` around them."""
    low, high = xy.min(axis=0), xy.max(axis=0)
    unit = max(((high - low) / (sheet.extent - 2 * pad)).max(), np.abs(xy).max() * 1e-11) or 0.01
    middle, half = (low + high) / 2, sheet.extent * unit / 2
    sheet.axes.set_xlim(middle[0] - half[0], middle[0] + half[0])
    sheet.axes.set_ylim(middle[1] - half[1], middle[1] + half[1])


def beside(sheet: Sheet, ticks: Ticks) -> float:
    """The room that a y axis needs for its ticks and name."""
    return 26 + max((sheet.measure(text, TICK_SIZE)[0] for _, text in ticks), default=0)


def x_axis(sheet: Sheet, ticks: Ticks, name: str, note: str = "", grid: bool = True) -> None:
    left, bottom, right, top = sheet.area
    marks = [(sheet.locate((value, 1))[0], text) for value, text in ticks]
    widths = [sheet.measure(text, TICK_SIZE)[0] for _, text in marks]
    if len(marks) > 1:
        step = int(np.ceil((max(widths) + 8) / np.diff([x for x, _ in marks]).min()))
        marks, widths = marks[::step], widths[::step]
    for (x, text), width in zip(marks, widths, strict=True):
        if width / 2 < x < sheet.width - width / 2:
            sheet.write(x, bottom - 6, text, TICK_SIZE, color=MUTED, ha="center", va="top")
    ends = (bottom, top) if grid else (bottom - 3, bottom)
    rules = [[(x, y) for y in ends] for x, _ in marks]
    sheet.strokes(rules, colors=RULE if grid else MUTED, lw=0.6, zorder=0)
    name = sheet.fit(name, right - left - sheet.measure(note)[0]) + note
    sheet.write((left + right) / 2, bottom - BELOW + 4, name, ha="center")


def y_axis(sheet: Sheet, ticks: Ticks, name: str, note: str = "") -> None:
    left, bottom, right, top = sheet.area
    rules, last = [], -np.inf
    for value, text in ticks:
        if (y := sheet.locate((1, value))[1]) - last > 12:
            sheet.write(left - 6, y, text, TICK_SIZE, color=MUTED, ha="right")
            rules.append([(left, y), (right, y)])
            last = y
    sheet.strokes(rules, colors=RULE, lw=0.6, zorder=0)
    name = sheet.fit(name, top - bottom - sheet.measure(note)[0]) + note
    sheet.write(left - beside(sheet, ticks) + 5, (bottom + top) / 2, name, ha="center", rotation=90)

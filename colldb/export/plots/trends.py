"""Lines over numbers, dates or named steps."""

from collections.abc import Mapping, Sequence
from datetime import UTC, date
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from colldb.export.plots import scales
from colldb.export.plots.fonts import mpl
from colldb.export.plots.inputs import Array, Numbers, check_count, floats
from colldb.export.plots.sheet import COLOURS, MUTED, Figure, Sheet, drawing

MOST_LINES = 2 * len(COLOURS)  # solid, then dashed
_HEADROOM = 1.6
_DAYS = np.array([-2, 2])  # around a single date


def lines(
    series: Mapping[str, tuple[Sequence[Any] | Array, Numbers]],
    *,
    x_label: str,
    y_label: str,
    title: str,
    subtitle: str = "",
    ends: Mapping[str, tuple[Numbers, Numbers]] | None = None,
    hollow: Mapping[str, Sequence[bool | None]] | None = None,
    hollow_label: str = "",
    x_names: Mapping[Any, str] | None = None,
) -> Figure:
    """A value of None is a gap in its line. A point whose x is None is left out. By line, `ends`
    are the values' intervals, and `hollow` says which points to mark. `x_names` are the ticks."""
    check_count(len(series), "line", MOST_LINES)
    known = [
        _points(xs, ys, (ends or {}).get(name), (hollow or {}).get(name))
        for name, (xs, ys) in series.items()
    ]
    every = np.concatenate([points for _, points in known])
    values = every[np.isfinite(every[:, 0]), 0]
    check_count(len(values))
    # An interval from two or three documents would flatten the lines, so it may run off the top.
    reached = every[:, 1:3][np.isfinite(every[:, 1:3])]
    values = np.append(values, reached.clip(max=_HEADROOM * values.max()))
    with drawing(title, subtitle) as sheet:
        axes = sheet.open(700, 380)
        places = _x_scale(sheet, [xs for xs, _ in known], x_label, x_names)
        if 0 < values.min() < values.max() / 2:
            values = np.append(values, 0)
        axes.set_ylim(scales.limits(values))
        scales.numbered(sheet, axes.yaxis, y_label, scales.whole(values))
        has_steps = any(isinstance(x, str) for x in places)
        keys = [
            _line(axes, np.array([places[x] for x in xs], float), points, number, has_steps)
            for number, (xs, points) in enumerate(known)
        ]
        names = [sheet.fit(name, 130) for name in series]
        if (np.isfinite(every[:, 0]) & (every[:, 3] == 1)).any():
            keys += axes.plot([], [], ls="")
            names.append(f"○ {hollow_label}")
        sheet.legend(keys, names)
    return sheet.figure


def _points(
    xs: Sequence[Any] | Array,
    ys: Numbers,
    ends: tuple[Numbers, Numbers] | None,
    hollow: Sequence[bool | None] | None,
) -> tuple[list[Any], Array]:
    """The xs that are known, and a row for each: y, low, high, and 1 if it is hollow."""
    nothing = [None] * len(xs)
    columns = [ys, *(ends or (nothing, nothing)), hollow or nothing]
    points = np.column_stack([floats(column, len(xs)) for column in columns])
    kept = [place for place, x in enumerate(xs) if x is not None and x == x]
    return [xs[place] for place in kept], points[kept]


def _alone(seen: Array) -> Array:
    around = np.pad(seen, 1)
    return seen & ~around[:-2] & ~around[2:]


def _line(axes: Any, x: Array, points: Array, number: int, has_steps: bool) -> Any:
    """Named steps have nothing between them, so their intervals are whiskers, and not a band."""
    order = np.argsort(x, kind="stable")
    x, (y, low, high, hollow) = x[order], points[order].T
    seen, bounded = np.isfinite(y), np.isfinite(low) & np.isfinite(high)
    dashed, colour = number >= len(COLOURS), COLOURS[number % len(COLOURS)]
    whiskered = bounded if has_steps else _alone(bounded)
    if bounded.any() and not has_steps:
        axes.fill_between(x, low, high, color=colour, alpha=0.13, lw=0)
    if whiskered.any():
        axes.vlines(x[whiskered], low[whiskered], high[whiskered], colour, alpha=0.3, lw=3)
    marked = np.flatnonzero(seen if len(x) <= 30 else _alone(seen)).tolist()
    (line,) = axes.plot(x, y, "o--" if dashed else "o-", c=colour, ms=3.5, mew=0, markevery=marked)
    if (rings := seen & (hollow == 1)).any():
        axes.plot(x[rings], y[rings], "o", ms=5.5, mfc="white", mec=colour, zorder=3)
    return line


def _x_scale(
    sheet: Sheet, runs: list[list[Any]], name: str, names: Mapping[Any, str] | None
) -> dict[Any, float]:
    """Set up the x axis, and return the place of each x."""
    xs, axis = list(dict.fromkeys(x for run in runs for x in run)), sheet.axes.xaxis
    if all(isinstance(x, Real | Decimal) and not isinstance(x, bool) for x in xs):
        places = np.array(xs, dtype=float)
        sheet.axes.set_xlim(scales.limits(places, 0.02))
        scales.numbered(sheet, axis, name, scales.whole(places))
        axis.set_major_formatter("{x:.11g}")  # a year has no comma
    elif all(isinstance(x, date | np.datetime64) for x in xs):
        dates = mpl("dates")
        places = np.array([dates.date2num(x) for x in xs])
        sheet.axes.set_xlim(scales.limits(places, 0.02) if np.ptp(places) else places[0] + _DAYS)
        scales.numbered(sheet, axis, name)
        axis.set_major_locator(locator := dates.AutoDateLocator(UTC, minticks=3))
        axis.set_major_formatter(dates.ConciseDateFormatter(locator, UTC))
    else:
        # Series may each lack some steps, so the order of first appearance is the last resort.
        if all(run == sorted(run, key=str) for run in runs):
            xs.sort(key=str)
        else:
            xs = list(dict.fromkeys([*max(runs, key=len), *xs]))
        places, names = np.arange(len(xs)), names or {x: x for x in xs}
        sheet.axes.set_xlim(-0.4, len(xs) - 0.6)
        scales.numbered(sheet, axis, name)
    if names:
        shown = np.argsort(places)[:: len(xs) // 60 + 1]
        room = np.clip(440 / len(xs) - 10, 70, 110)
        axis.set_ticks(places[shown], [sheet.fit(names[xs[at]], room) for at in shown])
    axis.grid(False)
    axis.set_tick_params(length=3, color=MUTED)
    return dict(zip(xs, places, strict=True))

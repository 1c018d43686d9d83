"""Lines over numbers, dates or named steps."""

from collections.abc import Mapping, Sequence
from datetime import UTC, date
from decimal import Decimal
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from colldb.export.plots import scales
from colldb.export.plots.fonts import mpl
from colldb.export.plots.inputs import Array, Numbers, check_count, floats
from colldb.export.plots.sheet import COLOURS, FAINT, MUTED, Sheet, drawing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_LINES = 2 * len(COLOURS)  # solid, then dashed
_HEADROOM = 1.6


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
) -> "Figure":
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
    with drawing() as sheet:
        sheet.open(title, subtitle, 700, 380)
        places, x_ticks = _x_scale(sheet, [xs for xs, _ in known])
        if x_names:
            x_ticks = [(place, x_names[x]) for x, place in places.items()]
        if 0 < values.min() < values.max() / 2:
            values = np.append(values, 0)
        y_ticks = scales.linear(sheet.axes.set_ylim(scales.span(values)), scales.whole(values))
        names = [sheet.fit(name, 130) for name in series]
        width, height = np.max([sheet.measure(name) for name in names], axis=0)
        sheet.frame(left=scales.beside(sheet, y_ticks), bottom=scales.BELOW, right=width + 36)
        scales.x_axis(sheet, x_ticks, x_label, grid=False)
        scales.y_axis(sheet, y_ticks, y_label)
        has_steps = any(isinstance(x, str) for x in places)
        lasts = [
            _line(sheet, np.array([places[x] for x in xs], float), points, number, has_steps)
            for number, (xs, points) in enumerate(known)
        ]
        left, bottom, right, top = sheet.area
        if (np.isfinite(every[:, 0]) & (every[:, 3] == 1)).any():
            sheet.write(left, bottom - scales.BELOW + 4, f"○ {hollow_label}", color=MUTED)
        wishes = np.array([bottom if end is None else end[1] for end in lasts])
        heights = _stack(wishes, height + 2, bottom + height / 2, top - height / 2)
        for number, (name, end, y) in enumerate(zip(names, lasts, heights, strict=True)):
            if end is not None:
                leader = [end, (right, end[1]), (right + 14, y)]
                sheet.strokes([leader], colors=FAINT, lw=0.6, ls=":", zorder=1)
            sheet.strokes([[(right + 16, y), (right + 31, y)]], **_style(number))
            sheet.write(right + 36, y, name)
    return sheet.figure


def _style(number: int) -> dict[str, Any]:
    dashed, colour = divmod(number, len(COLOURS))
    return {"color": COLOURS[colour], "linestyle": (0, (2.6, 1.4)) if dashed else "-", "lw": 1.6}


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


def _line(sheet: Sheet, x: Array, points: Array, number: int, has_steps: bool) -> Array | None:
    """Draw a line, and say where on the sheet it ends. Named steps have nothing between them, so
    their intervals are whiskers, and not a band."""
    order = np.argsort(x, kind="stable")
    x, (y, low, high, hollow) = x[order], points[order].T
    seen, bounded = np.isfinite(y), np.isfinite(low) & np.isfinite(high)
    if not seen.any():
        return None
    style = _style(number)
    colour, whiskered = style["color"], bounded if has_steps else _alone(bounded)
    if bounded.any() and not has_steps:
        sheet.axes.fill_between(x, low, high, color=colour, alpha=0.13, lw=0)
    if whiskered.any():
        sheet.axes.vlines(x[whiskered], low[whiskered], high[whiskered], colour, alpha=0.3, lw=3)
    marked = seen if len(x) <= 30 else _alone(seen)
    sheet.axes.plot(x, y, marker="o", ms=3.5, mew=0, markevery=list(marked), **style)
    if (rings := seen & (hollow == 1)).any():
        sheet.axes.plot(x[rings], y[rings], "o", ms=5.5, mfc="white", mec=colour, zorder=3)
    return sheet.locate((x[seen][-1], y[seen][-1]))


def _x_scale(sheet: Sheet, runs: list[list[Any]]) -> tuple[dict[Any, float], scales.Ticks]:
    """Set the range of the x axis. Returns the place of each x, and the ticks."""
    xs = list(dict.fromkeys(x for run in runs for x in run))
    if all(isinstance(x, Real | Decimal) and not isinstance(x, bool) for x in xs):
        places = np.array(xs, dtype=float)
        limits = sheet.axes.set_xlim(scales.span(places, 0.02))
        ticks = scales.linear(limits, scales.whole(places), commas=False)
    elif all(isinstance(x, date | np.datetime64) for x in xs):
        places = np.array([mpl("dates").date2num(x) for x in xs])
        low, high = scales.span(places, 0.02) if np.ptp(places) else (places[0] - 1, places[0] + 1)
        ticks = _dates(places, *sheet.axes.set_xlim(low, high))
    else:
        # Series may each lack some steps, so the order of first appearance is the last resort.
        if all(run == sorted(run, key=str) for run in runs):
            xs.sort(key=str)
        else:
            xs = list(dict.fromkeys([*max(runs, key=len), *xs]))
        places = np.arange(len(xs))
        sheet.axes.set_xlim(-0.4, len(xs) - 0.6)
        room = np.clip(440 / len(xs) - 10, 60, 110)
        shown = range(0, len(xs), len(xs) // 60 + 1)
        ticks = [(i, sheet.fit(xs[i], room, scales.TICK_SIZE)) for i in shown]
    return dict(zip(xs, places, strict=True)), ticks


def _dates(places: Array, low: float, high: float) -> scales.Ticks:
    dates = mpl("dates")
    days: Any = np.unique(places)
    if len(days) > 8 or np.diff(days).min(initial=np.inf) < (high - low) / 8:
        locator = dates.AutoDateLocator(UTC, minticks=3)
        days = locator.tick_values(*dates.num2date([days[0], days[-1]], UTC))
    days = [day for day in days if low <= day <= high]
    texts = [f"{moment.isoformat(' ', 'seconds'):.19}" for moment in dates.num2date(days, UTC)]
    for ending in (":00", " 00:00", "-01", "-01"):  # drop what the ticks do not need
        if not all(text.endswith(ending) for text in texts):
            break
        texts = [text.removesuffix(ending) for text in texts]
    return list(zip(days, texts, strict=True))


def _stack(wishes: Array, step: float, low: float, high: float) -> Array:
    """Heights for a column of labels: near their wishes, in the same order, a step apart."""
    order = np.argsort(wishes, kind="stable")
    steps = np.arange(len(wishes)) * step
    slack = wishes[order] - steps
    pushed_up, pushed_down = np.maximum.accumulate(slack), np.minimum.accumulate(slack[::-1])[::-1]
    return (np.clip((pushed_up + pushed_down) / 2, low, high - steps[-1]) + steps)[order.argsort()]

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
from colldb.export.plots.sheet import COLOURS, FAINT, Sheet, drawing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_LINES = 2 * len(COLOURS)  # solid, then dashed


def lines(
    series: Mapping[str, tuple[Sequence[Any] | Array, Numbers]],
    *,
    x_label: str,
    y_label: str,
    title: str,
    subtitle: str = "",
) -> "Figure":
    """A value of None is a gap in its line. A point whose x is None is left out."""
    check_count(len(series), "line", MOST_LINES)
    known = [
        [(x, y) for x, y in zip(xs, floats(ys, len(xs)), strict=True) if x is not None and x == x]
        for xs, ys in series.values()
    ]
    values = np.array([y for line in known for _, y in line])
    values = values[np.isfinite(values)]
    check_count(len(values))
    with drawing() as sheet:
        sheet.open(title, subtitle, 700, 380)
        places, x_ticks = _x_scale(sheet, [[x for x, _ in line] for line in known])
        if 0 < values.min() < values.max() / 2:
            values = np.append(values, 0)
        y_ticks = scales.linear(sheet.axes.set_ylim(scales.span(values)), scales.whole(values))
        names = [sheet.fit(name, 130) for name in series]
        width, height = np.max([sheet.measure(name) for name in names], axis=0)
        sheet.frame(left=scales.beside(sheet, y_ticks), bottom=scales.BELOW, right=width + 36)
        scales.x_axis(sheet, x_ticks, x_label, grid=False)
        scales.y_axis(sheet, y_ticks, y_label)
        ends = [
            _line(sheet, np.array([(places[x], y) for x, y in line]).reshape(-1, 2), number)
            for number, line in enumerate(known)
        ]
        _, bottom, right, top = sheet.area
        wishes = np.array([bottom if end is None else end[1] for end in ends])
        heights = _stack(wishes, height + 2, bottom + height / 2, top - height / 2)
        for number, (name, end, y) in enumerate(zip(names, ends, heights, strict=True)):
            if end is not None:
                leader = [end, (right, end[1]), (right + 14, y)]
                sheet.strokes([leader], colors=FAINT, lw=0.6, ls=":", zorder=1)
            sheet.strokes([[(right + 16, y), (right + 31, y)]], **_style(number))
            sheet.write(right + 36, y, name)
    return sheet.figure


def _style(number: int) -> dict[str, Any]:
    dashed, colour = divmod(number, len(COLOURS))
    return {"color": COLOURS[colour], "linestyle": (0, (2.6, 1.4)) if dashed else "-", "lw": 1.6}


def _line(sheet: Sheet, xy: Array, number: int) -> Array | None:
    """Draw a line, and say where on the sheet it ends."""
    xy = xy[np.argsort(xy[:, 0], kind="stable")]
    seen = np.isfinite(xy[:, 1])
    if not seen.any():
        return None
    around = np.pad(seen, 1)
    marked = seen if len(xy) <= 30 else seen & ~around[:-2] & ~around[2:]
    sheet.axes.plot(*xy.T, marker="o", ms=3.5, mew=0, markevery=list(marked), **_style(number))
    return sheet.locate(xy[seen][-1])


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

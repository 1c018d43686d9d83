"""Precision curves of several rankings: by the length of the list, and by recall."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from colldb.export.plots import scales
from colldb.export.plots.inputs import Array, check_count
from colldb.export.plots.sheet import COLOURS, INK, MARGIN, MUTED, Sheet, drawing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_LISTED = 30
_GREY = "#c4c4c4"
_PANEL, _ROW = 340.0, 13.0
_FIRST_LENGTH = 10  # shorter lists swing between 0 and 1, and would set the scale


class Curve(NamedTuple):
    name: str
    average_precision: float
    n: Array
    precision: Array
    recall: Array


def precision_curves(
    curves: Sequence[Curve], baseline: float, *, title: str, subtitle: str = ""
) -> "Figure":
    """The curves come best first, and all have the same `n`."""
    check_count(len(curves))
    longest = max(curve.n.max() for curve in curves)
    first = _FIRST_LENGTH if longest >= 10 * _FIRST_LENGTH else 1
    curves = [Curve(*c[:2], *(values[c.n >= first] for values in c[2:])) for c in curves]
    highest = max(baseline, *(curve.precision.max() for curve in curves))
    families = _families(curves, highest)
    styles = [_style(family, family not in families[:at]) for at, family in enumerate(families)]
    with drawing() as sheet:
        legend = [
            (sheet.fit(curve.name, 120), curve.average_precision, style)
            for curve, style in zip(curves[:MOST_LISTED], styles, strict=False)
        ]
        chance = {"color": INK, "linestyle": (0, (1, 2)), "lw": 1.2, "zorder": 4}
        legend.insert(
            sum(score >= baseline for _, score, _ in legend), ("baseline", baseline, chance)
        )
        key_width = max(45, *(sheet.measure(name)[0] for name, *_ in legend)) + 72
        ticks = scales.linear((0, highest * 1.03))
        beside = scales.beside(sheet, ticks)
        width = 2 * (MARGIN + beside + _PANEL + 20) + key_width
        sheet.open(title, subtitle, width, max(370, _ROW * (len(legend) + 5) + 2 * MARGIN))
        for panel, field in enumerate(("n", "recall")):
            if panel:
                sheet.axes = sheet.figure.add_axes((0, 0, 1, 1))
                sheet.axes.set_axis_off()
            left = beside + panel * (beside + _PANEL + 20)
            sheet.frame(left, scales.BELOW, width - 2 * MARGIN - left - _PANEL, 4)
            sheet.axes.set_ylim(-highest * 0.01, highest * 1.03)
            if field == "n":
                scales.x_axis(sheet, _lengths(sheet, first, longest), "N best", " (log scale)")
            else:
                scales.x_axis(sheet, scales.linear(sheet.axes.set_xlim(0, 1.005)), "recall")
            scales.y_axis(sheet, ticks, "precision")
            for curve, style in zip(curves, styles, strict=True):
                sheet.axes.plot(getattr(curve, field), curve.precision, **style)
            sheet.axes.axhline(baseline, **chance)
        notes = []
        if len(curves) > MOST_LISTED:
            notes.append(f"and {len(curves) - MOST_LISTED:,} more")
        coloured = [family for family in families if family < 2 * len(COLOURS)]
        if len({*coloured}) < len(coloured):
            notes += ["", "Curves that nearly", "coincide share a colour."]
        _legend(sheet, legend, notes)
    return sheet.figure


def _families(curves: Sequence[Curve], highest: float) -> list[int]:
    """Many measures rank almost alike. A colour for each would be spent on hidden lines."""
    leaders: list[Curve] = []

    def is_like(leader: Curve, curve: Curve) -> bool:
        apart = np.abs(leader.precision - curve.precision).mean() / highest
        return bool(apart < 0.005 and np.abs(leader.recall - curve.recall).max() < 0.05)

    families = []
    for curve in curves:
        family = next((at for at, one in enumerate(leaders) if is_like(one, curve)), len(leaders))
        if family == len(leaders):
            leaders.append(curve)
        families.append(family)
    return families


def _style(family: int, is_leader: bool) -> dict[str, Any]:
    """Solid, then dashed, then grey."""
    dashed, colour = divmod(family, len(COLOURS))
    if dashed > 1:
        return {"color": _GREY, "lw": 0.7, "zorder": 1}
    return {
        "color": COLOURS[colour],
        "linestyle": (0, (3, 1.6)) if dashed else "-",
        "lw": (1.0 if dashed else 1.5) if is_leader else 0.6,
        "zorder": 3 - family / 10,
    }


def _lengths(sheet: Sheet, first: int, last: float) -> scales.Ticks:
    sheet.axes.set_xscale("log")
    sheet.axes.set_xlim(first, max(last, 2))
    steps = (1,) if last >= 100 * first else (1, 2, 5)
    values = np.outer(10.0 ** np.arange(12), steps).ravel()
    return [(value, scales.number(value)) for value in values if first <= value <= max(last, 2)]


def _legend(sheet: Sheet, rows: list[tuple[str, float, dict[str, Any]]], notes: list[str]) -> None:
    left, right, y = sheet.area[2] + 20, sheet.width - MARGIN, sheet.area[3] - 4
    sheet.write(right, y, "average precision", scales.TICK_SIZE, color=MUTED, ha="right")
    for name, score, style in rows:
        y -= _ROW
        colour = MUTED if style["color"] == _GREY else INK
        sheet.strokes([[(left, y), (left + 16, y)]], **style)
        sheet.write(left + 22, y, name, color=colour)
        sheet.write(
            right, y, f"{score:.4f}" if score >= 1e-4 else f"{score:.0e}", color=colour, ha="right"
        )
    for note in notes:
        y -= _ROW
        sheet.write(left, y, note, scales.TICK_SIZE, color=MUTED)

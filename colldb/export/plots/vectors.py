"""Words as arrows from the origin."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from colldb.export.cells import readable
from colldb.export.plots import scales
from colldb.export.plots.fonts import mpl
from colldb.export.plots.inputs import Array, Numbers, points
from colldb.export.plots.labels import Labels
from colldb.export.plots.sheet import BLUE, MUTED, PIXELS, Figure, Sheet, drawing

_MOST_WITH_NUMBERS = 12
_SHORT = 30  # a shorter arrow is continued by a dotted ray, with the label at its end
_RAY = 130


def arrows(
    labels: Sequence[str],
    x: Numbers,
    y: Numbers,
    *,
    x_label: str,
    y_label: str,
    title: str,
    subtitle: str = "",
) -> Figure:
    """Both axes have one scale, so that the angles between the words are true."""
    labels, xy = points(labels, x, y)
    integers = scales.whole(xy)
    with drawing(title, subtitle) as sheet:
        _axes(sheet, xy, integers, x_label, y_label)
        origin, tips = sheet.locate((0, 0)), sheet.locate(xy)
        lengths = np.hypot(*(tips - origin).T)
        anchors = tips.copy()
        for i, length in enumerate(lengths):
            _arrow(sheet, xy[i], length)
            if 0 < length < _SHORT:
                ray = xy[i] * _ray(sheet, origin, (tips[i] - origin) / length) / length
                sheet.axes.plot([0, ray[0]], [0, ray[1]], ":", color=BLUE, lw=0.8)
                anchors[i] = sheet.locate(ray)
        left, bottom, right, top = sheet.axes.bbox.extents / PIXELS
        strokes: list[Any] = [(origin, anchor) for anchor in anchors]
        strokes += [
            ((left, origin[1]), (right, origin[1])),
            ((origin[0], bottom), (origin[0], top)),
        ]
        names = Labels(sheet, anchors, np.array(strokes), line_detour=90)
        for i in np.argsort(-lengths, kind="stable"):
            text = sheet.fit(labels[i])
            if len(labels) <= _MOST_WITH_NUMBERS:
                a, b = (str(int(v)) if integers else readable(float(v)) for v in xy[i])
                text += f" ({a}, {b})".replace("-", "−")
            names.add(text, anchors[i])
        names.finish()
    return sheet.figure


def _axes(sheet: Sheet, xy: Array, integers: bool, x_label: str, y_label: str) -> None:
    axes = sheet.open(540, 480)
    scales.numbered(sheet, axes.xaxis, x_label, integers)
    scales.numbered(sheet, axes.yaxis, y_label, integers)
    axes.axhline(0, color=MUTED, lw=0.8, zorder=1)
    axes.axvline(0, color=MUTED, lw=0.8, zorder=1)
    for _ in range(2):  # the ticks depend on the room that they leave
        sheet.lay_out()
        scales.equal(sheet, np.vstack([xy, (0, 0)]), 50)
        for values, axis in zip(xy.T, (axes.xaxis, axes.yaxis), strict=True):
            if values.min() >= 0:  # zero is at the edge
                size = np.ptp(axis.get_view_interval())
                axis.set_view_interval(-0.03 * size, 0.97 * size, ignore=True)


def _ray(sheet: Sheet, origin: Array, way: Array) -> float:
    """How long a ray may be."""
    low, high = sheet.axes.bbox.get_points() / PIXELS
    room = np.where(way < 0, origin - low, high - origin) - 8
    return min(_RAY, *(room / np.maximum(np.abs(way), 1e-9)))


def _arrow(sheet: Sheet, end: Array, length: float) -> None:
    if length < 4:
        sheet.axes.plot([0, end[0]], [0, end[1]], "-o", color=BLUE, ms=3, markevery=[1], zorder=3)
        return
    style = {"arrowstyle": "-|>", "shrinkA": 0, "shrinkB": 0, "lw": 1.2, "color": BLUE, "zorder": 3}
    head = min(12, length)
    sheet.axes.add_artist(mpl("patches").FancyArrowPatch((0, 0), end, mutation_scale=head, **style))

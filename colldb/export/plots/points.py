"""Words as labelled dots."""

from collections.abc import Sequence

import numpy as np

from colldb.export.plots import scales
from colldb.export.plots.inputs import Array, Numbers, points
from colldb.export.plots.labels import Labels
from colldb.export.plots.sheet import BLUE, ORANGE, SIZE, Figure, Sheet, drawing

_LEADING = 20  # so many points of a scatter plot get a label even within a crowd


def word_map(
    labels: Sequence[str],
    x: Numbers,
    y: Numbers,
    *,
    focus: str | None,
    title: str,
    subtitle: str = "",
) -> Figure:
    """Only the distances mean anything, so there are no axes."""
    labels, xy = points(labels, x, y)
    with drawing(title, subtitle) as sheet:
        open_map(sheet, len(labels))
        scales.equal(sheet, xy, 30)
        label_dots(sheet, labels, xy, focus, np.full(len(labels), 2.6))
    return sheet.figure


def open_map(sheet: Sheet, count: int) -> None:
    growth = np.clip(np.sqrt(count / 50), 1, 2)
    sheet.open(600 * growth, 430 * growth).set_axis_off()
    sheet.lay_out()


def label_dots(
    sheet: Sheet,
    labels: Sequence[str],
    xy: Array,
    focus: str | None,
    radii: Array,
    edges: Array | None = None,
) -> None:
    """Draw a dot and a label for each word, the focus first."""
    stressed = np.array([label == focus for label in labels])
    radii = np.where(stressed, np.maximum(radii, 5), radii)
    colours = np.where(stressed, ORANGE, BLUE)
    sheet.axes.scatter(*xy.T, s=(2 * radii) ** 2, c=colours, edgecolors="white", lw=0.5, zorder=3)
    spots = sheet.locate(xy)
    names = Labels(sheet, spots, edges)
    for i in np.argsort(~stressed, kind="stable"):
        bold = bool(stressed[i])
        size = 11.5 if bold else SIZE
        text = sheet.fit(labels[i], size=size, bold=bold)
        names.add(text, spots[i], size=size, stressed=bold, radius=radii[i])
    names.finish()


def scatter(
    labels: Sequence[str],
    x: Numbers,
    y: Numbers,
    *,
    x_label: str,
    y_label: str,
    title: str,
    subtitle: str = "",
) -> Figure:
    """As many points as there is room for get a label, the earlier ones first."""
    labels, xy = points(labels, x, y)
    with drawing(title, subtitle) as sheet:
        axes = sheet.open(680, 480)
        scales.automatic(sheet, "x", xy[:, 0], x_label)
        scales.automatic(sheet, "y", xy[:, 1], y_label)
        axes.scatter(*xy.T, s=9, color="#8fbcd9", alpha=0.6, lw=0, zorder=2)
        sheet.lay_out()
        spots = sheet.locate(xy)
        names = Labels(sheet, spots)
        named = np.zeros(len(labels), bool)
        for i, (label, spot) in enumerate(zip(labels, spots, strict=True)):
            if i < _LEADING:
                named[i] = names.add(sheet.fit(label, size=8), spot, size=8)
            elif names.has_room(spot):
                named[i] = names.add(sheet.fit(label, size=8), spot, size=8, optional=True)
        names.finish(report=False)
        axes.scatter(*xy[named].T, s=14, color=BLUE, lw=0, zorder=3)
    return sheet.figure

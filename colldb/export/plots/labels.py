"""Labels for points, on the spots that textalloc proposes and finds free.

`textalloc.allocate` is not called. It prints when no label fits, and its progress bar, even when
hidden, starts a thread and fixes the start method of `multiprocessing` for the whole process.
"""

from collections.abc import Sequence

import numpy as np

from colldb.errors import require
from colldb.export.plots.fonts import mpl
from colldb.export.plots.inputs import Array
from colldb.export.plots.sheet import FAINT, INK, ORANGE, PIXELS, SIZE, Sheet
from colldb.runtime.progress import counted, notice

Gaps = Sequence[tuple[float, float]]
# The gaps to try between a dot and its label, across and up.
_NEAR = [(1, 1), (4, 4), (9, 4), (4, 9), (11, 11), (18, 7), (7, 18)]
_FAR = [
    (gap * across, gap * up)
    for gap in (14, 20, 28, 40, 55, 72, 90, 115, 145, 180)
    for across, up in ((1, 1), (1, 0.3), (0.3, 1), (1, 0.6), (0.6, 1))
]
_PAD = np.array([2.0, 0.8])
_LONGEST_WITHOUT_LEADER = 8
# A label moves this much further from its dot to keep clear of another dot, or of a leader line.
_DETOUR = 100
_GOOD_ENOUGH = 20  # a near spot that costs no more than this ends the search


class Labels:
    """Labels never overlap or leave the plotting area, and avoid dots and lines where they can."""

    def __init__(
        self, sheet: Sheet, dots: Array, lines: Array | None = None, line_detour: float = 7
    ) -> None:
        self._propose = require("textalloc.candidates", "plot").generate_candidates
        self._checks = require("textalloc.overlap_functions", "plot")
        self._sheet, self._dots, self._line_detour = sheet, dots, line_detour
        self._lines = np.empty((0, 4)) if lines is None else lines.reshape(-1, 4)
        self._line_bounds = np.sort(self._lines.reshape(-1, 2, 2), axis=1).reshape(-1, 4)
        self._boxes, self._leaders = np.empty((0, 4)), np.empty((0, 4))
        self._unplaced = 0
        sheet.keep_places()

    def has_room(self, point: Array) -> bool:
        """Whether even a short label fits by the point, on clear paper. Cheaper than `add`."""
        boxes = self._free_boxes(point, np.array([12.0, 10.0]), 3, _NEAR[:2])
        return bool(self._checks.non_overlapping_with_points(self._dots, boxes, 1, 1, None).any())

    def add(
        self,
        text: str,
        point: Array,
        *,
        size: float = SIZE,
        stressed: bool = False,
        radius: float = 3,
        optional: bool = False,
    ) -> bool:
        """Label a point, if there is room. An optional label needs a clear spot nearby."""
        extent = self._sheet.measure(text, size, stressed) + 2 * _PAD
        cost, box = self._best(point, extent, radius, _NEAR)
        if cost > _GOOD_ENOUGH and not optional:
            cost, box = self._best(point, extent, radius, [*_NEAR, *_FAR])
        if box is None or (optional and cost > _GOOD_ENOUGH):
            self._unplaced += 1
            return False
        self._boxes = np.vstack([self._boxes, box])
        end = np.clip(point, box[:2], box[2:])
        if np.hypot(*(end - point)) - radius > _LONGEST_WITHOUT_LEADER:
            self._leaders = np.vstack([self._leaders, [*point, *end]])
        style = {"weight": "bold", "color": ORANGE} if stressed else {"color": INK}
        veil = {"fc": "white", "alpha": 0.75, "lw": 0, "pad": 0.5}  # fades the lines behind it
        place = {"ha": "center", "va": "center", "in_layout": False, "zorder": 2.8}
        x, y = self._as_data(box[:2] + extent / 2)[0]
        self._sheet.axes.text(x, y, text, size=size, bbox=veil, **place, **style)
        return True

    def _as_data(self, points: Array) -> Array:
        return self._sheet.axes.transData.inverted().transform(points.reshape(-1, 2) * PIXELS)

    def finish(self, report: bool = True) -> None:
        leaders = self._as_data(self._leaders).reshape(-1, 2, 2)
        drawn = mpl("collections").LineCollection(leaders, colors=FAINT, lw=0.5, zorder=2.6)
        self._sheet.axes.add_collection(drawn, autolim=False)
        if report and self._unplaced:
            notice(f"The picture has no room for {counted(self._unplaced, 'label')}.")

    def _best(
        self, point: Array, extent: Array, radius: float, gaps: Gaps
    ) -> tuple[float, Array | None]:
        """The cheapest free box and its cost: its distance, and detours for what it covers."""
        boxes = self._free_boxes(point, extent, radius, gaps)
        if not len(boxes):
            return np.inf, None
        ends = np.clip(point, boxes[:, :2], boxes[:, 2:])
        leaders = np.hstack([np.broadcast_to(point, ends.shape), ends])
        costs = np.hypot(*(ends - point).T) - radius + self._detours(boxes, leaders)
        costs[boxes[:, 0] < point[0]] += 3  # a label reads best after its dot
        best = costs.round(3).argmin()
        return costs[best], boxes[best]

    def _free_boxes(self, point: Array, extent: Array, radius: float, gaps: Gaps) -> Array:
        """Boxes in rings around a point, inside the plotting area and clear of other labels."""
        rings = [
            self._propose(
                *extent, *point, *gap, *gap, nbr_candidates=0, scatter_size=radius, direction=None
            )
            for gap in gaps
        ]
        boxes = np.vstack(rings)
        boxes = boxes[self._checks.inside_plot(*self._sheet.axes.bbox.extents / PIXELS, boxes)]
        return boxes[self._checks.non_overlapping_with_boxes(self._boxes, boxes, 0, 0)]

    def _detours(self, boxes: Array, leaders: Array) -> Array:
        """What each box costs for the things that it, or its leader line, would cover."""
        misses_lines = self._checks.non_overlapping_with_lines
        clear = self._checks.non_overlapping_with_points(self._dots, boxes, 1, 1, None)
        costs = np.where(clear, 0.0, _DETOUR)
        window = np.array([[*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)]])
        nearby = ~self._checks.non_overlapping_with_boxes(window, self._line_bounds, 0, 0)
        costs[~misses_lines(self._lines[nearby], boxes, 0, 0)] += self._line_detour
        costs[~misses_lines(self._leaders, boxes, 0, 0)] += _DETOUR
        costs[~misses_lines(leaders, self._boxes, 0, 0, axis=0)] += _DETOUR
        return costs

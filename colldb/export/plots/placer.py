"""Places labels greedily: each in turn takes the best spot that the earlier ones left free."""

from collections.abc import Sequence

import numpy as np

from colldb.export.plots.inputs import Array
from colldb.export.plots.sheet import FAINT, INK, ORANGE, SIZE, Sheet
from colldb.progress import counted, notice

NEAR = (1, 5, 12, 20)  # gaps to try between a point and its label
FAR = (*NEAR, 30, 42, 56, 72, 90, 115, 145, 180)
_PAD = np.array([2.0, 0.8])
_ANGLES = np.arange(24) * np.pi / 12
_WAYS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


class Placer:
    """Labels never overlap or leave the plotting area, and avoid dots and lines where they can."""

    def __init__(
        self, sheet: Sheet, dots: Array, segments: Array | None = None, line_cost: float = 0.5
    ) -> None:
        self._sheet = sheet
        self._boxes = np.empty((0, 4))
        self._leaders = np.empty((0, 2, 2))
        self._unplaced = 0
        # The cost of covering each square point of the sheet, summed from its corner.
        ink = np.zeros((int(sheet.width) + 2, int(sheet.height) + 2))
        for start, end in () if segments is None else segments:
            along = np.linspace(start, end, int(np.hypot(*(end - start))) + 2)
            ink[tuple(along.astype(int).T)] = line_cost
        for x, y in dots.astype(int):
            ink[x - 1 : x + 2, y - 1 : y + 2] = 8
        self._ink = ink.cumsum(axis=0).cumsum(axis=1)

    def has_room(self, point: Array) -> bool:
        """Whether even a short label fits by the point, on clear paper. Cheaper than `add`."""
        boxes, _ = self._spots(point, np.array([6.0, 5.0]), 3, NEAR[:2])
        return bool((self._covered(boxes) < 1).any())

    def add(
        self,
        text: str,
        point: Array,
        *,
        size: float = SIZE,
        stressed: bool = False,
        radius: float = 3,
        gaps: Sequence[float] = FAR,
        towards: Array | None = None,
        most: float = np.inf,
    ) -> bool:
        """Label a point, best in the direction `towards`, unless that costs more than `most`."""
        half = np.array(self._sheet.measure(text, size, stressed)) / 2 + _PAD
        boxes, ends = self._spots(point, half, radius, gaps)
        reach = np.hypot(*(ends - point).T)
        ways = (ends - point) / reach[:, None]
        cost = reach - radius + self._covered(boxes)
        cost += 2 * np.abs(ways.prod(axis=1)) + 3 * (1 - ways @ _unit(towards))
        leaders = np.stack([point + ways * radius, ends], axis=1)
        cost += 60 * _crossings(leaders, self._around(point, gaps[-1] + radius)).sum(axis=1)
        cost += 60 * _crossings(self._leaders, boxes).sum(axis=0)
        if not len(cost) or cost.min() > most:
            self._unplaced += 1
            return False
        best = cost.argmin()
        self._boxes = np.vstack([self._boxes, boxes[best]])
        if reach[best] - radius > NEAR[1] + 1:
            self._leaders = np.concatenate([self._leaders, leaders[best, None]])
        x, y = (boxes[best, :2] + boxes[best, 2:]) / 2
        self._sheet.write(x, y, text, size, stressed, ha="center", color=(INK, ORANGE)[stressed])
        return True

    def finish(self, report: bool = True) -> None:
        self._sheet.strokes(self._leaders, colors=FAINT, lw=0.5, zorder=2.6)
        self._sheet.veil(self._boxes + np.array([1, 1, -1, -1]))
        if report and self._unplaced:
            notice(f"The picture has no room for {counted(self._unplaced, 'label')}.")

    def _spots(
        self, point: Array, half: Array, radius: float, gaps: Sequence[float]
    ) -> tuple[Array, Array]:
        """The free boxes around a point, and where a line from the point meets each."""
        ends = point + (np.add(gaps, radius)[:, None, None] * _WAYS).reshape(-1, 2)
        middles = ends + np.tile(np.clip(_WAYS * 2, -1, 1), (len(gaps), 1)) * half
        boxes = np.hstack([middles - half, middles + half])
        area, others = self._sheet.area, self._around(point, gaps[-1] + radius + 2 * half.max())
        free = (boxes[:, :2] >= area[:2]).all(axis=1) & (boxes[:, 2:] <= area[2:]).all(axis=1)
        free &= ~_overlaps(boxes, others).any(axis=1)
        return boxes[free], ends[free]

    def _around(self, point: Array, reach: float) -> Array:
        window = np.concatenate([point - reach, point + reach])
        return self._boxes[_overlaps(window[None], self._boxes)[0]]

    def _covered(self, boxes: Array) -> Array:
        x0, y0, x1, y1 = boxes.astype(int).T
        return self._ink[x1, y1] - self._ink[x0, y1] - self._ink[x1, y0] + self._ink[x0, y0]


def stack(wishes: Array, step: float, low: float, high: float) -> Array:
    """Heights for a column of labels: near their wishes, in the same order, a step apart."""
    order = np.argsort(wishes, kind="stable")
    steps = np.arange(len(wishes)) * step
    slack = wishes[order] - steps
    pushed_up, pushed_down = np.maximum.accumulate(slack), np.minimum.accumulate(slack[::-1])[::-1]
    return (np.clip((pushed_up + pushed_down) / 2, low, high - steps[-1]) + steps)[order.argsort()]


def _unit(way: Array | None) -> Array:
    return way / np.hypot(*way) if way is not None and way.any() else _WAYS[0]


def _overlaps(boxes: Array, others: Array) -> Array:
    a, b = boxes.T[:, :, None], others.T
    return (a[0] < b[2]) & (b[0] < a[2]) & (a[1] < b[3]) & (b[1] < a[3])


def _crossings(segments: Array, boxes: Array) -> Array:
    """For each segment and each box, whether the one passes through the other."""
    near = _overlaps(np.hstack([segments.min(axis=1), segments.max(axis=1)]), boxes)
    (x, y), (dx, dy) = segments[:, 0].T[:, :, None], (segments[:, 1] - segments[:, 0]).T[:, :, None]
    left, bottom, right, top = boxes.T
    aside = np.abs(dx * (bottom + top - 2 * y) - dy * (left + right - 2 * x))
    return near & (aside < np.abs(dx) * (top - bottom) + np.abs(dy) * (right - left))

"""A titled figure with one plotting area. Lengths are in points from its lower left corner."""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
import regex

from colldb.export.cells import readable
from colldb.export.plots import fonts
from colldb.export.plots.fonts import mpl
from colldb.export.plots.inputs import Array
from colldb.runtime.progress import notice, some

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INK, MUTED, FAINT, RULE = "#222222", "#666666", "#aaaaaa", "#e8e8e8"
# Okabe and Ito's colours for colour-blind readers, without those too pale for a white page.
BLUE, ORANGE = "#0072b2", "#d55e00"
COLOURS = (BLUE, ORANGE, "#009e73", "#cc79a7", "#e69f00", "#444444")

SIZE = 9.0
MARGIN = 18.0
LABEL_WIDTH = 150.0
_PIXELS = 2  # to a point
_NOT_XML = regex.compile(r"[\p{Cs}\ufffe\uffff]")


class Sheet:
    def __init__(self) -> None:
        self.figure: Figure = mpl("figure").Figure(
            dpi=72 * _PIXELS, facecolor="white", layout="none"
        )
        self._renderer = mpl("backends.backend_agg").FigureCanvasAgg(self.figure).get_renderer()
        self._points = mpl("transforms").Affine2D().scale(1 / 72) + self.figure.dpi_scale_trans
        self._probe = mpl("text").Text(figure=self.figure, parse_math=False, usetex=False)
        self._sizes: dict[tuple[str, float, bool], tuple[float, float]] = {}
        self.missing: set[str] = set()
        self.width = self.height = 0.0
        self.area = np.zeros(4)  # left, bottom, right, top
        self.axes: Any = self.figure.add_axes((0, 0, 1, 1))
        self.axes.set_axis_off()  # ticks are measured and written like all other text

    def open(self, title: str, subtitle: str, width: float, height: float) -> None:
        """Give the figure a body of this size, below its heading."""
        room = width - 2 * MARGIN
        heading = [(line, 13.0, True, INK) for line in self._wrap(title, room, 13.0, True)]
        heading += [(line, 9.5, False, MUTED) for line in self._wrap(subtitle, room, 9.5, False)]
        self.width, self.height = width, height
        top = height + 8
        for line, size, bold, colour in reversed(heading):
            self.write(MARGIN, top, line, size, bold, color=colour, va="bottom")
            top += self.measure(line, size, bold)[1] + 4
        self.figure.set_size_inches(width / 72, np.ceil(top + 12) / 72)
        self.frame()

    def frame(self, left: float = 0, bottom: float = 0, right: float = 0, top: float = 0) -> None:
        """Leave this much of the body free on each side of the plotting area."""
        self.area = np.array(
            [MARGIN + left, MARGIN + bottom, self.width - MARGIN - right, self.height - 6 - top]
        )
        self.axes.set_position(self.fractions(*self.area[:2], *self.extent))

    @property
    def extent(self) -> Array:
        return self.area[2:] - self.area[:2]

    def fractions(self, *rectangle: float) -> Array:
        """Left, bottom, width and height, as parts of the figure."""
        return np.array(rectangle) / np.tile(self.figure.get_size_inches() * 72, 2)

    def locate(self, xy: Any) -> Array:
        """Where data lies on the sheet."""
        return self.axes.transData.transform(xy) / _PIXELS

    def font(self, text: str, size: float = SIZE, bold: bool = False) -> Any:
        names, missing = fonts.families(text)
        self.missing |= missing
        weight = "bold" if bold else "normal"
        return mpl("font_manager").FontProperties(family=names, weight=weight, size=size)

    def measure(self, text: str, size: float = SIZE, bold: bool = False) -> tuple[float, float]:
        if (key := (text, size, bold)) not in self._sizes:
            self._probe.set_text(text)
            self._probe.set_fontproperties(self.font(text, size, bold))
            box = self._probe.get_window_extent(self._renderer)
            self._sizes[key] = box.width / _PIXELS, box.height / _PIXELS
        return self._sizes[key]

    def fit(
        self, text: object, room: float = LABEL_WIDTH, size: float = SIZE, bold: bool = False
    ) -> str:
        """A user's text made harmless, and shortened to a width."""
        shown = _harmless(text)
        letters = regex.findall(r"\X", shown)
        count = min(len(letters), int(room))
        while True:
            if count < len(letters):
                shown = "".join(letters[:count]).rstrip() + "…"
            width = self.measure(shown, size, bold)[0]
            if width <= room or not count:
                return shown
            count = int(count * room / width)

    def write(
        self, x: float, y: float, text: str, size: float = SIZE, bold: bool = False, **style: Any
    ) -> None:
        """Show text exactly as it is."""
        self.figure.text(
            x,
            y,
            text,
            fontproperties=self.font(text, size, bold),
            transform=self._points,
            parse_math=False,
            usetex=False,
            **{"color": INK, "va": "center", **style},
        )

    def strokes(self, paths: Any, **style: Any) -> None:
        """Lines that are measured on the sheet, not in the data."""
        drawn = mpl("collections").LineCollection(
            paths, transform=self._points, clip_on=False, **style
        )
        self.axes.add_collection(drawn, autolim=False)

    def veil(self, boxes: Array) -> None:
        """Fade the lines that pass behind these boxes."""
        corners = boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]
        drawn = mpl("collections").PolyCollection(
            corners, transform=self._points, facecolors="white", lw=0, alpha=0.75, zorder=2.5
        )
        self.axes.add_collection(drawn, autolim=False)

    def _wrap(self, text: str, room: float, size: float, bold: bool) -> list[str]:
        text = _harmless(text)[:1000]
        width = self.measure(text, size, bold)[0]
        columns = len(text) if width <= room else int(len(text) * room / width * 0.94)
        lines = textwrap.wrap(text, max(columns, 4), max_lines=3, placeholder=" …")
        return [self.fit(line, room, size, bold) for line in lines]


def _harmless(text: object) -> str:
    return _NOT_XML.sub("\ufffd", readable(str(text)))


@contextmanager
def drawing() -> Iterator[Sheet]:
    sheet = Sheet()
    yield sheet
    if sheet.missing:
        notice(
            f"No installed font has {some(sorted(sheet.missing))}, so a PNG or PDF shows boxes "
            "instead. Save as .svg, or install a font for that script, such as Noto Sans, and "
            f"delete the font list in {mpl().get_cachedir()}."
        )

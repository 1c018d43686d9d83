"""A titled figure, laid out by matplotlib, on which a user's text is shown as it is. Lengths are
in points."""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import regex

from colldb.export.cells import readable
from colldb.export.plots import fonts
from colldb.export.plots.fonts import mpl
from colldb.export.plots.inputs import Array
from colldb.runtime.progress import notice, some

if TYPE_CHECKING:
    import matplotlib.figure

Figure: TypeAlias = "matplotlib.figure.Figure"

INK, MUTED, FAINT, RULE = "#222222", "#666666", "#aaaaaa", "#e8e8e8"
# Okabe and Ito's colours for colour-blind readers, without those too pale for a white page.
BLUE, ORANGE = "#0072b2", "#d55e00"
COLOURS = (BLUE, ORANGE, "#009e73", "#cc79a7", "#e69f00", "#444444")

SIZE = 9.0
PIXELS = 2  # to a point
_NOT_XML = regex.compile(r"[\p{Cs}\ufffe\uffff]")


class Sheet:
    def __init__(self, title: str, subtitle: str) -> None:
        layout = mpl("layout_engine").ConstrainedLayoutEngine(w_pad=0.2, h_pad=0.1)
        self.figure = mpl("figure").Figure(dpi=72 * PIXELS, facecolor="white", layout=layout)
        mpl("backends.backend_agg").FigureCanvasAgg(self.figure)
        self._probe = mpl("text").Text(figure=self.figure, parse_math=False, usetex=False)
        self._title, self._subtitle = title, subtitle
        self.characters: set[str] = set()
        self.scales: list[Any] = []  # the x and y axes that may do without some ticks

    def open(self, width: float, height: float, panels: int = 1) -> Any:
        """Make a body of this size below the heading, and return its axes."""
        title = self._wrap(self._title, width - 40, 13, True)
        subtitle = self._wrap(self._subtitle, width - 40, 9.5, False)
        height += 36 + 17 * len(title) + 13 * len(subtitle)
        self.figure.set_size_inches(np.ceil(width) / 72, np.ceil(height) / 72)
        self.body = self.figure.subfigures()  # a figure has only one title
        left = {"x": 14 / width, "ha": "left"}
        self.figure.suptitle("\n".join(title), size=13, weight="bold", color=INK, **left)
        self.body.suptitle("\n".join(subtitle), size=9.5, color=MUTED, **left)
        made = self.body.subplots(1, panels)
        self.axes = self.figure.axes[0]
        for axes in self.figure.axes:
            axes.set(frame_on=False, axisbelow=True)
            axes.tick_params(length=0, labelsize=SIZE, labelcolor=INK)
        return made

    def legend(self, lines: list[Any], names: list[str], **how: Any) -> None:
        style = {"loc": "outside right center", "fontsize": SIZE, "frameon": False} | how
        legend = self.body.legend(lines, [""] * len(lines), title_fontsize=SIZE, **style)
        for text, name in zip(legend.texts, names, strict=True):
            text.set_text(name)  # given at once, a name such as _x would be left out

    def lay_out(self) -> None:
        """Give all parts their places, so that `extent` and `locate` hold."""
        names, _ = fonts.families(self.characters)
        for text in self.figure.findobj(mpl("text").Text):
            text.set(fontfamily=names, parse_math=False, usetex=False)
        self.figure.get_layout_engine().execute(self.figure)

    def keep_places(self) -> None:
        """Lay out no more, as ticks or labels are now chosen for these places."""
        self.figure.set_layout_engine("none")

    @property
    def extent(self) -> Array:
        return self.axes.bbox.size / PIXELS

    def locate(self, xy: Any) -> Array:
        """Where data lies, from the lower left corner of the figure."""
        return self.axes.transData.transform(xy) / PIXELS

    def measure(self, text: str, size: float = SIZE, bold: bool = False) -> Array:
        self.characters |= set(text)
        weight = "bold" if bold else "normal"
        self._probe.set(text=text, fontfamily=fonts.families(text)[0], size=size, weight=weight)
        return self._probe.get_window_extent().size / PIXELS

    def fit(self, text: object, room: float = 150, size: float = SIZE, bold: bool = False) -> str:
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

    def _wrap(self, text: str, room: float, size: float, bold: bool) -> list[str]:
        text = _harmless(text)[:1000]
        width = self.measure(text, size, bold)[0]
        columns = len(text) if width <= room else int(len(text) * room / width * 0.94)
        lines = textwrap.wrap(text, max(columns, 4), max_lines=3, placeholder=" …")
        return [self.fit(line, room, size, bold) for line in lines]


def _harmless(text: object) -> str:
    return _NOT_XML.sub("\ufffd", readable(str(text)))


def _thin(axis: Any) -> None:
    """matplotlib does not measure its ticks' texts, and lets long ones collide."""
    low, high = axis.get_view_interval()
    ticks = zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=True)
    texts = [text for place, text in ticks if low <= place <= high]
    boxes, step = [text.get_window_extent().padded(3 * PIXELS) for text in texts], 1
    while any(a.overlaps(b) for a, b in pairwise(boxes[::step])):
        step += 1
    for number, text in enumerate(texts):
        text.set_visible(number % step == 0)


@contextmanager
def drawing(title: str, subtitle: str) -> Iterator[Sheet]:
    sheet = Sheet(title, subtitle)
    yield sheet
    sheet.lay_out()
    sheet.keep_places()
    for axis in sheet.scales:
        _thin(axis)
    if missing := fonts.families(sheet.characters)[1]:
        notice(
            f"No installed font has {some(sorted(missing))}, so a PNG or PDF shows boxes "
            "instead. Save as .svg, or install a font for that script, such as Noto Sans, and "
            f"delete the font list in {mpl().get_cachedir()}."
        )

"""A network of collocations."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from colldb.export.plots import scales
from colldb.export.plots.inputs import check_count, floats
from colldb.export.plots.layout import arrange
from colldb.export.plots.points import label_dots, map_size
from colldb.export.plots.sheet import drawing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_NODES = 500


def network(
    edges: Sequence[tuple[str, str, float]], *, focus: str | None, title: str, subtitle: str = ""
) -> "Figure":
    """The lightest edge is the thinnest. Edges have no direction; of two, the heavier shows."""
    words = list(dict.fromkeys(word for a, b, _ in edges for word in (a, b)))
    check_count(len(words), "word", MOST_NODES)
    numbers = {word: number for number, word in enumerate(words)}
    weights = floats([weight for _, _, weight in edges], len(edges))
    low, high = scales.span(weights, 0)
    shares = np.nan_to_num(np.clip((weights - low) / (high - low), 0, 1))
    ends = np.sort([(numbers[a], numbers[b]) for a, b, _ in edges], axis=1)
    heaviest_first = np.argsort(-shares, kind="stable")
    pairs, kept = np.unique(ends[heaviest_first], axis=0, return_index=True)
    widths = 0.6 + 3 * shares[heaviest_first][kept]
    radii = np.minimum(2 + 0.8 * np.sqrt(np.bincount(pairs.ravel())), 6)
    with drawing() as sheet:
        sheet.open(title, subtitle, *map_size(len(words)))
        xy = arrange(len(words), pairs, sheet.extent[0] / sheet.extent[1])
        scales.equal(sheet, xy, 40)
        segments = sheet.locate(xy)[pairs]
        sheet.strokes(segments, colors="#a9c3d6", linewidths=widths, alpha=0.85, zorder=1)
        label_dots(sheet, words, xy, focus, radii, segments)
    return sheet.figure

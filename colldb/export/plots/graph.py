"""A network of collocations."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from colldb.errors import require
from colldb.export.plots import scales
from colldb.export.plots.fonts import mpl
from colldb.export.plots.inputs import Array, check_count, floats
from colldb.export.plots.points import label_dots, open_map
from colldb.export.plots.sheet import Figure, drawing

MOST_NODES = 500
_MOST_BY_PATHS = 200  # Kamada and Kawai's layout is slow for a larger component
_BETWEEN = np.array([1.8, 0.9])  # the room between components, across and down


def network(
    edges: Sequence[tuple[str, str, float]], *, focus: str | None, title: str, subtitle: str = ""
) -> Figure:
    """The lightest edge is the thinnest. Edges have no direction; of two, the heavier shows."""
    words = list(dict.fromkeys(word for a, b, _ in edges for word in (a, b)))
    check_count(len(words), "word", MOST_NODES)
    numbers = {word: number for number, word in enumerate(words)}
    weights = floats([weight for _, _, weight in edges], len(edges))
    low, high = scales.limits(weights, 0)
    shares = np.nan_to_num(np.clip((weights - low) / (high - low), 0, 1))
    ends = np.sort([(numbers[a], numbers[b]) for a, b, _ in edges], axis=1)
    heaviest_first = np.argsort(-shares, kind="stable")
    pairs, kept = np.unique(ends[heaviest_first], axis=0, return_index=True)
    widths = 0.6 + 3 * shares[heaviest_first][kept]
    radii = np.minimum(2 + 0.8 * np.sqrt(np.bincount(pairs.ravel())), 6)
    with drawing(title, subtitle) as sheet:
        open_map(sheet, len(words))
        xy = arrange(len(words), pairs, sheet.extent[0] / sheet.extent[1])
        scales.equal(sheet, xy, 40)
        style = {"colors": "#a9c3d6", "linewidths": widths, "alpha": 0.85, "zorder": 1}
        sheet.axes.add_collection(mpl("collections").LineCollection(xy[pairs], **style))
        label_dots(sheet, words, xy, focus, radii, sheet.locate(xy)[pairs])
    return sheet.figure


def arrange(count: int, pairs: Array, aspect: float) -> Array:
    """A row of x and y for each node, in a region about `aspect` times as wide as it is high."""
    nx = require("networkx", "plot")
    graph = nx.empty_graph(count)
    graph.add_edges_from(pairs.tolist())
    parts = sorted(map(sorted, nx.connected_components(graph)), key=len, reverse=True)
    shapes = [_component(nx, nx.to_numpy_array(graph, part)) for part in parts]
    # networkx lays out one component well, but does not set several side by side.
    sizes = np.array([shape.max(axis=0) for shape in shapes]) + _BETWEEN
    widths = np.linspace(sizes[:, 0].max(), sizes[:, 0].sum(), 60)
    corners = min(
        (_in_rows(sizes, width) for width in widths),
        key=lambda found: ((found + sizes).max(axis=0) / (aspect, 1)).max(),
    )
    xy = np.empty((count, 2))
    for part, shape, corner in zip(parts, shapes, corners, strict=True):
        xy[part] = shape + corner
    return xy * (1, -1)


def _component(nx: Any, adjacency: Array) -> Array:
    """Positions from (0, 0) upwards, with an area of about 1 for each node."""
    count = len(adjacency)
    if count <= 2:
        return np.array([[0, 0], [0, 0.7]])[:count]
    require("scipy", "plot")  # for kamada_kawai_layout
    graph = nx.from_numpy_array(adjacency)
    # Distances that follow the paths untangle the graph. Springs then part the nodes that coincide.
    if count <= _MOST_BY_PATHS:
        places = nx.kamada_kawai_layout(graph)
    else:
        places = nx.forceatlas2_layout(graph, max_iter=100, seed=0)
        places = nx.rescale_layout_dict(places)
    places = nx.spring_layout(graph, pos=places, k=2 / np.sqrt(count), iterations=10, seed=0)
    xy = np.array([places[node] for node in graph])
    xy = xy @ np.linalg.svd(xy, full_matrices=False)[2].T  # the long way lies across the page
    xy *= np.sqrt(count) / 3.4 / xy.std()
    return (xy - xy.min(axis=0)) * (1.25, 1)


def _in_rows(sizes: Array, width: float) -> Array:
    """Corners for rectangles that are set like words in lines of this width."""
    corners = []
    x = y = bottom = 0.0
    for across, down in sizes:
        if x + across > width:
            x, y = 0, bottom
        corners.append((x, y))
        x, bottom = x + across, max(bottom, y + down)
    return np.array(corners)

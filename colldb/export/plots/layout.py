"""Positions for the nodes of a graph: each component by stress majorisation, then all packed."""

import numpy as np

from colldb.export.plots.inputs import Array


def arrange(count: int, pairs: Array, aspect: float) -> Array:
    """A row of x and y for each node, in a region about `aspect` times as wide as it is high."""
    hops = np.full((count, count), np.inf)
    hops[pairs[:, 0], pairs[:, 1]] = hops[pairs[:, 1], pairs[:, 0]] = 1
    np.fill_diagonal(hops, 0)
    for via in range(count):
        np.minimum(hops, hops[:, via, None] + hops[via], out=hops)
    first = np.isfinite(hops).argmax(axis=1)
    parts = [np.flatnonzero(first == node) for node in np.unique(first)]
    parts.sort(key=len, reverse=True)
    random = np.random.default_rng(0)
    shapes = [_component(hops[np.ix_(part, part)], random) for part in parts]
    sizes = np.array([shape.max(axis=0) for shape in shapes]) + np.array([1.5, 0.9])
    widths = np.linspace(sizes[:, 0].max(), sizes[:, 0].sum(), 60)
    corners = min(
        (_pack(sizes, width) for width in widths),
        key=lambda found: ((found + sizes).max(axis=0) / (aspect, 1)).max(),
    )
    xy = np.empty((count, 2))
    for part, shape, corner in zip(parts, shapes, corners, strict=True):
        xy[part] = shape + corner
    return xy * (1, -1)


def _component(hops: Array, random: np.random.Generator) -> Array:
    """Positions from (0, 0) upwards, with about a unit of area for each node."""
    count = len(hops)
    if count <= 2:
        return np.array([[0, 0], [0, 0.7]])[:count]
    centring = np.eye(count) - 1 / count
    values, vectors = np.linalg.eigh(-centring @ hops**2 @ centring / 2)
    xy = vectors[:, -2:] * np.sqrt(np.abs(values[-2:])) + random.normal(0, 0.1, (count, 2))
    weights = np.divide(1, hops**2, out=np.zeros_like(hops), where=hops > 0)
    inverse = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1 / count)
    for _ in range(150):
        xy = inverse @ _push(xy, weights * hops / _distances(xy))
    xy -= xy.mean(axis=0)
    xy = xy @ np.linalg.svd(xy, full_matrices=False)[2].T  # the long way lies across the page
    xy *= np.sqrt(count) / 3.6 / np.sqrt((xy**2).mean())
    for _ in range(40):  # make room for labels between nodes that nearly coincide
        xy += _push(xy, np.maximum(0.7 / _distances(xy) - 1, 0)) / 4
    return (xy - xy.min(axis=0)) * (1.25, 1)


def _distances(xy: Array) -> Array:
    x, y = xy.T
    return np.sqrt((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2) + 1e-6


def _push(xy: Array, strengths: Array) -> Array:
    """For each node, the weighted sum of its offsets from the others."""
    return strengths.sum(axis=1)[:, None] * xy - strengths @ xy


def _pack(sizes: Array, width: float) -> Array:
    """Corners for rectangles in a strip, each as low as the earlier ones allow."""
    corners = np.zeros_like(sizes)
    for i in range(1, len(sizes)):
        starts, ends = corners[:i, 0], corners[:i] + sizes[:i]
        xs = np.append(0, ends[ends[:, 0] + sizes[i, 0] <= width + 1e-9, 0])
        over = (xs[:, None] < ends[:, 0] - 1e-9) & (starts + 1e-9 < xs[:, None] + sizes[i, 0])
        ys = (over * ends[:, 1]).max(axis=1)
        corners[i] = xs[ys.argmin()], ys.min()
    return corners

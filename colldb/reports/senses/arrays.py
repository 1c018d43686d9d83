"""The linear algebra of senses, in NumPy alone: a plain install has no SciPy."""

import numpy as np

from colldb.text.stream import Numbers

_MOST_ROUNDS = 30


def normalised(vectors: Numbers) -> Numbers:
    """Each at length 1, or 0."""
    lengths = np.sqrt(np.einsum("...d,...d->...", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-6)[..., None]


def main_axes(matrix: Numbers, most: int) -> tuple[Numbers, Numbers]:
    """The largest singular values, and their right vectors as columns, by subspace iteration."""
    shape = matrix.shape[1], min(most + 10, *matrix.shape)
    basis: Numbers = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(2):
        basis = matrix.T @ (matrix @ basis)
        lengths, turn = _axes_of_few_columns(basis)
        basis = basis @ (turn / lengths)
    values, turn = _axes_of_few_columns(matrix @ basis)
    return values[:most], basis @ turn[:, :most]


def _axes_of_few_columns(matrix: Numbers) -> tuple[Numbers, Numbers]:
    """All the singular values that are not 0, largest first, and their right vectors."""
    precise = matrix.astype(float)
    squares, vectors = np.linalg.eigh(precise.T @ precise)
    kept = np.flatnonzero(squares > 1e-10 * squares.max(initial=1))[::-1]
    return np.sqrt(squares[kept]).astype(np.float32), vectors[:, kept].astype(np.float32)


def centres_of(vectors: Numbers, groups: Numbers, count: int) -> Numbers:
    return normalised(np.eye(count, dtype=np.float32)[groups].T @ vectors)


def _settled(vectors: Numbers, centres: Numbers) -> Numbers:
    """Spherical k-means from these centres. An empty group takes the vector that fits worst."""
    groups = np.full(len(vectors), -1)
    for _ in range(_MOST_ROUNDS):
        fits = vectors @ centres.T
        before, groups = groups, fits.argmax(1)
        if len(empty := np.flatnonzero(np.bincount(groups, minlength=len(centres)) == 0)):
            misfits = np.where(vectors.any(1), fits.max(1), np.inf)
            groups[np.argsort(misfits, kind="stable")[: len(empty)]] = empty
        if (groups == before).all():
            break
        centres = centres_of(vectors, groups, len(centres))
    return centres


def k_means(vectors: Numbers, count: int, starts: int, rng: np.random.Generator) -> Numbers:
    """The centres that fit best, from so many random starts."""
    tried = (
        _settled(vectors, vectors[rng.choice(len(vectors), count, replace=False)])
        for _ in range(starts)
    )
    return max(tried, key=lambda centres: (vectors @ centres.T).max(1).sum())

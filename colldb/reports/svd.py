"""Truncated singular value decomposition."""

from typing import Any

import numpy as np


def left_vectors(matrix: Any, dimensions: int, weight: float, seed: int) -> Any:
    """U * S^weight for the largest singular values of a sparse array, less any that are 0."""
    from scipy.sparse.linalg import svds

    if min(matrix.shape) <= 2 * dimensions + 1:
        u, s = _by_gram_matrix(matrix.astype(float))
    else:
        rng = np.random.default_rng(seed)
        u, s, _ = svds(matrix, dimensions, return_singular_vectors="u", rng=rng)
    kept = np.argsort(-s, kind="stable")[:dimensions]
    kept = kept[s[kept] > 1e-5 * s.max()]
    u = u[:, kept]
    # A singular vector's sign is arbitrary, so its largest part is made positive.
    signs = np.sign(u[np.abs(u).argmax(axis=0), np.arange(len(kept))])
    return np.ascontiguousarray(u * (signs * s[kept] ** weight), np.float32)


def _by_gram_matrix(matrix: Any) -> tuple[Any, Any]:
    """Where one side is short, its products are a small dense matrix."""
    is_wide = matrix.shape[0] <= matrix.shape[1]
    squares, basis = np.linalg.eigh((matrix @ matrix.T if is_wide else matrix.T @ matrix).toarray())
    s = np.sqrt(squares.clip(1e-300))
    return basis if is_wide else matrix @ basis / s, s

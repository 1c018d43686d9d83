"""The words around a hit vote on its sense, by the groups in which other hits have them.

Vectors know only frequent words, and blur those. A vote also counts what is rare and telling.
"""

import numpy as np

from colldb.reports.senses.contexts import DISTANCES, Contexts
from colldb.text.stream import Numbers

_COSINE_WEIGHT = 4  # against the votes, which are logarithms
_SMOOTHING = 1
_OTHER_SENTENCE = 0.5


class Votes:
    """Naive Bayes, learnt from a sample of the hits and their groups."""

    def __init__(self, sample: Contexts, groups: Numbers, count: int) -> None:
        terms, rows = np.unique(sample.ids, return_inverse=True)
        # The last row stands for every word that the sample lacks.
        self._rows = np.full(terms.max() + 2, len(terms), np.int32)
        self._rows[terms] = np.arange(len(terms))
        cells = rows.reshape(sample.ids.shape) * count + groups[:, None]
        met = np.bincount(cells.ravel(), _weights(sample).ravel(), (len(terms) + 1) * count)
        self._met = met.reshape(-1, count)
        sizes = self._met.sum(0) + _SMOOTHING
        self._shares = sizes / sizes.sum()

    def choose(
        self, contexts: Contexts, cosines: Numbers, learnt: Numbers | None = None
    ) -> Numbers:
        """Each hit's group. The sample's hits give the groups that were `learnt` from them, so
        that none votes for itself."""
        scores, hits = _COSINE_WEIGHT * cosines, np.arange(len(contexts))
        for ids, weights in zip(contexts.ids.T, _weights(contexts).T, strict=True):
            met = self._met[self._rows.take(ids, mode="clip")]
            if learnt is not None:
                met[hits, learnt] -= weights
            scores = scores + weights[:, None] * np.log(met / self._shares + _SMOOTHING)
        return np.asarray(scores.argmax(1))


def _weights(contexts: Contexts) -> Numbers:
    nearness = abs(DISTANCES) ** -0.5
    return np.where(contexts.in_sentence, 1, _OTHER_SENTENCE) * nearness * (contexts.ids > 0)

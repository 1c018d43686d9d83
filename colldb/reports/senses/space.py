"""A vector for each hit, of its context's topic and of its nearest neighbours."""

import numpy as np
import pyarrow as pa

from colldb.query.view import CorpusView
from colldb.reports.senses.arrays import main_axes, normalised
from colldb.reports.senses.contexts import DISTANCES, REACH, Contexts
from colldb.reports.senses.topics import supplied, word_vectors
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import sql
from colldb.store.steps import Steps, macro, rows_of
from colldb.text.stream import Numbers

_PLACES = {-2: 0.7, -1: 1.0, 1: 1.0, 2: 0.7}  # a neighbour's weight, by its distance
_MOST_NEIGHBOURS, _NEIGHBOUR_AXES = 600, 40
_NEIGHBOUR_WEIGHT = 0.4  # against the topic's 1
_USUAL_TOPIC_WEIGHT = 0.6
_DAMPING = 0.7
_LEAST_WORD_WEIGHT = 0.3
_LEAST_LENGTH = 0.3


class Space:
    """Learnt from a sample of the hits, and then good for any of them."""

    def __init__(
        self, executor: SqlExecutor, view: CorpusView, sample: Contexts, freqs: pa.Table
    ) -> None:
        terms, vectors = word_vectors(executor, view, sample.addresses)
        distance, term, freq, score = _scores(executor, sample, freqs)
        self._size = max(terms.max(initial=0), term.max(initial=0)) + 2
        drawn = np.zeros(self._size, np.float32)
        drawn[term[distance == 0]] = score[distance == 0].clip(0, 3)
        self._word_rows = self._rows_of(terms, np.arange(len(terms)))
        self._words = vectors * (_LEAST_WORD_WEIGHT + drawn[terms, None])
        topics = normalised(self._sums(sample).sum(0))
        self._mean_topic = topics.mean(0)
        topics = normalised(topics - self._mean_topic)

        # Only neighbours that are about three times as frequent as chance count.
        kept = np.flatnonzero((distance != 0) & (score > 1.5))[:_MOST_NEIGHBOURS]
        distance, term, freq = distance[kept], term[kept], freq[kept].astype(np.float32)
        self._neighbour_rows = {
            place: self._rows_of(term[distance == place], np.flatnonzero(distance == place))
            for place in _PLACES
        }
        weights = (score[kept] - 1.5).clip(0, 1.5) * [_PLACES[place] for place in distance]
        self._weights = weights.astype(np.float32)
        has = self._neighbours(sample)
        self._mean_neighbours = has.mean(0)
        _, self._axes = main_axes(has - self._mean_neighbours, _NEIGHBOUR_AXES)
        # The mean topic of the hits that have a neighbour helps where a context says little.
        self._usual_topics = (has > 0).T @ topics / (freq[:, None] + 5)
        self._usual_topics *= _USUAL_TOPIC_WEIGHT / _typical_length(has @ self._usual_topics)
        self._topic_length = _typical_length(topics + has @ self._usual_topics)

    def vectors(self, contexts: Contexts) -> Numbers:
        topics, _, _ = self.topics(contexts)
        has = self._neighbours(contexts)
        # A set phrase has one sense, whatever the text around it is about.
        topics /= 1 + _DAMPING * np.linalg.norm(has, axis=1, keepdims=True)
        topics = (topics + has @ self._usual_topics) / self._topic_length
        neighbours = _NEIGHBOUR_WEIGHT * (has - self._mean_neighbours) @ self._axes
        return normalised(np.hstack([topics, neighbours]))

    def topics(self, contexts: Contexts) -> tuple[Numbers, Numbers, Numbers]:
        """The topic of each context, that of its left side, and that of its right."""
        left, right = self._sums(contexts)
        whole = normalised(normalised(left + right) - self._mean_topic)
        return whole, normalised(left), normalised(right)

    def _sums(self, contexts: Contexts) -> Numbers:
        sums = np.zeros((2, len(contexts), self._words.shape[1]), np.float32)
        for distance, ids in zip(DISTANCES.tolist(), contexts.ids.T, strict=True):
            rows = self._word_rows.take(ids, mode="clip")
            known = np.flatnonzero(rows >= 0)
            sums[int(distance > 0), known] += self._words[rows[known]] * abs(distance) ** -0.5
        return sums

    def _neighbours(self, contexts: Contexts) -> Numbers:
        has = np.zeros((len(contexts), len(self._weights)), np.float32)
        for distance, rows_by_id in self._neighbour_rows.items():
            place = np.searchsorted(DISTANCES, distance)
            rows = rows_by_id.take(contexts.ids[:, place], mode="clip")
            known = np.flatnonzero((rows >= 0) & contexts.in_sentence[:, place])
            has[known, rows[known]] = self._weights[rows[known]]
        return has

    def _rows_of(self, terms: Numbers, rows: Numbers) -> Numbers:
        """For each term id, its row or -1. The last stands for all that are higher."""
        found = np.full(self._size, -1, np.int32)
        found[terms] = rows
        return found


def _typical_length(vectors: Numbers) -> float:
    """With a floor, so that scaling by it blows up no noise."""
    return max(float(np.sqrt((vectors**2).sum(1).mean())), _LEAST_LENGTH)


def _scores(executor: SqlExecutor, sample: Contexts, freqs: pa.Table) -> list[Numbers]:
    """`context_scores` of the general words, the most frequent first."""
    steps = Steps()
    tokens = supplied(steps, "context_tokens", sample.tokens())
    scores = macro("context_scores", tokens, supplied(steps, "freqs", freqs), len(sample), REACH)
    general = rows_of(macro("general_words", tokens), "term_id")
    rows = rows_of(scores).where(sql("term_id").in_(general))
    rows = rows.order_by(sql("f12 DESC"), sql("distance"), sql("term_id"))
    return [part.to_numpy() for part in executor.table(steps.finish(rows)).columns]

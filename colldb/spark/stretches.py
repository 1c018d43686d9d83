"""Cuts the token stream into the rows that Spark counts.

A stretch is a run of tokens within one document, sentence or phrase. Its first `borrowed` tokens
repeat the end of the stretch before, so that each of its own tokens has its whole window behind it.
"""

import numpy as np
import pyarrow as pa

from colldb.errors import DataError, flag
from colldb.text.stream import PHRASE, SENTENCE, Numbers, running_total, runs, strings

SCHEMA = "words array<string>, borrowed int"
LONGEST_SENTENCE = 20_000  # tokens; all its pairs fall to one task
_OWN_TOKENS = 1024  # of a stretch, at most
_LEVELS = {"sentence": SENTENCE, "phrase": PHRASE}


class Stretcher:
    """Cuts a token stream into stretches, a part at a time."""

    def __init__(self, within: str, reach: int) -> None:
        self._level, self._reach = _LEVELS.get(within), reach
        self._tail = strings([])  # the last tokens of the span that is still open

    def cut(self, tokens: pa.Array, levels: Numbers) -> pa.RecordBatch:
        """`tokens` has a null at the end of each document."""
        held = len(self._tail)
        tokens = pa.concat_arrays([self._tail, tokens])
        starts, ends = _spans(tokens, levels, self._level)
        self._tail = pa.concat_arrays([tokens[max(starts[-1], len(tokens) - self._reach) :]])

        own_starts = np.maximum(starts, held)
        pieces = np.maximum(0, -(-(ends - own_starts) // _OWN_TOKENS))
        span = np.repeat(np.arange(len(starts)), pieces)
        own = own_starts[span] + runs(np.zeros_like(pieces), pieces) * _OWN_TOKENS
        first = np.maximum(starts[span], own - self._reach)
        sizes = np.minimum(ends[span], own + _OWN_TOKENS) - first
        return _stretches(tokens, first, sizes, own - first)


class WholeSentences:
    """Makes a stretch of each sentence, a part of the stream at a time."""

    def __init__(self) -> None:
        self._open = strings([])

    def cut(self, tokens: pa.Array, levels: Numbers) -> pa.RecordBatch:
        tokens = pa.concat_arrays([self._open, tokens])
        starts, ends = _spans(tokens, levels, SENTENCE)
        sizes = ends - starts
        if sizes.max() > LONGEST_SENTENCE:
            opening = " ".join(tokens[starts[sizes.argmax()] :][:8].to_pylist())
            raise DataError(
                f"The sentence that starts {opening!r} has more than {LONGEST_SENTENCE:,} "
                f"words, the limit of {flag('segment')} on Spark. Mark its sentences' "
                f"ends, or use {flag('window')}."
            )
        self._open = pa.concat_arrays([tokens[starts[-1] :]])
        closed = np.flatnonzero(sizes[:-1])
        return _stretches(tokens, starts[closed], sizes[closed], np.zeros_like(closed))


def _spans(tokens: pa.Array, levels: Numbers, level: int | None) -> tuple[Numbers, Numbers]:
    """Where each span starts and ends. The last is open, and may be empty. `levels` are those of
    the last tokens."""
    is_end = tokens.is_null().to_numpy(zero_copy_only=False)
    opens = np.concatenate([[True], is_end])
    if level is not None:
        opens[len(tokens) - len(levels) : -1] |= levels >= level
    starts = np.flatnonzero(opens)
    return starts, np.append(starts[1:] - np.append(False, is_end)[starts[1:]], len(tokens))


def _stretches(
    tokens: pa.Array, starts: Numbers, sizes: Numbers, borrowed: Numbers
) -> pa.RecordBatch:
    offsets = running_total(sizes).astype(np.int32)
    words = pa.ListArray.from_arrays(offsets, tokens.take(runs(starts, sizes)))
    return pa.record_batch({"words": words, "borrowed": borrowed.astype(np.int32)})

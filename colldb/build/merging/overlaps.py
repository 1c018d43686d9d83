"""Decides between candidate units that overlap."""

import numpy as np

from colldb.text.stream import Numbers, running_total, runs


def winners(starts: Numbers, sizes: Numbers, priorities: Numbers, length: int) -> Numbers:
    """The places, in order of start, of the candidates that are taken when each is tried in turn: by
    priority, then the leftmost, then the shortest."""
    left = np.lexsort((sizes, starts, priorities))
    is_taken, won = np.zeros(length, bool), [left[:0]]
    # A candidate that comes first at each of its tokens wins, whatever happens to the others.
    while len(left):
        tokens, firsts = runs(starts[left], sizes[left]), running_total(sizes[left])[:-1]
        turn = np.repeat(np.arange(len(left), dtype=np.int32), sizes[left])
        earliest = np.full(length, len(left), np.int32)
        np.minimum.at(earliest, tokens, turn)
        wins = np.logical_and.reduceat(earliest[tokens] == turn, firsts)
        is_taken[tokens[wins[turn]]] = True
        won.append(left[wins])
        before, left = len(left), left[~np.logical_or.reduceat(is_taken[tokens], firsts)]
        if 4 * len(left) > 3 * before:  # long chains, such as "ha ha ha ha", give one winner a pass
            break
    taken, last = bytearray(is_taken), []
    for candidate, start, size in zip(
        *(part.tolist() for part in (left, starts[left], sizes[left])), strict=True
    ):
        if 1 not in taken[start : start + size]:
            taken[start : start + size] = b"\1" * size
            last.append(candidate)
    chosen = np.concatenate([*won, np.array(last, int)])
    return chosen[np.argsort(starts[chosen])]

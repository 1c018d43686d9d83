"""Which of a word's senses its entry keeps apart: those between which its rows clearly divide."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, combinations, zip_longest
from typing import NamedTuple

import numpy as np

from colldb.text.stream import Numbers

_ROWS_JUDGED = 40
_LEAST_LINES = 3  # of a row that is judged
_MANY_DOCUMENTS = 10
_OWN_SHARE, _LEAST_OWN_ROWS = 0.75, 4
_LEAST_KAPPA = 0.4  # two unrelated words, made one, reach about 0.5
_MOST_SENSES = 3
_NAMING_WORDS = 4


class Met(NamedTuple):
    """One line of one row."""

    relation: int
    collocate: str
    sense: int
    document: int


def clear_groups(met: Sequence[Met], count: int) -> list[list[int]]:
    """The senses from 1 to `count`, in groups. The two that share most are joined, until a few
    are left, each with rows of its own."""
    lines: defaultdict[tuple[int, str], Counter[int]] = defaultdict(Counter)
    for relation, collocate, sense, _ in _without_habits(met):
        lines[relation, collocate][sense] += 1
    commonest = sorted(lines.values(), key=Counter.total, reverse=True)[:_ROWS_JUDGED]
    judged = [row for row in commonest if row.total() >= _LEAST_LINES]
    groups = [[sense] for sense in range(1, count + 1)]
    if not judged:
        return [list(chain(*groups))]
    while len(groups) > 1:
        table = np.array([[sum(row[s] for s in group) for group in groups] for row in judged])
        own_rows = (table >= _OWN_SHARE * table.sum(1, keepdims=True)).sum(0)
        kappas = {pair: _kappa(table[:, pair]) for pair in combinations(range(len(groups)), 2)}
        if own_rows.min() < _LEAST_OWN_ROWS:
            kappas = {pair: kappa for pair, kappa in kappas.items() if own_rows.argmin() in pair}
        elif len(groups) <= _MOST_SENSES and min(kappas.values()) >= _LEAST_KAPPA:
            break
        one, other = min(kappas, key=kappas.__getitem__)
        groups[one] = sorted(groups[one] + groups.pop(other))
    return groups


def _without_habits(met: Sequence[Met]) -> Sequence[Met]:
    """Among many documents, a row of just one or two says nothing of a sense."""
    places = {(each.relation, each.collocate, each.document) for each in met}
    if len({each.document for each in met}) < _MANY_DOCUMENTS:
        return met
    docs = Counter(place[:2] for place in places)
    return [each for each in met if docs[each[:2]] > 2]


def _kappa(table: Numbers) -> float:
    """Fleiss's, for rows' counts of lines in two groups: 1 if no row has both, 0 for shuffled lines."""
    one, other = table[table.sum(1) >= 2].T
    if not one.any() or not other.any():
        return 0
    lines = one + other
    share = (one / lines).mean()
    return float(1 - (one * other / (lines * (lines - 1))).mean() / (share * (1 - share)))


def name_of(group: list[int], collocates: Sequence[list[str]], met: Sequence[Met]) -> str:
    """The best collocates of its senses, of each in turn. Those that recur in its rows come first."""
    lines = Counter(each.collocate for each in met if each.sense in group)
    in_turn = chain(*zip_longest(*(collocates[sense - 1] for sense in group)))
    words = sorted(filter(None, in_turn), key=lambda word: lines[word.lower()] < _LEAST_LINES)
    return ", ".join(words[:_NAMING_WORDS])

"""A merger that tries one candidate at a time."""

from collections import Counter
from fractions import Fraction

import brute


def taken(candidates):
    """Of (priority, start, size), the spans that are free when their turn comes."""
    used, spans = set(), {}
    for _, start, size in sorted(candidates):
        if used.isdisjoint(range(start, start + size)):
            used.update(range(start, start + size))
            spans[start] = size
    return spans


def joined(phrase, candidates):
    spans, at, tokens = taken(candidates), 0, []
    while at < len(phrase):
        tokens.append(" ".join(phrase[at : at + spans.get(at, 1)]))
        at += spans.get(at, 1)
    return tokens


def adjacent(phrase):
    return [(i, i + 1) for i in range(len(phrase) - 1)]


def around(word):
    return lambda phrase: [(i - 1, i + 1) for i in range(1, len(phrase) - 1) if phrase[i] == word]


def backwards(phrase):
    return [(j, i) for i, j in adjacent(phrase) + around("b")(phrase)]


PATTERNS = {None: adjacent, "X a Y": around("a"), "Y b? X": backwards}
SCORES = {"f12": lambda f12, *_: f12, "dice": lambda f12, f1, f2, n: Fraction(2 * f12, f1 + f2)}


def learnt(documents, least, by="f12", find=adjacent):
    counts = Counter((p[i], p[j]) for d in documents for p in d for i, j in find(p))
    return {pair: SCORES[by](*t) for pair, t in brute.tables(counts).items() if t[0] >= least}


def applied(documents, scores, find=adjacent):
    def candidates(p):
        listed = [(i, j) for i, j in find(p) if (p[i], p[j]) in scores]
        return [(-scores[p[i], p[j]], min(i, j), abs(i - j) + 1) for i, j in listed]

    return [[joined(phrase, candidates(phrase)) for phrase in d] for d in documents]


def with_expressions(documents, expressions):
    def candidates(p):
        found = [(i, e) for e in expressions for i in range(len(p)) if p[i : i + len(e)] == e]
        return [(-len(e), i, len(e)) for i, e in found]

    return [[joined(phrase, candidates(phrase)) for phrase in d] for d in documents]

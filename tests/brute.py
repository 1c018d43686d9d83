"""Slow and plain versions of the counting rules, which share no code with colldb."""

from collections import Counter

from mpmath import mp, mpf

mp.dps = 60


def window_counts(units, left, right, min_distance=1):
    counts = Counter()
    for unit in units:
        for i, word in enumerate(unit):
            for j, collocate in enumerate(unit):
                if min_distance <= j - i <= right or min_distance <= i - j <= left:
                    counts[word, collocate] += 1
    return counts


def tables(counts, units=(), convention="matrix", slots=1):
    rows, columns = Counter(), Counter()
    for (word, collocate), count in counts.items():
        rows[word] += count
        columns[collocate] += count
    if convention != "matrix":
        columns = Counter(word for unit in units for word in unit)
        rows = {w: f * (slots if convention == "cqpweb" else 1) for w, f in columns.items()}
    n = sum(columns.values())
    return {(w, c): (f12, rows[w], columns[c], n) for (w, c), f12 in counts.items()}


def ll(f12, f1, f2, n):
    observed = [f12, f1 - f12, f2 - f12, n - f1 - f2 + f12]
    if min(observed) < 0 or n == 0:
        return None
    expected = [mpf(r) * c / n for r in (f1, n - f1) for c in (f2, n - f2)]
    total = sum(o * mp.log(o / e) for o, e in zip(observed, expected, strict=True) if o)
    return float(mp.sign(f12 * n - f1 * f2) * 2 * total)

"""The measures by their definitions, in 60 digits. None stands for a score with no meaning."""

from functools import cache, wraps
from itertools import pairwise

import brute
from mpmath import mp, mpf

mp.dps = 60

MEASURES = {}


def measure(uses_cells=False):
    def register(formula):
        @wraps(formula)
        def score(*counts):
            f12, f1, f2, n, *more = map(mpf, counts)
            if uses_cells and min(cells(f12, f1, f2, n)) < 0:
                return None
            try:
                value = formula(f12, f1, f2, n, *more)
            except ZeroDivisionError:
                return None
            return float(value) if value is not None and mp.isfinite(value) else None

        MEASURES[formula.__name__] = score
        return formula

    return register


def cells(f12, f1, f2, n):
    return f12, f1 - f12, f2 - f12, n - f1 - f2 + f12


def log2(x):
    return mp.log(x, 2) if x > 0 else mp.nan


@measure()
def f12(o, f1, f2, n):
    return o


@measure()
def pmi(o, f1, f2, n):
    return log2(o / (f1 * f2 / n))


@measure()
def ppmi(o, f1, f2, n):
    return max(pmi(o, f1, f2, n), 0) if o else None


@measure()
def ppmi_alpha(o, f1, f2, n, p):
    return max(log2(o / f1 / p), 0) if o else None


@measure()
def local_mi(o, f1, f2, n):
    return o * pmi(o, f1, f2, n)


@measure(uses_cells=True)
def ll(o, f1, f2, n):
    return brute.ll(o, f1, f2, n)


@measure()
def npmi(o, f1, f2, n):
    return 1 if o == n > 0 else pmi(o, f1, f2, n) / -log2(o / n) if o < n else None


@measure()
def mi3(o, f1, f2, n):
    return log2(o**3 / (f1 * f2 / n))


@measure()
def t_score(o, f1, f2, n):
    return (o - f1 * f2 / n) / mp.sqrt(o)


@measure()
def z_score(o, f1, f2, n):
    return (o - f1 * f2 / n) / mp.sqrt(f1 * f2 / n)


@measure(uses_cells=True)
def chi2(o, f1, f2, n):
    expected = [row * column / n for row in (f1, n - f1) for column in (f2, n - f2)]
    total = sum((seen - e) ** 2 / e for seen, e in zip(cells(o, f1, f2, n), expected, strict=True))
    return mp.sign(o - expected[0]) * total


@measure()
def dice(o, f1, f2, n):
    return 2 * o / (f1 + f2)


@measure()
def log_dice(o, f1, f2, n):
    return 14 + log2(dice(o, f1, f2, n))


@measure()
def jaccard(o, f1, f2, n):
    return o / (f1 + f2 - o) if f1 + f2 > o else None


@measure()
def min_sensitivity(o, f1, f2, n):
    return min(o / f1, o / f2)


@measure(uses_cells=True)
def delta_p(o, f1, f2, n):
    return o / f1 - (f2 - o) / (n - f1)


@measure(uses_cells=True)
def delta_p_reverse(o, f1, f2, n):
    return o / f2 - (f1 - o) / (n - f2)


@measure(uses_cells=True)
def log_odds(o, f1, f2, n):
    a, b, c, d = (cell + 0.5 for cell in cells(o, f1, f2, n))
    return log2(a * d / (b * c))


@measure(uses_cells=True)
def log_ratio(o, f1, f2, n):
    return log2(((o or 0.5) / f1) / ((f2 - o or 0.5) / (n - f1)))


@cache
def normal_quantile(p):
    if p > 0.5:
        return -normal_quantile(1 - mpf(p))
    return mp.findroot(lambda z: mp.log(mp.ncdf(z) / p), -mp.sqrt(-2 * mp.log(2 * p)))


@measure(uses_cells=True)
def lrc_normal(o, f1, f2, n, candidates, significance=0.05):
    centre = log_ratio(o, f1, f2, n)
    variance = 1 / (o or 0.5) + 1 / (f2 - o or 0.5) - 1 / f1 - 1 / (n - f1)
    z = -normal_quantile(significance / (2 * candidates))
    return mp.sign(centre) * max(abs(centre) - z * mp.sqrt(max(variance, 0)) / mp.ln2, 0)


def _integral(ln_curve, reach):
    """The area under exp(ln_curve(x) - ln_curve(0)) from 0 to `reach`, by Gauss's rule."""
    top = ln_curve(mpf(0))
    edges = [reach * mpf(share) for share in (0, 1 / 64, 1 / 16, 1 / 4, 1)]
    nodes, weights = _gauss_rule()
    return sum(
        abs(end - start) / 2 * weight * mp.exp(ln_curve(start + (end - start) * (x + 1) / 2) - top)
        for start, end in pairwise(edges)
        for x, weight in zip(nodes, weights, strict=True)
    )


@cache
def _gauss_rule():
    return mp.gauss_quadrature(12, "legendre")


def _reach(ln_curve, step):
    """A multiple of `step` at which a falling curve no longer counts."""
    top = ln_curve(mpf(0))
    while ln_curve(step) > top - 25:
        step *= 2
    return step


def _short_tail(a, b, c, d):
    """The hypergeometric tail of a table above chance."""

    def ln_term(k):
        return -sum(mp.loggamma(cell + 1) for cell in (a + k, b - k, c - k, d + k))

    sums = sum(mp.loggamma(total + 1) for total in (a + b, c + d, a + c, b + d))
    first = mp.exp(sums - mp.loggamma(a + b + c + d + 1) + ln_term(0))
    if min(a, b, c, d) > 10**5 and b * c > 0.99 * a * d:
        # Too many terms to add, but they lie on so smooth a curve that Euler and Maclaurin do it.
        slope = (ln_term(1) - ln_term(-1)) / 2
        return first * (_integral(ln_term, _reach(ln_term, 64)) + 0.5 - slope / 12)
    a, b, c, d = map(int, (a, b, c, d))
    total, term, k = 0.0, 1.0, 0
    while term > 1e-15:
        total += term
        term *= (b - k) * (c - k) / ((a + k + 1) * (d + k + 1))
        k += 1
    return first * total


@measure(uses_cells=True)
def fisher(*counts):
    a, b, c, d = cells(*(mp.floor(count + 0.5) for count in counts))
    if min(a, d) <= 0:
        return 0
    if a * d > b * c:
        return -mp.log10(_short_tail(a, b, c, d))
    return -mp.log10(1 - _short_tail(b + 1, a - 1, d - 1, c + 1))


def _beta_odds(p, a, b, at_least):
    """The odds of Beta(a, b)'s p quantile, or `at_least` if that is more. Newton's method on the
    log odds t, whose density and distribution function are log-concave."""
    if a == 0 or at_least >= a / b:
        return at_least
    ln_beta = mp.loggamma(a) + mp.loggamma(b) - mp.loggamma(a + b)
    t = mp.log(at_least)
    while True:

        def ln_density(offset, t=t):
            return a * (t + offset) - (a + b) * mp.log(1 + mp.exp(t + offset)) - ln_beta

        area = _integral(ln_density, _reach(ln_density, -1 / (a + 1)))
        step = (mp.log(p / area) - ln_density(0)) * area
        if step < 1e-8:
            return mp.exp(t)
        t += step


@measure(uses_cells=True)
def lrc(o, f1, f2, n, candidates, significance=0.05):
    level, even = significance / (2 * candidates), f1 / (n - f1)
    if o / f1 >= (f2 - o) / (n - f1):
        return log2(_beta_odds(level, o, f2 - o + 1, even) / even)
    return -log2(_beta_odds(level, f2 - o, o + 1, 1 / even) * even)

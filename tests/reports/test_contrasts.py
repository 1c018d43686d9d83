"""`compare`, `keywords` and `words --across`."""

import math
from collections import Counter
from datetime import date
from functools import partial

import brute
import numpy as np
import pyarrow as pa
import pytest
from helpers import column, write
from scipy import stats

import colldb
from colldb import UsageError

RANDOM = np.random.default_rng(2)
YEARS = [1901, 1909, 1910, 1925, 1929, None]


def text(partner, size):
    pieces = ["strong", "tea", "coffee", f"strong {partner}", "strong man", *"abcdefghijklmnop"]
    return " ".join(RANDOM.choice(pieces, size))


TEXTS = [
    text("tea" if y and y < 1915 else "coffee", 500) + " strong new" * (y == 1929) for y in YEARS
]
UNITS = [t.split() for t in TEXTS]
EARLY, LATE = UNITS[:3], UNITS[3:]


@pytest.fixture(scope="module")
def corpus():
    days = [year and date(year, 5, 1) for year in YEARS]
    with colldb.open(
        pa.table({"text": TEXTS, "year": YEARS, "day": days, "kind": list("xxyyzz")})
    ) as opened:
        yield opened


def log_odds(units, collocate):
    f12, f1, f2, n = brute.tables(brute.window_counts(units, 0, 1))["strong", collocate]
    cells = np.array([f12, f1 - f12, f2 - f12, n - f1 - f2 + f12]) + 0.5
    freq = Counter(word for unit in units for word in unit)
    dice = 14 + math.log2(2 * f12 / (freq["strong"] + freq[collocate]))
    return np.log2(cells) @ [1, -1, -1, 1], (1 / cells).sum(), dice


def check(row, a, b):
    (odds_a, var_a, dice_a), (odds_b, var_b, dice_b) = (log_odds(u, row.collocate) for u in (a, b))
    ends = stats.norm.interval(0.95, odds_a - odds_b, math.sqrt(var_a + var_b) / math.log(2))
    assert (row.difference, row.low, row.high) == pytest.approx((odds_a - odds_b, *ends))
    assert (row.log_dice_a, row.log_dice_b) == pytest.approx((dice_a, dice_b))


@pytest.mark.slow
def test_two_subcorpora_and_two_databases(corpus):
    by_tokens = partial(corpus.compare, "strong", a="year < 1915", right=1, test="tokens")
    rows = by_tokens()
    assert {row.collocate: row.difference > 0 for row in rows[:2]} == {"tea": True, "coffee": False}
    assert "man" not in column(rows, "collocate")
    for row in rows[:2]:
        check(row, EARLY, LATE)
    write("late/1.txt", TEXTS[3]), write("late/2.txt", TEXTS[4]), write("late/3.txt", TEXTS[5])
    assert list(by_tokens(reference="late")) == list(rows)
    overlapping = by_tokens(b="true", collocates="man")
    check(overlapping[0], EARLY, UNITS)


@pytest.mark.slow
def test_a_bigger_copy_of_a_corpus_differs_in_nothing(corpus):
    with colldb.open(texts=TEXTS * 10) as copies:
        same = corpus.compare("strong", reference=copies)
        assert len(same) == 0 and "add significance=1" in same.hints[0]
        assert set(column(corpus.keywords(reference=copies, significance=1), "log_ratio")) == {0}


def test_a_pair_never_seen_is_not_taken_as_attracted(corpus):
    (row,) = corpus.compare("strong", a="year = 1929", right=1, collocates="new")
    assert row.f12_b == 0 and row.difference > 0


def test_each_bin_against_the_rest(corpus, caplog):
    rows = corpus.compare("strong", across="year", bin=10, right=1, collocates="tea", test="tokens")
    assert "Left out 1 document with no year" in caplog.text
    assert column(rows, "bin") == [1900, 1910, 1920]
    check(rows[0], UNITS[:2], UNITS[2:5])
    typical = corpus.compare("strong", across="day", bin=20, right=1, top=1, test="tokens")
    assert [(row.bin, row.collocate) for row in typical] == [(1900, "tea"), (1920, "coffee")]


def test_words_across(corpus):
    rows = corpus.words(across="year", bin=10)
    bins = {1900: UNITS[:2], 1910: UNITS[2:3], 1920: UNITS[3:5]}
    for row in rows:
        counts, size = [u.count(row.word) for u in bins[row.bin]], sum(map(len, bins[row.bin]))
        assert row[1:6] == pytest.approx(
            (sum(counts), 1e6 * sum(counts) / size, sum(map(bool, counts)), row.bin, size)
        )
    assert [row.freq for row in rows if row.word == "new"] == [0, 0, 1]
    assert column(corpus.words(across="kind", top=1), "bin") == ["x", "y", "z"]
    (pooled,) = corpus.words(rows="tea|coffee")
    assert (pooled.freq, pooled.docs) == (sum(u.count("tea") + u.count("coffee") for u in UNITS), 6)


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"pairs": True}, {"pairs": True, "window": 2}], ids=str)
def test_keywords(corpus, options):
    def items(units):
        if options:
            return brute.window_counts(units, options.get("window", 0), options.get("window", 1))
        return Counter((word,) for unit in units for word in unit)

    a, b = items(EARLY), items(LATE)
    rows = corpus.keywords(a="year < 1915", min_freq=0, stopwords=["A"], **options)
    wanted = {k for k in a | b if "a" not in k and ("window" not in options or k[0] <= k[1])}
    assert {row[: 1 + bool(options)] for row in rows} == wanted
    for row in rows:
        in_a, in_b = (side[row[: 1 + bool(options)]] for side in (a, b))
        assert row.ll == pytest.approx(
            brute.ll(in_a, a.total(), in_a + in_b, a.total() + b.total())
        )
        assert row.log_ratio == pytest.approx(
            math.log2((in_a or 0.5) / a.total() / ((in_b or 0.5) / b.total()))
        )
    assert "tea" in rows[0]
    with colldb.open(texts=TEXTS[3:]) as late:
        other = corpus.keywords(
            a="year < 1915", reference=late, min_freq=0, stopwords=["A"], **options
        )
        assert list(other) == list(rows)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Say what to compare"),
        ({"a": "year > 3000"}, "no text on one side"),
        ({"a": "yaer > 3"}, "a='yaer > 3'"),
        ({"a": "true", "across": "year"}, "Give one of them"),
        ({"across": "kind", "bin": 2}, "neither numbers nor dates"),
        ({"across": "yaer"}, "Did you mean year"),
        ({"a": "true", "bin": 2}, "bin= is for across="),
    ],
)
def test_refusals(corpus, options, message):
    with pytest.raises(UsageError, match=message):
        corpus.compare("strong", **options)


@pytest.mark.slow
def test_each_plot_names_its_words(corpus):
    for result in (
        corpus.compare("strong", a="year < 1915", right=1),
        corpus.compare("strong", across="year", bin=20, right=1),
        corpus.compare("strong", across="year", collocates="tea,coffee"),
        corpus.words(across="day", rows="tea,coffee"),
    ):
        figure = result.plot()
        texts = {t.get_text() for t in figure.findobj(lambda part: hasattr(part, "get_text"))}
        assert {"tea", "coffee"} <= texts

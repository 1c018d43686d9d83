"""Bins: of one column or two, how they are named, and the intervals of frequencies in them."""

import io
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from helpers import column
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats

import colldb
from colldb import UsageError

LONG = "strong tea and warm milk " * 20
DOCUMENTS = [
    ("Whig", 1841, 0.1, LONG),
    ("Whig", 1849, 0.25, LONG + "strong coffee"),
    ("Tory", 1845, -0.3, LONG + "strong coffee " * 9),
    ("Tory", 1852, 0.3, LONG),
    ("Whig", 1875, 0.3, "strong tea"),
    (None, 1875, None, "tea"),
]


@pytest.fixture(scope="module")
def corpus():
    rows = [
        {"party": party, "year": year, "score": score, "text": text}
        | dict.fromkeys(["part", "docs", "left, right"], party)
        for party, year, score, text in DOCUMENTS
    ]
    with colldb.open(texts=pa.Table.from_pylist(rows)) as opened:
        yield opened


def written(result, kind):
    result.write(stream := io.BytesIO(), kind)
    return stream.getvalue().decode()


def texts(figure):
    return [text.get_text() for text in figure.findobj(lambda part: hasattr(part, "get_text"))]


def test_words_across_two_columns(corpus, caplog):
    rows = corpus.words(across="party,year", bin=10, rows="tea")
    assert "Left out 1 document with no party or no year" in caplog.text
    wanted = Counter()
    for party, year, _, text in DOCUMENTS[:-1]:
        wanted[party, year // 10 * 10] += text.split().count("tea")
    assert [((row.party, row.bin), row.freq) for row in rows] == sorted(wanted.items())
    assert rows.columns[:6] == ["word", "freq", "per_million", "docs", "bin", "tokens"]
    assert list(corpus.sql(rows.sql)) == list(rows)
    assert list(corpus.words(across=["party", "year"], bin=10, rows="tea")) == list(rows)


@pytest.mark.slow
def test_compare_across_two_columns(corpus):
    asked = {"right": 1, "collocates": "coffee", "test": "tokens"}
    rows = corpus.compare("strong", across="party,year", bin=10, **asked)
    assert [(row.party, row.bin, row.f12_a, row.f12_b) for row in rows] == [
        ("Tory", 1840, 9, 1),
        ("Tory", 1850, 0, 10),
        ("Whig", 1840, 1, 9),
        ("Whig", 1870, 0, 10),
    ]
    assert "WHIG, 1870–1879*" in written(rows, "table")
    assert list(corpus.sql(rows.sql)) == list(rows)
    assert {"coffee, Tory", "coffee, Whig", "1840–1849"} <= set(texts(rows.plot()))
    typical = corpus.compare("strong", across="party,year", bin=10, right=1, significance=1)
    assert {"1840–1849 Tory", "1870–1879* Whig"} <= set(texts(typical.plot()))


@pytest.mark.parametrize(("name", "shown"), [("part", "part"), ("Docs", "docs_2")])
def test_a_column_may_be_named_like_one_of_ours(corpus, name, shown):
    rows = corpus.words(across=f"{name}, year", bin=50, rows="tea")
    assert column(rows, shown) == ["Tory", "Tory", "Whig", "Whig"]
    assert column(rows, "docs") == [1, 1, 2, 1]


def test_a_name_with_a_comma_is_one_column(corpus):
    assert column(corpus.words(across="left, right", rows="tea"), "bin") == ["Tory", "Whig"]


@pytest.mark.parametrize(
    ("across", "message"),
    [
        ("party,year,score", "a column, or two"),
        ("year,Year", "two different"),
        ("year,party", "name last"),
        ("prty,year", "Did you mean part"),
    ],
)
def test_refusals(corpus, across, message):
    with pytest.raises(UsageError, match=message):
        corpus.words(across=across, bin=10)


@pytest.mark.parametrize(
    ("name", "width", "ranges", "starts"),
    [
        ("year", 10, ["1840–1849 ", "1850–1859 ", "1870–1879*"], [1840, 1850, 1870]),
        ("year", 1, ["1841 ", "1875*"], [1841, 1845, 1849, 1852, 1875]),
        ("score", 0.2, ["-0.4 to <-0.2", "0–<0.2", "0.2–<0.4"], [-0.4, 0, 0.2]),
        ("score", 1, ["-1 to <0", "0–<1"], [-1, 0]),
    ],
)
def test_only_a_table_shows_ranges(corpus, name, width, ranges, starts):
    for result, bins in (
        (corpus.words(across=name, bin=width, rows="tea"), "bin"),
        (corpus.hits("tea", group=name, bin=width), name),
    ):
        table = written(result, "table")
        assert [text for text in ranges if text not in table] == []
        assert sorted(set(column(result, bins)) - {None}) == starts
        assert not {"–", "*"} & set(written(result, "csv"))


def test_a_bin_with_little_text_is_marked(corpus):
    rows = corpus.words(across="year", bin=10, rows="tea")
    assert column(rows, "little_text") == [False, False, True]
    assert "1870–1879* (3 tokens)" in rows.hints[0]
    assert {"1840–1849", "○ very little text"} <= set(texts(rows.plot()))
    chosen = corpus.words(across="party,year", bin=10, rows="tea", select="bin,freq")
    assert "1870–1879*" in written(chosen, "table")
    even = corpus.words(across="party", rows="tea")
    assert not even.hints
    assert "○ very little text" not in texts(even.plot())


def of_counts(bins):
    """Each bin is a list of documents, given as how often each word stands in it."""
    rows = [
        {"year": year, "text": " ".join(Counter(counts).elements())}
        for year, documents in enumerate(bins)
        for counts in documents
    ]
    return colldb.open(texts=pa.Table.from_pylist(rows))


def score_interval(count, burstiness, documents):
    """The means that a t test of the count does not reject, by search."""
    reach = stats.t.ppf(0.975, documents - 1)

    def excess(mean):
        return (count - mean) ** 2 - reach**2 * burstiness * mean

    low = optimize.brentq(excess, 0, count) if count else 0
    return low, optimize.brentq(excess, count + 1e-9, 1e9)


document = st.fixed_dictionaries({"tea": st.integers(0, 30), "x": st.integers(1, 400)})


@pytest.mark.slow
@settings(max_examples=5, deadline=None, derandomize=True)
@given(st.lists(st.lists(document, min_size=1, max_size=9), min_size=1, max_size=4))
def test_intervals_by_document(bins):
    bins[0][0] = {"tea": 1, "x": 50}
    counts = [np.array([d["tea"] for d in documents]) for documents in bins]
    sizes = [np.array([sum(d.values()) for d in documents]) for documents in bins]
    variances = {  # of a ratio estimator's total
        year: len(y) * np.var(y - n * y.sum() / n.sum(), ddof=1)
        for year, (y, n) in enumerate(zip(counts, sizes, strict=True))
        if len(y) > 1
    }
    pooled = sum(variances.values()) / max(1, sum(counts[year].sum() for year in variances))
    with of_counts(bins) as corpus:
        rows = list(corpus.words(across="year", rows="tea"))
    assert len(rows) == len(bins)
    for row, y, n in zip(rows, counts, sizes, strict=True):
        if len(y) == 1:
            assert (row.low, row.high) == (None, None)
            continue
        burstiness = max(1, pooled, variances[row.bin] / max(1, y.sum()))
        ends = [
            min(1e6, 1e6 * end / n.sum()) for end in score_interval(y.sum(), burstiness, len(y))
        ]
        assert [row.low, row.high] == pytest.approx(ends, rel=3e-4, abs=0)


@pytest.mark.slow
def test_intervals_hold_the_true_rate_of_a_bursty_word():
    random, rate = np.random.default_rng(0), 0.02
    sizes = random.integers(50, 300, (200, 12))
    counts = random.binomial(sizes, random.beta(0.3, 0.3 / rate - 0.3, sizes.shape))
    bins = [
        [{"tea": y, "x": n - y} for y, n in zip(*documents, strict=True)]
        for documents in zip(counts.tolist(), sizes.tolist(), strict=True)
    ]
    with of_counts(bins) as corpus:
        rows = list(corpus.words(across="year", rows="tea"))
    by_tokens = [stats.binomtest(row.freq, row.tokens).proportion_ci() for row in rows]
    assert np.mean([low <= rate <= high for low, high in by_tokens]) < 0.6
    assert 0.93 <= np.mean([row.low <= 1e6 * rate <= row.high for row in rows]) < 1

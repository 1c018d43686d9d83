"""`--test documents`: against brute force, and on text with and without an effect."""

import math
from collections import Counter
from itertools import combinations

import brute
import numpy as np
import pyarrow as pa
import pytest
from helpers import EFFORT, column
from scipy import stats

import colldb

pytestmark = pytest.mark.slow

WORDS = np.array([f"w{i}" for i in range(40)])
HALF = "n % 2 = 0"


def bursty(random, size=300):
    """Each document has its own taste in words, and in the company of "node"."""
    words = random.choice(WORDS, size, p=random.dirichlet(np.full(len(WORDS), 0.3)))
    company = random.choice(WORDS, size // 10, p=random.dirichlet(np.full(len(WORDS), 0.1)))
    return [*words, *(word for partner in company for word in ("node", partner))]


def opened(units):
    texts = [" ".join(unit) for unit in units]
    return colldb.open(pa.table({"text": texts, "n": range(len(units))}))


@pytest.fixture(scope="module")
def no_effect():
    random = np.random.default_rng(1)
    with opened([bursty(random) for _ in range(60)]) as corpus:
        yield corpus


def planted(documents, seed=2):
    random = np.random.default_rng(seed)
    extra = {0: ["node", "tea"] * 6 + ["tea"] * 4, 1: ["node", "tea"] + ["tea"] * 2}
    return [bursty(random) + extra[n % 2] + ["tea"] * random.integers(2) for n in range(documents)]


@pytest.fixture(scope="module")
def effect():
    with opened(planted(60)) as corpus:
        yield corpus


def max_t(z_of, documents):
    """Westfall and Young's p for each item, over every way to halve the documents."""
    true = tuple(range(0, documents, 2))
    permutations = list(combinations(range(documents), len(true)))
    z = np.abs(
        [z_of(half, [n for n in range(documents) if n not in half]) for half in permutations]
    )
    z /= np.sqrt(1 + np.sqrt((z**4).mean(axis=0) / 3))
    return [(z.max(axis=1) >= own - 1e-9).mean() for own in z[permutations.index(true)]]


def test_keywords_have_the_p_of_a_brute_force_test():
    units = planted(10)
    counts = [Counter(unit) for unit in units]
    items = [w for w, n in sum(counts, Counter()).items() if n >= 5]
    items = [w for w in items if sum(w in c for c in counts) >= 2]
    table = np.array([[c[w] for w in items] for c in counts])
    sizes = np.array([len(unit) for unit in units])

    def z_of(a, b):
        seen = np.array([table[list(side)].sum(axis=0) for side in (a, b)])
        expected = np.outer([sizes[list(a)].sum(), sizes[b].sum()], seen.sum(axis=0)) / sizes.sum()
        return np.sqrt(np.abs(stats.power_divergence(seen, expected, lambda_=0).statistic))

    with opened(units) as corpus:
        rows = corpus.keywords(a=HALF, test="documents", significance=1, min_freq=0)
        found = {row.word: row for row in rows}
    assert [found[w].p for w in items] == pytest.approx(max_t(z_of, 10))
    for word, row in found.items():
        held = [word in c for c in counts]
        assert (row.docs_a, row.docs_b) == (sum(held[::2]), sum(held[1::2]))


def test_collocates_have_the_p_of_a_brute_force_test():
    random = np.random.default_rng(3)
    items = ["tea", "man", "wind"]
    pieces = [*items, *(f"node {item}" for item in items), "x", "y"]
    units = []
    for n in range(10):
        liking = random.dirichlet(np.full(len(pieces), 3) + 9 * np.eye(len(pieces))[3] * (n % 2))
        units.append(" ".join([*pieces, *random.choice(pieces, 80, p=liking)]).split())
    cells = []
    for unit in units:
        tables = brute.tables(brute.window_counts([unit], 0, 1))
        margins = (tables["node", item] for item in items)
        cells.append([[o, f1 - o, f2 - o, n - f1 - f2 + o] for o, f1, f2, n in margins])

    def z_of(*sides):
        a, b = (np.array(cells)[list(side)].sum(axis=0) + 0.5 for side in sides)
        return np.log(a / b) @ [1, -1, -1, 1] / np.sqrt((1 / a + 1 / b).sum(axis=1))

    with opened(units) as corpus:
        found = {r.collocate: r.p for r in corpus.compare("node", a=HALF, right=1, significance=1)}
    assert [found[item] for item in items] == pytest.approx(max_t(z_of, 10))


@pytest.mark.parametrize("command", ["compare", "keywords"])
def test_random_splits_of_bursty_text_seldom_differ(no_effect, command):
    def listing(test, splits):
        for split in range(splits):
            a = f"md5(n || '-{split}') < '8'"
            if command == "compare":
                yield len(no_effect.compare("node", a=a, right=1, test=test)) > 0
            else:
                rows = no_effect.keywords(a=a, test=test, by="lrc", top=1)
                yield any(test == "documents" or row.lrc > 0 for row in rows)

    splits = 24 * EFFORT
    assert sum(listing("documents", splits)) <= stats.binom.ppf(0.99, splits, 0.05)
    assert all(listing("tokens", 3)), "the text is not bursty enough to try the test"


def test_a_planted_difference_is_found(effect):
    assert column(effect.compare("node", a=HALF, right=1), "collocate") == ["tea"]
    assert "tea" in column(effect.keywords(a=HALF, test="documents"), "word")
    pairs = effect.keywords(a=HALF, test="documents", pairs=True)
    assert ("node", "tea") in [row[:2] for row in pairs]
    assert "node tea" in column(effect.keywords(a=HALF, test="documents", length=2), "ngram")


def test_each_bin_is_tested(no_effect):
    units = planted(90)
    table = {
        "text": [" ".join(unit) for unit in units],
        "kind": ["odd" if n % 2 else "even" for n in range(90)],
    }
    with colldb.open(pa.table(table)) as corpus:
        rows = corpus.compare("node", across="kind", right=1)
        assert [(row.bin, row.collocate) for row in rows] == [("even", "tea")]
    assert len(no_effect.compare("node", across="n", bin=20, right=1)) == 0


def test_a_reference_is_tested_as_a_side_is():
    units = planted(10)
    with opened(units) as whole, opened(units[::2]) as a, opened(units[1::2]) as b:
        for ask in (
            lambda corpus, **sides: corpus.compare("node", right=1, significance=1, **sides),
            lambda corpus, **sides: corpus.keywords(test="documents", significance=1, **sides),
        ):
            assert column(ask(a, reference=b), "p") == column(ask(whole, a=HALF), "p")


@pytest.mark.parametrize("corpus", ["effect", "two_texts"])
def test_an_interval_excludes_0_just_where_p_reaches_the_level(corpus, request):
    options = {"a": HALF, "right": 1, "significance": 1, "min_freq": 1}
    rows = list(request.getfixturevalue(corpus).compare("node", **options))
    assert {row.p <= 0.05 for row in rows} == {True, False}
    for row in rows:
        assert (row.p <= 0.05) == (row.low > 0 or row.high < 0)


def test_texts_too_short_for_a_test_have_all_their_rows_and_no_p():
    units = [
        ["node", "tea"] * a + ["node", "man"] * b + ["tea", "man"] * 50
        for a, b in ((60, 9), (9, 60))
    ]
    with opened(units) as corpus:
        for rows, number in (
            (corpus.compare("node", a=HALF, right=1), 2),
            (corpus.keywords(a=HALF), 3),
        ):
            assert "not tested" in rows.caption and column(rows, "p") == [None] * number
        assert corpus.compare("node", a=HALF, right=1).plot()


def chapters(number, seed, extra=()):
    """As one text, in sentences."""
    random = np.random.default_rng(seed)
    words = [word for _ in range(number) for word in [*bursty(random), *extra]]
    return [f"{word}. X" if place % 17 == 0 else word for place, word in enumerate(words)]


@pytest.fixture(scope="module")
def two_texts():
    with opened([chapters(20, 1, ["node", "tea"] * 6), chapters(30, 2, ["tea"])]) as corpus:
        yield corpus


def test_two_texts_are_tested_by_long_stretches(two_texts):
    rows = two_texts.keywords(a=HALF)
    assert "long stretches" in rows.caption and column(rows, "word") == ["tea"]
    assert (rows[0].docs_a, rows[0].docs_b) == (1, 1)
    assert "node tea" in column(two_texts.keywords(a=HALF, length=2), "ngram")
    assert two_texts.keywords(a=HALF, pairs=True)[0][:2] == ("node", "tea")
    assert "not tested" in two_texts.compare("node", a=HALF, segment="document").caption


@pytest.mark.parametrize(
    "pairing",
    [{"window": 9}, {"pattern": "X * Y"}, {"segment": "sentence"}, {"across": "n"}],
    ids=str,
)
def test_stretches_change_no_count(two_texts, pairing):
    def counts(**test):
        sides = {} if "across" in pairing else {"a": HALF}
        rows = two_texts.compare("node", collocates="tea,w1,node", **sides, **pairing, **test)
        wanted = [name for name in rows.columns if name[:-2] in ("f12", "f1", "f2", "n", "docs")]
        return rows.caption, sorted(tuple(row[name] for name in wanted) for row in rows)

    caption, found = counts()
    assert "long stretches" in caption and found == counts(test="tokens")[1]


def test_two_texts_of_one_kind_seldom_differ():
    pairs = 12 * EFFORT
    with opened([chapters(20, seed) for seed in range(2 * pairs)]) as corpus:
        sides = [{"a": f"n = {2 * n}", "b": f"n = {2 * n + 1}"} for n in range(pairs)]
        differing = sum(len(corpus.keywords(**side)) > 0 for side in sides)
        assert differing <= stats.binom.ppf(0.99, pairs, 0.05)
        assert corpus.keywords(**sides[0], test="tokens", by="lrc")[0].lrc > 0


@pytest.mark.parametrize("test", ["documents", "tokens"])
def test_a_pair_never_leans_to_the_side_that_lacks_it(test):
    units = [["node", "tea"] * 64 + ["node", "x"] * 900 + ["y"] * 500, ["node", "x", "y"]]
    with opened(units) as corpus:
        for a, sign in (("n = 0", 1), ("n = 1", -1)):
            (row,) = corpus.compare("node", a=a, right=1, collocates="tea", test=test)
            assert sign * row.difference > 0
            assert row.difference == pytest.approx(row.log_odds_a - row.log_odds_b)


def test_nothing_found_is_said_with_the_way_to_see_the_rows(no_effect):
    rows = no_effect.compare("node", a=HALF, right=1)
    assert len(rows) == 0 and "Nothing differs" in rows.hints[0]
    assert len(no_effect.compare("node", a=HALF, right=1, significance=1)) > 20


def test_a_few_meetings_against_none_are_no_difference(sotu):
    options = {"a": "year >= 1990", "stopwords": "en"}
    listed = column(sotu.compare("energy", **options), "collocate")
    assert not {"synthetic", "conserve", "fuels", "shortage"} & set(listed)
    war = column(sotu.compare("war", a="year > 1945", stopwords="en"), "collocate")
    assert {"ii", "cold", "vietnam", "nuclear"} <= set(war)


def test_min_docs_drops_the_word_of_one_document():
    with opened([["burst"] * 50 + ["tea"] * 5, ["x"] * 50, ["tea"] * 5, ["x"]]) as corpus:
        rows = corpus.keywords(a=HALF)
        assert column(rows, "word") == ["burst", "tea"]
        assert column(corpus.keywords(a=HALF, min_docs=2), "word") == ["tea"]


def test_many_documents_are_permuted_in_bundles(monkeypatch, effect):
    monkeypatch.setattr("colldb.counting.permutations.MOST_BUNDLES", 30)
    (row,) = effect.compare("node", a=HALF, right=1)
    assert row.collocate == "tea" and math.isclose(row.p, 0.001, abs_tol=0.02)

"""Conventions, dispersion and stability, against brute force."""

import hashlib
import math
from collections import Counter

import brute
import numpy as np
import pytest
from helpers import tables, write
from hypothesis import given, settings
from hypothesis import strategies as st

import colldb
from colldb import UsageError

pytestmark = pytest.mark.slow

RANDOM = np.random.default_rng(6)
DOCUMENTS = {
    f"d{i}": list(RANDOM.choice(["a", "ab", "c", "d", "e", "f"], size, p=RANDOM.dirichlet([1] * 6)))
    for i, size in enumerate([300, 1, 40, 7, 130, 12, 2, 60])
}
UNITS = list(DOCUMENTS.values())
WINDOWS = st.sampled_from([(0, 1, 1), (2, 2, 1), (3, 1, 1), (4, 4, 3), (2, 0, 2)])


@pytest.fixture(scope="module")
def corpus():
    with colldb.open(texts=DOCUMENTS) as opened:
        opened.count("w2", window=2)
        yield opened


def window(sides):
    return dict(zip(("left", "right", "min_distance"), sides, strict=True))


def slots(left, right, least):
    return max(0, left - least + 1) + max(0, right - least + 1)


def span_tables(units, nodes, label, left, right, least):
    inside = Counter(
        word
        for unit in units
        for j, word in enumerate(unit)
        if any(
            w in nodes and (least <= j - i <= right or least <= i - j <= left)
            for i, w in enumerate(unit)
        )
    )
    freq = Counter(word for unit in units for word in unit)
    return {(label, w): (f, inside.total(), freq[w], freq.total()) for w, f in inside.items()}


@settings(max_examples=3)
@given(WINDOWS)
def test_the_span_and_cqpweb_conventions(corpus, sides):
    macro = "FROM collocates('a', {}, {}, {}, convention := '{}')"
    every = brute.tables(brute.window_counts(UNITS, *sides), UNITS, "cqpweb", slots(*sides))
    wanted = {
        "span": span_tables(UNITS, {"a"}, "a", *sides),
        "cqpweb": {pair: table for pair, table in every.items() if pair[0] == "a"},
    }
    for name, rows in wanted.items():
        assert tables(corpus.collocates("a", convention=name, **window(sides))) == rows
        assert tables(corpus.sql(macro.format(*sides, name))) == rows
    pooled = corpus.collocates("a*", convention="span", **window(sides))
    assert tables(pooled) == span_tables(UNITS, {"a", "ab"}, "a*", *sides)
    both_orders = corpus.pairs(convention="cqpweb", by="delta_p", self_pairs=True, **window(sides))
    assert tables(both_orders) == every


def spread(per_document):
    total, size = sum(per_document), sum(map(len, UNITS))
    dp = sum(abs(f / total - len(u) / size) for f, u in zip(per_document, UNITS, strict=True)) / 2
    return sum(map(bool, per_document)), max(per_document) / total, dp


@settings(max_examples=5)
@given(WINDOWS)
def test_dispersion(corpus, sides):
    counts = [brute.window_counts([unit], *sides) for unit in UNITS]
    options = {"self_pairs": True, **window(sides)}
    rows = corpus.pairs(dispersion=True, **options)
    assert [row[:-3] for row in rows] == list(corpus.pairs(**options))
    for row in rows:
        assert row[-3:] == pytest.approx(spread([c[row[:2]] for c in counts]))
    kept = corpus.pairs(min_docs=3, top=8, **options)
    assert list(kept) == [row[:-2] for row in rows if row.docs >= 3][:8]
    for row in corpus.collocates("a*", dispersion=True, min_docs=2, **options):
        pooled = [c["a", row.collocate] + c["ab", row.collocate] for c in counts]
        assert row[-3:] == pytest.approx(spread(pooled))


def test_a_stored_count_and_a_pattern_have_dispersion_too(corpus):
    assert list(corpus.pairs(counts="w2", dispersion=True)) == list(
        corpus.pairs(window=2, dispersion=True)
    )
    asked = {"dispersion": True, "stability": True, "top": 3, "by": "pmi"}
    assert list(corpus.pairs(pattern="X Y", **asked)) == list(corpus.pairs(**asked))


def resamples(count, seed):
    def lot(*parts):
        digest = hashlib.md5(":".join(map(str, parts)).encode()).digest()
        return int.from_bytes(digest[8:], "little") % len(UNITS)

    return [[UNITS[lot(seed, r, d)] for d in range(len(UNITS))] for r in range(count)]


@pytest.mark.parametrize(
    ("node", "convention", "sides"),
    [(None, "matrix", (2, 2, 1)), (None, "tokens", (0, 1, 1)), ("c", "span", (2, 1, 1))],
)
def test_stability_equals_recounting_each_resample(corpus, node, convention, sides):
    def ask(**more):
        more |= {"by": "pmi", "convention": convention, **window(sides)}
        return corpus.collocates(node, **more) if node else corpus.pairs(**more)

    rivals = [row[:2] for row in ask(top=10)]
    scores, stays = {pair: [] for pair in rivals}, Counter()
    for units in resamples(39, 7):
        if node:
            table = span_tables(units, {node}, node, *sides)
        else:
            table = brute.tables(brute.window_counts(units, *sides), units, convention)
        pmi = {
            p: math.log2(o / (f1 * f2 / n)) for p, (o, f1, f2, n) in table.items() if p in rivals
        }
        stays.update(sorted(pmi, key=lambda p: (-pmi[p], -table[p][0], p))[:2])
        for pair in rivals:
            scores[pair].append(pmi.get(pair, -math.inf))
    rows = ask(top=2, stability=True, resamples=39, seed=7, significance=0.2)
    assert [row[:2] for row in rows] == rivals[:2]
    for row in rows:
        ends = [None if s == -math.inf else s for s in sorted(scores[row[:2]])[3::32]]
        assert [row.pmi_low, row.pmi_high] == pytest.approx(ends)
        assert row.stability == stays[row[:2]] / 39


PLANTED, SLOTS = 50, 1500


def planted(random):
    """A slot holds any word or, at a rate that varies by document and pair, `sK tK`."""
    rates = random.uniform(0.001, 0.009, PLANTED)
    pieces = [f"s{k} t{k}" for k in range(PLANTED)] + [
        f"{w}{k}" for w in "st" for k in range(PLANTED)
    ]
    chances = [*rates, *[(1 - rates.sum()) / (2 * PLANTED)] * (2 * PLANTED)]
    return " ".join(random.choice(pieces, SLOTS, p=chances))


def test_stability_tells_even_pairs_from_one_documents_and_its_interval_covers():
    # By the slot: a planted pair has 0.005, and a word 0.0075 alone, so 0.0125 in all.
    length, word = 1 + PLANTED * 0.005, 0.0125
    truth = math.log2((0.005 + 0.0075**2) * length / word**2)
    random = np.random.default_rng(1)
    texts = {f"{run}/{d}": planted(random) for run in range(4) for d in range(50)}
    with colldb.open(texts=texts | {"novel": "mr darcy " * 500}) as corpus:
        within = "document LIKE '0/%' OR document = 'novel'"
        rows = {r[:2]: r for r in corpus.pairs(subcorpus=within, stability=True, top=PLANTED + 2)}
        assert rows["s0", "t0"].stability == 1 and rows["s0", "t0"].ll_low > 0
        assert rows["mr", "darcy"].ll > rows["s0", "t0"].ll
        assert rows["mr", "darcy"].stability < 0.75 and rows["mr", "darcy"].ll_low is None
        covered = [
            row.pmi_low <= truth <= row.pmi_high
            for run in range(4)
            for row in corpus.pairs(
                subcorpus=f"document LIKE '{run}/%'", by="pmi", stability=True, top=PLANTED
            )
        ]
    assert len(covered) == 4 * PLANTED and 0.9 <= np.mean(covered) < 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"convention": "span"}, "one word's windows"),
        ({"convention": "cqpweb", "pattern": "X Y"}, "needs a window"),
        ({"stability": True, "by": "ll,pmi"}, "one measure"),
        ({"stability": True, "add_k": 1}, "raw counts"),
        ({"stability": True, "top": 10**6}, "at most"),
        ({"stability": True, "subcorpus": "document = 'd0'"}, "only one"),
        ({"seed": 3}, "is for stability=True"),
    ],
)
def test_refusals(corpus, options, message):
    with pytest.raises(UsageError, match=message):
        corpus.pairs(**options)


def test_imported_counts_have_no_documents(cli):
    write("c.csv", "word,collocate,f12\na,b,2\n")
    assert (
        "--min-docs needs running text"
        in cli("pairs c.csv --input-format counts --min-docs 2", 2).err
    )

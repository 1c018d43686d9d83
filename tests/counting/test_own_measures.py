import math

import duckdb
import pytest
from helpers import column, write

import colldb
from colldb import UsageError

TEXT = "strong tea and strong tea and weak tea or strong coffee and more tea"


@pytest.fixture(scope="module")
def corpus():
    with colldb.open(texts=[TEXT]) as opened:
        yield opened


def test_a_formula_ranks_filters_and_weighs(corpus):
    rows = corpus.pairs(by="my=f12 * f12 / (f1 * f2)", measures="pmi,b=pow(f12, 2)", min="my=0.3")
    wanted = {r[:2]: r.f12**2 / (r.f1 * r.f2) for r in corpus.pairs()}
    assert {r[:2]: r.my for r in rows} == {k: v for k, v in wanted.items() if v >= 0.3}
    assert column(rows, "my") == sorted(column(rows, "my"), reverse=True)
    assert all(row.b == row.f12**2 for row in rows)
    cells = corpus.matrix(right=1, weight="my=f12 * f12 / (f1 * f2)")
    assert {row[:2]: row.value for row in cells} == wanted


def test_a_formula_neither_overflows_nor_gives_infinity():
    write("big.csv", f"word,collocate,f12,f1,f2,n\na,b,{10**12},{10**13},{10**13},{10**15}\n")
    with colldb.open("big.csv", input_format="counts") as big:
        row = big.pairs(by='x=f1 * "f2" * N', measures="y=ln(f1 - f2),z=1 / (f1 - f2),s=len('n')")[
            0
        ]
    assert (row.x, row.y, row.z, row.s) == (pytest.approx(1e41), None, None, 1)


def test_a_one_way_formula_lists_both_orders(corpus):
    one_way, alike = (corpus.pairs(window=1, by=f"my={f}") for f in ("f12 / f1", "f1 + f2"))
    assert len(one_way) == 2 * len(alike)


@pytest.mark.slow
def test_a_stored_macro_is_a_measure_and_outlives_an_upgrade():
    colldb.load("a.duckdb", texts=[TEXT])
    with duckdb.connect("a.duckdb") as client:
        client.execute("CREATE MACRO surprise(f12, expected, k := 2) AS f12 - k * expected")
        client.execute("CREATE MACRO ochiai(o, r, c, total) AS o / sqrt(r * c)")
        client.execute("DELETE FROM settings WHERE name = 'sql_hash'")
    colldb.upgrade("a.duckdb")
    with colldb.open("a.duckdb") as corpus:
        for row in corpus.pairs(by="Surprise", measures="ochiai"):
            assert row.surprise == pytest.approx(row.f12 - 2 * row.expected)
            assert row.ochiai == pytest.approx(row.f12 / math.sqrt(row.f1 * row.f2))


@pytest.mark.parametrize(
    ("by", "message"),
    [
        ("my=f13", "f13"),
        ("my=sum(f12)", "aggregate"),
        ("my=f12; DROP TABLE terms", "one SQL expression"),
        ("my=word", "The measure my"),
        ("f12 / f1", "name and a formula"),
        ("pmi=f12", "is taken"),
        ("a b=f12", "needs a name"),
        ("a=f12,a=f1", "Two measures"),
        ("block_size", "no measure named"),
    ],
)
def test_a_bad_measure_is_explained(corpus, by, message):
    with pytest.raises(UsageError, match=message):
        corpus.pairs(by=by)


@pytest.mark.slow
def test_lrc_counts_its_candidates_before_any_filter(corpus):
    for ask in (corpus.pairs, lambda **more: corpus.collocates("tea", **more)):
        candidates = len(ask())
        row = ask(by="lrc_normal", significance=1, min_freq=2, stopwords=["or"])[0]
        direct = (
            f"lrc_normal({row.f12}, {row.f1}, {row.f2}, {row.n}, {candidates}, significance := 1)"
        )
        assert row.lrc_normal == corpus.sql(f"SELECT {direct}")[0][0]
    assert corpus.pairs(by="lrc").sql.startswith("-- lrc needs scipy")
    assert "lrc" not in corpus.pairs().sql


def test_every_measure_serves_every_command(corpus):
    names = {row.measure for row in colldb.measures()}
    for result in (
        corpus.pairs(measures="all"),
        corpus.collocates("tea", measures="all", add_k=1),
        corpus.sketch("tea", measures="all", min_freq=1),
    ):
        assert len(result) and names <= set(result.columns)
    assert len(corpus.matrix(weight="lrc")) == len(corpus.matrix())

"""Matrices and smoothing, against dense tables made by brute force."""

import math
from collections import Counter
from pathlib import Path

import brute
import numpy as np
import pytest
import scipy.io
from helpers import EXAMPLES, write
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk import FreqDist, SimpleGoodTuringProbDist

import colldb

TEXTS = st.lists(
    st.lists(st.sampled_from(["a", "ab", "b", "cb", "d"]), min_size=2, max_size=25),
    min_size=1,
    max_size=3,
)


def cells(matrix):
    return {(row.word, row.context): row.value for row in matrix}


def ppmi_alpha(table, shift=1):
    rows, columns = Counter(), Counter()
    for (word, context), count in table.items():
        rows[word] += count
        columns[context] += count
    raised = sum(total**0.75 for total in columns.values())
    return {
        (w, c): max(0, math.log2(count / rows[w] / (columns[c] ** 0.75 / raised) / shift))
        for (w, c), count in table.items()
    }


def filled(table, value):
    rows, columns = ({pair[side] for pair in table} for side in (0, 1))
    return {(w, c): value(table.get((w, c), 0)) for w in rows for c in columns}


@pytest.mark.slow
@settings(max_examples=8)
@given(TEXTS, st.integers(0, 3), st.integers(1, 3), st.sampled_from([0, 0.5, 2]), st.booleans())
def test_smoothed_scores_equal_a_dense_tables(texts, left, right, k, is_weighted):
    raw, table = brute.window_counts(texts, left, right), Counter()
    for d in range(1, 4):
        at = brute.window_counts(texts, d * (d <= left), d * (d <= right), d)
        table.update({pair: count / (d if is_weighted else 1) for pair, count in at.items()})
    wanted = ppmi_alpha(filled(table, lambda count: count + k) if k else table, shift=1.5)
    how = {"left": left, "right": right, "add_k": k, "distance_weighting": is_weighted}
    with colldb.open(texts=texts) as corpus:
        matrix = corpus.matrix(weight="ppmi_alpha", shift=1.5, **how)
        assert cells(matrix) == pytest.approx(wanted, abs=1e-9)
        ranked = corpus.pairs(by="ppmi_alpha", shift=1.5, self_pairs=True, **how)
        word = texts[0][0]
        for rows in (ranked, corpus.collocates(word, by="ppmi_alpha", shift=1.5, **how)):
            for row in rows:
                pair = row.word, row.collocate
                assert (row.f12, row.n) == (raw[pair], raw.total())
                assert row.ppmi_alpha == pytest.approx(wanted[pair], abs=1e-9)
        assert len(ranked) == len(raw)


@pytest.mark.slow
@settings(max_examples=5)
@given(TEXTS, st.sampled_from([0, 2]))
def test_a_wildcard_pools_the_cells_that_it_matches(texts, k):
    table = brute.window_counts(texts, 2, 2)
    table = filled(table, lambda count: count + k) if k else table
    pools = {"a*": {"a", "ab"}, "*b": {"ab", "b", "cb"}, "d|b": {"d", "b"}}

    def total(words=None, contexts=None):
        return sum(
            v for (w, c), v in table.items() if w in (words or [w]) and c in (contexts or [c])
        )

    wanted = {
        (r, c): math.log2(count * total() / total(pools[r]) / total(contexts=pools[c]))
        for r in pools
        for c in pools
        if (count := total(pools[r], pools[c]))
    }
    with colldb.open(texts=texts) as corpus:
        matrix = corpus.matrix(
            window=2, rows=list(pools), columns="a*, *b,d|b", weight="pmi", add_k=k
        )
        assert cells(matrix) == pytest.approx(wanted, abs=1e-9)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:SimpleGoodTuring")
@pytest.mark.parametrize("year", [1790, 1946])
def test_good_turing_agrees_with_nltk(sotu, year):
    how = {"subcorpus": f"year = {year}", "left": 0, "right": 1}
    raw = cells(sotu.matrix(**how))
    bins = len({w for w, _ in raw}) * len({c for _, c in raw})
    peer, n = SimpleGoodTuringProbDist(FreqDist(raw), bins=bins), sum(raw.values())
    matrix = sotu.matrix(good_turing=True, top_rows=40, top_columns=40, margins=True, **how)
    found = cells(matrix)
    assert found.pop(("Σ", "Σ")) == pytest.approx(n)
    contexts = {c for _, c in raw}
    assert found["the", "Σ"] == pytest.approx(n * sum(peer.prob(("the", c)) for c in contexts))
    inner = {pair: value for pair, value in found.items() if "Σ" not in pair}
    assert len(inner) == 1600
    assert inner == pytest.approx({pair: n * peer.prob(pair) for pair in inner})


def test_an_invalid_good_turing_fit_is_refused(cli):
    write("a.csv", "word,x,y\na,1,5\nb,5,6\nc,6,0\n")
    assert "fit is invalid" in cli("pairs a.csv --input-format matrix --good-turing", 2).err


@pytest.mark.slow
def test_add_k_keeps_the_top_of_the_full_ranking(sotu):
    for by in ("ll", "local_mi", "f12"):
        how = {"add_k": 0.5, "by": by, "subcorpus": "year < 1830"}
        assert list(sotu.pairs(top=20, **how)) == sotu.pairs(**how)[:20]


def test_term_document_weights_and_groups():
    for name, text in {"a": "x x y", "b": "x z z z", "c": "y w"}.items():
        write(f"d/{name}.txt", text)
    write("m.csv", "file,Kind\na.txt,p\nb.txt,q\nc.txt,p\n")
    with colldb.open("d", metadata="m.csv") as corpus:

        def one(weight, **how):
            how = {"contexts": "documents", "rows": "z", "columns": "b"} | how
            (value,) = cells(corpus.matrix(weight=weight, **how)).values()
            return value

        assert [one(w) for w in ("count", "relative", "probability")] == [3, 3 / 4, 3 / 9]
        assert one("tfidf") == pytest.approx((1 + math.log10(3)) * math.log10(3))
        assert one("tfidf", rows="x") == pytest.approx(math.log10(3 / 2))
        assert one("pmi") == pytest.approx(math.log2(3 * 9 / (3 * 4)))
        assert one("relative", contexts="kind", rows="y", columns="p") == 2 / 5
        view = corpus.sql("SELECT word, document AS context, tfidf AS value FROM term_documents")
        assert cells(view) == cells(corpus.matrix(contexts="documents", weight="tfidf"))


def test_the_grid_and_the_exports_hold_the_same_cells(cli):
    source = f"matrix {EXAMPLES / 'jurafsky-martin.csv'} --input-format matrix --weight ppmi"
    write("rows.txt", "digital\r\nnone\r\napricot\r\n", "utf-8-sig")
    done = cli(f"{source} --rows-file rows.txt --columns data,pinch")
    assert [line.split() for line in done.out.splitlines()[-3:]] == [
        ["digital", "0.00", "-"], ["none", "-", "-"], ["apricot", "-", "2.25"],
    ]  # fmt: skip
    assert "Not found: none" in done.err
    cli(f"{source} --transpose -o m.mtx")
    rows, columns = (Path(f"m.{s}.txt").read_text().split() for s in ("rows", "columns"))
    array = scipy.io.mmread("m.mtx").toarray()
    assert array[rows.index("data"), columns.index("information")] == pytest.approx(0.566103)
    with colldb.open(EXAMPLES / "jurafsky-martin.csv", input_format="matrix") as corpus:
        sparse, words, contexts = corpus.matrix(weight="ppmi").to_scipy()
    assert (words, contexts) == (columns, rows)
    np.testing.assert_allclose(sparse.toarray(), array.T)


@pytest.mark.slow
@pytest.mark.parametrize("extension", ["csv", "tsv", "xlsx"])
def test_a_grid_with_margins_reads_back(cli, demo_file, extension):
    chosen = "--contexts party --top-rows 5"
    cli(f"matrix {demo_file} {chosen} --margins -o m.{extension}")
    back = cli(f"matrix m.{extension} --input-format matrix --format csv").out
    assert back == cli(f"matrix {demo_file} {chosen} --format csv").out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--add-k 1 --format json", "--rows and --columns"),
        ("--format csv", ".parquet"),
        ("--weight tfidf", "--contexts documents"),
        ("--contexts documents --window 3", "--window"),
        ("--contexts partee", "party"),
        ("--rows a --top-rows 3", "one of"),
        ("--rows a|", "missing"),
        ("--shift 2", "ppmi"),
    ],
)
def test_refusals(cli, demo_file, options, message):
    assert message in cli(f"matrix {demo_file} {options}", code=2).err

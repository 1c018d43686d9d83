"""Cosines, dense vectors and plots, against NumPy and gensim."""

import shutil

import duckdb
import numpy as np
import pytest
from gensim.models import KeyedVectors
from helpers import EXAMPLES, SPEECHES, write

import colldb

NOVELS = f"{EXAMPLES / 'four-novels.csv'} --input-format matrix"


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors") / "c.duckdb"
    colldb.load(path, sorted(SPEECHES.glob("179*")))
    return path


@pytest.fixture
def small(loaded):
    with colldb.open(shutil.copy(loaded, "c.duckdb")) as corpus:
        yield corpus


def cosines(array):
    lengths = np.linalg.norm(array, axis=1, keepdims=True)
    unit = array / np.where(lengths, lengths, 1)
    return unit @ unit.T


@pytest.mark.parametrize("transpose", [False, True])
def test_similar_is_the_cosine_of_the_matrix(small, transpose):
    how = {"contexts": "documents", "transpose": True} if transpose else {"window": 2}
    sparse, rows, columns = small.matrix(weight="ppmi_alpha", **how).to_scipy()
    array, at = sparse.toarray(), 5
    nearest = small.similar(rows[at], transpose=transpose, min_word_freq=1)
    wanted = {
        word: c for word, c, has in zip(rows, cosines(array)[at], array.any(1), strict=True) if has
    }
    del wanted[rows[at]]
    assert {row.word: row.cosine for row in nearest} == pytest.approx(wanted, abs=1e-9)
    products = dict(zip(columns, array[at] * array[rows.index(nearest[0].word)], strict=True))
    shared = [products[context] for context in nearest[0].shared_contexts.split(", ")]
    assert shared == pytest.approx(sorted(products.values(), reverse=True)[: len(shared)])
    filtered = small.similar(rows[at], transpose=transpose, min_word_freq=9, top=3)
    assert [row.cosine for row in filtered] == pytest.approx([wanted[row.word] for row in filtered])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("dimensions", "weight", "power"), [(10, 0, 0), (10, 1, 0), (200, 0.5, 0), (10, 0, 0.2)]
)
def test_vectors_are_a_truncated_svd(small, dimensions, weight, power):
    sparse, rows, _ = small.matrix(weight="ppmi_alpha", window=2, min_word_freq=8).to_scipy()
    freq = {row.word: row.freq for row in small.words()}
    say = np.array([[freq[word]] for word in rows]) ** power
    say = say / say.mean()
    u, s, _ = np.linalg.svd(sparse.toarray() * say)
    wanted = u[:, :dimensions] * s[:dimensions] ** weight / say
    how = {"dimensions": dimensions, "singular_weight": weight, "min_word_freq": 8}
    how["frequency_weight"] = power
    array, words = small.vectors(**how).to_numpy()
    assert words == rows
    np.testing.assert_allclose(array @ array.T, wanted @ wanted.T, atol=1e-3 * s[0] ** (2 * weight))
    np.testing.assert_array_equal(array, small.vectors(**how).to_numpy()[0])


@pytest.mark.slow
def test_stored_vectors_serve_similar_and_sql_and_go_stale(small, cli):
    array, words = small.vectors(dimensions=20, min_word_freq=5, store=True).to_numpy()
    wanted = dict(zip(words, cosines(array)[words.index("war")], strict=True))
    nearest = {row.word: row.cosine for row in small.similar("War", dense=True)}
    assert nearest | {"war": 1} == pytest.approx(wanted, abs=1e-5)
    small.close()
    query = """SELECT a.word, array_cosine_similarity(a.vector, b.vector)
        FROM word_vectors a, word_vectors b WHERE b.word = 'war' AND NOT a.stale"""
    with duckdb.connect("c.duckdb", read_only=True) as bare:
        assert dict(bare.execute(query).fetchall()) == pytest.approx(wanted, abs=1e-5)
    cli("count c.duckdb w2 --window 2")
    assert "changed" not in cli("similar c.duckdb war --dense").err
    cli("plot map c.duckdb war --dense --top 8")
    cli(f"load c.duckdb {write('new.txt', 'more text')}")
    assert "changed" in cli("similar c.duckdb war --dense", code=2).err
    assert "stale" in cli("info c.duckdb").out
    cli("vectors c.duckdb --drop")
    assert "--store" in cli("similar c.duckdb war --dense", code=2).err


@pytest.mark.slow
@pytest.mark.parametrize("name", ["v.vec", "v.txt"])
def test_gensim_loads_words_that_hold_spaces(cli, name):
    write("a.csv", "word,x,y\nice cream,9,2\nice_cream,1,7\nthé,3,1\n")
    cli(f"vectors a.csv --input-format matrix --weight count --singular-weight 1 -o {name}")
    loaded = KeyedVectors.load_word2vec_format(name)
    assert loaded.index_to_key == ["ice__cream", "ice_cream", "thé"]
    assert loaded.similarity("ice_cream", "thé") == pytest.approx(10 / np.sqrt(500), abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "shown"),
    [
        (f"arrows {NOVELS} --columns quatrevingt-treize,madame-bovary", "amour (19, 94)"),
        (f"heatmap {NOVELS} --transpose", "196"),
        ("map c.duckdb war --top 6", "Neighbours of war"),
        ("bars c.duckdb United --top 3", "states"),
        ("network c.duckdb united --top 2 --stopwords en", "states"),
        ("network c.duckdb --stopwords en", "public"),
        ("scatter c.duckdb --min-freq 5 --stopwords en", "united states"),
    ],
    ids=lambda value: value.split()[0],
)
def test_plots_show_the_results(small, cli, line, shown, tmp_path):
    cli(f"plot {line} -o p.svg")
    assert f">{shown}<" in (tmp_path / "p.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [("bars c.duckdb wur", "Did you mean"), ("bars c.duckdb --rows a", "does not apply")],
)
def test_plots_say_what_is_wrong(small, cli, line, message):
    assert message in cli(f"plot {line}", code=2).err

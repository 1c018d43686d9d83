"""Every window and convention against a brute-force count, across batch and block edges."""

import random
import tempfile
from pathlib import Path

import brute
import pytest
from helpers import EFFORT, SPEECHES, small_batches, tables, write
from hypothesis import example, given, settings
from hypothesis import strategies as st
from nltk.collocations import BigramCollocationFinder
from nltk.metrics import BigramAssocMeasures

import colldb

pytestmark = pytest.mark.slow

WORDS = ["tea", "Tea", "TEA", "cup", "of", "été", "Été", "x1", "rare"]
# Around the edges of the 128-token blocks.
LENGTHS = st.sampled_from([0, 1, 2, 7, 99, 127, 128, 129, 130, 255, 256, 257, 400])
SIDES = st.sampled_from([0, 0, 1, 1, 2, 5, 19, 100])


def corpus_of(lengths, seed):
    """Each document's text, and the corpus as units of each kind."""
    chance = random.Random(seed)
    texts, units = [], {"document": [], "sentence": [], "phrase": []}
    for length in lengths:
        text, opening, rarely = "", list(units), chance.choice([3, 30, 300])
        for _ in range(length):
            word = chance.choices(WORDS, [9, 3, 1, 9, 9, 3, 1, 2, 0.2])[0]
            for kind, found in units.items():
                if kind in opening:
                    found.append([])
                found[-1].append(word)
            gap = chance.choices([" ", " , ", " .\n"], [rarely, 1, 1])[0]
            opening = {" ": [], " , ": ["phrase"], " .\n": ["phrase", "sentence"]}[gap]
            text += word + gap
        texts.append(text)
    return texts, units


@settings(max_examples=8 * EFFORT)
@given(
    lengths=st.lists(LENGTHS, min_size=1, max_size=4),
    seed=st.integers(0, 1000),
    window=st.tuples(SIDES, SIDES, st.sampled_from([1, 1, 2, 4])).filter(
        lambda w: max(w[:2]) >= w[2]
    ),
    within=st.sampled_from(["document", "document", "sentence", "phrase"]),
    layer=st.sampled_from(["word", "form"]),
    convention=st.sampled_from(["matrix", "matrix", "tokens"]),
    batch=st.sampled_from([150, 700, 10**6]),
    input_format=st.sampled_from(["text", "tokens"]),
)
@example([257, 128, 0, 129], 1, (100, 100, 1), "document", "word", "matrix", 150, "text")
@example([400, 256], 2, (100, 19, 4), "sentence", "form", "matrix", 700, "tokens")
@example([129, 1, 255], 3, (0, 1, 1), "document", "word", "tokens", 150, "text")
@example([130, 257], 4, (5, 0, 2), "phrase", "word", "matrix", 10**6, "text")
def test_windows(lengths, seed, window, within, layer, convention, batch, input_format):
    texts, all_units = corpus_of(lengths, seed)
    units = [[w if layer == "form" else w.lower() for w in unit] for unit in all_units[within]]
    wanted = brute.tables(brute.window_counts(units, *window), units, convention)
    left, right, min_distance = window
    options = {"left": left, "right": right, "min_distance": min_distance}
    options |= {"within": within, "layer": layer, "convention": convention}
    in_sql = (
        f"left_span := {left}, right_span := {right}, min_distance := {min_distance}, "
        f"within := '{within}', layer := '{layer}', convention := '{convention}'"
    )
    folder = Path(tempfile.mkdtemp(dir="."))
    files = [write(folder / f"{i}.txt", text) for i, text in enumerate(texts)]
    with small_batches(batch):
        colldb.load(folder / "c.duckdb", files, input_format=input_format)
    colldb.count(folder / "c.duckdb", "c", **options)

    listed = {k: v for k, v in wanted.items() if left != right or k[0] <= k[1]}
    with colldb.open(folder / "c.duckdb") as corpus:
        assert tables(corpus.pairs(self_pairs=True, **options)) == listed
        assert tables(corpus.pairs(self_pairs=True, counts="c")) == listed
        assert tables(corpus.pairs(self_pairs=True, by="ppmi_alpha", **options)) == wanted
        assert tables(corpus.sql(f"FROM pairs({in_sql})")) == wanted
        assert tables(corpus.sql("FROM associations WHERE counts = 'c'")) == wanted
        for node in ("rare", "Tea"):
            row = {
                k: v
                for k, v in wanted.items()
                if k[0] == (node if layer == "form" else node.lower())
            }
            assert tables(corpus.collocates(node, **options)) == row
            assert tables(corpus.collocates(node, counts="c")) == row
        assert tables(corpus.sql(f"FROM collocates('Tea', {in_sql})")) == row
        places = corpus.sql("SELECT form FROM tokens ORDER BY document, position")
        assert [token.form for token in places] == [w for d in all_units["document"] for w in d]
        sentences = corpus.sql(
            "SELECT count(*) FROM tokens GROUP BY document, sentence ORDER BY document, sentence"
        )
        assert [size for (size,) in sentences] == list(map(len, all_units["sentence"]))


def test_a_list_of_documents_is_a_corpus_of_its_own():
    texts, units = corpus_of([300, 200, 129], 5)
    for number, text in enumerate(texts):
        write(f"d/{number}.txt", text)
    chosen = [[word.lower() for word in units["document"][i]] for i in (0, 2)]
    with colldb.open("d") as corpus:
        found = corpus.sql("FROM pairs(left_span := 3, documents := ['0.txt', '2.txt'])")
        assert tables(found) == brute.tables(brute.window_counts(chosen, 3, 0))


def test_adjacent_scores_equal_nltk_on_real_text():
    text = (SPEECHES / "1862-Lincoln-1.txt").read_text("utf-8")
    tokens = [word for word in text.lower().split() if word.isalpha()]
    finder = BigramCollocationFinder.from_words(tokens)
    with colldb.open(write("a.txt", " ".join(tokens)), input_format="tokens") as corpus:
        rows = list(corpus.pairs(convention="tokens", measures="pmi"))
    assert len(rows) > 5000
    pmi = dict(finder.score_ngrams(BigramAssocMeasures.pmi))
    ll = dict(finder.score_ngrams(BigramAssocMeasures.likelihood_ratio))
    assert {row[:2]: row.pmi for row in rows} == pytest.approx(pmi, abs=1e-9)
    assert {row[:2]: abs(row.ll) for row in rows} == pytest.approx(ll, abs=1e-6)

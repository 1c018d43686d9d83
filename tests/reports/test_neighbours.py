"""The words that `similar` offers by default, against counts of the texts."""

import random
from collections import Counter

import pytest
from helpers import column

import colldb


@pytest.fixture(scope="module")
def texts():
    chance, words = random.Random(1), [f"w{n}" for n in range(130)]
    texts = [" ".join(chance.choices(words, k=200)) + " a b node c d" for _ in range(20)]
    return [
        texts[0] + " a b name c d" * 9,
        *(text + f" a b rare{n} c d" for n, text in enumerate(texts[1:])),
    ]


@pytest.mark.parametrize("dense", [False, True])
def test_rare_words_and_one_texts_words_are_left_out(texts, dense, tmp_path):
    freq = Counter(" ".join(texts).split())
    assert int(freq.total() ** (1 / 3) / 5) == 3
    colldb.load(tmp_path / "c.duckdb", texts=texts)
    with colldb.open(tmp_path / "c.duckdb") as corpus:
        if dense:
            corpus.vectors(dimensions=20, store=True)
        usual, every = (corpus.similar("node", dense=dense, min_word_freq=n) for n in (None, 1))
        cosines = dict(zip(column(every, "word"), column(every, "cosine"), strict=True))
        assert {"name", "rare0"} < cosines.keys()
        kept = {
            word: cosine for word, cosine in cosines.items() if freq[word] >= 3 and word != "name"
        }
        assert dict(zip(column(usual, "word"), column(usual, "cosine"), strict=True)) == kept
        assert "under 3 times or in under 3 documents" in usual.caption
        assert "without" not in every.caption
        assert len(corpus.similar("rare0", dense=dense))


def test_a_small_corpus_keeps_its_words():
    with colldb.open(texts=["a b node c d. " * 400 + "a b rare c d"]) as corpus:
        assert "rare" in column(corpus.similar("node"), "word")

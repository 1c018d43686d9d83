"""`words` by tag and by query, the hint at a lemma, and the stop lists in SQL."""

import random
from collections import Counter
from contextlib import chdir
from itertools import pairwise

import pytest
from helpers import ROOT, in_old_duckdb, write

import colldb

pytestmark = pytest.mark.slow

LEXICON = [
    ("kindness", "kindness", "NOUN"),
    ("witness", "witness", "NOUN"),
    ("witness", "witness", "VERB"),
    ("went", "go", "VERB"),
    ("go", "go", "VERB"),
    ("kind", "kind", "ADJ"),
    ("kind", "kind", "NOUN"),
    ("other", "other", "ADJ"),
]
DOCUMENTS = [random.Random(size).choices(LEXICON, k=size) for size in (200, 3, 130)]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    def lines(tokens):
        row = "{}\t{}\t{}\t{}\t_\t_\t0\troot\t_\t_\n"
        return "".join(row.format(at, *token) for at, token in enumerate(tokens, 1))

    with chdir(folder := tmp_path_factory.mktemp("lists")):
        colldb.load("c.duckdb", [write(f"{i}.conllu", lines(d)) for i, d in enumerate(DOCUMENTS)])
    return folder / "c.duckdb"


@pytest.fixture(scope="module")
def corpus(path):
    with colldb.open(path) as opened:
        yield opened


@pytest.mark.parametrize(
    ("options", "found"),
    [
        ({"pos": "ADJ"}, lambda d: [w for w, _, tag in d if tag == "ADJ"]),
        ({"pos": "VERB", "layer": "lemma"}, lambda d: [w for _, w, tag in d if tag == "VERB"]),
        ({"query": "*ness"}, lambda d: [w for w, _, _ in d if w.endswith("ness")]),
        (
            {"query": "*ness", "pos": "NOUN"},
            lambda d: [w for w, _, tag in d if w.endswith("ness") and tag == "NOUN"],
        ),
        (
            {"query": '[pos="ADJ"] [lemma="go"]', "cql": True, "stopwords": ["other"]},
            lambda d: [
                f"kind {b[0]}" for a, b in pairwise(d) if a[1:] == ("kind", "ADJ") and b[1] == "go"
            ],
        ),
    ],
)
def test_lists_equal_brute_force(corpus, options, found):
    freq = Counter(word for tokens in DOCUMENTS for word in found(tokens))
    docs = Counter(word for tokens in DOCUMENTS for word in set(found(tokens)))
    size = sum(map(len, DOCUMENTS))
    assert len(freq) == 2
    assert [tuple(row) for row in corpus.words(**options)] == [
        (word, freq[word], pytest.approx(1e6 * freq[word] / size), docs[word])
        for word in sorted(freq, key=lambda word: (-freq[word], word))
    ]


def test_an_empty_list_says_why(corpus):
    assert "none is made of the parts of speech" in corpus.words(query="go", pos="ADJ").hints[0]
    assert "No word of this corpus fits" in corpus.words(query="*ship").hints[0]
    with pytest.raises(colldb.UsageError, match="rows"):
        corpus.words(query="go", rows="go")


def test_the_caption_and_a_refusal_speak_of_tags(corpus):
    assert corpus.words(pos="ADJ,NOUN").caption.startswith("Words tagged ADJ|NOUN: ")
    assert corpus.words(query="*ness", pos="NOUN").caption.startswith("*ness tagged NOUN: ")
    with colldb.open(texts=["kind words"]) as plain, pytest.raises(colldb.UsageError) as raised:
        plain.words(pos="ADJ")
    assert "no tags" in str(raised.value)
    assert "slash" not in str(raised.value)


def test_a_form_hints_at_its_lemma(corpus):
    hits = sum(lemma == "go" for tokens in DOCUMENTS for _, lemma, _ in tokens)
    for result in (
        *(ask("went") for ask in (corpus.kwic, corpus.hits, corpus.collocates)),
        corpus.collocates("went", min_freq=9999),
        corpus.sketch("went", layer="word"),
        corpus.words(query="went"),
        corpus.ngrams(containing="went"),
    ):
        assert f"went is a form of go, which has {hits} hits" in result.hints[-1]
    assert f"further forms, and {hits} hits" in corpus.kwic("go").hints[0]
    assert not corpus.kwic("kindness").hints
    assert not corpus.kwic("go", layer="lemma").hints


def test_the_stop_lists_are_a_table(corpus):
    files = (ROOT / "colldb/text/function_words").glob("*.txt")
    listed = [(file.stem, word) for file in files for word in file.read_text("utf-8").split()]
    assert sorted(map(tuple, corpus.sql("FROM stop_lists"))) == sorted(listed)
    kept = "FROM words WHERE word NOT IN (SELECT word FROM stop_lists WHERE lang = 'en')"
    assert {row.word for row in corpus.sql(kept)} == {r.word for r in corpus.words(stopwords="en")}


def test_the_stop_lists_need_no_colldb(path):
    script = """
import duckdb, sys
query = "SELECT lang FROM stop_lists WHERE word = 'jusqu'''"
print(*duckdb.connect(sys.argv[1], read_only=True).execute(query).fetchone())
"""
    assert in_old_duckdb(script, write("c.duckdb", path.read_bytes())).strip() == "fr"

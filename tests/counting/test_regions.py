"""Counts in regions are those of the same regions loaded as documents."""

from collections import Counter

import pytest
import regional
from helpers import column, small_batches, tables
from hypothesis import given, settings
from hypothesis import strategies as st

import colldb
from colldb import UsageError

DOCUMENTS = regional.documents(5)
QUESTIONS = {
    "pairs": lambda c, **o: c.pairs(window=3, **o),
    "wide": lambda c, **o: c.pairs(left=100, right=7, distance_weighting=True, digits=9, **o),
    "collocates": lambda c, **o: c.collocates("a b", window=60, **o),
    "pattern": lambda c, **o: c.pairs(pattern="X * Y", **o),
    "segments": lambda c, **o: c.collocates("a", segment="document", **o),
    "sentences": lambda c, **o: c.pairs(segment="sentence", **o),
    "ngrams": lambda c, **o: c.ngrams(length="2-4", containing="a", select="ngram,freq", **o),
    "words": lambda c, **o: c.words(select="word,freq,per_million", **o),
    "hits": lambda c, **o: c.hits("a *", group="match,L1", select="match,L1,freq", **o),
    "near": lambda c, **o: c.kwic("a", near="b", window=9, select="match,hits", **o),
}
CONDITIONS = {
    "turn.speaker <> 'bob'": (
        ["turn"],
        lambda d, at: d.value(at, "turn", "speaker") in ("ann", "cy"),
    ),
    "u.age > 18 OR x.type = 'p'": (
        ["turn", "x"],
        lambda d, at: d.value(at, "turn", "age") == "70" or d.value(at, "x", "type") == "p",
    ),
    "turn IS NULL": (["turn"], lambda d, at: d.value(at, "turn", "speaker") is None),
}


def opened(documents):
    return colldb.open(texts=[document.text for document in documents])


def apart(documents, kinds, passes):
    return colldb.open(texts=[" ".join(p) for d in documents for p in d.pieces(kinds, passes)])


@pytest.fixture(scope="module")
def corpus():
    with small_batches(900), opened(DOCUMENTS) as made:
        yield made


@pytest.fixture(scope="module")
def of_adults():
    with apart(DOCUMENTS, *CONDITIONS["u.age > 18 OR x.type = 'p'"]) as made:
        yield made


def test_the_view_has_each_region_and_the_text_no_mark(corpus):
    rows = corpus.sql("SELECT kind, position - 1, position - 1 + length, attributes FROM regions")
    found = Counter((*row[:3], str(dict(row[3]))) for row in rows if row[0] != "s")
    assert found == Counter((*r[:3], str(r.attributes)) for d in DOCUMENTS for r in d.regions)
    assert corpus.context("text#2", length=3)[0].match == " ".join(DOCUMENTS[1].words)


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_subcorpus_of_regions_counts_as_documents_do(corpus, of_adults, name):
    found = QUESTIONS[name](corpus, subcorpus="u.age > 18 OR x.type = 'p'")
    assert list(found) == list(QUESTIONS[name](of_adults)) != []


@pytest.mark.slow
@settings(max_examples=6)
@given(st.integers(0, 1000), st.sampled_from(list(CONDITIONS)), st.sampled_from([1, 4, 100]))
def test_any_regions_count_as_documents_do(seed, condition, window):
    documents = regional.documents(seed)
    with opened(documents) as whole, apart(documents, *CONDITIONS[condition]) as pieces:
        for ask in (lambda c, **o: c.pairs(**o), lambda c, **o: c.collocates("a", **o)):
            found = ask(whole, window=window, subcorpus=condition)
            assert tables(found) == tables(ask(pieces, window=window))


def test_within_and_segment_take_a_kind(corpus):
    with apart(DOCUMENTS, ["turn"], lambda d, at: True) as pieces:
        assert tables(corpus.pairs(window=5, within="turn")) == tables(pieces.pairs(window=5))
    with apart(DOCUMENTS, ["turn"], lambda d, at: d.value(at, "turn", "speaker")) as turns:
        for ask in (lambda c, **o: c.pairs(**o), lambda c, **o: c.collocates("a", **o)):
            assert tables(ask(corpus, segment="sp")) == tables(ask(turns, segment="document"))


def test_the_macros_take_a_set_of_regions(corpus):
    chosen = "WITH said AS (FROM regions WHERE attributes['speaker'] <> 'bob') FROM "
    asked = {"subcorpus": "turn.speaker <> 'bob'"}
    for query, expected in (
        ("pairs(regions := 'said')", corpus.pairs(**asked)),
        ("collocates('a', regions := 'said')", corpus.collocates("a", **asked)),
        (
            "collocates('a', segment := 'document', regions := 'said')",
            corpus.collocates("a", segment="document", **asked),
        ),
    ):
        assert tables(corpus.sql(chosen + query)) == tables(expected)


def test_an_attribute_groups_hits_words_lines_and_contexts(corpus):
    tokens = [
        (n, d.value(at, "x", "type"), word, d.words[at : at + 2])
        for n, d in enumerate(DOCUMENTS)
        for at, word in enumerate(d.words)
    ]
    sizes = Counter(value for _, value, *_ in tokens)
    pairs = [(n, value) for n, value, _, two in tokens if two == ["a", "b"]]
    for value, freq, docs, rate in corpus.hits("a b", group="x.type"):
        own = [n for n, other in pairs if other == value]
        assert (freq, docs, rate) == pytest.approx(
            (len(own), len(set(own)), 1e6 * len(own) / sizes[value])
        )
    assert column(corpus.kwic("a b", show="x.type"), "x.type") == [value for _, value in pairs]
    counts = Counter((word, value) for _, value, word, _ in tokens if value)
    assert {(r.word, r.bin): r.freq for r in corpus.words(across="x.type")} == counts
    cells = corpus.matrix(contexts="x.type", columns="p,q")
    assert {(r.word, r.context): r.value for r in cells} == counts


def test_sides_of_turns_have_the_counts_of_their_subcorpora(corpus):
    a, b = "turn.speaker = 'ann'", "turn.speaker = 'bob'"
    (row,) = corpus.compare("a", a=a, b=b, collocates="b")
    for side, condition in (("a", a), ("b", b)):
        expected = tables(corpus.collocates("a", subcorpus=condition))["a", "b"]
        assert tuple(row[f"{name}_{side}"] for name in ("f12", "f1", "f2", "n")) == expected
    bins = corpus.compare("a", across="turn.speaker", collocates="b")
    assert [r.f12_a for r in bins[:2]] == [row.f12_a, row.f12_b]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"subcorpus": "quote.type = 'a'"}, "no kind of region named 'quote'.*turn"),
        ({"subcorpus": "turn.sex = 'F'"}, "no attribute of turn named 'sex'.*speaker"),
        ({"subcorpus": "speaker = 'ann'"}, "Write turn.speaker"),
        ({"within": "page"}, "no kind of region named 'page'.*sentence.*turn"),
        ({"subcorpus": "turn.age > 'old'"}, "turn.age"),
    ],
)
def test_what_the_corpus_lacks_is_named(corpus, options, message):
    with pytest.raises(UsageError, match=message):
        list(corpus.pairs(**options))


@pytest.mark.slow
def test_changes_and_stored_counts_and_merged_layers_follow_regions():
    texts = {f"d{n}": document.text for n, document in enumerate(DOCUMENTS)}
    asked = {"subcorpus": "turn.speaker = 'ann'", "window": 2}
    colldb.load("grown.duckdb", texts={name: texts[name] for name in ("d0", "d1")})
    colldb.count("grown.duckdb", "ann", **asked)
    colldb.merge("grown.duckdb", "m", expressions=["a b"], within="turn")
    colldb.load("grown.duckdb", texts={name: texts[name] for name in ("d2", "d3")})
    colldb.remove("grown.duckdb", ["d1"])
    kept = [DOCUMENTS[0], *DOCUMENTS[2:]]
    with colldb.open("grown.duckdb") as grown, opened(kept) as fresh:
        listed = "SELECT * EXCLUDE (document) FROM regions ORDER BY ALL"
        assert list(grown.sql(listed)) == list(fresh.sql(listed))
        assert tables(grown.pairs(counts="ann")) == tables(fresh.pairs(**asked))
        turns = [
            p
            for d in kept
            for p in d.pieces(["turn"], lambda d, at: d.value(at, "turn", "speaker") == "ann")
        ]
        merged = Counter(" ".join(" ".join(turn).replace("a b", "a_b") for turn in turns).split())
        found = grown.words(layer="m", subcorpus=asked["subcorpus"])
        assert {row.word.replace(" ", "_"): row.freq for row in found} == merged

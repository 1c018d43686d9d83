"""The ways that only a large corpus takes, forced on small ones, give what the plain ways give."""

import random
import tempfile
from collections import Counter
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import brute
import duckdb
import pytest
from helpers import EFFORT, check_index, in_old_duckdb, tables
from hypothesis import given, settings
from hypothesis import strategies as st

import colldb
from colldb.counting import nodes, partitions
from colldb.query import excerpts, search
from colldb.runtime import progress
from colldb.store import documents, index

pytestmark = pytest.mark.slow

SIZES = (1, 0, 127, 128, 129, 700, 3, 256, 2500, 40)
TAGS = {"a": "DET", "b": "NOUN", "rare": "ADJ"}


@pytest.fixture(scope="module")
def texts():
    """Sentences of words. The rare one stands at the edges of blocks and documents too."""
    draw, made = random.Random(1), {}
    for number, size in enumerate(SIZES):
        words = draw.choices([*"abcdefg", "rare"], [30, 20, 10, 5, 5, 5, 5, 0.3], k=size)
        for place in {0, 127, 128, 384, size - 1} & set(range(size)) if number % 3 else ():
            words[place] = "rare"
        cuts = sorted({0, size, *draw.sample(range(size), size // 20)})
        made[f"d{number}"] = [words[start:end] for start, end in pairwise(cuts)]
    return made


def as_conllu(texts):
    lines = []
    for name, sentences in texts.items():
        lines += [f"# newdoc id = {name}"] if sentences else []
        for sentence in sentences:
            for place, word in enumerate(sentence, 1):
                tag = TAGS.get(word, "VERB")
                lines.append(f"{place}\t{word}\t{word}\t{tag}\t{tag}\t_\t{place - 1}\tdep\t_\t_")
            lines.append("")
    return "\n".join(lines) + "\n"


@pytest.fixture(scope="module")
def path(texts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    (folder / "t.conllu").write_text(as_conllu(texts))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(index, "BLOCK_INDEX_FROM_TOKENS", 0)
        patch.setattr(documents, "BLOCKS_AT_ONCE", 7)
        patch.setattr(documents, "_BLOCKS_A_SCAN", 3)
        colldb.load(folder / "c.duckdb", folder / "t.conllu")
    colldb.merge(folder / "c.duckdb", "units", top=2)
    return folder / "c.duckdb"


@pytest.fixture(scope="module")
def corpus(path):
    with colldb.open(path) as opened:
        yield opened


def units(texts, within):
    if within == "sentence":
        return [sentence for sentences in texts.values() for sentence in sentences]
    return [[word for sentence in sentences for word in sentence] for sentences in texts.values()]


@contextmanager
def stages():
    """Each label that was shown, with its total and how much of it was done."""
    shown = []

    @contextmanager
    def display(label, total):
        amounts = []
        yield amounts.append
        shown.append((label, total, sum(amounts)))

    before = progress.display.set(display)
    try:
        yield shown
    finally:
        progress.display.reset(before)


@contextmanager
def in_parts(size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(partitions, "LEAST_AT_ONCE", size)
        patch.setattr(partitions, "MOST_AT_ONCE", size)
        with stages() as shown, progress.task("Test"):
            yield shown


@contextmanager
def by_excerpts():
    """Gives the excerpts that were read."""
    made = []

    def recorded(*arguments):
        made.extend(found := excerpts.excerpts(*arguments))
        return found

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "INDEX_FROM_TOKENS", 0)
        patch.setattr(search, "most_places", lambda *_: 10**6)
        patch.setattr(search, "excerpts", recorded)
        patch.setattr(excerpts, "_BLOCKS_AT_ONCE", 9)
        yield made


def rows(result):
    return [tuple(row) for row in result]


@settings(max_examples=4 * EFFORT)
@given(
    left=st.sampled_from([0, 2, 100]),
    right=st.sampled_from([1, 2, 100]),
    within=st.sampled_from(["document", "sentence"]),
    parts=st.integers(2, 5),
)
def test_counts_in_parts_are_exact(corpus, texts, left, right, within, parts):
    each = right if left == right else left + right
    with in_parts(sum(SIZES) * each // parts) as shown:
        found = tables(
            corpus.pairs(left=left, right=right, within=within, by="delta_p", self_pairs=True)
        )
    assert found == brute.tables(brute.window_counts(units(texts, within), left, right))
    assert [label for label, *_ in shown[:2]] == ["Counting pairs", "Adding up"]
    assert all(done == total >= parts for _, total, done in shown[:2])


@pytest.mark.parametrize(
    "options",
    [
        {"window": 3, "subcorpus": "tokens IN (129, 2500)", "top": 5},
        {"min_word_freq": 300},
        {"window": 2, "pos": "NOUN"},
        {"layer": "units", "window": 2},
        {"layer": "xpos", "by": "lrc"},
    ],
)
def test_parts_serve_every_stream_and_print_as_one_query(corpus, options):
    plain = corpus.pairs(**options)
    wanted = rows(plain)
    with in_parts(1500) as shown:
        result = corpus.pairs(**options)
        assert rows(result) == wanted != []
    assert "Adding up" in [label for label, *_ in shown]
    assert rows(corpus.sql(result.sql)) == wanted


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_stored_count_in_parts_and_a_full_disk(texts, monkeypatch):
    plain = units(texts, "document")
    colldb.load("c.duckdb", texts=[" ".join(words) for words in plain])
    with in_parts(5000):
        colldb.count("c.duckdb", "w", window=4)
        monkeypatch.setattr(tempfile, "TemporaryFile", lambda: Path("/dev/full").open("w+b"))  # noqa: SIM115
        with pytest.raises(colldb.ColldbError, match="TMPDIR"):
            colldb.count("c.duckdb", "w", window=5)
    with colldb.open("c.duckdb") as corpus:
        found = tables(corpus.pairs(counts="w", by="delta_p", self_pairs=True))
    assert found == brute.tables(brute.window_counts(plain, 4, 4))


@settings(max_examples=6 * EFFORT)
@given(
    left=st.sampled_from([0, 1, 5, 100]),
    right=st.sampled_from([1, 5, 100]),
    within=st.sampled_from(["document", "sentence"]),
)
def test_collocates_from_excerpts_are_exact(corpus, texts, left, right, within):
    with by_excerpts() as read:
        found = tables(corpus.collocates("rare", left=left, right=right, within=within))
    wanted = brute.tables(brute.window_counts(units(texts, within), left, right))
    assert found == {pair: table for pair, table in wanted.items() if pair[0] == "rare"}
    assert 0 < sum(map(len, read)) < sum(SIZES)


@settings(max_examples=6 * EFFORT)
@given(
    left=st.sampled_from([0, 1, 5, 100]),
    right=st.sampled_from([1, 5, 100]),
    within=st.sampled_from(["document", "sentence"]),
)
def test_collocates_of_a_frequent_word_are_exact(corpus, texts, left, right, within):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nodes, "_MOST_FOR_NARROWING", 0)
        found = tables(corpus.collocates("a", left=left, right=right, within=within))
    wanted = brute.tables(brute.window_counts(units(texts, within), left, right))
    assert found == {pair: table for pair, table in wanted.items() if pair[0] == "a"}


@pytest.mark.parametrize("options", [{"pos": "NOUN"}, {"min_distance": 2}, {"layer": "units"}])
def test_a_frequent_phrase_is_counted_as_a_rare_one(corpus, options, monkeypatch):
    wanted = rows(corpus.collocates("b c", **options))
    monkeypatch.setattr(nodes, "_MOST_FOR_NARROWING", 0)
    assert rows(corpus.collocates("b c", **options)) == wanted != []


@pytest.mark.parametrize(
    ("command", "query", "options", "is_served"),
    [
        ("collocates", "a rare", {}, True),
        ("collocates", ["rare", "g g", "absent"], {"dispersion": True}, True),
        ("collocates", "rare", {"pos": "NOUN", "subcorpus": "tokens > 128"}, True),
        ("collocates", "rare", {"convention": "span", "window": 70}, True),
        ("collocates", "rare", {"layer": "units"}, True),
        ("collocates", '"a" []{0,90} "rare" [pos="NOUN"]?', {"cql": True}, True),
        ("hits", "a rare", {}, True),
        ("hits", "rare|g a", {"group": "match,L3,R100,match.pos", "within": "sentence"}, True),
        ("hits", 'x:"rare" [] y:"a"', {"cql": True, "group": "x,y.pos,document"}, True),
        ("hits", "rare", {"layer": "units", "group": "R1"}, True),
        ("kwic", "rare", {"sort": "left"}, True),
        ("kwic", '<s> [] "rare"', {"cql": True}, True),
        ("kwic", "rare", {"near": "g"}, False),
        ("kwic", "rare", {"sentence": True}, False),
        ("kwic", '"rare" []* "g"', {"cql": True}, False),
    ],
)
def test_excerpts_give_what_batches_give(corpus, command, query, options, is_served):
    wanted = rows(getattr(corpus, command)(query, **options))
    with by_excerpts() as read:
        assert rows(getattr(corpus, command)(query, **options)) == wanted != []
    assert bool(read) == is_served


def test_words_that_were_counted_in_parts(corpus, texts):
    wanted = Counter(word for words in units(texts, "document") for word in words)
    assert {row.word: row.freq for row in corpus.words()} == wanted


def test_a_file_with_an_index_of_blocks_still_changes(monkeypatch):
    monkeypatch.setattr(index, "BLOCK_INDEX_FROM_TOKENS", 300)
    colldb.load("c.duckdb", texts={"a": "strong tea " * 100, "b": "weak coffee " * 100})
    colldb.load("c.duckdb", texts={"b": "black tea " * 70, "c": "tea time"}, replace=True)
    colldb.remove("c.duckdb", ["a"])
    with colldb.open("c.duckdb") as corpus, by_excerpts():
        check_index(corpus)
        assert {r.collocate: r.f12 for r in corpus.collocates("tea", left=1)} == {"black": 70}
    fetch = "SELECT sum(len(words)) FROM blocks WHERE block_id IN (1, 3, 5, 7, 9)"  # not all
    with duckdb.connect("c.duckdb", read_only=True) as connection:
        assert "Index Scan" in connection.execute(f"EXPLAIN ANALYZE {fetch}").fetchall()[0][1]
    script = f"import duckdb; c = duckdb.connect('c.duckdb'); print(c.sql({fetch!r}).fetchall())"
    assert in_old_duckdb(script).strip() == "[(130,)]"

"""`--segment`, against sets of words, in sentences and documents that run over blocks' edges."""

import json
import math
import random
from collections import Counter
from contextlib import chdir
from itertools import pairwise, permutations

import pytest
from helpers import in_old_duckdb, tables, write
from shown_sql import in_new_duckdb

import colldb

pytestmark = pytest.mark.slow

UNITS = ("sentence", "document")
WORDS = [a + b for a in "bcdfg" for b in "aeiou"]


def _documents():
    """Each is a list of sentences, and a token is a word and its tag."""
    draw = random.Random(13)
    shapes = [[127, 1, 1, 5], [128, 3], [129, 127, 2], [3, 300, 4], [1], [2, 2], [256]]
    shapes += [[draw.randint(1, 9) for _ in range(draw.randint(1, 40))] for _ in range(6)]

    def sentence(size):
        words = draw.choices(draw.sample(WORDS, 5), k=size)
        words[-1] = draw.choice(WORDS)  # one that the sentence has only at its end
        return [(word, draw.choice(["NOUN", "VERB", "ADJ"])) for word in words]

    return {f"d{i:02}.conllu": [*map(sentence, sizes)] for i, sizes in enumerate(shapes)}


DOCUMENTS = _documents()


def written(names):
    def lines(sentence):
        return "".join(
            f"{i}\t{word}\t{word[0]}\t{tag}\t_\t_\t{i - 1}\t{'obj' if i > 1 else 'root'}\t_\t_\n"
            for i, (word, tag) in enumerate(sentence, 1)
        )

    return [write(name, "\n".join(map(lines, DOCUMENTS[name])) + "\n") for name in names]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("segments")):
        colldb.load("c.duckdb", written(DOCUMENTS))
    return folder / "c.duckdb"


@pytest.fixture(scope="module")
def corpus(path):
    with colldb.open(path) as opened:
        yield opened


def units_of(unit, names=DOCUMENTS):
    if unit == "sentence":
        return [sentence for name in names for sentence in DOCUMENTS[name]]
    return [[token for sentence in DOCUMENTS[name] for token in sentence] for name in names]


def all_pairs(units, spelt=lambda word: word):
    sets = [{spelt(word) for word, _ in unit} for unit in units]
    held = Counter(word for words in sets for word in words)
    met = Counter(pair for words in sets for pair in permutations(words, 2))
    return {(a, b): (f12, held[a], held[b], len(sets)) for (a, b), f12 in met.items()}


def once(pairs):
    return {(a, b): numbers for (a, b), numbers in pairs.items() if a < b}


def row_of(units, label, hit_words, tags=None):
    """`hit_words` gives the words of a unit's hits."""
    sets = [{word for word, tag in unit if not tags or tag in tags} for unit in units]
    held = Counter(word for words in sets for word in words)
    hits = [hit_words(unit) for unit in units]
    met = Counter(w for words, own in zip(sets, hits, strict=True) if own for w in words - own)
    return {(label, w): (f12, sum(map(bool, hits)), held[w], len(units)) for w, f12 in met.items()}


def among(*words):
    return lambda unit: {word for word, _ in unit if word in words}


def adjective_and_ba(unit):
    pairs = pairwise(unit)
    return {w for (a, tag), (b, _) in pairs if tag == "ADJ" and b == "ba" for w in (a, b)}


@pytest.mark.parametrize("unit", UNITS)
def test_pairs(corpus, unit):
    every = all_pairs(units_of(unit))
    assert tables(corpus.pairs(segment=unit)) == once(every)
    assert tables(corpus.pairs(segment=unit, by="delta_p")) == every
    lemmas = corpus.pairs(segment=unit, layer="lemma", subcorpus="document > 'd02'")
    assert tables(lemmas) == once(all_pairs(units_of(unit, [*DOCUMENTS][2:]), lambda w: w[0]))

    kept = {p: n for p, n in once(every).items() if n[0] >= 6 and "ba" not in p}
    ranked = corpus.pairs(segment=unit, min_freq=6, stopwords=["ba"], measures="log_dice")
    assert kept
    assert tables(ranked) == kept
    for row in ranked:
        assert row.log_dice == pytest.approx(14 + math.log2(2 * row.f12 / (row.f1 + row.f2)))
    top = corpus.pairs(segment=unit, min_freq=6, stopwords=["ba"], top=3)
    assert [*tables(top)] == [*tables(ranked)][:3]


@pytest.mark.parametrize("unit", UNITS)
def test_any_node(corpus, unit):
    units = units_of(unit)
    for query, is_cql, hit_words in [
        ("ba", False, among("ba")),
        ("ba|ce", False, among("ba", "ce")),
        ("ba/NOUN", False, lambda tokens: {"ba"} if ("ba", "NOUN") in tokens else set()),
        ('[pos="ADJ"] "ba"', True, adjective_and_ba),
    ]:
        expected = row_of(units, query, hit_words)
        assert expected
        assert tables(corpus.collocates(query, cql=is_cql, segment=unit)) == expected
    both = corpus.collocates(["ba", "ce"], segment=unit, pos="NOUN,ADJ")
    rows = {word: row_of(units, word, among(word), ("NOUN", "ADJ")) for word in WORDS}
    assert tables(both) == rows["ba"] | rows["ce"]
    every = {pair: numbers for row in rows.values() for pair, numbers in row.items()}
    assert tables(corpus.pairs(segment=unit, pos="NOUN,ADJ")) == every


@pytest.mark.parametrize("unit", UNITS)
def test_a_unit_counts_once_for_a_pool(corpus, unit):
    sets = [{word for word, _ in tokens} for tokens in units_of(unit)]
    rows, columns = ([bool(s & pool) for s in sets] for pool in ({"ba", "ce"}, {"di", "fo"}))
    f12 = sum(map(min, rows, columns))
    matrix = corpus.matrix(rows="ba|ce", columns="di|fo", segment=unit)
    assert [tuple(row) for row in matrix] == [("ba|ce", "di|fo", f12)]
    facts = corpus.explain("ba|ce", "di|fo", segment=unit, measures="pmi").to_arrow().to_pylist()
    counts = [fact["value"] for fact in facts if fact["section"] == "counts"]
    assert counts[:4] == [f12, sum(rows), sum(columns), len(sets)]
    assert {"lines", "dispersion"} <= {fact["section"] for fact in facts}

    every = all_pairs(units_of(unit))
    whole = corpus.matrix(segment=unit)
    assert {(a, b): f12 for a, b, f12 in whole} == {pair: n[0] for pair, n in every.items()}
    few = corpus.matrix(segment=unit, top_rows=2)
    assert len({row.word for row in few}) == 2
    assert all(f12 == every[a, b][0] for a, b, f12 in few)


def test_documents_add_up(corpus):
    each = [all_pairs(units_of("sentence", [name])) for name in DOCUMENTS]
    spread = {"segment": "sentence", "dispersion": True, "min_docs": 3, "top": 4}
    for result in corpus.pairs(**spread), corpus.collocates("ba", stability=True, **spread):
        assert len(result) == 4
        for row in result:
            counts = [part[pair][0] for part in each if (pair := (row.word, row.collocate)) in part]
            assert row.docs == len(counts) >= 3
            assert row.top_doc_share == pytest.approx(max(counts) / sum(counts))
    assert all(row.ll <= row.ll_high for row in result)
    # A pair that has only three of the documents is missing from too many resamples for a low end.
    assert [row.ll_low is not None and row.ll_low <= row.ll for row in result] == [
        row.docs > 3 for row in result
    ]

    names = [*DOCUMENTS]
    a, b = (all_pairs(units_of("sentence", part)) for part in (names[:9], names[9:]))
    rows = corpus.compare("ba", a="document < 'd09'", segment="sentence", collocates=WORDS)
    rows = [row for row in rows if row.f12_a and row.f12_b]
    assert rows
    for row in rows:
        assert (row.f12_a, row.f1_a, row.f2_a, row.n_a) == a["ba", row.collocate]
        assert (row.f12_b, row.f1_b, row.f2_b, row.n_b) == b["ba", row.collocate]


@pytest.mark.parametrize("unit", UNITS)
def test_near(corpus, unit):
    units = [[word for word, _ in tokens] for tokens in units_of(unit)]
    near = [words.count("ce") for words in units for word in words if word == "ba"]
    assert [row.hits for row in corpus.kwic("ba", near="ce", segment=unit)] == [*filter(None, near)]
    assert len(corpus.kwic("ba", not_near="ce", segment=unit)) == near.count(0)


def test_stored_counts_follow_the_text():
    names = [*DOCUMENTS]
    colldb.load("c.duckdb", written(names[:5]))
    for unit in UNITS:
        colldb.count("c.duckdb", unit, segment=unit)
    colldb.load("c.duckdb", written(names[5:]))
    with colldb.open("c.duckdb") as corpus:
        for unit in UNITS:
            every = all_pairs(units_of(unit))
            view = corpus.sql(f"FROM associations WHERE counts = '{unit}'")
            assert tables(view) == every
            assert all(row.log_dice == pytest.approx(14 + math.log2(row.dice)) for row in view)
            assert tables(corpus.pairs(counts=unit)) == once(every)
            for node in "ba", "ba|ce":
                expected = row_of(units_of(unit), node, among(*node.split("|")))
                assert tables(corpus.collocates(node, counts=unit)) == expected
        with pytest.raises(colldb.UsageError, match="convention"):
            corpus.pairs(counts="sentence", convention="tokens")


@pytest.mark.parametrize("client", [in_new_duckdb, in_old_duckdb])
def test_macros(path, client):
    script = """
import duckdb, json, sys
connection = duckdb.connect(sys.argv[1], read_only=True)
columns = "SELECT word, collocate, f12, f1, f2, n, log_dice FROM "
print(json.dumps([connection.execute(columns + call).fetchall() for call in sys.argv[2:]]))
"""
    some = [*DOCUMENTS][1:4]
    expected = {}
    for unit in UNITS:
        expected[f"pairs(segment := '{unit}')"] = all_pairs(units_of(unit))
        call = f"collocates('ba|ce', segment := '{unit}', documents := {some})"
        expected[call] = row_of(units_of(unit, some), "ba|ce", among("ba", "ce"))
    copy = write("c.duckdb", path.read_bytes())
    found = json.loads(client(script, copy, *expected))
    for rows, wanted in zip(found, expected.values(), strict=True):
        assert sorted(((a, b), tuple(n)) for a, b, *n, _ in rows) == sorted(wanted.items())
        for _, _, f12, f1, f2, _, log_dice in rows:
            assert log_dice == pytest.approx(14 + math.log2(2 * f12 / (f1 + f2)))


@pytest.mark.parametrize(
    "other",
    [
        *("--window 2", "--min-distance 2", "--relation obj", "--pattern 'X Y'", "--self-pairs"),
        *("--convention matrix", "--distance-weighting", "--add-k 1", "--within phrase"),
    ],
)
def test_refusals(cli, path, other):
    message = cli(f"pairs {path} --segment sentence {other}", code=2).err
    assert "--segment" in message
    assert other.split()[0] in message


def test_refusals_elsewhere(cli, corpus):
    line = "count c.duckdb s --segment document --spark local --input a.txt"
    assert "Spark cannot serve --segment document" in cli(line, code=2).err
    for other in "right_span := 2", "convention := 'tokens'", "within := 'phrase'":
        with pytest.raises(colldb.ColldbError, match=f"leave out .*{other.split()[0]}"):
            list(corpus.sql(f"FROM pairs(segment := 'sentence', {other})"))
    with pytest.raises(colldb.ColldbError, match="segment is sentence or document"):
        list(corpus.sql("FROM collocates('ba', segment := 'line')"))


def test_too_many_pairs_are_refused_unless_words_are_filtered():
    long = write("a.txt", " ".join(f"w{i}" for i in range(30_000)))
    with colldb.open([long, write("b.txt", "w1 w2"), write("c.txt", "w3")]) as corpus:
        with pytest.raises(colldb.UsageError, match=r"449,985,001 pairs.*min_word_freq"):
            corpus.pairs(segment="document")
        with pytest.raises(colldb.ColldbError, match="449,985,001 pairs"):
            list(corpus.sql("FROM pairs(segment := 'document')"))
        assert tables(corpus.pairs(segment="document", min_freq=2)) == {("w1", "w2"): (2, 2, 2, 3)}

"""`merge`, against a merger that tries one candidate at a time."""

import json
import random
import shutil
from collections import Counter

import brute
import numpy as np
import pytest
from brute_merge import PATTERNS, applied, learnt, taken, with_expressions
from helpers import column, frequencies, in_old_duckdb, tables, write
from hypothesis import given, settings
from hypothesis import strategies as st

import colldb
from colldb.build.merging.overlaps import winners
from colldb.query import batches


def invented(seed, lengths, words="aaabbcde"):
    """Documents, as lists of phrases."""
    chance, documents = random.Random(seed), []
    for length in lengths:
        documents.append([[]])
        for _ in range(length):
            documents[-1] += [[]] * (bool(documents[-1][-1]) and chance.random() < 0.06)
            documents[-1][-1].append(chance.choice(words))
    return documents


def written(document):
    return ", ".join(" ".join(phrase) for phrase in document)


def stored(corpus, layer="u"):
    """The tokens of each document."""
    query = f"""
        SELECT list(term ORDER BY block_id, place) AS terms
        FROM (
            SELECT *, unnest(ids) AS term_id, generate_subscripts(ids, 1) AS place
            FROM _internal.layer_blocks('{layer}')
        ) JOIN terms USING (term_id) GROUP BY document_id ORDER BY document_id"""
    return column(corpus.sql(query), "terms")


def check(corpus, documents, layer="u"):
    assert stored(corpus, layer) == [[t for p in d for t in p] for d in documents if any(d)]
    counts = brute.window_counts([phrase for d in documents for phrase in d], 0, 1)
    assert tables(corpus.pairs(layer=layer, within="phrase")) == brute.tables(counts)


TEXTS = invented(1, [127, 128, 129, 1, 0, 400, 257])


@pytest.fixture(scope="module")
def text_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("merge") / "c.duckdb"
    colldb.load(path, texts=[written(document) for document in TEXTS])
    return path


@pytest.fixture
def corpus(text_file, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_TOKENS", 600)
    with colldb.open(shutil.copy(text_file, "c.duckdb")) as opened:
        yield opened


@given(st.lists(st.tuples(st.integers(1, 4), st.integers(0, 40), st.integers(2, 5)), max_size=60))
def test_the_better_span_wins_and_then_the_leftmost(candidates):
    priorities, starts, sizes = np.array(candidates, int).reshape(-1, 3).T
    won = winners(starts, sizes, priorities, 45)
    assert list(zip(starts[won], sizes[won], strict=True)) == sorted(taken(candidates).items())


def test_a_long_run_of_one_word_is_joined_from_the_left():
    ones = np.ones(999, int)
    assert winners(np.arange(999), 2 * ones, ones, 1000).tolist() == list(range(0, 999, 2))


@pytest.mark.slow
@pytest.mark.parametrize("pattern", PATTERNS)
def test_rounds_of_a_pattern_equal_brute_force(corpus, pattern):
    @settings(max_examples=2)
    @given(st.integers(2, 30), st.sampled_from(["dice", "f12"]), st.sampled_from([2, 1]))
    def compare(least, by, times):
        expected, find = TEXTS, PATTERNS[pattern]
        for _ in range(times):
            expected = applied(expected, learnt(expected, least, by, find), find)
        units = corpus.merge("u", min_freq=least, by=by, rounds=times, pattern=pattern)
        check(corpus, expected)
        counts = Counter(t for d in expected for p in d for t in p if " " in t)
        assert {r.unit: (r.words, r.freq) for r in units} == {
            unit: (len(unit.split()), freq) for unit, freq in counts.items()
        }
        texts = [[word for phrase in document for word in phrase] for document in TEXTS]
        for row in units:
            words = row.unit.split()
            starts = ((text, at) for text in texts for at in range(len(text)))
            assert row.uses == sum(text[at : at + len(words)] == words for text, at in starts)

    compare()


@pytest.mark.slow
def test_the_longest_expression_wins_and_a_layer_outlives_its_parent(corpus):
    expressions = [["a", "b"], ["b", "a", "a"], ["a", "a"], ["a", "b", "c", "a"], ["x", "y"]]
    write("list.txt", "".join(" ".join(words).upper() + "\n" for words in expressions))
    corpus.merge("listed", expressions="list.txt")
    expected = with_expressions(TEXTS, expressions)
    check(corpus, expected, "listed")
    corpus.merge("u", layer="listed", min_freq=9, by="f12")
    corpus.merge("listed", drop=True)
    check(corpus, applied(expected, learnt(expected, 9)))
    with pytest.raises(colldb.ColldbError, match="listed"):
        corpus.words(layer="listed")
    corpus.merge("u", drop=True)
    for name in ("layers", "units", "blocks"):
        assert not len(corpus.sql(f"FROM merged_{name}"))
    check(corpus, TEXTS, "word")


def test_uses_count_a_unit_inside_longer_ones_too():
    with colldb.open(write("a.txt", "The fiscal year. Last fiscal year, last fiscal year.")) as own:
        units = own.merge("u", expressions=["fiscal year", "last fiscal year"])
        assert [*map(tuple, units)] == [("last fiscal year", 3, 2, 2), ("fiscal year", 2, 1, 3)]
        assert "uses:" in units.caption


@pytest.mark.slow
def test_the_fixed_list_follows_the_text():
    a, b, added, changed = invented(2, [200, 150, 300, 140], "abcc")
    paths = [write("a.txt", written(a)), write("b.txt", written(b))]
    colldb.load("c.duckdb", paths)
    colldb.merge("c.duckdb", "u", min_freq=6, by="f12", rounds=2)
    with colldb.open("c.duckdb") as corpus:
        corpus.count("near", layer="u", within="phrase")
    first = learnt([a, b], 6)
    second = learnt(applied([a, b], first), 6)

    def holds(*documents):
        expected = applied(applied(documents, first), second)
        phrases = [phrase for document in expected for phrase in document]
        with colldb.open("c.duckdb") as corpus:
            assert stored(corpus) == [[t for p in d for t in p] for d in expected]
            counts = brute.window_counts(phrases, 0, 1)
            assert tables(corpus.pairs(counts="near")) == brute.tables(counts)
            found = Counter(t for p in phrases for t in p if t.startswith("c "))
            assert Counter(r.match for r in corpus.kwic("c\\ *", layer="u")) == found

    colldb.load("c.duckdb", [write("added.txt", written(added))])
    holds(a, b, added)
    with colldb.open("c.duckdb") as corpus:
        corpus.remove("added.txt")
    colldb.load("c.duckdb", [write("a.txt", written(changed))], replace=True)
    holds(b, changed)


CITIES = [
    "In Hong  Kong, the dollar rose. HONG KONG dollar fell; hong, kong slept.",
    "New York dollar rose in Hong Kong. New York slept.",
]
UNITS = [
    "in,hong kong,the,dollar,rose,hong kong,dollar,fell,hong,kong,slept".split(","),
    "new york,dollar,rose,in,hong kong,new york,slept".split(","),
]
NEAR = brute.window_counts(UNITS, 2, 2)


@pytest.fixture(scope="module")
def cities(tmp_path_factory):
    path = tmp_path_factory.mktemp("cities") / "c.duckdb"
    colldb.load(path, texts=CITIES)
    colldb.merge(path, "u", expressions=["Hong Kong", "new york"])
    return path


def test_every_command_works_on_a_layer(cities):
    row = {c: f12 for (w, c), f12 in NEAR.items() if w == "hong kong"}
    other = {c: f12 for (w, c), f12 in NEAR.items() if w == "new york"}
    with colldb.open(cities) as corpus:
        assert frequencies(corpus, layer="u") == Counter(UNITS[0] + UNITS[1])
        assert tables(corpus.collocates("Hong Kong", layer="u", window=2)) == {
            pair: table for pair, table in brute.tables(NEAR).items() if pair[0] == "hong kong"
        }
        lines = corpus.kwic("hong\\ kong", layer="u", width=1)
        assert [" ".join(r.match.split()) for r in lines] == ["Hong Kong", "HONG KONG", "Hong Kong"]
        assert column(lines, "right_context")[0] == ", the"
        grid = corpus.matrix(layer="u", window=2, rows="hong kong")
        assert {r.context: r.value for r in grid if r.value} == row
        nearest = corpus.similar("hong kong", layer="u", weight="count")
        lengths = [np.linalg.norm(list(vector.values())) for vector in (row, other)]
        cosine = sum(f12 * other.get(c, 0) for c, f12 in row.items()) / np.prod(lengths)
        assert {r.word: r.cosine for r in nearest}["new york"] == pytest.approx(cosine)
        sketch = corpus.sketch("hong kong", layer="u", min_freq=1)
        assert {(r.relation, r.collocate): r.f12 for r in sketch} == {
            ("words before", "in"): 2,
            ("words after", "dollar"): 1,
        }
        assert "HONG KONG dollar" in {r.collocate: r.example for r in sketch}["dollar"]


QUERIES = [
    "SELECT word, collocate, f12 FROM pairs(layer := 'u')",
    "SELECT collocate, f12 FROM collocates('Hong Kong', layer := 'u', left_span := 2, right_span := 2)",
    "SELECT match FROM kwic('new york', layer := 'u')",
    "SELECT layer, round, parts FROM units",
]
ANSWERS = [
    sorted([*pair, f12] for pair, f12 in brute.window_counts(UNITS, 0, 1).items()),
    sorted([c, f12] for (w, c), f12 in NEAR.items() if w == "hong kong"),
    [["New York"]] * 2,
    [["u", 1, ["hong", "kong"]], ["u", 1, ["new", "york"]]],
]


def test_sql_takes_a_layer(cities):
    with colldb.open(cities) as corpus:
        assert [sorted(map(list, corpus.sql(query))) for query in QUERIES] == ANSWERS


def test_sql_takes_a_layer_in_old_duckdb(cities):
    script = (
        "import duckdb, json, sys\n"
        "c = duckdb.connect(sys.argv[1], read_only=True)\n"
        "print(json.dumps([sorted(c.sql(query).fetchall()) for query in sys.argv[2:]]))"
    )
    assert json.loads(in_old_duckdb(script, str(cities), *QUERIES)) == ANSWERS


SENTENCES = [
    "drink/VERB/0/root strong/ADJ/3/amod tea/NOUN/1/obj",
    "drink/VERB/0/root strong/ADJ/3/amod tea/NOUN/1/obj",
    "pour/VERB/0/root cups/NOUN/1/obj of/ADP/4/case tea/NOUN/2/nmod",
    "sell/VERB/0/root fried/VERB/3/amod rice/NOUN/1/obj",
    "sell/VERB/0/root strong/ADJ/4/amod black/ADJ/4/amod tea/NOUN/1/obj",
]


def treebank(*, has_heads):
    lines = []
    for sentence in SENTENCES:
        for place, token in enumerate(sentence.split(), 1):
            word, tag, *arc = token.split("/")
            head, relation = arc if has_heads else "__"
            lines.append(f"{place}\t{word}\t{word}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_")
        lines.append("")
    colldb.load("c.duckdb", [write("a.conllu", "\n".join(lines) + "\n")])
    return colldb.open("c.duckdb")


def counts_of(corpus, **options):
    return {(r.word, r.collocate): r.f12 for r in corpus.pairs(within="sentence", **options)}


@pytest.mark.slow
def test_a_unit_has_the_part_of_speech_of_its_head():
    with treebank(has_heads=False) as corpus:
        corpus.merge("u", pattern="X/ADJ Y/NOUN", min_freq=2)
        corpus.merge("u", layer="u", pattern="X of Y")
        assert counts_of(corpus, layer="u", pattern="X/VERB Y/NOUN") == {
            ("drink", "strong tea"): 2,
            ("pour", "cups of tea"): 1,
            ("fried", "rice"): 1,
        }
    colldb.load("c.duckdb", texts=["pour cups of tea, drink strong tea"])
    with colldb.open("c.duckdb") as corpus:
        assert stored(corpus)[-1] == ["pour", "cups of tea", "drink", "strong", "tea"]


@pytest.mark.slow
def test_a_dependency_names_the_head_and_a_unit_takes_its_place():
    with treebank(has_heads=True) as corpus:
        corpus.merge("u", layer="lemma", relation="amod")
        objects = {("drink", "strong tea"): 2, ("sell", "fried rice"): 1, ("sell", "black tea"): 1}
        assert counts_of(corpus, layer="u", relation="obj") == objects | {("pour", "cups"): 1}
        assert counts_of(corpus, layer="u", relation="amod") == {("black tea", "strong"): 1}
        assert counts_of(corpus, layer="u", pattern="X Y/NOUN")["sell", "fried rice"] == 1
        with pytest.raises(colldb.ColldbError, match="amod"):
            corpus.merge("v", relation="amud")


@pytest.mark.slow
@pytest.mark.parametrize(
    "pairing",
    [
        {"pattern": 'X:[deprel="amod"] Y:[pos="NOUN"]', "cql": True},
        {"relation": "modifies"},
    ],
)
def test_appended_text_follows_a_cql_pattern_or_a_sketchs_relation(pairing):
    with treebank(has_heads=True) as corpus:
        units = corpus.merge("u", **pairing)
        assert {r.unit: r.freq for r in units} == {"strong tea": 2, "fried rice": 1, "black tea": 1}
    colldb.load("c.duckdb", [shutil.copy("a.conllu", "b.conllu")])
    with colldb.open("c.duckdb") as corpus:
        first, second = stored(corpus)
        assert first == second


@pytest.mark.slow
def test_a_bad_call_changes_nothing(cities, cli):
    shutil.copy(cities, "c.duckdb")
    cli("count c.duckdb near --layer u")
    write("single.txt", "hong\n")
    write("long.txt", "a " * 21)
    write("good.txt", "hong kong\n")
    for call, code, message in [
        ("word", 2, "a name of its own"),
        ("''", 2, "a name of its own"),
        ("'a\udcff'", 2, "a name of its own"),
        ("v --layer none", 2, "none"),
        ("u --layer lemma", 2, "no lemmas"),
        ("u --relation obj", 2, "needs dependencies"),
        ("u --pattern 'X of'", 2, "Y is missing"),
        ("u --pattern 'X/ADJ Y'", 2, "no tags"),
        ("u --pattern 'X Y' --relation obj", 2, "one of them"),
        ("v --by none", 2, "measure"),
        ("u --min pmi", 2, "ll=10.83"),
        ("v --rounds 0", 2, "--rounds"),
        ("u --expressions single.txt", 2, "two or more"),
        ("u --expressions long.txt", 1, "at most 20"),
        ("u --expressions good.txt --min-freq 2", 2, "--min-freq"),
        ("u --expressions good.txt --rounds 2", 2, "--rounds"),
        ("v --drop", 2, "merged layer"),
        ("u --drop", 2, "near"),
        ("u --drop --min-freq 2", 2, "--min-freq"),
    ]:
        assert message in " ".join(cli(f"merge c.duckdb {call}", code).err.split()), call
    with colldb.open("c.duckdb") as corpus:
        assert stored(corpus) == UNITS
        assert sorted(map(list, corpus.sql(QUERIES[-1]))) == ANSWERS[-1]
        assert column(corpus.sql("FROM merged_layers"), "layer") == ["u"]

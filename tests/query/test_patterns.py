"""`--pattern`, `--relation` and parts of speech, against brute force."""

import math
from collections import Counter

import brute
import pytest
import treebank
from helpers import tables, write
from hypothesis import example, given, settings
from hypothesis import strategies as st
from shown_sql import check_shown_sql
from treebank import Item, as_options, meetings

import colldb
from colldb.query.items import escaped, parse_sequence


@pytest.fixture(scope="module")
def corpus(treebank_file):
    with colldb.open(treebank_file) as opened:
        yield opened


def wanted_tables(word=None, pos="", **how):
    layer, met = how.get("layer", "word"), meetings(**how)
    node, kind = Item.of(word or "*"), Item("", pos.replace(",", "|"))
    named = [
        (node.fits(x, layer) and (word or getattr(x, layer)), kind.fits(y) and getattr(y, layer))
        for x, y in met
    ]
    rows, columns = Counter(x for x, _ in named), Counter(y for _, y in named)
    return {
        (x, y): (f12, rows[x], columns[y], len(met))
        for (x, y), f12 in Counter(named).items()
        if x and y
    }


@st.composite
def patterns(draw):
    words = st.sampled_from(["a", "of", "A", "a|b", "a*", "*a", "*", "", "é|b*", "unseen|ab"])
    tags = st.sampled_from(["", "", "", "/NOUN", "/VERB|ADJ", "/N*"])
    repeats = st.sampled_from(["", "", "?", "?", "{0,2}", "{1,3}", "{2,2}"])
    item = st.builds(lambda w, t, r: (w + t or "*") + r, words, tags, repeats)
    items = ["X" + draw(tags), "Y" + draw(tags), *draw(st.lists(item, min_size=1, max_size=3))]
    return " ".join(draw(st.permutations(items)))


@pytest.mark.slow
@settings(max_examples=12)
@given(
    pattern=patterns(),
    within=st.sampled_from(["document", "sentence", "phrase"]),
    layer=st.sampled_from(["word", "form", "lemma"]),
)
@example(pattern="Y a? a? *{0,2} X", within="document", layer="word")
@example(pattern="a{1,3} *? X Y b?", within="sentence", layer="word")
@example(pattern="X *{8,9} of{1,2} Y", within="document", layer="word")
def test_a_pattern_pairs_what_brute_force_does(corpus, pattern, within, layer):
    how = {"pattern": pattern, "within": within, "layer": layer}
    assert tables(corpus.pairs(**how)) == wanted_tables(**how)


@pytest.mark.slow
@pytest.mark.parametrize(
    "how",
    [
        {"pattern": "X Y/NOUN|UNSEEN"},
        {"pattern": "X/ADJ of? Y", "since": 1903},
        {"pattern": "X of Y", "pos": "NOUN"},
        {"pattern": "Y/VERB *? X", "word": "a"},
        {"pattern": "X b Y", "word": "a*/NOUN", "pos": "VERB,ADJ"},
        {"relation": "obj"},
        {"relation": "nmod", "layer": "lemma", "since": 1901},
        {"relation": "nmod*|amod", "pos": "ADJ", "within": "sentence"},
        {"relation": "obj", "word": "b/VERB"},
        {"right": 1, "pos": "NOUN"},
        {"window": 3, "word": "a/NOUN"},
        {"left": 4, "right": 1, "word": "/ADJ", "pos": "NOUN", "since": 1902, "within": "phrase"},
    ],
    ids=str,
)
def test_relations_and_parts_of_speech(corpus, how):
    options = as_options(**how) | {"measures": "pmi,ll"}
    word = options.pop("word", None)
    found = corpus.collocates(word, **options) if word else corpus.pairs(**options)
    assert tables(found) == wanted_tables(**how) != {}
    for row in found:
        assert row.ll == pytest.approx(brute.ll(row.f12, row.f1, row.f2, row.n), abs=1e-6)
        assert row.pmi == pytest.approx(math.log2(row.f12 * row.n / row.f1 / row.f2))


def test_a_pattern_under_the_tokens_convention_and_filters(corpus):
    counts = Counter((x.word, y.word) for x, y in meetings("X/NOUN *? Y"))
    every = brute.tables(counts, [[token.word for token in treebank.TOKENS]], "tokens")
    found = corpus.pairs(pattern="X/NOUN *? Y", convention="tokens", min_freq=9, stopwords=["of"])
    assert tables(found) == {k: v for k, v in every.items() if v[0] >= 9 and "of" not in k}


@pytest.mark.slow
def test_stored_counts_of_a_pattern_and_a_relation():
    colldb.load("c.duckdb", [write("t.conllu", treebank.conllu())])
    ways = {"p": {"pattern": "Y/NOUN of? X"}, "r": {"relation": "obj"}}
    for name, how in ways.items():
        colldb.count("c.duckdb", name, **how)
    with colldb.open("c.duckdb") as stored:
        for name, how in ways.items():
            assert tables(stored.pairs(counts=name)) == wanted_tables(**how)
        assert tables(stored.pairs(counts="p", pos="ADJ")) == wanted_tables(pos="ADJ", **ways["p"])


PIECES = st.sampled_from([*"XYab *|/?{},\\%_'$:019\n\t\0\ud800é", "{1,2}", "/NOUN", " X ", " Y "])


@settings(max_examples=150)
@given(st.lists(PIECES, max_size=12).map("".join) | st.text(max_size=8))
def test_any_text_parses_or_is_refused(text):
    try:
        assert parse_sequence(f"X {text} Y", "--pattern", marks="XY")
    except colldb.UsageError as error:
        assert str(error).endswith("^")


@pytest.mark.slow
@settings(max_examples=12)
@given(st.lists(PIECES, max_size=4).map("".join))
@example("%_'$1:a\\\\*")
def test_any_pattern_gives_a_result_or_a_usage_error(corpus, text):
    try:
        len(corpus.pairs(pattern=f"X {text} Y"))
    except colldb.UsageError as error:
        lacks_something = "part of speech" in str(error) or "keep_punctuation" in str(error)
        assert str(error).endswith("^") or lacks_something


@given(st.text("XYa*|/?{},\\ %_", min_size=1, max_size=5))
def test_a_backslash_makes_a_character_literal(word):
    x, item, y = parse_sequence(f"X {escaped(word)} Y", "--pattern", marks="XY")
    assert (x.mark, item.word, y.mark) == ("X", word, "Y")


@pytest.mark.parametrize(
    ("before", "after", "problem"),
    [
        ("X a|", " Y", "word is missing"),
        ("X ", "? Y", "word is missing"),
        ("X a/", " Y", "part of speech is missing"),
        ("X a/NOUN", "/ADJ Y", "one part of speech"),
        ("X 日本", "{3,2} Y", "at least m"),
        ("X a", "{1 Y", "may end in"),
        ("X a?", "b Y", "space must follow"),
        ("X", "? Y", "exactly one word"),
        ("X Y ", "X", "twice"),
        ("X of", "", "Y is missing"),
        ("X Y a", "\\", "backslash"),
    ],
)
def test_a_mistake_is_pointed_at(corpus, before, after, problem):
    with pytest.raises(colldb.UsageError, match=problem) as error:
        corpus.pairs(pattern=before + after)
    width = len(before) + before.count("日本") * 2
    assert str(error.value).splitlines()[1:] == [f"  {before}{after}", f"  {' ' * width}^"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "pattern",
    [
        "X a? b? a? b? a? b? * * * * Y",
        "X *{0,7} a|b{4,11} Y",
        "X Y" + " *" * 11,
        "X Y a{1,19}",
        "X Y a{0,7} b{0,8}",
    ],
)
def test_long_patterns(corpus, pattern):
    assert tables(corpus.pairs(pattern=pattern)) == wanted_tables(pattern=pattern) != {}


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"pattern": "X Y/NUON"}, "NOUN"),
        ({"pos": "VREB"}, "VERB"),
        ({"pos": "obj"}, "part of speech"),
        ({"relation": "ojb"}, "obj"),
        ({"relation": "NOUN"}, "relation"),
        ({"relation": "obj", "pattern": "X Y"}, "one of them"),
        ({"pattern": "X Y", "window": 2}, "one of them"),
        ({"relation": "obj", "within": "phrase"}, "phrase"),
    ],
    ids=str,
)
def test_a_bad_call_is_explained(corpus, options, problem):
    with pytest.raises(colldb.UsageError, match=problem):
        corpus.pairs(**options)


def test_plain_text_has_no_grammar():
    with colldb.open(write("a.txt", "a b")) as plain:
        for options in ({"pos": "NOUN"}, {"pattern": "X Y/ADJ"}, {"relation": "obj"}):
            with pytest.raises(colldb.UsageError, match="CoNLL-U"):
                plain.pairs(**options)


@pytest.mark.slow
def test_the_shown_sql_gives_the_same_rows_in_any_duckdb(treebank_file, corpus):
    results = [
        corpus.pairs(pattern="Y/NOUN a*{0,2} of X", top=9),
        corpus.collocates("a/VERB", relation="obj", pos="NOUN"),
    ]
    check_shown_sql(treebank_file, results)

"""The concordance, against brute force."""

import hashlib
from collections import Counter

import pytest
import treebank
from helpers import column, write
from test_patterns import check_shown_sql
from treebank import Item, as_options, meetings

import colldb

DOCUMENTS = {unit[0].document: unit for unit in treebank.units()}


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    folder = tmp_path_factory.mktemp("treebank")
    colldb.load(folder / "t.duckdb", [write(folder / "t.conllu", treebank.conllu())])
    return folder / "t.duckdb"


@pytest.fixture(scope="module")
def corpus(database):
    with colldb.open(database) as opened:
        yield opened


def rows(result):
    return [tuple(row.values()) for row in result.to_arrow().to_pylist()]


def line(first, last, width):
    unit = DOCUMENTS[first.document]
    pieces = [piece for token in unit for piece in (token.form, token.after)]
    start, end = 2 * first.position - 2, 2 * last.position - 1
    parts = pieces[max(0, start - 2 * width) : start], pieces[start:end], pieces[end:][: 2 * width]
    return first.document, first.position, *("".join(part).strip() for part in parts)


def in_a_dictionary(word):
    """Unicode's collation, for this treebank: letters first, then accents, then small before capital."""
    return word.lower().replace("é", "e"), word.lower(), word.swapcase()


def wanted_lines(query, width=8, layer="word", within="document", since=0, sort="position"):
    found = []
    for unit in treebank.units(within, since):
        spans = sorted((m["start"], m["end"]) for m in treebank.matches(query, unit, layer))
        longest = {end: start for start, end in reversed(dict(spans).items())}
        for start, end in sorted((start, end) for end, start in longest.items()):
            beside = {
                "position": [],
                "left": unit[:start][::-1],
                "match": unit[start:end],
                "right": unit[end:],
            }[sort]
            key = [in_a_dictionary(getattr(token, layer)) for token in beside[:3]]
            found.append((key, line(unit[start], unit[end - 1], width)))
    return [text for _, text in sorted(found, key=lambda entry: entry[0])]


@pytest.mark.parametrize(
    ("query", "how"),
    [
        ("*", {"width": 2}),
        ("É", {"width": 100}),
        ("A", {"layer": "form", "width": 0}),
        ("a of", {"layer": "lemma", "since": 1903}),
        ("*b /NOUN a|é", {"within": "phrase"}),
        ("a*{1,3} b?", {}),
        ("/ADJ? of *{0,2} a/NOUN", {"within": "sentence"}),
        ("a", {"sort": "left", "width": 1}),
        ("b *", {"sort": "right", "layer": "form"}),
        ("a|b{1,3}", {"sort": "match"}),
    ],
    ids=str,
)
def test_lines(corpus, query, how):
    assert rows(corpus.kwic(query, **as_options(**how))) == wanted_lines(query, **how) != []


@pytest.mark.parametrize(
    ("query", "how"),
    [
        ("a", {}),
        ("a*", {"layer": "lemma"}),
        ("b of", {"since": 1903}),
        ("/ADJ", {}),
        ("é é", {}),
        ("a{1,2} b", {}),
        ("of", {"sort": "right"}),
    ],
    ids=str,
)
def test_a_page_is_a_part_of_all_lines(corpus, query, how):
    every = wanted_lines(query, **how)
    assert rows(corpus.kwic(query, top=3, **as_options(**how))) == every[:3]
    assert rows(corpus.kwic(query, top=7, page=2, **as_options(**how))) == every[7:14]


def test_pages_at_the_ends(corpus):
    assert rows(corpus.kwic("a", page=2)) == wanted_lines("a")[25:50]
    assert rows(corpus.kwic("a", top=0)) == rows(corpus.kwic("a", page=10**6)) == []


def test_a_first_page_that_lies_beyond_the_first_blocks():
    text = "long b " * 64 * 400 + "long a. " * 3 + "long b " * 64 * 400 + "Long a"
    with colldb.open(write("a.txt", text)) as sparse:
        wanted = [51_201, 51_203, 51_205, 102_407]
        for top in (2, 4, 5):
            assert column(sparse.kwic("long a", top=top), "position") == wanted[:top]


def test_a_sample_follows_its_seed(corpus):
    every = list(enumerate(wanted_lines("of"), 1))
    for seed in (0, 7):
        drawn = sorted(every, key=lambda e: hashlib.md5(f"{seed}:{e[0]}".encode()).digest())[:9]
        assert rows(corpus.kwic("of", sample=9, seed=seed)) == [e[1] for e in sorted(drawn)]


def test_metadata_columns(corpus):
    wanted = [(*found, treebank.YEARS[found[0]]) for found in wanted_lines("é")]
    assert rows(corpus.kwic("é", show="year")) == wanted
    assert rows(corpus.kwic("é", show="all", top=4)) == wanted[:4]
    with pytest.raises(colldb.UsageError, match="year"):
        corpus.kwic("é", show="yaer")


def test_plain_text_keeps_its_case_and_punctuation():
    with colldb.open(write("a.txt", '"Well," said\nMr. O\'Neil -- (well,\t WELL)...')) as plain:
        assert [found[1:] for found in rows(plain.kwic("well", width=2))] == [
            (1, '"', "Well", '," said Mr'),
            (5, "Mr. O'Neil -- (", "well", ", WELL)..."),
            (6, "O'Neil -- (well,", "WELL", ")..."),
        ]
        marked = plain.kwic("said", near="well", right=3, mark="*", width=3)
        assert column(marked, "right_context") == ["Mr. O'Neil -- (*well*"]


@pytest.mark.parametrize(
    ("word", "near", "how"),
    [
        ("a", "b", {"window": 5}),
        ("a", "a", {"window": 2, "within": "sentence"}),
        ("b*", "é", {"left": 100, "right": 3, "min_distance": 3, "since": 1901}),
        ("a/NOUN", "of", {"right": 2, "layer": "lemma"}),
        ("a", "a", {"pattern": "Y/NOUN *{0,2} b? X"}),
        ("b*/ADJ", "of", {"pattern": "X a? Y", "within": "phrase"}),
        ("b/VERB", "a", {"relation": "obj|amod"}),
    ],
    ids=str,
)
def test_the_hits_add_up_to_f12(corpus, word, near, how):
    layer = how.get("layer", "word")
    hits = Counter(
        x for x, y in meetings(**how) if Item.of(word).fits(x, layer) and getattr(y, layer) == near
    )
    wanted = sorted((*line(token, token, 8), count) for token, count in hits.items())
    assert rows(corpus.kwic(word, near=near, **as_options(**how))) == wanted
    f12 = {row.collocate: row.f12 for row in corpus.collocates(word, **as_options(**how))}
    assert f12[near] == hits.total()


def test_the_window_of_a_sequence_lies_around_it(corpus):
    wanted = []
    for found in wanted_lines("a of"):
        unit, at = DOCUMENTS[found[0]], found[1] - 1
        around = unit[max(0, at - 5) : at] + unit[at + 2 : at + 7]
        if hits := sum(token.word == "a" and token.tag == "ADJ" for token in around):
            wanted.append((*found, hits))
    assert rows(corpus.kwic("a of", near="a/ADJ")) == wanted


@pytest.mark.parametrize(
    ("query", "options", "problem"),
    [
        ("", {}, "at least one word"),
        ("a?", {}, "at least one word"),
        ("a", {"window": 2}, "near="),
        ("a", {"mark": "*"}, "near="),
        ("a", {"not_near": "b", "mark": "*"}, "near="),
        ("a", {"near": "b", "pattern": "X"}, "Y is missing"),
        ("a", {"near": "b", "window": 2, "min_distance": 3}, "empty"),
    ],
)
def test_a_bad_call_is_explained(corpus, query, options, problem):
    with pytest.raises(colldb.UsageError, match=problem):
        corpus.kwic(query, **options)


@pytest.mark.parametrize(
    ("query", "layer"), [("A", "word"), ("A b*", "form"), ("a * unseen", "lemma"), ("* b", "lemma")]
)
def test_the_macro(corpus, query, layer):
    found = corpus.sql(f"FROM kwic('{query}', width := 3, layer := '{layer}')")
    assert rows(found) == wanted_lines(query, 3, layer)


def test_a_merged_layer_shows_the_original_text():
    colldb.load("c.duckdb", [write("a.txt", "In Hong Kong, they say. " * 40 + "Hong")])
    colldb.merge("c.duckdb", "units", expressions=["hong kong"])
    colldb.merge("c.duckdb", "others", expressions=["they say"])
    wanted = [("a.txt", 2 + 5 * i, "In", "Hong Kong", ", they") for i in range(40)]
    with colldb.open("c.duckdb") as merged:
        assert rows(merged.kwic("hong kong", layer="units", width=1, top=30)) == wanted[:30]
        assert rows(merged.sql("FROM kwic('hong kong', width := 1, layer := 'units')")) == wanted
        assert rows(merged.kwic("hong kong", layer="others", width=1)) == wanted
        near = merged.kwic("they", near="hong kong", left=1, layer="units", width=2, mark="*")
        assert column(near, "left_context") == ["*Hong* *Kong*,"] * 40


def test_the_shown_sql_gives_the_same_rows_in_any_duckdb(database, corpus):
    results = [
        corpus.kwic("a", top=5, show="year"),
        corpus.kwic("a{1,2} /NOUN", near="b", mark="*", sort="left", sample=9),
        corpus.sql("FROM kwic('a b*')"),
    ]
    check_shown_sql(database, results)

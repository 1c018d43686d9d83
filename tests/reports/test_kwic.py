"""The concordance, against brute force."""

import hashlib
from collections import Counter

import pytest
import treebank
from helpers import column, write
from shown_sql import check_shown_sql
from treebank import Item, as_options, meetings

import colldb
from colldb.query import batches
from colldb.reports import kwic
from colldb.reports.concordance import kept, order

DOCUMENTS = {unit[0].document: unit for unit in treebank.units()}


@pytest.fixture(scope="module")
def corpus(treebank_file):
    with colldb.open(treebank_file) as opened:
        yield opened


@pytest.fixture(scope="module")
def french():
    with colldb.open(texts="L'homme dit oui", lang="fr") as opened:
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
    """Unicode's collation of this treebank: letters, then accents, then small before capital."""
    return word.lower().replace("é", "e"), word.lower(), word.swapcase()


def wanted_lines(query, width=8, layer="word", within="document", since=0, sort="position"):
    found = []
    for unit in treebank.units(within, since):
        ends = sorted((m["start"], m["end"]) for m in treebank.matches(query, unit, layer))
        longest = {end: start for start, end in reversed(dict(ends).items())}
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


@pytest.mark.slow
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


@pytest.mark.slow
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
        ("a", {"show_near": True}, "near="),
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


@pytest.mark.slow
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


@pytest.mark.slow
def test_the_shown_sql_gives_the_same_rows_in_any_duckdb(treebank_file, corpus):
    results = [
        corpus.kwic("a", top=5, show="year"),
        corpus.kwic("a{1,2} /NOUN", near="b", mark="*", sort="left", sample=9),
        corpus.kwic("a", near="b", window=9, width=1, show_near=True, top=5),
        corpus.sql("FROM kwic('a b*')"),
    ]
    check_shown_sql(treebank_file, results)


def spans_of(query, unit):
    return {(m["start"], m["end"]) for m in treebank.matches(query, unit, "word")}


@pytest.mark.parametrize(("query", "near"), [("of", "a a"), ("a b", "b * a"), ("a", "of a")])
def test_a_phrase_is_near_if_any_of_its_words_is(corpus, query, near):
    together, apart = [], []
    for unit in treebank.units():
        others = spans_of(near, unit)
        for start, end in sorted(spans_of(query, unit)):
            window = {*range(start - 2, start), *range(end, end + 2)}
            found = line(unit[start], unit[end - 1], 8)
            if hits := sum(not window.isdisjoint(range(*other)) for other in others):
                together.append((*found, hits))
            else:
                apart.append(found)
    result = corpus.kwic(query, near=near, window=2)
    assert rows(result) == together != []
    assert result.caption.endswith(f"{len(together)} of {len(together + apart)} hits, near {near}")
    assert rows(corpus.kwic(query, not_near=near, window=2)) == apart != []


def test_all_of_a_near_phrase_is_marked():
    with colldb.open(write("a.txt", "tea in Hong Kong or Hong Kong, and hot tea")) as plain:
        marked = plain.kwic("tea", near="hong kong", right=2, mark="*", width=5)
        assert column(marked, "right_context") == ["in *Hong* *Kong* or Hong"]
        assert column(plain.kwic("tea", near="kong", not_near="hot"), "position") == [1]


@pytest.mark.parametrize("how", [{"relation": "obj|amod"}, {"pattern": "X *{0,2} Y"}], ids=str)
def test_the_hits_of_a_phrase_add_up_to_f12_in_a_grammar(corpus, how):
    f12 = {row.collocate: row.f12 for row in corpus.collocates("b *", **how)}
    assert sum(column(corpus.kwic("b *", near="a", **how), "hits")) == f12["a"]


@pytest.mark.slow
def test_cql_under_both_rules():
    with colldb.open(write("a.txt", "As old as time, as ever")) as plain:
        query = '"as"%c []+ "as"'
        assert column(plain.kwic(query, cql=True), "match") == ["As old as time, as"]
        shortest = plain.kwic(query, cql=True, matching="standard")
        assert column(shortest, "match") == ["As old as", "as time, as"]
        assert column(plain.kwic('"as"', cql=True, near='"e.*"', right=1), "position") == [5]
        assert column(plain.kwic('"as"', cql=True, near="ever", right=1), "position") == [5]
        facts = plain.explain(query, "time", cql=True, matching="standard", right=1)
        assert [row.detail for row in facts if row.section == "lines"] == [
            "[As old as] time, as ever"
        ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lang", "wanted"), [(None, "år är ost zebra"), ("sv", "ost zebra år är")], ids=str
)
def test_lines_sort_by_the_language(lang, wanted):
    with colldb.open(write("a.txt", "en zebra en är en ost en år"), lang=lang) as plain:
        assert column(plain.kwic("en", sort="right", width=1), "right_context") == wanted.split()


def test_lines_are_the_same_in_small_portions(monkeypatch, treebank_file):
    monkeypatch.setattr(batches, "BATCH_TOKENS", 100)
    monkeypatch.setattr(kwic, "_TOKENS_AT_ONCE", 1000)
    monkeypatch.setattr(order, "_ROWS_AT_ONCE", 10)
    monkeypatch.setattr(kept, "_MOST_HELD_BYTES", 0)
    with colldb.open(treebank_file) as fresh:
        every = wanted_lines("of", sort="right")
        assert rows(fresh.kwic("of", sort="right")) == every
        page = fresh.kwic("of", sort="right", top=4, page=3)
        assert rows(page) == every[8:12]
        assert page.caption.endswith(f"; {len(every)} hits")
        assert rows(fresh.kwic("of", top=50, page=2)) == wanted_lines("of")[50:100]
        test_a_sample_follows_its_seed(fresh)


def test_lines_that_were_read_outlast_their_corpus():
    with colldb.open(write("a.txt", "strong tea")) as plain:
        result = plain.kwic("tea")
        assert len(result) == 1
    assert "; 1 hit\n" in repr(result)


@pytest.mark.parametrize(
    ("query", "how", "cause"),
    [
        ("l'homme zebra", {}, "'zebra' is not a word"),
        ("dit l'homme", {}, "no line has them in this sequence"),
        ("dit", {"not_near": "homme"}, "'homme' is near all of them"),
        ('"Dit"', {"cql": True}, "Put %c after it"),
        ('"dit" "z.*"', {"cql": True}, 'No token fits "z.*"'),
        ('"dit" "dit"', {"cql": True}, "No run of tokens"),
    ],
    ids=str,
)
def test_no_lines_have_one_cause(french, query, how, cause):
    (hint,) = french.kwic(query, **how).hints
    assert cause in hint


def test_cql_without_its_flag_is_read_so(corpus):
    assert "read as CQL" in corpus.kwic('[word="a"]').hints[0]

"""CQL's hits, set against CQP's on a treebank and against brute force on random text."""

import _thread
from itertools import count, islice
from random import Random

import brute_cql
import pytest
from brute_cql import RandomQuery
from helpers import DATA, EFFORT, shared, write

import colldb
from colldb import UsageError
from colldb.query import matcher, vocabulary

pytestmark = pytest.mark.slow

RULES = "longest", "standard"
NESTED = "(" * 40 + "a" + ")+" * 40
BY_CQP = [line.split("\t") for line in (DATA / "cql-english.tsv").read_text().splitlines()[1:]]


def lengths(corpus, query, **options):
    return {row.length: row.freq for row in corpus.hits(query, cql=True, group="length", **options)}


def matches(corpus, query):
    return {row.match for row in corpus.hits(query, cql=True, layer="form", top=1000)}


@pytest.fixture(scope="module")
def english():
    with colldb.open(shared("corpora/ud/en_ewt-ud-dev.conllu"), keep_punctuation=True) as corpus:
        yield corpus


@pytest.mark.xdist_group("english")
@pytest.mark.parametrize("row", BY_CQP, ids=[row[0] for row in BY_CQP])
def test_hits_are_those_of_cqp(english, row):
    query, *expected = row
    figures = []
    for rule in RULES:
        found = lengths(english, query, matching=rule, top=1000)
        figures += [sum(found.values()), sum(length * freq for length, freq in found.items())]
    assert figures == [int(figure) for figure in expected]


@pytest.fixture(params=range(2 * EFFORT))
def random_corpus(request, monkeypatch):
    """Every second one is searched by its index, in several batches."""
    random = Random(request.param)
    sizes = [1, 2, random.randint(3, 30), random.choice([127, 128]), random.randint(129, 150)]
    random.shuffle(sizes)
    documents, text = brute_cql.treebank(random, sizes)
    if request.param % 2:
        monkeypatch.setattr("colldb.query.batches.BATCH_TOKENS", 100)
        monkeypatch.setattr("colldb.query.search.INDEX_FROM_TOKENS", 0)
    colldb.load("random.duckdb", write("random.conllu", text), keep_punctuation=True)
    with colldb.open("random.duckdb") as corpus:
        yield random, documents, corpus


def test_random_queries_find_what_brute_force_finds(random_corpus):
    random, documents, corpus = random_corpus
    cases = list(islice(brute_cql.answered(random, documents, RandomQuery.hits), 30))
    for query, by_rule in cases:
        for rule, expected in by_rule.items():
            rows = corpus.hits(query, cql=True, matching=rule, group="match.feats", top=1000)
            found = [(row[0].split(), row.freq) for row in rows]
            assert sorted((int(n[0]), len(n), freq) for n, freq in found) == sorted(
                (first, length, 1) for first, length in expected
            ), f"{rule}: {query}"
    assert sum(bool(by_rule["longest"]) for _, by_rule in cases) >= 10


def test_random_patterns_count_each_pair_of_positions_once(random_corpus):
    random, documents, corpus = random_corpus
    cases = list(islice(brute_cql.answered(random, documents, RandomQuery.pairs, "XY"), 10))
    for pattern, expected in cases:
        rows = corpus.pairs(pattern=pattern, cql=True, layer="feats", by="f12", top=10**5)
        found = {(int(row.word), int(row.collocate)): row.f12 for row in rows}
        assert found == dict.fromkeys(expected, 1), pattern
    assert any(expected for _, expected in cases)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (r'"\w{3}"', {"été", "Été", "ete", "a_1", "aaa"}),
        ('"ÉTÉ"%c', {"été", "Été"}),
        ('"ete"%d', {"été", "ete"}),
        ('"[é]t."%cd', {"été", "Été", "ete"}),
        ('"e\u0301te\u0301"', {"été"}),
        ('"[[:upper:]].*"', {"Été"}),
        (r'"\p{Lu}.*"', {"Été"}),
        ('"(?i)été"', {"été", "Été"}),
        ('"(?!é|É).t."', {"ete"}),
        (r'"(.)t\1"', {"été", "ete"}),
        (r'"\bété\b"', {"été"}),
        (r'"[^\W\d]té"', {"été", "Été"}),
        ('"a|ete"', {"ete"}),
        ('"^ete$"', {"ete"}),
        (r'"\""', {'"'}),
        ("'\"'", {'"'}),
        ('"(" %l', {"("}),
        (r'"\\"', {"\\"}),
        (r'"\\"%cl', {"\\"}),
        ('""', set()),
        ('"ete" ([]+){0} "a_1"', {"ete a_1"}),
        ('"ete" ((<s>)*){2} "a_1"', {"ete a_1"}),
    ],
)
def test_values_are_read_as_cqp_reads_them(marks, query, expected):
    assert matches(marks, query) == expected


@pytest.fixture(scope="module")
def marks(tmp_path_factory):
    lines = "\n".join(["été", "Été", "ete", "a_1", "aaa", '"', "(", "\\", "a" * 60 + "b"])
    path = write(tmp_path_factory.mktemp("cql") / "marks.vrt", f"<text>\n{lines}\n</text>\n")
    with colldb.open(path, keep_punctuation=True) as corpus:
        yield corpus


@pytest.mark.parametrize(
    "pattern",
    [
        "(",
        "*",
        "[a",
        "a{5,1}",
        "(?<=a",
        "((a{999}){999}){999}",
        "(?=a)((a{999}){999}){999}",
        f"(?=a){NESTED}",
    ],
)
def test_a_faulty_regular_expression_is_named(marks, pattern):
    with pytest.raises(UsageError, match=r"regular expression .* cannot be used.*%l"):
        matches(marks, f'"{pattern}"')


@pytest.mark.parametrize("pattern", ["(a+)+c", "(a|aa)*c", "(.*){30}c"])
def test_a_repeat_in_a_repeat_is_answered(marks, pattern):
    assert matches(marks, f'"{pattern}"') == set()


def test_an_expression_that_backtracks_is_stopped(marks, monkeypatch):
    monkeypatch.setattr(vocabulary, "BACKTRACKING_SECONDS", 0.1)
    with pytest.raises(UsageError, match="more than the limit"):
        matches(marks, r'"(a|aa)+\1(?!b)."')


@pytest.fixture(scope="module")
def long_text():
    with colldb.open(texts=["start " + "a b " * 20_000 + "end"]) as corpus:
        yield corpus


@pytest.mark.parametrize("query", ['[]* []* "end"', "a:[]* b:[]* c:[]* :: a.lc = c.lc"])
def test_a_query_that_runs_away_is_stopped(long_text, query, monkeypatch):
    monkeypatch.setattr(matcher, "FREE_STEPS", 1_000_000)
    with pytest.raises(UsageError, match=r"was stopped.*Bound its repeats"):
        lengths(long_text, query)


def test_a_word_that_the_corpus_lacks_ends_the_search(long_text):
    assert lengths(long_text, '[]* []* "zzz"') == {}


def test_nested_repeats_are_answered_where_punctuation_is_dropped(long_text):
    assert lengths(long_text, f'"{NESTED}"') == {1: 20_000}


def test_a_hit_may_be_long(long_text):
    assert lengths(long_text, '"start" []{1000} "a"') == {1002: 1}


def test_repeats_of_repeats_are_limited(long_text):
    with pytest.raises(UsageError, match="at most 2,000 tokens"):
        lengths(long_text, "(([]{1,999}){999}){999}")


def test_ways_to_one_match_do_not_multiply():
    sentence = "1\ta\ta\tN\t_\t_\t0\troot\t_\t_\n2\tb\tb\tN\t_\t_\t1\tobj\t_\t_\n\n"
    with colldb.open(write("a.conllu", sentence * 40)) as corpus:
        assert lengths(corpus, '[head=a:[] | dependent=a:[] | pos="N"]{80}') == {80: 1}


def test_ctrl_c_ends_a_search(long_text, monkeypatch):
    steps, spend = count(), matcher.Matcher._spend

    def interrupting(*arguments):
        if next(steps) == 50:
            _thread.interrupt_main()
        spend(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(matcher.Matcher, "_spend", interrupting)
        lengths(long_text, '[]* "end"')
    assert next(steps) < 60
    assert lengths(long_text, '"b" "end"') == {2: 1}

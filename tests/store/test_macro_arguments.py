"""The public table macros refuse a bad argument by name, in a client with no colldb."""

import json

import pytest
from helpers import in_old_duckdb, write
from shown_sql import in_new_duckdb

import colldb

SCRIPT = """
import duckdb, json, sys
connection = duckdb.connect(sys.argv[1], read_only=True)
def outcome(query):
    try:
        return len(connection.execute(query).fetchall())
    except duckdb.Error as error:
        return str(error).splitlines()[0]
print(json.dumps([outcome(query) for query in json.load(open("queries.json"))]))
"""
LAYERS = {"layer": ["'nope'", "'lemma'", "NULL"]}
OF_A_WINDOW = LAYERS | {
    "within": ["'line'", "NULL"],
    "convention": ["'x'", "NULL"],
    "left_span": ["-1", "101", "1.5", "0"],
    "right_span": ["1000000000000", "'wide'"],
    "min_distance": ["0", "6", "1.5", "NULL"],
    "alpha": ["-1", "'x'", "'nan'::DOUBLE", "NULL"],
    "documents": ["['a.txt', 'nope']", "[NULL]", "'a.txt'"],
}
BAD = {
    "pairs(": OF_A_WINDOW | {"convention": ["'x'", "'span'"]},
    "collocates('zebra', ": OF_A_WINDOW,
    "kwic('zebra', ": LAYERS | {"width": ["-1", "1001", "2.5", "'x'", "NULL"]},
}


@pytest.fixture(params=[in_new_duckdb, in_old_duckdb])
def outcomes(request):
    """For each query, its number of rows or its error."""
    colldb.load("c.duckdb", [write("a.txt", "strong tea and strong tea")])

    def run(queries):
        write("queries.json", json.dumps(list(queries)))
        return dict(zip(queries, json.loads(request.param(SCRIPT, "c.duckdb")), strict=True))

    return run


def unnamed(outcomes, names):
    return {query: got for query, got in outcomes(names).items() if names[query] not in str(got)}


@pytest.mark.slow
def test_each_bad_argument_is_named(outcomes):
    names = {
        f"FROM {call}{name} := {value})": name
        for call, arguments in BAD.items()
        for name, values in arguments.items()
        for value in values
    }
    names["FROM collocates(NULL)"] = "node"
    names |= {f"FROM kwic({text})": "phrase" for text in ("NULL", "' '", "repeat('a ', 22)")}
    assert unnamed(outcomes, names) == {}


@pytest.mark.slow
@pytest.mark.parametrize("is_empty", [False, True])
def test_no_query_around_the_call_hides_the_error(outcomes, is_empty):
    if is_empty:
        with colldb.open("c.duckdb") as corpus:
            corpus.remove("a.txt")
    conditions = ["word = 'tea'", "f12 > 5 AND ll > 3"], ["collocate = 'x'"], ["match = 'x'"]
    names = {}
    for call, own in zip(BAD, conditions, strict=True):
        rows = f"FROM {call}layer := 'nope')"
        queries = [f"SELECT count(*) {rows}", f"{rows} ORDER BY 1 LIMIT 1"]
        names |= dict.fromkeys(queries + [f"{rows} WHERE {c}" for c in own], "layer named nope")
    assert unnamed(outcomes, names) == {}


@pytest.mark.slow
def test_a_query_that_sql_cannot_answer_is_refused_by_name(outcomes):
    queries = {
        "tea/NOUN": "a tag",
        "tea|/ADJ": "a tag",
        "tea?": "a repeat",
        "*{0,2}": "a repeat",
        '[word="tea"]': "CQL",
        '"tea|and"': "CQL",
        "tea|": "word is missing",
        "tea\\": "backslash",
    }
    names = {
        f"FROM {m}('{q}')": name for m in ("kwic", "collocates") for q, name in queries.items()
    }
    names["FROM collocates('strong tea/NOUN')"] = "a tag"
    names["FROM collocates(repeat('a ', 22))"] = "at most 21 words"
    names["FROM kwic('strong [] and')"] = "CQL"
    assert unnamed(outcomes, names) == {}


@pytest.mark.slow
def test_good_arguments_pass(outcomes):
    with colldb.open("c.duckdb") as corpus:
        corpus.merge("u", expressions=["strong tea"])
    rows = {
        "FROM kwic('strong tea', layer := 'u', width := 0)": 2,
        "FROM kwic('zebra')": 0,
        "FROM kwic('and|tea str*|x')": 1,
        "FROM kwic('tea\\?')": 0,
        "FROM collocates('strong tea', layer := 'u')": 2,
        "FROM collocates('tea|an*')": 3,
        "FROM (VALUES ('tea'), ('and')) AS t(w), kwic(t.w)": 3,
        "FROM (VALUES (1), (2)) AS t(w), pairs(right_span := t.w)": 3 + 6,
        "FROM pairs(documents := ['a.txt'], alpha := 0, left_span := NULL)": 3,
        "FROM pairs(documents := [])": 0,
        "FROM collocates('and', left_span := 100, min_distance := 2, convention := 'span')": 1,
    }
    assert outcomes(rows) == rows

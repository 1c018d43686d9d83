"""The macro `collocates` gives a phrase the command's numbers, and reads no corpus but its own."""

import json
import random
import shutil

import duckdb
import pytest
from helpers import in_old_duckdb, write
from shown_sql import BARE, in_new_duckdb

import colldb

pytestmark = pytest.mark.slow

COLUMNS = "word, collocate, f12, f1, f2, n, ll, log_dice, ppmi_alpha"
ASKED = [
    ("a b", {}),
    ("A  a", {"left": 2, "right": 0, "convention": "tokens"}),
    ("a a a", {"convention": "span"}),
    ("a|b c*", {"left": 3, "right": 4, "min_distance": 2, "convention": "cqpweb"}),
    ("b * a", {"within": "sentence"}),
    ("b a", {"within": "phrase", "convention": "span"}),
    ("a b cd", {"left": 100, "right": 100}),
    ("a b", {"segment": "sentence"}),
    ("ce cd", {"segment": "document"}),
    ("B a", {"layer": "form"}),
    ("a b", {"layer": "units"}),
    ("cd a", {"layer": "units"}),
]


def in_sql(node, options):
    names = {"left": "left_span", "right": "right_span"}
    arguments = "".join(f", {names.get(k, k)} := {v!r}" for k, v in options.items())
    return f"SELECT {COLUMNS} FROM collocates('{node}'{arguments}) ORDER BY collocate"


def numbers(result):
    rows = result.to_arrow().select(COLUMNS.split(", ")).sort_by("collocate").to_pylist()
    return [pytest.approx(list(row.values())) for row in rows]


def test_a_phrase_has_the_numbers_of_the_command():
    chance, words = random.Random(1), ["a", "a", "a.", "b", "b,", "B", "cd", "ce", "x", "y"]
    texts = {f"d{size}": " ".join(chance.choices(words, k=size)) for size in (1, 128, 129, 2000)}
    colldb.load("c.duckdb", texts=texts)
    colldb.merge("c.duckdb", "units", expressions=["a b"])
    scores = {"min_freq": 1, "measures": "ll,log_dice,ppmi_alpha"}
    with colldb.open("c.duckdb") as corpus:
        wanted = [numbers(corpus.collocates(node, **how, **scores)) for node, how in ASKED]
        wanted.append(numbers(corpus.collocates("a b", subcorpus="tokens = 129", **scores)))
    assert all(wanted)
    queries = [*(in_sql(*each) for each in ASKED), in_sql("a b", {"documents": ["d129"]})]
    queries += [in_sql("a zebra", {}), in_sql("a b", {}).replace("'a b'", "(SELECT 'a b')")]
    write("queries.json", json.dumps(queries))
    for run in (in_new_duckdb, in_old_duckdb):
        found = json.loads(run(BARE, "c.duckdb"))
        for query, rows, right in zip(queries, found, [*wanted, [], wanted[0]], strict=True):
            assert rows == right, query


def test_a_macro_refuses_to_read_another_corpus():
    colldb.load("a.duckdb", texts=["strong tea"])
    colldb.load("b.duckdb", texts=["strong wind"])
    shutil.copy("a.duckdb", "c.duckdb")
    colldb.load("c.duckdb", texts=["strong drink"])
    calls = "collocates('strong')", "pairs()", "kwic('strong')", "ngrams()", "translations('tea')"
    with duckdb.connect() as client:
        client.execute("".join(f"ATTACH '{name}.duckdb' (READ_ONLY);" for name in "abc"))
        for in_use, other in (("memory", "b"), ("a", "b"), ("a", "c")):
            client.execute(f"USE {in_use}")
            for call in (*calls, "terminology('words', 'en')"):
                with pytest.raises(duckdb.CatalogException, match="macro's database first"):
                    client.execute(f"FROM {other}.{call}")
        assert client.execute("SELECT collocate FROM b.bigrams").fetchall() == [("wind",)]
        assert client.execute("SELECT collocate FROM a.pairs()").fetchall() == [("tea",)]

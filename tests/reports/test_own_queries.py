"""`sql` with the caller's values and tables."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import colldb

TEXTS = ["strong tea strong tea weak tea"]
JOINED = "SELECT word, freq, n FROM words JOIN mine USING (word) WHERE freq >= $least ORDER BY n"
MINE = {"word": ["tea", "weak", "strong", "milk"], "n": [1, 2, 3, 4]}


@pytest.fixture(params=["file", "temporary"])
def corpus(request):
    if request.param == "temporary":
        return colldb.open(texts=TEXTS)
    colldb.load("c.duckdb", texts=TEXTS)
    opened = colldb.open("c.duckdb")
    request.addfinalizer(opened.close)
    return opened


def test_a_table_of_each_kind_joins_the_corpus(corpus):
    for kind in (pd.DataFrame, pl.DataFrame, pa.table):
        tables = {"mine": kind(MINE)}
        found = corpus.sql(JOINED, params={"least": 2}, tables=tables)
        assert list(found) == [("tea", 3, 1), ("strong", 2, 3)]
        assert list(corpus.sql("SELECT count(*) FROM mine a, mine b", tables=tables)) == [(16,)]


def test_values_stay_values(corpus):
    values = ["'; DROP TABLE terms; --", np.int64(3), np.array([1, 2]), [np.str_("a")], None]
    found = corpus.sql("SELECT ? a, ? b, ? c, ? d, ? e", params=values)
    assert list(found) == [(values[0], 3, [1, 2], ["a"], None)]
    assert [row.position for row in corpus.sql("FROM kwic($w)", params={"w": "weak"})] == [5]


@pytest.mark.slow
def test_a_result_is_of_the_values_and_tables_as_they_were(corpus):
    frame, params = pd.DataFrame(MINE), {"least": 3}
    found = corpus.sql(JOINED, params=params, tables={"mine": frame})
    frame.loc[0, "n"], params["least"] = 99, 0
    corpus.close()
    assert list(found) == [("tea", 3, 1)]


@pytest.mark.slow
def test_each_thread_sees_its_own_table(corpus):
    def ask(n):
        tables = {"mine": pa.table({"n": [n]})}
        return corpus.sql("SELECT n, ? FROM mine", params=[-n], tables=tables)[0]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, range(12))) == [(n, -n) for n in range(12)]


@pytest.mark.slow
def test_no_table_outlasts_its_query(corpus):
    tables = {"mine": pa.table({"n": np.arange(200_000)})}
    assert len(corpus.sql("FROM mine", tables=tables)) == 200_000
    assert corpus.sql("FROM mine", tables=tables).columns == ["n"]  # read only in part
    with pytest.raises(colldb.UsageError, match="absent"):
        list(corpus.sql("SELECT absent FROM mine", tables=tables))
    with pytest.raises(colldb.UsageError, match='no table named "mine"'):
        list(corpus.sql("FROM mine"))
    assert not list(corpus.sql("FROM duckdb_views() WHERE view_name = 'mine'"))


@pytest.mark.filterwarnings("error")
def test_bad_values_and_tables_are_refused(corpus):
    table = pa.table(MINE)
    for given, message in (
        ({"params": "tea"}, "params= takes a mapping"),
        ({"params": {"b": 1}}, "not provided.*: a"),
        ({"params": {"a": (n for n in [1])}}, "holds a generator"),
        ({"tables": table}, "tables= takes"),
        ({"tables": {"mine": MINE}}, "tables= takes"),
        ({"tables": {"mine": pl.LazyFrame(MINE)}}, "tables= takes"),
        ({"tables": {"Words": table}}, "has a table named 'Words'"),
        ({"tables": {"mine": table, "MINE": table}}, "more than its case"),
        ({"tables": {"": table}}, "needs a name"),
        ({"tables": {"mine": pd.DataFrame({"a": [1, "x"]})}}, "one type"),
    ):
        with pytest.raises(colldb.UsageError, match=message):
            list(corpus.sql("SELECT $a", **given))

"""Types of metadata, what may be put in order, and a table that comes after its files."""

from datetime import date, datetime

import duckdb
import pyarrow as pa
import pytest
from helpers import column, frequencies, write

import colldb
from colldb import DataError, UsageError


def table(**columns):
    size = len(next(iter(columns.values())))
    return pa.table({"text": list("abcdefgh"[:size]), **columns})


@pytest.mark.slow
def test_missing_values_among_numbers_booleans_and_dates():
    gaps = ["NA", "n/a", "#N/A", "n.d.", "–", "-", "?", "NaN", "None", "[s.d.]", "unknown", "\\N"]
    cases = {f"gap_{n}": (["9", "70", gap], [9, 70, None]) for n, gap in enumerate(gaps)} | {
        "score": (["1.5", "nan", "2"], [1.5, None, 2]),
        "flag": (["TRUE", "NA", "false"], [True, None, False]),
        "day": (
            ["31.12.1999", "n.d.", "2010-03-15"],
            [date(1999, 12, 31), None, date(2010, 3, 15)],
        ),
        "time": (["12/31/1999 1:30 PM", "-", "-"], [datetime(1999, 12, 31, 13, 30), None, None]),
        "month": (["1999-12", "n.d.", "2010-03"], ["1999-12", None, "2010-03"]),
        "country": (["NA", "FR", "-"], ["NA", "FR", "-"]),
        "namibia": (["NA", "NA", "NA"], ["NA", "NA", "NA"]),
    }
    with colldb.open(table(**{name: given for name, (given, _) in cases.items()})) as corpus:
        found = corpus.documents().to_arrow().to_pydict()
        assert {name: found[name] for name in cases} == {n: v for n, (_, v) in cases.items()}
        about = {each["name"]: each for each in corpus.overview()[0].fields}
        assert [about[name]["distinct"] for name in ("gap_0", "month", "country")] == [2, 2, 3]


@pytest.fixture(scope="module")
def doubtful():
    columns = table(
        day=["03/04/1999", "05/06/2010", "n.d."],
        size=["1,234", "980", "12,500"],
        dotted=["1.234", "980", "12.500"],
        year=["1850", "c. 1850", "1900"],
        guess=["1850?", "[1860]", "1900"],
        short=["3/14/99", "5/6/10", "1/1/01"],
        named=["March 1999", "April 2010", "May 2001"],
        price=["$9", "$12.5", "$100"],
        title=["1984", "Emma", "Persuasion"],
        band=["18-25", "26-35", "65+"],
        code=["007", "012", "NA"],
        fraction=["1.234", "2.500", "3"],
    )
    with colldb.open(columns) as corpus:
        yield corpus


@pytest.mark.parametrize(
    ("condition", "said"),
    [
        ("day >= '2005-01-01'", '"03/04/1999" in .*#1 may have the day or the month first'),
        ("NOT ('2005-01-01' < Day)", "date_order"),
        ("year(day) = 1999", "date_order"),
        ("coalesce(day, '') BETWEEN '1' AND '2'", "date_order"),
        ("size > 1000", '"1,234" in .*decimal_mark'),
        ("dotted > 1000", "decimal_mark"),
        ("year > 1860", r'"c. 1850" in .*#2 is not a number'),
        ("title = 'Emma' OR year > '1860'", "c. 1850"),
        ("guess < '1900'", r"1850\?"),
        ("price > '$50'", r"\$9"),
        ("short < '2000'", "3/14/99"),
        ("named < '2000'", "March 1999"),
    ],
)
def test_numbers_and_dates_are_never_ordered_as_text(doubtful, condition, said):
    with pytest.raises(UsageError, match=said):
        doubtful.words(subcorpus=condition)


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("day = '03/04/1999'", "a"),
        ("day IS NULL", "c"),
        ("title <> 'é' AND year = 1850", "a"),
        ("year IN (1850, 1900)", "ac"),
        ("try_cast(year AS INT) > 1860", "c"),
        ("title >= 'F'", "c"),
        ("band >= '26'", "bc"),
        ("code > '007'", "b"),
        ("code = 7", "a"),
        ("fraction > 2", "bc"),
    ],
)
def test_conditions_that_are_in_no_doubt(doubtful, condition, words):
    assert "".join(sorted(frequencies(doubtful, subcorpus=condition))) == words


@pytest.mark.parametrize("options", [{"across": "year"}, {"across": "day", "bin": 10}])
def test_nor_are_they_put_in_bins(doubtful, options):
    with pytest.raises(UsageError, match="cannot be put in order"):
        doubtful.words(**options)


def test_nor_does_a_query_order_them(doubtful):
    for query in ("FROM Documents WHERE day > '2005'", "FROM documents AS d ORDER BY d.year"):
        with pytest.raises(UsageError, match="cannot be put in order"):
            doubtful.sql(query)
    assert len(doubtful.sql("FROM documents ORDER BY day::VARCHAR, title")) == 3
    assert len(doubtful.sql("SELECT tokens AS size FROM documents ORDER BY size")) == 3


@pytest.mark.slow
def test_the_choice_of_a_reading_is_recorded():
    colldb.load("c.duckdb", table(day=["03/04/1999"], size=["1,234"], us=["12/31/1999"]))
    colldb.load("c.duckdb", date_order="dmy", decimal_mark="comma")
    colldb.load("c.duckdb", table(day=["05/06/2010"]))
    with colldb.open("c.duckdb") as corpus:
        found = corpus.documents()
        assert column(found, "day") == [date(1999, 4, 3), date(2010, 6, 5)]
        assert (found[0].size, found[0].us) == (1.234, date(1999, 12, 31))
    colldb.load("c.duckdb", date_order="mdy", decimal_mark="point")
    with colldb.open("c.duckdb") as corpus:
        assert (corpus.documents()[0].day, corpus.documents()[0].size) == (date(1999, 3, 4), 1234)


@pytest.mark.slow
def test_a_file_that_an_earlier_colldb_typed_is_typed_anew():
    colldb.load("c.duckdb", table(age=["9", "70", "NA"]))
    with duckdb.connect("c.duckdb") as old:
        old.execute(
            "CREATE OR REPLACE VIEW typed_metadata AS"
            " SELECT document_id, document, tokens, metadata['age'] AS age FROM catalogue;"
            "UPDATE settings SET value = 'older' WHERE name = 'sql_hash'"
        )
    with colldb.open("c.duckdb") as corpus:
        assert column(corpus.sql("FROM documents"), "age") == [9, 70, None]
        result = corpus.words(subcorpus="age > 18")
        assert column(result, "word") == ["b"]
        query = result.sql
    with duckdb.connect("c.duckdb", read_only=True) as client:
        assert [row[0] for row in client.execute(query).fetchall()] == ["b"]


@pytest.mark.slow
def test_a_later_table_fills_in_and_overwrites_only_on_request():
    def load(text, **options):
        return colldb.load("c.duckdb", metadata=write("m.csv", text), **options).join

    colldb.load("c.duckdb", texts={"a": "tea", "b": "milk"})
    join = load("file,year\na,1890\nz,1\n")
    assert (join.files, join.rows_without_file, join.files_without_row) == (1, ["z"], ["b"])
    assert load("file,year,sex\na,1890,f\nb,1900,m\n").new_columns == ["sex"]
    for cell, shown in (("1891", '"1891"'), ("", "nothing")):
        with pytest.raises(DataError, match=f'year of a from "1890" to {shown}.*replace'):
            load(f"file,year,town\na,{cell},Ely\n")
    join = load("file,year\na,1891\nb,1900\n", replace=True)
    assert join.changes == [{"document": "a", "column": "year", "old": "1890", "new": "1891"}]
    with colldb.open("c.duckdb") as corpus:
        assert list(map(tuple, corpus.documents())) == [("a", 1, 1891, "f"), ("b", 1, 1900, "m")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("of_text", "of_table", "options"),
    [
        ("latin1", "utf-8", {"encoding": "latin1"}),
        ("latin1", "latin1", {"encoding": "latin1"}),
        ("utf-8", "latin1", {"metadata_encoding": "latin1"}),
    ],
)
def test_the_table_has_an_encoding_of_its_own(of_text, of_table, options):
    text, about = write("a.txt", "thé", of_text), write("m.csv", "file,by\na,Zoé\n", of_table)
    with colldb.open(text, metadata=about, **options) as corpus:
        assert (frequencies(corpus), corpus.documents()[0].by) == ({"thé": 1}, "Zoé")


def test_a_table_in_another_encoding_names_its_own_option():
    with pytest.raises(DataError, match=r"line 2.*metadata_encoding"):
        colldb.open(texts={"a": "x"}, metadata=write("m.csv", "file,by\na,Zoé\n", "latin1"))

"""`--key`."""

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import colldb
from colldb.errors import ColldbError, DataError


@pytest.fixture
def db(tmp_path):
    return tmp_path / "c.duckdb"


def csv(db, content, name="t.csv"):
    (path := db.with_name(name)).write_text(content, "utf-8")
    return path


def texts(db, schema="main"):
    query = "SELECT document, string_agg(form, ' ' ORDER BY position) FROM tokens GROUP BY ALL"
    with duckdb.connect(db, read_only=True) as connection:
        return dict(connection.execute(f"USE {schema}; {query}").fetchall())


@pytest.mark.slow
def test_a_file_that_grows_shrinks_and_changes(db):
    colldb.load(db, csv(db, "id,text,n\n1,strong tea,5\n2,weak tea,\n"), key="id")
    path = csv(db, "n,text,ID,more\n,weak tea,2.0,\n4,green tea,3,\n4,green tea,3,\n")
    report = colldb.load(db, path)  # the key is remembered
    assert (report.documents, report.unchanged_rows, report.unchanged) == (1, 2, 0)
    path = csv(db, "id,text,n\n2,weak tea,1\n3,hot milk,4\n")
    assert "another version of 2 rows" in " ".join(colldb.preview(path, db=db).notices)
    with pytest.raises(DataError, match=r"2 keys: 2, 3.*replace"):
        colldb.load(db, path, key="id")
    assert colldb.load(db, path, key="id", replace=True).replaced_rows == 2
    assert texts(db) == {"1": "strong tea", "2": "weak tea", "3": "hot milk"}
    colldb.remove(db, "3")
    assert colldb.load(db, path, key="id").documents == 1


@pytest.mark.slow
def test_a_row_is_the_same_in_any_container(db):
    colldb.load(db, csv(db, "id,text,day,n\n1,tea,2024-01-02,5\n2,milk,,\n"), key="id")
    days = pd.to_datetime(["2024-01-02", None])
    frame = pd.DataFrame({"id": [1.0, 2.0], "text": ["tea", "milk"], "day": days, "n": [5, None]})
    pq.write_table(pa.table(frame), db.with_name("t.parquet"))
    lines = '{"id": 1, "text": "tea", "day": "2024-01-02", "n": 5.0}\n{"id": "2", "text": "milk"}\n'
    files = db.with_name("t.parquet"), csv(db, lines, "t.jsonl")
    for table in (frame, frame.set_index("id"), pa.table(frame), *files):
        report = colldb.load(db, table, key="id")
        assert (report.documents, report.unchanged_rows) == (0, 2)


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"id": ["7", "7.0"], "text": ["a", "b"]}, {}, "share 1 key: 7"),
        ({"id": ["7", " "], "text": ["a", "b"]}, {}, "row 2, has no id"),
        ({"no": ["7"], "text": ["a"]}, {}, "columns: no, text. None is called id"),
        ({"id": ["7"], "body": ["a"]}, {}, "None is called text"),
        ({"id": ["7"], "text": ["a"]}, {"document_column": "id"}, "Give one of them"),
    ],
)
def test_what_is_refused(columns, options, message):
    with pytest.raises(ColldbError, match=message):
        colldb.open(pa.table(columns), key="id", **options)


@pytest.mark.slow
def test_a_key_and_another_document_cannot_share_a_name(db):
    colldb.load(db, pa.table({"id": ["b"], "text": ["tea"]}), key="id")
    with pytest.raises(DataError, match="b would name both"):
        colldb.load(db, texts={"b": "milk"})
    colldb.load(db, texts={"a": "milk"})
    with pytest.raises(DataError, match="a would name both"):
        colldb.load(db, pa.table({"id": ["a"], "text": ["tea"]}), key="id", replace=True)
    assert texts(db) == {"a": "milk", "b": "tea"}


@pytest.mark.slow
def test_translation_units(db):
    how = {"key": "id", "text_column": "en,fr"}
    colldb.load(db, csv(db, "id,en,fr\na,tea,thé\nb,,lait\n"), **how)
    path = csv(db, "id,en,fr\na,tea,thé\nb,milk,du lait\nc,water,eau\n")
    report = colldb.load(db, path, replace=True, **how)
    assert (report.unchanged_rows, report.replaced_rows) == (1, 1)
    assert texts(db) == {"a": "tea", "b": "milk", "c": "water"}
    assert texts(db, "lang_fr") == {"a": "thé", "b": "du lait", "c": "eau"}


@pytest.mark.slow
def test_codes_follow_a_changed_row(db):
    colldb.load(db, csv(db, "id,text\n1,they led a war on drugs for years\n"), key="id")
    colldb.annotate(db, "code", csv(db, "document,position,length,use\n1,4,1,x\n", "codes.csv"))
    colldb.load(db, csv(db, "id,text\n1,then they led a war on drugs for years\n"), replace=True)
    with duckdb.connect(db, read_only=True) as connection:
        assert connection.sql("SELECT position FROM regions WHERE kind = 'code'").fetchall() == [
            (5,)
        ]

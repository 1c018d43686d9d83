"""DuckDB and SQLite files as sources."""

import datetime
import shutil
import sqlite3
from contextlib import closing
from decimal import Decimal

import duckdb
import pyarrow as pa
import pytest

import colldb
from colldb import urls
from colldb.errors import ColldbError, DataError, UsageError
from colldb.readers.databases import statements
from colldb.readers.grids import as_text
from colldb.readers.tables.rows import as_strings

REVIEWS = """
CREATE TABLE reviews (id INTEGER, text TEXT, stars INTEGER);
INSERT INTO reviews VALUES (1, 'strong tea', 5), (2, 'weak tea', NULL);
CREATE TABLE "a.b ""c""; --" (text TEXT);
INSERT INTO "a.b ""c""; --" VALUES ('odd name');
"""


def change(path, script):
    if path.suffix == ".sqlite":
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(script)
    else:
        with duckdb.connect(path) as connection:
            connection.execute(script)
    return path


def words(source, **options):
    with colldb.open(source, **options) as corpus:
        return {row["word"]: row["freq"] for row in corpus.words().to_arrow().to_pylist()}


@pytest.fixture(params=["sqlite", "duckdb"])
def shop(request, tmp_path):
    return change(tmp_path / f"shop.{request.param}", REVIEWS)


@pytest.mark.slow
def test_a_table_a_query_and_a_url(shop):
    assert words(shop, input_table="Main.Reviews") == {"tea": 2, "strong": 1, "weak": 1}
    assert words(shop, input_table='a.b "c"; --') == {"odd": 1, "name": 1}
    query = "-- the best\nSELECT text FROM reviews WHERE stars = 5 AND text <> ';'; -- all"
    assert words(f"{shop.suffix[1:]}:///{shop}", input_query=query) == {"strong": 1, "tea": 1}
    assert colldb.preview(shop, input_table="reviews").metadata == {
        "id": "bigint",
        "stars": "bigint",
    }


def test_the_tables_are_listed_unless_there_is_one(shop):
    for options in ({}, {"input_table": "reviews; DROP TABLE reviews"}):
        with pytest.raises(ColldbError, match=r"a\.b .*, reviews"):
            colldb.open(shop, **options)
    change(shop, 'DROP TABLE "a.b ""c""; --"')
    assert colldb.preview(shop).documents == 2


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM reviews RETURNING text",
        "WITH x AS (SELECT 1) DELETE FROM reviews RETURNING text",
        "SELECT text FROM reviews; DROP TABLE reviews",
        "VACUUM INTO 'copy.db'",
    ],
)
def test_nothing_is_written(shop, query):
    before = shop.read_bytes()
    with pytest.raises(UsageError, match="one SELECT"):
        colldb.open(shop, input_query=query)
    assert shop.read_bytes() == before
    assert list(shop.parent.iterdir()) == [shop]


@pytest.mark.slow
def test_sqlite_in_wal_mode(tmp_path):
    (folder := tmp_path / "a #folder?").mkdir()
    shop = change(folder / "shop.sqlite", "PRAGMA journal_mode = wal;" + REVIEWS)
    assert words(shop, input_table="reviews")["tea"] == 2
    assert list(folder.iterdir()) == [shop]
    with closing(sqlite3.connect(shop)) as writer:
        writer.executescript("INSERT INTO reviews VALUES (3, 'green tea', 4)")
        assert words(shop, input_table="reviews")["tea"] == 3
        for name in ("shop.sqlite", "shop.sqlite-wal"):
            shutil.copy(folder / name, tmp_path)
    assert words(tmp_path / "shop.sqlite", input_table="reviews")["tea"] == 3
    assert not (tmp_path / "shop.sqlite-shm").exists()


def test_types_in_a_file_that_this_program_is_writing(tmp_path):
    with duckdb.connect(path := tmp_path / "own.duckdb") as own:
        own.execute(
            r"""
            CREATE SCHEMA s;
            CREATE TABLE s.t AS SELECT 'tea'::BLOB AS text, DATE '2024-02-01' AS day,
                1.234::DECIMAL(6, 3) AS price, {'a': [1]} AS more, '\xFF\x00'::BLOB AS code,
                TIMESTAMPTZ '2024-02-01 12:30:00+02' AS "at", 0.1::FLOAT AS share, true AS good,
                'infinity'::DATE AS lacking
            """
        )
        (row,) = colldb.preview(path, input_table="s.t").first_documents
        own.execute("DROP TABLE s.t")
    assert row == {
        "document": "own.duckdb:s.t#1",
        "tokens": 1,
        "day": datetime.date(2024, 2, 1),
        "price": 1.234,
        "more": '{"a":[1]}',
        "code": "0xff00",
        "at": datetime.datetime(2024, 2, 1, 10, 30),
        "share": 0.1,
        "good": True,
        "lacking": None,
    }


@pytest.mark.slow
def test_a_second_load_without_a_key_doubles_nothing(tmp_path):
    shop, db = change(tmp_path / "shop.sqlite", REVIEWS), tmp_path / "c.duckdb"
    colldb.load(db, shop, input_table="reviews")
    again = colldb.load(db, shop, input_query="SELECT * FROM reviews ORDER BY id DESC")
    assert (again.unchanged, again.total_documents) == (1, 2)
    change(shop, "INSERT INTO reviews VALUES (3, 'green tea', 4)")
    with pytest.raises(DataError, match=r"other rows.*replace.*key"):
        colldb.load(db, shop, input_table="reviews")
    assert colldb.load(db, shop, input_table="reviews", key="id", replace=True).total_documents == 3


@pytest.mark.slow
def test_the_corpus_as_its_own_source(tmp_path):
    colldb.load(db := tmp_path / "c.duckdb", texts=["green tea"])
    change(db, REVIEWS)
    assert colldb.load(db, db, input_table="reviews", key="id").total_documents == 3


@pytest.mark.parametrize(
    "values",
    [
        [1, None, -(2**63)],
        [2**70, 1],
        [1.0, 1e-7, 0.1, float("nan"), None],
        [True, False, None],
        [datetime.date(987, 1, 2)],
        [datetime.datetime(2024, 1, 2, *time) for time in [(), (3, 4), (0, 0, 0, 50)]],
        [Decimal("1.50"), "x", {"a": 1}],
        [None],
    ],
)
def test_a_column_is_written_as_its_cells_are(values):
    assert as_strings(values).equals(pa.array(map(as_text, values)))


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ada:s3cret@host:5/shop",
        "postgresql://ada:s3@c/r?e t:@host:5/shop",
        "postgresql://ada:s3%40cret@host:5/shop?sslmode=require",
        "postgresql://ada@host:5/shop?password=s3@cret",
    ],
)
def test_a_url_is_shown_without_its_password(url):
    assert urls.shown(url) == "postgresql://ada@host:5/shop"


def test_a_password_is_taken_from_what_a_driver_says():
    url = "mssql+pyodbc:///?odbc_connect=UID%3Dada%3BPWD%3Ds3%40cret"
    assert urls.scrubbed("bad login s3@cret", url) == "bad login ***"


def test_a_short_password_is_not_given_away_by_its_gaps():
    said = urls.scrubbed("password pass failed", "postgresql://ada:pass@host/shop")
    assert said == "password *** failed"


@pytest.mark.parametrize(
    "source",
    [
        "host=db dbname=shop password=s3cret",
        "user=ada password='my s3cret'",
        "Server=db;Uid=ada;Pwd=s3cret;",
        "ada:s3cret@localhost:5432/shop",
        "postgresql:/ada:my s3cret@db/shop",
    ],
)
def test_what_is_no_url_keeps_its_password_too(source):
    with pytest.raises(UsageError, match="no file") as failure:
        colldb.open(source, input_table="t")
    assert "s3cret" not in str(failure.value)


def test_a_url_in_the_wrong_place_keeps_its_password(cli):
    assert "s3cret" not in cli(["words", "a", "postgresql://ada:s3cret@host/shop"], code=2).err
    with pytest.raises(UsageError, match=r"ada:\*\*\*@"):
        colldb.load("postgresql://ada:s3cret@host/shop", texts=["tea"])


@pytest.mark.parametrize(
    ("url", "named"), [("mysql+cymysql://", "cymysql"), ("nonesuch://", "nonesuch")]
)
def test_a_missing_driver_is_named(url, named, tmp_path):
    with pytest.raises(UsageError, match=f"driver.* {named}, which is not installed"):
        colldb.open(f"{url}ada:s3cret@/shop?unix_socket={tmp_path}/none", input_table="t")


@pytest.mark.parametrize(
    "query", ["SELECT * INTO t FROM u", "SELECT 1 DROP TABLE t", r"SELECT 'a\'', 1; COMMIT --'"]
)
def test_a_server_that_cannot_refuse_writes_gets_none(query):
    statements.check_for_a_server("SELECT 'update; it', created_at FROM t", can_refuse_writes=False)
    with pytest.raises(UsageError, match="one SELECT"):
        statements.check_for_a_server(query, can_refuse_writes=False)

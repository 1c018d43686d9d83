"""Rows from a real PostgreSQL, which these tests start on loopback."""

import datetime
import logging
import os
import shutil
import socket
import subprocess
import tempfile
import traceback
from pathlib import Path
from urllib.parse import quote

import pytest

import colldb
from colldb.errors import ColldbError, DataError

psycopg = pytest.importorskip("psycopg")
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("postgres")]

PASSWORD = "t0p@se/cret"
SHOP = """
CREATE TABLE reviews (id int, text text, day date, price numeric, more jsonb, at timestamptz, b bytea);
INSERT INTO reviews VALUES
    (1, 'strong tea', '2024-02-01', 1.234, '{"a": 1}', '2024-02-01 12:30+02', '\\xff00'),
    (2, 'weak tea', '-infinity', NULL, NULL, 'infinity', NULL);
CREATE SCHEMA "Old";
CREATE VIEW "Old"."100% ""odd"":x" AS SELECT 'odd name' AS text;
CREATE SEQUENCE counter;
CREATE FUNCTION wipe() RETURNS text LANGUAGE sql AS 'DELETE FROM reviews RETURNING text';
"""


def programs():
    if found := shutil.which("initdb"):
        return Path(found).parent
    if debian := sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")):
        return debian[-1].parent
    return pytest.skip("PostgreSQL is not installed")


@pytest.fixture(scope="module")
def url():
    folder_of_programs = programs()
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:

        def run(program, *arguments):
            command = [folder_of_programs / program, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)
            shutil.chown(Path(folder, "password"), user)
        run("initdb", "-U", "ada", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "-N")
        run("pg_ctl", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k '' -F", "start")
        try:
            address = f"postgresql://ada:{quote(PASSWORD, safe='')}@127.0.0.1:{port}/postgres"
            with psycopg.connect(address) as connection:
                connection.execute(SHOP)
            yield address
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


def in_the_query_string(url, password):
    return f"postgresql://ada@{url.rpartition('@')[2]}?password={password}"


def test_types_and_names(url):
    first, second = colldb.preview(url, input_table="reviews", key="id").first_documents
    assert first == {
        "document": "1",
        "tokens": 2,
        "id": 1,
        "day": datetime.date(2024, 2, 1),
        "price": 1.234,
        "more": '{"a": 1}',
        "at": datetime.datetime(2024, 2, 1, 10, 30),
        "b": "0xff00",
    }
    assert set(second.values()) == {"2", 2, None}
    assert colldb.preview(url, input_table='Old.100% "odd":x').tokens == 2
    query = "SELECT text::text FROM reviews WHERE text LIKE 's%' AND text <> ':x;';"
    assert colldb.preview(url, input_query=query).documents == 1
    with pytest.raises(ColldbError, match=r"Its tables: reviews, Old\.100%"):
        colldb.open(url)


def test_a_database_with_no_encoding_and_a_query_with_no_columns(url):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("CREATE DATABASE old ENCODING SQL_ASCII TEMPLATE template0 LOCALE 'C'")
    old = url.removesuffix("postgres") + "?dbname=old"
    with colldb.open(old, input_query="SELECT 'café' AS text") as corpus:
        assert corpus.kwic("café")[0].document.startswith("old:")
    with pytest.raises(DataError, match="no columns"):
        colldb.open(url, input_query="SELECT FROM reviews")


def test_the_password_is_nowhere(url, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    db, told = tmp_path / "c.duckdb", []
    unescaped = url.replace(quote(PASSWORD, safe=""), PASSWORD)
    for source in (url, unescaped, in_the_query_string(url, PASSWORD)):
        assert colldb.load(db, [source], input_table="reviews").total_documents == 2
        with colldb.open(source, input_table="reviews") as corpus:
            told += [repr(corpus), repr(corpus.info()), corpus.words().caption]
            corpus.words().write(export := tmp_path / "words.md")
            told.append(export.read_text("utf-8"))
    assert "--input-table reviews" in told[-1]
    for source in (url.replace("t0p", "t0pp"), in_the_query_string(url, "t0pp"), url + "?t=t0p"):
        with pytest.raises(DataError) as failure:
            colldb.open(source, input_table="reviews")
        assert failure.value.__context__ is None
        told += traceback.format_exception_only(failure.value)
    assert "t0p" not in "".join([*told, caplog.text])
    assert b"t0p" not in db.read_bytes()


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM reviews RETURNING text",
        "WITH gone AS (DELETE FROM reviews RETURNING text) SELECT * FROM gone",
        "SELECT wipe() AS text",
        "SELECT nextval('counter') AS text",
        "SELECT 'a' AS text; COMMIT; DELETE FROM reviews",
        "SELECT $$'$$ AS text; COMMIT; DELETE FROM reviews; COMMIT --'",
    ],
)
def test_nothing_is_written(url, query):
    with pytest.raises(ColldbError):
        colldb.open(url, input_query=query)
    with psycopg.connect(url) as connection:
        state = "SELECT count(*), (SELECT is_called FROM counter) FROM reviews"
        assert connection.execute(state).fetchone() == (2, False)


def test_rows_are_streamed(url):
    """A dry run stops long before the row that fails."""
    query = (
        "SELECT repeat('tea ', 250) || 1 / (200000 - n) AS text FROM generate_series(1, 200000) n"
    )
    assert not colldb.preview(url, input_query=query).is_whole


def test_a_lost_connection_stores_nothing(url, tmp_path):
    query = """
    SELECT n AS id, CASE WHEN n < 9000 THEN 'tea' ELSE pg_terminate_backend(pg_backend_pid())::text
    END AS text FROM generate_series(1, 20000) AS n
    """
    with pytest.raises(DataError, match="cannot be read"):
        colldb.load(tmp_path / "c.duckdb", url, input_query=query, key="id")
    assert not list(tmp_path.iterdir())

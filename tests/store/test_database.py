import re
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from helpers import column, frequencies, write

import colldb
from colldb.store import replacing

COMMANDS = ["pairs x.duckdb", "load x.duckdb a.txt", "count x.duckdb w", "upgrade x.duckdb"]


@pytest.fixture
def small():
    colldb.load("x.duckdb", write("a.txt", "strong tea strong tea"))
    return Path("x.duckdb")


def change(script):
    with duckdb.connect("x.duckdb") as connection:
        connection.execute(script)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda: change("UPDATE colldb_format SET version_num = '99'"), "newer colldb"),
        (lambda: change("DROP TABLE colldb_format"), "not a colldb database"),
        (lambda: write("x.duckdb", "SQLite format 3"), "not a colldb database"),
        (lambda: write("x.duckdb", Path("x.duckdb").read_bytes()[:20000]), "x.duckdb"),
    ],
)
def test_other_files_are_refused_untouched(small, cli, spoil, message):
    spoil()
    before = small.read_bytes()
    for line in COMMANDS:
        assert message in cli(line, code=1).err
    assert small.read_bytes() == before


def test_queries_never_write(small, cli):
    before = small.read_bytes()
    cli("pairs x.duckdb")
    assert "never write" in cli("sql x.duckdb 'DELETE FROM blocks'", code=2).err
    cli("pairs a.txt -o x.duckdb --format csv", code=2)
    assert small.read_bytes() == before


@pytest.mark.slow
def test_a_locked_file_says_why(small, cli, monkeypatch):
    monkeypatch.setattr(replacing, "PATIENCE_SECONDS", 0.2)
    script = "import duckdb; c = duckdb.connect('x.duckdb'); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as holder:
        holder.stdout.readline()
        for line in COMMANDS:
            assert f"locked by another program (PID {holder.pid})" in cli(line, code=1).err
        holder.communicate(b"\n")
    with colldb.open(small), pytest.raises(colldb.LockedError, match="this program"):
        colldb.load(small, write("b.txt", "more"))


def definitions(path):
    with duckdb.connect(path, read_only=True) as connection:
        rows = connection.execute("""
            SELECT function_name, macro_definition, comment FROM duckdb_functions() WHERE NOT internal
            UNION ALL SELECT view_name, sql, comment FROM duckdb_views() WHERE NOT internal
            UNION ALL SELECT table_name, sql, comment FROM duckdb_tables() ORDER BY ALL
        """).fetchall()

    def comparable(sql):  # DuckDB prints the members of these two clauses in any order
        is_unordered = "EXCLUDE (" in sql or "REPLACE (" in sql
        return sorted(re.findall(r"\w+|\S", sql)) if is_unordered else sql

    def untied(text):  # the name of the macro that ties the others to their file is drawn anew
        return re.sub(r"in use \([0-9a-f]{12}\)", "in use", text)

    return [(untied(name), comparable(untied(sql)), comment) for name, sql, comment in rows]


@pytest.mark.slow
def test_older_stored_sql_is_overridden_until_upgrade_replaces_it(small):
    fresh = definitions(small)
    with colldb.open(small) as corpus:
        right = column(corpus.pairs(by="pmi"), "pmi")
    change("""
        CREATE OR REPLACE MACRO _internal.expected(f1, f2, n) AS 1; DROP VIEW words;
        UPDATE settings SET value = 'older' WHERE name = 'sql_hash'
    """)
    with colldb.open(small) as corpus:
        assert column(corpus.pairs(by="pmi"), "pmi") == right
        assert column(corpus.sql("FROM bigrams ORDER BY pmi DESC"), "pmi") == right
        assert len(corpus.sql("FROM words")) == 2
    assert colldb.upgrade(small) == 5
    assert definitions(small) == fresh


def test_a_failed_first_load_leaves_no_file(cli):
    write("a.txt", b"one\ntwo \xff")
    assert "a.txt, line 2" in cli("load x.duckdb a.txt", code=1).err
    assert [path.name for path in Path().iterdir()] == ["a.txt"]


@pytest.mark.parametrize("name", ["words.duckdb", "main.db", "it's a %s?.x", "md:x", "terms"])
def test_any_file_name_will_do(name):
    colldb.load(name, write("a.txt", "tea"))
    with colldb.open(name) as corpus:
        assert frequencies(corpus) == {"tea": 1}
        assert len(corpus.sql("FROM tokens")) == 1

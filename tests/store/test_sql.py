"""The stored SQL works with no colldb around it."""

import json
import os

import duckdb
import pytest
import sqlalchemy
from helpers import SPEECHES, in_old_duckdb, write
from manual import PAGES, blocks
from shown_sql import BARE

import colldb
from colldb.store import definitions

IN_PLAIN_SQL = ",".join(row.measure for row in colldb.measures() if row.measure != "lrc")
COMMANDS = [
    "pairs c.duckdb --top 30",
    "pairs c.duckdb --window 3 --by ll,pmi --stopwords en --min-freq 2 --min local_mi=5"
    f" --measures {IN_PLAIN_SQL}",
    "pairs c.duckdb --top 5 --by 'my=f12 / expected' --min-docs 2 --dispersion --stability",
    "collocates c.duckdb nation --convention span --top 9",
    "compare c.duckdb world --a \"document LIKE '1961%'\" --significance 1 --min-freq 2",
    "keywords c.duckdb --a \"document LIKE '1961%'\" --top 9",
    "words c.duckdb --rows war,peace",
    "pairs c.duckdb --counts w5 --top 30",
    'collocates c.duckdb "nation\'s" --layer form --convention tokens',
    'collocates c.duckdb "%s :x $1 \\\\ \'; --"',
    "words c.duckdb --stopwords fr --min-freq 3",
]


@pytest.fixture
def database():
    colldb.load("c.duckdb", sorted(SPEECHES.glob("196[1-3]*")))
    colldb.count("c.duckdb", "w5", window=5)
    return "c.duckdb"


def shown_and_wanted(cli):
    queries = [cli(line + " --show-sql --format json").out for line in COMMANDS]
    rows = [json.loads(cli(line + " --format json").out) for line in COMMANDS]
    assert sum(map(bool, rows)) == len(rows) - 1
    return queries, [[pytest.approx(list(row.values())) for row in found] for found in rows]


@pytest.mark.slow
def test_show_sql_gives_the_same_rows(database, cli):
    queries, wanted = shown_and_wanted(cli)
    with duckdb.connect(database, read_only=True) as bare:
        assert [list(map(list, bare.execute(query).fetchall())) for query in queries] == wanted
    if os.environ.get("OLD_DUCKDB_PYTHON"):
        write("queries.json", json.dumps(queries))
        assert json.loads(in_old_duckdb(BARE, database)) == wanted


@pytest.mark.slow
def test_the_manuals_sql_runs_in_duckdb_1_4(demo_copy):
    colldb.count(demo_copy, "w5", window=5)
    with colldb.open(demo_copy) as corpus:
        corpus.vectors(dimensions=5, min_word_freq=500, store=True)
    queries = [
        code for page in PAGES for kind, code in blocks(page.read_text("utf-8")) if kind == "sql"
    ]
    write("queries.json", json.dumps(queries))
    results = json.loads(in_old_duckdb(BARE, str(demo_copy)))
    assert len(results) > 5
    assert all(results)


@pytest.mark.slow
def test_everything_has_a_comment(demo_file):
    with duckdb.connect(demo_file, read_only=True) as bare:
        described = bare.execute("""
            SELECT view_name, comment FROM duckdb_views() WHERE NOT internal
            UNION ALL SELECT function_name, comment FROM duckdb_functions() WHERE NOT internal
            UNION ALL SELECT table_name || '.' || column_name, comment FROM duckdb_columns()
            WHERE NOT internal AND table_name IN (SELECT view_name FROM duckdb_views())
        """).fetchall()
    assert {"pmi", "pairs", "bigrams.ll", "documents.tokens"} <= dict(described).keys()
    assert [name for name, comment in described if not comment] == []


@pytest.mark.slow
def test_the_engine_binds_reflects_and_interleaves(sotu):
    assert "bigrams" in sqlalchemy.inspect(sotu.engine).get_view_names()
    with sotu.engine.connect() as connection:
        words = connection.execute(sqlalchemy.text("SELECT word FROM words"))
        first = words.fetchmany(3)
        query = sqlalchemy.text("SELECT freq FROM words WHERE word = :word")
        assert connection.scalar(query, {"word": "war"}) > 1000
        assert len(first + words.fetchall()) == sotu.info()[0].words


@pytest.mark.slow
def test_a_temporary_corpus_has_each_macro_that_is_called():
    with colldb.open(texts={"a--b": "strong tea, strong tea"}) as corpus:
        with pytest.raises(colldb.UsageError):
            corpus.count("broken", window=2, subcorpus="document = 1 / 'x'")
        asked = {"by": 'my=PMI (f12, f1, f2, n) + "dice"(f12, f1, f2, n)'}
        before = corpus.pairs(**asked, subcorpus="document = 'a--b'")[0].my
        assert corpus.count("w2", window=2) > 0
        known = corpus.sql("SELECT max(pmi + dice) AS best FROM bigrams")[0].best
        assert before == pytest.approx(known) == corpus.pairs(**asked)[0].my
        assert not corpus.sql("FROM duckdb_functions() WHERE function_name LIKE '_internal_%a'")


def test_nothing_public_uses_a_window_over_all_rows():
    """It crashes DuckDB 1.4 in about one call of a hundred, which no quick run would show."""
    public = [name for name, each in definitions.by_name().items() if not each.is_internal]
    used = definitions._definitions(public)
    assert len(used) > len(public)
    assert [each.name for each in used if "OVER ()" in each.sql] == []

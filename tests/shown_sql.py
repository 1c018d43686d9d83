"""Runs the SQL that results show, in a DuckDB that has no colldb."""

import json
import subprocess
import sys

import duckdb
import pytest
from helpers import in_old_duckdb, write

BARE = """
import duckdb, json, sys
connection = duckdb.connect(sys.argv[1], read_only=True)
queries = json.load(open("queries.json"))
print(json.dumps([connection.execute(query).fetchall() for query in queries], default=str))
"""


def check_shown_sql(database, results):
    queries = [result.sql for result in results]
    wanted = [[pytest.approx(list(r.values())) for r in x.to_arrow().to_pylist()] for x in results]
    assert all(wanted)
    with duckdb.connect(database, read_only=True) as bare:
        assert [list(map(list, bare.execute(query).fetchall())) for query in queries] == wanted
    write("queries.json", json.dumps(queries))
    assert json.loads(in_old_duckdb(BARE, str(database))) == wanted


def in_new_duckdb(script, *arguments):
    """Like `in_old_duckdb`, with the DuckDB that colldb uses."""
    # With no __file__, DuckDB takes Python to be interactive, and prints progress bars.
    command = [sys.executable, "-c", f"__file__ = 'script'\n{script}", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout

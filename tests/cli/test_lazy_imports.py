"""A command's start is mostly its imports, so each must do without what it does not use."""

import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path

import pytest

import colldb

pytestmark = pytest.mark.slow

PROGRAM = """
import atexit, sys
from colldb import cli

def run(arguments, run=cli.run):
    atexit.register(lambda: print("imported:", *sys.modules))
    run(arguments)

cli.run = run
cli.main()
"""
NEVER = "alembic sqlalchemy pandas scipy matplotlib lark typer pydantic openpyxl lxml xml.sax"
NEVER += " colldb.web colldb.export.plots colldb.export.binary colldb.export.data"
NOT_TO_ASK = "colldb.readers.[!g]* colldb.build.[!o]* colldb.reports.entry colldb.reports.terms"
NOT_TO_LOAD = "colldb.reports colldb.query.tree colldb.counting.plan colldb.build.merging"
NOT_TO_LOAD += " colldb.readers.tei colldb.readers.documents.pdf colldb.readers.memories.tmx"


def imported(command, unwanted):
    """Also shows that the process, which ends at once, first runs `atexit` and flushes its output."""
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, *command.split()], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    modules = done.stdout.partition("imported:")[2].split()
    assert "duckdb" in modules
    return [name for name in modules if any(fnmatch(name, one) for one in unwanted.split())]


@pytest.mark.parametrize(
    "command", ["collocates a.duckdb two", "pairs a.duckdb", "words a.duckdb", "kwic a.duckdb two"]
)
def test_a_question_imports_no_readers_and_no_other_reports(command):
    colldb.load("a.duckdb", texts="one two three four")
    assert imported(command, f"{NEVER} {NOT_TO_ASK}") == []


def test_even_the_first_load_imports_no_alembic_and_no_queries(monkeypatch):
    monkeypatch.setenv("COLLDB_CACHE", "empty")
    Path("a.txt").write_text("one two three four")
    assert imported("load a.duckdb a.txt", f"{NEVER} {NOT_TO_LOAD}") == []
    with colldb.open("a.duckdb") as corpus:
        assert len(corpus.words()) == 4


@pytest.mark.parametrize(("has_spilt", "ending"), [(False, ""), (True, "freed\n")])
def test_a_process_frees_its_objects_only_if_they_have_files_to_delete(has_spilt, ending):
    program = """
import os, pathlib, sys
from colldb.runtime import leaving

class Owner:
    def __del__(self, write=os.write):
        write(1, b"freed\\n")

owner = Owner()
leaving.scratch_folders[owner] = pathlib.Path("spill")
with leaving.quickly():
    sys.exit(0)
"""
    if has_spilt:
        Path("spill").mkdir()
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == ending

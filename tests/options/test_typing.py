"""What editors, `help` and type checkers see of the API."""

import inspect
import os
import pydoc
import re
import subprocess
import sys

import keywords
import pytest
from helpers import ROOT, write

import colldb

PROGRAM = """
from pathlib import Path

import colldb

report = colldb.load(Path("c.duckdb"), ["a.txt"], lang="en", replace=True, memory_limit="1GB")
tokens: int = report.tokens + colldb.count("c.duckdb", "near", window=2)
colldb.load("c.duckdb", texts={"note": "Strong tea."}, metadata=Path("m.csv"))
colldb.remove("c.duckdb", ["a.txt"], threads=1)
colldb.merge("c.duckdb", "units", expressions=["strong tea"])
colldb.evaluate("c.duckdb", "gold.txt", at=[10, 100])
colldb.serve("c.duckdb", port=0, ready=print)
with colldb.open(source="c.duckdb") as corpus:
    top: colldb.Result = corpus.pairs(by=["ll", "pmi"], min={"ll": 10.83}, stopwords="en", top=25)
    corpus.pairs(by=("ll",), min=["ll=3"], stopwords={"the"}, top=None, significance=1)
    corpus.words(stopwords=Path("stop.txt")).write("words.csv")
    corpus.collocates(word="war", window=5)
    corpus.collocates(["war", "peace"], top=10)
    corpus.keywords(reference=corpus, pairs=True)
    corpus.matrix(rows=["war"]).to_numpy()
    corpus.explain("cold", "war").section("measures")
    corpus.plot("bars", "war", output="war.png")
    corpus.sql("FROM words WHERE freq > ?", params=[5], top=3)
    for row in top:
        print(row.word, row["pmi"])

    corpus.pairs(min_frq=3)  # call-arg
    corpus.pairs(top="many")  # arg-type
    corpus.kwic("war", by="ll")  # call-arg
    corpus.collocates()  # call-arg
    wrong: str = corpus.words()  # assignment
colldb.load("c.duckdb", "a.txt", replace="yes")  # arg-type
colldb.open("c.duckdb", thread=2)  # call-arg
colldb.opne("c.duckdb")  # attr-defined
"""


@pytest.mark.slow
def test_mypy_refuses_the_wrong_calls_and_no_others():
    write("program.py", PROGRAM)
    options = ["--strict", "--follow-imports=silent", "--no-site-packages"]
    done = subprocess.run(
        [sys.executable, "-m", "mypy", *options, "program.py"],
        env=os.environ | {"MYPYPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    found = re.findall(r"(?m)^program\.py:(\d+): error: .*\[([a-z-]+)\]$", done.stdout)
    lines = enumerate(PROGRAM.splitlines(), 1)
    marked = [(str(number), line.partition("  # ")[2]) for number, line in lines if "  # " in line]
    assert found == marked, done.stdout + done.stderr


def test_the_typed_keywords_are_those_that_are_declared():
    assert keywords.source() == keywords.TARGET.read_text("utf-8"), "run: uv run docs/keywords.py"
    assert (ROOT / "colldb" / "py.typed").is_file()


def test_help_gives_each_keyword_with_its_type_default_and_meaning():
    shown = pydoc.plaintext.document(colldb.Corpus.kwic)
    assert "width: int = 8" in shown and "width: Words of context on each side." in shown


CALLS = [getattr(colldb, name) for name in colldb.__all__ if name.islower()]
CALLS += [call for name, call in vars(colldb.Corpus).items() if name[0] != "_" and callable(call)]


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call.__qualname__)
def test_help_hides_no_keyword_and_shows_no_flag(call):
    assert not re.search(r"\*\*\w|--[a-z]", f"{inspect.signature(call)} {call.__doc__}")

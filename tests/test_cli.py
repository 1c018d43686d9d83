import subprocess
import sys

import pytest
from helpers import write

import colldb


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("pairs a.txt --window 101", "100"),
        ("pairs a.txt --left 0", "--right"),
        ("pairs a.txt --min-distance 3", "--window 3"),
        ("pairs a.txt --by ll,pmi,ppmi", "two"),
        ("pairs a.txt --min ll", "ll=10.83"),
        ("pairs a.txt --min ll=nan", "ll=10.83"),
        ("pairs a.txt --alpha nan", "--alpha"),
        ("pairs a.txt --top -1", "--top"),
        ("pairs a.txt --convention token", "tokens"),
        ("pairs a.txt --layer from", "form"),
        ("pairs a.txt --counts w5", "w5"),
        ("pairs a.txt --stopwords klingon", "klingon"),
        ("pairs a.txt --memory-limit lots", "2GB"),
        ("pairs a.txt --format xml", "csv"),
        ("pairs a.txt -o r.xml", "--format"),
        ("pairs a.txt -o a.txt", "overwrite"),
        ("pairs a.txt --encoding x", "utf-8"),
        ("pairs nothing", "nothing"),
        ("sql a.txt 'SELEC 1'", "SELEC"),
        ("sql a.txt ''", "empty"),
        ("load no/x.duckdb a.txt", "folder"),
    ],
)
def test_a_bad_call_exits_2_and_names_the_fix(cli, line, named):
    write("a.txt", "strong tea")
    done = cli(line, code=2)
    assert (named in done.err, done.out) == (True, "")


def test_python_checks_its_keywords():
    with colldb.open(write("a.txt", "strong tea")) as corpus:
        with pytest.raises(colldb.UsageError, match="Did you mean min_freq"):
            corpus.pairs(minfreq=2)
        with pytest.raises(colldb.UsageError, match="whole number"):
            corpus.pairs(window="5")
    with pytest.raises(colldb.ColldbError, match="closed"):
        corpus.pairs()


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "colldb", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"duckdb", "sqlalchemy", "pyarrow", "numpy"}


def test_the_demo_can_run_twice(cli):
    first, second = cli("demo"), cli("demo")
    assert "--stopwords en --min-freq 5" in first.out
    assert "great britain" in " ".join(first.out.split())
    assert second.out == first.out

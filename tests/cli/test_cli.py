import subprocess
import sys

import pytest
from helpers import small_batches, write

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


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reading", "asked"),
    [
        ("", ""),
        ("", "--window 3 --layer form --dispersion"),
        ("", "--left 0 --right 4 --min-distance 2 --distance-weighting --min-docs 2"),
        ("", "--window 2 --convention cqpweb"),
        ("", "--collocate-layer form"),
        ("", "--stopwords en --min-word-freq 2"),
        ("", "--within sentence"),
        ("", "--within phrase --window 2"),
        ("", "--segment sentence"),
        ("", "--pattern 'X and Y'"),
        ("", "--min-freq 99"),
        ("--keep-punctuation", ""),
        ("--token-pattern '[a-z]+'", ""),
        ("--clean duplicates", ""),
        ("--lang en --tagger simplemma", "--layer lemma"),
    ],
)
def test_pairs_of_files_are_those_of_their_database(cli, reading, asked):
    """Most of these load the words alone, without the text between them."""
    write("texts/a.txt", "Strong tea. Tea and cake, Mr. Lee's cakes!\n\nAnd tea (strong) " * 30)
    write("texts/b.txt", "?! " * 40)
    write("texts/c.txt", "Cake and tea; strong tea. See https://example.org/tea.")
    write("texts/d.txt", "Cake and tea; strong tea. See https://example.org/tea.")
    cli(f"load texts.duckdb texts {reading}")
    stored = cli(f"pairs texts.duckdb {asked} --format csv")
    with small_batches(200):
        assert cli(f"pairs texts {reading} {asked} --format csv").out == stored.out
    assert len(stored.out.splitlines()) > 3 or "--min-freq" in stored.err

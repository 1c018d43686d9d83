"""No output replaces an input, and a command that fails changes nothing."""

import shutil
import subprocess
from contextlib import chdir
from pathlib import Path

import pytest
from helpers import COLLDB, write

import colldb

pytestmark = pytest.mark.slow

GRAMMAR = '[[relation]]\nname = "next"\npatterns = ["X Y"]\n'


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("inputs")):
        write_inputs()
        colldb.load("c.duckdb", "f", metadata="meta.csv")
    return folder


@pytest.fixture(autouse=True)
def files(in_empty_folder, loaded):
    shutil.copytree(loaded, ".", symlinks=True, dirs_exist_ok=True)


def write_inputs():
    write("f/a.txt", "strong tea and strong tea")
    write("f/b.txt", "weak tea and milk")
    write("meta.csv", "file,year\na.txt,1900\nb.txt,2000\n")
    write("m.rows.txt", "tea\n")
    for name in ("list.txt", "list.svg"):
        write(name, "strong tea\n")
    write("grammar.txt", GRAMMAR)
    Path("link.txt").symlink_to("f/b.txt")


def everything():
    return {p: p.read_bytes() for p in Path().rglob("*") if p.is_file() and p.suffix != ".duckdb"}


def stored():
    with colldb.open("c.duckdb") as corpus:
        info = corpus.info()[0]
    return info.layers, info.counts, info.vectors, info.tokens


@pytest.mark.parametrize(
    "line",
    [
        "pairs f -o f/a.txt",
        "pairs f -o link.txt",
        "pairs f --metadata meta.csv -o ./f/../meta.csv",
        "words c.duckdb --stopwords list.txt -o list.txt",
        "merge c.duckdb u --expressions list.txt -o list.txt",
        "keywords c.duckdb --reference f -o f/b.txt",
        "sketch c.duckdb tea --grammar grammar.txt -o grammar.txt",
        "evaluate c.duckdb list.txt -o list.txt",
        "evaluate c.duckdb list.svg -o new.csv --plot list.svg",
        "matrix c.duckdb --rows-file m.rows.txt -o m.mtx",
        "plot bars c.duckdb --stopwords list.svg -o list.svg",
        "vectors c.duckdb --store --dimensions 2 --stopwords list.txt -o list.txt",
        "words c.duckdb -o c.duckdb.wal --format csv",
    ],
)
def test_an_output_never_replaces_an_input(line, cli):
    before = everything(), stored()
    message = cli(line, code=2).err
    assert "is being read" in message or "is a database" in message
    assert (everything(), stored()) == before


def test_nor_what_is_piped_in():
    with Path("list.txt").open() as text:
        command = [*COLLDB, "words", "-", "-o", "list.txt"]
        assert subprocess.run(command, stdin=text, capture_output=True).returncode == 2
    assert Path("list.txt").read_text() == "strong tea\n"


def test_nor_from_python():
    before = everything()
    with colldb.open("f", metadata="meta.csv") as corpus:
        for write_over in (
            lambda: corpus.pairs().write("f/a.txt"),
            lambda: corpus.matrix().grid().write("meta.csv"),
            lambda: corpus.words(stopwords="list.txt").write("list.txt"),
            lambda: corpus.plot("bars", stopwords="list.svg", output="list.svg"),
            lambda: colldb.merge("c.duckdb", "u", expressions="list.txt").write("list.txt"),
            lambda: colldb.evaluate("c.duckdb", "list.txt").write("list.txt"),
        ):
            with pytest.raises(colldb.UsageError, match="is being read"):
                write_over()
        assert everything() == before
        corpus.words().write("list.txt")  # this call has not read it


def test_an_earlier_output_in_the_folder_may_be_replaced(cli):
    cli("words f -o f/out.csv")
    cli("pairs f -o f/out.csv")
    assert Path("f/out.csv").read_text().startswith("word,collocate")


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("merge c.duckdb u --min-freq 2 -o missing/u.csv", 1),
        ("merge c.duckdb u --min-freq 2 -o u.mtx", 2),
        ("merge c.duckdb u --min-freq 2 -o /dev/full --format csv", 1),
        ("vectors c.duckdb --store --dimensions 2 -o missing/v.vec", 1),
        ("words c.duckdb --across year -o new.csv --plot missing/p.png", 1),
        ("words c.duckdb -o new.csv --plot p.png", 2),
        ("words c.duckdb --across year -o p.png --format csv --plot p.png", 2),
        ("evaluate c.duckdb list.txt -o new.csv --plot missing/p.png", 1),
    ],
)
def test_a_command_that_fails_changes_nothing(line, code, cli):
    before = everything(), stored()
    cli(line, code=code)
    assert (everything(), stored()) == before


def test_a_merge_stays_when_its_reader_leaves():
    command = [*COLLDB, "merge", "c.duckdb", "u", "--min-freq", "2", "--format", "csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as merge:
        merge.stdout.close()
    assert (merge.returncode, stored()[0]) == (0, "word, form, u")

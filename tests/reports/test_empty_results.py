"""A result with no rows names its cause, and no other."""

import json
import shutil
from contextlib import chdir

import pytest
from helpers import write

import colldb

pytestmark = pytest.mark.slow

NOWHERE = "--subcorpus \"document = 'none'\""
IN_B = "--subcorpus \"document = 'b.txt'\""
SIDES = "--a \"document = 'a.txt'\""
OF_A_WORD = [
    "collocates {} {}",
    "kwic {} {}",
    "sketch {} {}",
    "similar {} {}",
    "words {} --rows {}",
]
WITH_TOP = ["pairs {}", "words {}", "merge {} m", *(c.format("{}", "tea") for c in OF_A_WORD)]


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("empty")):
        a = write("a.txt", "strong tea and strong coffee in Hong Kong and strong tea")
        b = write("b.txt", "weak coffee and weak milk")
        colldb.load("c.duckdb", [a, b, write("e.txt", "")])
    return folder


@pytest.fixture
def said(cli, loaded):
    """What a command says of its empty result."""
    shutil.copytree(loaded, ".", dirs_exist_ok=True)

    def run(line):
        done = cli(line + " --format jsonl")
        assert done.out == ""
        return " ".join(done.err.split())

    return run


def test_top_0(said):
    more = ["sql {} 'FROM words'", f"keywords {{}} {SIDES}", f"compare {{}} and {SIDES}"]
    for command in WITH_TOP + more:
        assert "--top 0 asks for no rows" in said(command.format("c.duckdb") + " --top 0"), command


def test_an_empty_subcorpus_or_corpus(said):
    colldb.load("none.duckdb", ["e.txt"])
    for command in [*WITH_TOP, "matrix {}"]:
        assert "no document has" in said(f"{command.format('c.duckdb')} {NOWHERE}"), command
        assert "The corpus is empty" in said(command.format("none.duckdb")), command
    assert "have no words" in said("pairs c.duckdb --subcorpus 'tokens = 0'")
    colldb.count("c.duckdb", "w", subcorpus="false")
    assert "The subcorpus is empty" in said("pairs c.duckdb --counts w")


def test_an_absent_word(said):
    with colldb.open("c.duckdb") as corpus:
        corpus.merge("u", expressions=["hong kong"])
    for command in OF_A_WORD:
        assert "Did you mean tea?" in said(command.format("c.duckdb", "teaa")), command
        assert "not in the subcorpus" in said(f"{command.format('c.duckdb', 'tea')} {IN_B}"), (
            command
        )
        assert "not occur in the u layer" in said(command.format("c.duckdb", "kong") + " --layer u")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("pairs {} --min-freq 9 --stopwords en", "--min-freq 9 removes"),
        ("pairs {} --min-freq 2 --min ll=99", "--min removes"),
        ("pairs {} --min-docs 3", "--min-docs 3 removes"),
        ("pairs {} --min-freq 9 --min ll=99", "Together, --min-freq 9 and --min remove"),
        ("pairs {} --right 50 --min-distance 40 --min-freq 2", "wider window"),
        ("pairs {} --pattern 'X zebra Y'", "matches the pattern"),
        ("collocates {} in --left 1 --stopwords stop.lst", "--stopwords removes"),
        ("collocates {} tea --max-word-freq 0", "--max-word-freq 0 removes"),
        ("words {} --min-freq 9", "--min-freq 9 removes"),
        ("sketch {} milk", "--min-freq 3 removes"),
        ("similar {} tea --min-word-freq 9", "--min-word-freq 9 removes"),
        ("matrix {} --min-freq 9", "--min-freq 9 removes"),
        (f"keywords {{}} {SIDES} --min-freq 9", "--min-freq 9 removes"),
        ("merge {} m --min-freq 9", "after --min-freq 9"),
        ("merge {} m --expressions stop.lst", "None of the expressions"),
        ("kwic {} tea --top 2 --page 2", "--page 2 is past the end"),
        ("kwic {} tea --near milk --page 2", "'milk' is near none"),
        ("kwic {} 'tea zebra? milk'", "no line has them in this sequence"),
    ],
)
def test_only_what_removed_the_rows_is_blamed(said, line, cause):
    write("stop.lst", "coffee\ngreen tea\n")
    message = said(line.format("c.duckdb"))
    assert cause in message
    assert message.count("Hint:") == 1


@pytest.mark.parametrize("sides", [SIDES, "--reference b.txt"])
def test_a_comparison_of_too_little_text_is_not_empty_but_untested(cli, loaded, sides):
    shutil.copytree(loaded, ".", dirs_exist_ok=True)
    rows = json.loads(cli(f"compare c.duckdb and {sides} --min-freq 1 --format json").out)
    assert {row["p"] for row in rows} == {None}


def test_a_stored_count_that_cannot_follow_shows_the_real_error():
    colldb.load("c.duckdb", [write("1.txt", "strong tea")])
    colldb.count("c.duckdb", "w", subcorpus="document[1]::INTEGER > 0")
    with pytest.raises(
        colldb.UsageError, match=r"(?s)count w could not follow.*'x'.* is not a number"
    ):
        colldb.load("c.duckdb", [write("x.txt", "weak tea")])
    with colldb.open("c.duckdb") as corpus:
        assert len(corpus.words()) == 2
        with pytest.raises(colldb.UsageError, match="no_such"):
            corpus.count("v", subcorpus="no_such > 0")

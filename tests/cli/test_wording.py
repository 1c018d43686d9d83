"""Messages name options as their reader writes them."""

import ast
import re

import pytest
from helpers import ROOT, write
from service import serving

import colldb
from colldb.wording import speaking_to, worded

TEXT = "Strong tea and weak coffee, or some other drink that is hot."


@pytest.fixture
def corpus():
    colldb.load("c.duckdb", texts=[TEXT])
    with colldb.open("c.duckdb") as opened:
        yield opened


@pytest.mark.parametrize(
    ("shell", "python", "http"),
    [
        ("Try --min-freq 3.", "Try min_freq=3.", "Try min_freq=3."),
        ("Lower --top or wait.", "Lower top= or wait.", "Lower top= or wait."),
        ("Add --pairs.", "Add pairs=True.", "Add pairs=true."),
        ("As in --by ll,pmi.", "As in by='ll,pmi'.", "As in by=ll,pmi."),
        ("--across year --bin 10", "across='year', bin=10", "across=year&bin=10"),
        ("--pattern: no Y.", "pattern: no Y.", "pattern: no Y."),
        ("no --sort named 'x'", "no sort= named 'x'", "no sort= named 'x'"),
        ("Give --format.", "Give format=.", "Give format=."),
        ("See --allow-sql.", "See allow_sql=True.", "See --allow-sql."),
    ],
)
def test_each_caller_has_its_words(shell, python, http, corpus):
    for caller, expected in (("shell", shell), ("python", python), ("http", http)):
        with speaking_to(caller):
            assert worded(shell) == expected
            assert worded(expected) == expected  # one message may hold another


@pytest.mark.parametrize(
    "message",
    [
        "There is no measure named 'a --top 3'.",
        '"so --top it" is not a pair.',
        "There is no file named notes--top or --top.txt.",
        "Make them with: colldb vectors DB --store",
        "In colldb's folder, run: uv sync --extra plot",
        "Parser Error\nLINE 1: SELECT x y z --top 3\n   ^",
    ],
)
def test_users_text_and_commands_stay(message, corpus):
    assert worded(message) == message


def messages():
    for path in (ROOT / "colldb").rglob("*.py"):
        if "cli" not in path.relative_to(ROOT).parts:
            for node in ast.walk(ast.parse(path.read_text("utf-8"))):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield node.value


def test_no_word_of_a_sentence_is_taken_for_a_value(corpus):
    """If this fails, add the word here if it is a value, and else to `wording._PROSE`."""
    values = "counts documents fr latin1 lemma matrix phrase simplemma span word year text"
    values += " duplicates hyphens document sentence standard tokens log_dice dmy mdy comma point"
    taken = set()
    for message in messages():
        taken |= set(re.findall(r"\w='(\w+)'", worded(message))) - set(
            re.findall(r"\w='(\w+)'", message)
        )
    assert taken == set(values.split())


@pytest.mark.parametrize(
    ("keywords", "python", "shell"),
    [
        ({"min_freq": -1}, "min_freq= is at least", "--min-freq is at least"),
        ({"seed": 3}, "seed= is for stability=True.", "--seed is for --stability."),
        ({"within": "page"}, "no within= named 'page'", "no --within named 'page'"),
        (
            {"subcorpus": "x = 1 --top 3"},
            "subcorpus='x = 1 --top 3': ",
            "--subcorpus x = 1 --top 3",
        ),
    ],
)
def test_errors(keywords, python, shell, corpus, cli):
    [(name, value)] = keywords.items()
    assert shell in cli(["pairs", "c.duckdb", f"--{name.replace('_', '-')}={value}"], code=2).err
    with pytest.raises(colldb.UsageError, match=re.escape(python)):
        corpus.pairs(**keywords)


def test_hints(corpus, cli):
    assert "Try --min-freq 3." in cli("pairs c.duckdb").err
    assert "Try min_freq=3." in " ".join(corpus.pairs().hints)


def test_notices(cli, caplog):
    write("a.txt", "govern-\nment " * 5)
    colldb.open("a.txt").close()
    assert "give clean='hyphens'" in caplog.text
    assert "give --clean hyphens" in cli("words a.txt").err


def test_python_is_not_told_of_an_option_that_cannot_help(corpus):
    with pytest.raises(colldb.DataError, match=r"Save it as UTF-8 text\.$"):
        corpus.evaluate(write("gold.txt", "café noir\n", "latin1"))


def test_python_is_not_told_of_the_output_flag(corpus):
    with write("m", "").open("wb") as stream, pytest.raises(colldb.UsageError, match="Give a path"):
        corpus.matrix().write(stream, "mtx")


def test_the_service(corpus):
    with serving("c.duckdb") as service:
        assert "Try min_freq=3." in " ".join(service.get("pairs").json()["hints"])
        assert "seed= is for stability=true." in service.get("pairs", seed=3).json()["error"]
        assert service.get("pairs", top=[1, 2]).json()["error"] == "top= is given more than once."
        described = service.client.get("openapi.json")
    assert not re.search("--[a-z]", described.text)
    word = described.json()["paths"]["/api/collocates"]["get"]["parameters"][0]
    assert (word["name"], word["schema"]["type"]) == ("word", "array")

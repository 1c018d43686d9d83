"""Messages name options as their reader writes them."""

import ast
import dataclasses
import pickle
import re
import subprocess
import sys

import pytest
from helpers import ROOT, write
from service import serving

import colldb
from colldb import options
from colldb.errors import flag
from colldb.wording import speaking_to, worded

TEXT = "Strong tea and weak coffee, or some other drink that is hot."
MARK = flag("top").partition(":")[0]  # how each mark starts


@pytest.fixture
def corpus():
    colldb.load("c.duckdb", texts=[TEXT])
    with colldb.open("c.duckdb") as opened:
        yield opened


@pytest.mark.parametrize(
    ("message", "shell", "python", "http"),
    [
        (f"Try {flag('min_freq', 3)}.", "Try --min-freq 3.", "Try min_freq=3.", "Try min_freq=3."),
        (f"{flag('top')} hides", "--top hides", "top= hides", "top= hides"),
        (flag("pairs"), "--pairs", "pairs=True", "pairs=true"),
        (flag("by", "ll,pmi"), "--by ll,pmi", "by='ll,pmi'", "by=ll,pmi"),
        (flag("counts", example="NAME"), "--counts NAME", "counts=NAME", "counts=NAME"),
        (flag("a", example="x > 1"), '--a "x > 1"', 'a="x > 1"', 'a="x > 1"'),
        (
            f"{flag('across', 'year')} {flag('bin', 10)}",
            "--across year --bin 10",
            "across='year', bin=10",
            "across=year&bin=10",
        ),
        (f"{flag('pattern')}: no Y.", "--pattern: no Y.", "pattern: no Y.", "pattern: no Y."),
        (flag("allow_sql"), "--allow-sql", "allow_sql=True", "--allow-sql"),
    ],
    ids=range(9),  # a mark differs from one process to the next
)
def test_each_caller_has_its_words(message, shell, python, http):
    error = colldb.UsageError(message)
    for caller, expected in (("shell", shell), ("python", python), ("http", http)):
        with speaking_to(caller):
            assert worded(message) == str(error) == expected


def test_users_text_stays_and_names_no_option():
    for text in ("so --top 3 it", flag("top", 3).replace(MARK, "<" + "0" * 24)):
        error = colldb.DataError(f"No file named {text} for {flag('metadata', text)}.")
        assert str(error) == f"No file named {text} for metadata={text!r}."
        assert error.options == {"metadata": text}


def test_an_error_in_another_keeps_its_options():
    inner = colldb.UsageError(f"Try {flag('top', 3)}.")
    outer = colldb.DataError(f"{inner.marked} Or {flag('pairs')}.")
    assert outer.options == {"top": 3, "pairs": None}
    assert repr(outer) == "DataError('Try top=3. Or pairs=True.')"


def test_an_error_reaches_another_process():
    program = (
        "import pickle, sys; from colldb.wording import worded;"
        "print(worded(pickle.load(sys.stdin.buffer).marked, 'shell'), end='')"
    )
    sent = pickle.dumps(colldb.UsageError(f"Try {flag('top', 3)}."))
    assert subprocess.check_output([sys.executable, "-c", program], input=sent) == b"Try --top 3."


def test_the_source_names_declared_options_and_only_by_flag():
    groups = [group for group in vars(options).values() if dataclasses.is_dataclass(group)]
    declared = {field.name for group in groups for field in dataclasses.fields(group)}
    declared |= {"format", "column"}  # of `Result.write` and `remove`
    command = re.compile(r"`[^`]*`|(?:^|: )(?:colldb|uv|pip) .*")  # is typed as it stands
    for path in (ROOT / "colldb").rglob("*.py"):
        if path.relative_to(ROOT).parts[1] == "cli":  # only a shell reads its own messages
            continue
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        passed = {node.value for node in nodes if isinstance(node, ast.Expr)}  # docstrings
        for node in nodes:  # a string comes before its parts
            text = ""
            if isinstance(node, ast.JoinedStr):
                passed |= set(node.values)
                text = "".join(p.value if isinstance(p, ast.Constant) else "x" for p in node.values)
            elif isinstance(node, ast.Constant) and node not in passed:
                text = str(node.value)
            elif isinstance(node, ast.Call) and getattr(node.func, "id", "") == "flag":
                name = node.args[0]
                assert not isinstance(name, ast.Constant) or name.value in declared, path
            assert not re.search(r"(?<![^\s(])--[a-z]", command.sub("", text)), f"{path}: {text}"


def test_no_mark_is_shown_or_stored(corpus, cli):
    shown = [corpus.sketch("tea").caption, corpus.kwic.__doc__, cli("kwic --help").out]
    assert "within='phrase'" in shown[0]
    assert "--near" in shown[2].partition("--mark")[2]
    corpus.close()
    cli("count c.duckdb near --window 2")
    shown.append(cli("info c.duckdb").out)
    assert "near (--window 2)" in shown[-1]
    for table in ("settings", "stored_counts"):
        shown.append(cli(["sql", "c.duckdb", f"FROM {table}", "--format", "csv"]).out)
    assert MARK not in "".join(shown)


@pytest.mark.parametrize(
    ("keywords", "python", "shell"),
    [
        ({"min_freq": -1}, "min_freq= is at least", "--min-freq is at least"),
        ({"seed": 3}, "seed= is for stability=True.", "--seed is for --stability."),
        ({"convention": "x"}, "no convention= named 'x'", "no --convention named 'x'"),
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
    with pytest.raises(colldb.UsageError, match=re.escape(python)) as raised:
        corpus.pairs(**keywords)
    assert name in raised.value.options


def test_hints(corpus, cli):
    assert "Try --min-freq 3." in cli("pairs c.duckdb").err
    [hint] = [hint for hint in corpus.pairs().hints if hint.endswith("Try min_freq=3.")]
    assert hint.options == {"min_freq": 3}


def test_notices(cli, caplog):
    write("a.txt", "govern-\nment " * 5)
    colldb.open("a.txt").close()
    assert "give clean='hyphens'" in caplog.text
    assert "give --clean hyphens" in cli("words a.txt").err


def test_a_metadata_table_has_its_own_encoding():
    text, table = write("a.txt", TEXT), write("m.csv", "file,who\na.txt,Zoé\n", "latin1")
    with pytest.raises(colldb.DataError, match="such as metadata_encoding='latin1'"):
        colldb.load("m.duckdb", text, metadata=table)


def test_python_is_not_told_of_an_option_that_cannot_help(corpus):
    with pytest.raises(colldb.DataError, match=r"Save it as UTF-8 text\.$"):
        corpus.evaluate(write("gold.txt", "café noir\n", "latin1"))


def test_python_is_not_told_of_the_output_flag(corpus):
    with write("m", "").open("wb") as stream, pytest.raises(colldb.UsageError, match="Give a path"):
        corpus.matrix().write(stream, "mtx")


@pytest.mark.slow
def test_the_service(corpus):
    with serving("c.duckdb") as service:
        assert "Try min_freq=3." in " ".join(service.get("pairs").json()["hints"])
        assert "seed= is for stability=true." in service.get("pairs", seed=3).json()["error"]
        assert service.get("pairs", top=[1, 2]).json()["error"] == "top= is given more than once."
        assert "See --allow-host." in service.client.get("info", headers={"Host": "x.test"}).text
        described = service.client.get("openapi.json")
    assert not re.search("--[a-z]|<[0-9a-f]{24}:", described.text)
    word = described.json()["paths"]["/api/collocates"]["get"]["parameters"][0]
    assert (word["name"], word["schema"]["type"]) == ("word", "array")

"""colldb beside other processes, other threads, and the host's own DuckDB connections."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import duckdb
import pytest
from helpers import COLLDB, another_process_may_write, frequencies, tables, write

import colldb
from colldb.results import rows
from colldb.store import drafts, failures

# Each process imports first, and then waits for the others, so that the loads truly race.
LOAD_ON_A_SIGN = """
import sys, alembic.command, colldb.api, colldb.cli
print(flush=True)
for line in sys.stdin:
    try:
        colldb.cli.run(["load", *line.split()])
    except SystemExit as stop:
        print(stop.code or 0, flush=True)
"""


@pytest.fixture
def db():
    colldb.load("c.duckdb", [write("a.txt", "strong tea"), write("b.txt", "weak tea and milk")])
    return Path("c.duckdb")


def documents(path):
    with colldb.open(path) as corpus:
        return sorted(row.document for row in corpus.sql("FROM documents"))


@pytest.mark.slow
def test_first_loads_that_race_are_all_in_the_file():
    write("a.txt", "one"), write("b.txt", "two"), write("bad.txt", b"\xff")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    loaders = [subprocess.Popen([sys.executable, "-c", LOAD_ON_A_SIGN], **pipes) for _ in range(2)]
    for loader in loaders:
        loader.stdout.readline()
    for number, files in enumerate([("a.txt", "b.txt"), ("bad.txt", "b.txt")] * 2):
        for loader, file in zip(loaders, files, strict=True):
            print(f"{number}.duckdb {file}", file=loader.stdin, flush=True)
        codes = [int(loader.stdout.readline()) for loader in loaders]
        loaded = [file for file, code in zip(files, codes, strict=True) if code == 0]
        assert loaded
        assert documents(f"{number}.duckdb") == loaded
        assert codes[0] == 1 or files[0] != "bad.txt"
    for loader in loaders:
        loader.communicate()
    assert not list(Path().glob(".*"))


@pytest.mark.slow
def test_loads_from_many_threads_are_all_in_the_file():
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: colldb.load("c.duckdb", texts={name: f"{name} tea"}), "abcd"))
    assert documents("c.duckdb") == list("abcd")
    with colldb.open("c.duckdb") as corpus:
        assert frequencies(corpus) == {"tea": 4, "a": 1, "b": 1, "c": 1, "d": 1}


@pytest.mark.parametrize("has_links", [True, False])
def test_a_draft_never_replaces_a_file(has_links, monkeypatch):
    def refuse(*_):
        raise PermissionError

    if not has_links:
        monkeypatch.setattr("os.link", refuse)
    assert drafts.put_in_place(write("one", "first"), Path("target"))
    assert not drafts.put_in_place(write("two", "second"), Path("target"))
    assert Path("target").read_text() == "first"


def meddle(db):
    """Everything that makes colldb look at a file, whether it succeeds or is refused."""
    small = colldb.open(texts="tea")
    for attempt in (
        lambda: colldb.open(db).close(),
        lambda: colldb.load(db, texts="more"),
        lambda: colldb.upgrade(db),
        lambda: colldb.load("other.duckdb", db, input_format="text"),
        lambda: small.words().write(db, "csv"),
        lambda: small.words(stopwords=db),
        lambda: small.keywords(reference=db),
        lambda: colldb.evaluate(db, ["strong tea"]),
    ):
        with suppress(colldb.ColldbError):
            attempt()


def attached(db, mode):
    host = duckdb.connect()
    host.execute(f"ATTACH '{db}' AS held ({mode})")
    return host


@pytest.mark.slow
@pytest.mark.parametrize(
    "hold",
    [
        colldb.open,
        duckdb.connect,
        lambda db: duckdb.connect(db, read_only=True),
        lambda db: attached(db, "READ_WRITE"),
        lambda db: attached(db, "READ_ONLY"),
    ],
    ids=["corpus", "writer", "reader", "attached", "attached to read"],
)
def test_the_locks_of_this_process_stay(db, hold):
    with hold(db):
        meddle(db)
        assert not another_process_may_write(db)
    assert another_process_may_write(db)
    assert documents(db) == ["a.txt", "b.txt"]


def test_the_hosts_settings_stay(db, caplog):
    settings = "SELECT name, value FROM duckdb_settings() ORDER BY name"
    with duckdb.connect(db, read_only=True) as host:
        before = host.execute(settings).fetchall()
        with colldb.open(db, threads=1, memory_limit="300MB") as corpus:
            assert frequencies(corpus)["tea"] == 2
            assert host.execute(settings).fetchall() == before
        assert host.execute(settings).fetchall() == before
    assert "that connection's settings hold" in caplog.text
    with colldb.open(db, threads=1) as corpus:
        assert corpus.sql("SELECT current_setting('threads')")[0][0] == 1


@pytest.mark.slow
@pytest.mark.parametrize("is_file", [True, False])
def test_threads_read_while_others_write(is_file):
    texts = {f"d{number}": "strong tea and milk" for number in range(8)}
    if is_file:
        colldb.load("c.duckdb", texts=texts)
    done = threading.Event()

    def read(ask):
        rounds = 0
        while not (done.is_set() and rounds):
            result = ask()
            number = int(result.caption.partition(" in ")[2].split()[0])
            assert (result[0].f12 if "f12" in result.columns else len(result)) == number
            rounds += 1

    with colldb.open("c.duckdb") if is_file else colldb.open(texts=texts) as corpus:
        asks = [corpus.pairs, lambda: corpus.collocates("tea"), lambda: corpus.kwic("tea", top=9)]
        with ThreadPoolExecutor(5) as pool:
            readers = [pool.submit(read, ask) for ask in asks]
            try:
                counts = [pool.submit(corpus.count, f"w{n}", window=n) for n in (1, 2)]
                assert [corpus.remove(name) for name in ("d0", "d1")] == [1, 1]
                assert [count.result() for count in counts] == [3, 5]
            finally:
                done.set()
            for reader in readers:
                reader.result()
        assert tables(corpus.pairs(counts="w2")) == tables(corpus.pairs(window=2))


ASKED = {
    "words": lambda c: c.words(),
    "collocates": lambda c: c.collocates("tea"),
    "kwic": lambda c: c.kwic("tea", top=5),
    "matrix": lambda c: c.matrix(),
    "sql": lambda c: c.sql("FROM documents ORDER BY 1"),
}


@pytest.mark.slow
def test_a_result_is_of_the_corpus_as_it_was_asked(db):
    with colldb.open(db) as corpus:
        expected = {name: (list(ask(corpus)), repr(ask(corpus))) for name, ask in ASKED.items()}
        unread = {name: ask(corpus) for name, ask in ASKED.items()}
        corpus.remove("a.txt")
        assert {name: (list(r), repr(r)) for name, r in unread.items()} == expected
        later = corpus.words()
    colldb.load(db, "a.txt")
    assert sum(row.freq for row in later) == 4


@pytest.mark.slow
def test_a_result_that_could_not_be_kept_says_so(db, monkeypatch):
    with colldb.open(db) as corpus:
        fits, outdated = corpus.words(), corpus.words()
    subprocess.run([*COLLDB, "count", db, "next"], check=True, capture_output=True)
    assert len(fits) == 5
    subprocess.run([*COLLDB, "remove", db, "a.txt"], check=True, capture_output=True)
    with pytest.raises(colldb.UsageError, match="has changed since"):
        list(outdated)
    monkeypatch.setattr(rows, "MOST_KEPT_ROWS", 100)
    with colldb.open(db) as corpus:
        long = corpus.sql("FROM range(200000)")
        corpus.remove("b.txt")
        with pytest.raises(colldb.UsageError, match="has changed since"):
            len(long)


def test_a_lock_on_windows_is_known_in_any_language():
    said = (
        'IO Error: Cannot open file "C:\\c.duckdb": Der Prozess kann nicht auf die Datei zugreifen.'
        "\r\n\nFile is already open in \nC:\\Python\\python.exe (PID 9772)"
    )
    with pytest.raises(colldb.LockedError, match="PID 9772"), failures.plain_errors("c.duckdb"):
        raise duckdb.IOException(said)

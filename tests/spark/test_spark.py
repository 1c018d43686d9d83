"""Counts on Spark equal DuckDB's, and serve the same queries."""

import gzip
import os
import random
import shutil
import sys
from collections import Counter
from contextlib import chdir
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from helpers import SPEECHES, tables, write
from pyarrow import parquet

import colldb
from colldb import ColldbError, DataError, UsageError
from colldb.spark import cluster, failures, stretches

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("spark")]

TEXTS = {
    "_first one.txt": "\ufeffStrong tea, and more strong tea. Tea tea TEA!\n\nMr. Ames’s ΟΔΟΣ",
    "deep/_er/Œ%20+.txt": "Dit-il: l'Œuvre de İstanbul, cafe\u0301 ou café? 𝒜 ｚ a\x7fb co\xadop",
    "rules.txt": "The ﬁrst col·lecció: don´t see https://example.org/a?b=1, or info@example.org.",
    "book.txt": "Top\n*** START OF THE PROJECT GUTENBERG EBOOK ***\nTea<br>&amp; 我们喜欢 <unclear>",
    "empty.txt": "",
    "one": "alone",
    "speech.txt": min(SPEECHES.iterdir()).read_text("utf-8")[:12_000],
}
# For each count, how the text is tokenised, and what is counted.
COUNTS = {
    "adjacent": ({"encoding": "latin1", "token_pattern": r"\w+"}, {"layer": "form"}),
    "wide": ({"lang": "fr"}, {"window": 5}),
    "sentences": ({"lang": "de"}, {"segment": "sentence"}),
    "uneven": (
        {"text_column": "Body", "keep_punctuation": True},
        {"left": 7, "right": 3, "min_distance": 2, "within": "sentence", "convention": "cqpweb"},
    ),
}
MIN_FREQ = {"uneven": 2}


@pytest.fixture(scope="module")
def spark():
    if not find_spec("pyspark"):
        pytest.skip("needs pyspark, from the `spark` extra")
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        pytest.skip("needs Java, for Spark")
    quick = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"  # for jobs that end before a JIT pays
    settings = {f"spark.{side}.extraJavaOptions": quick for side in ("driver", "executor")}
    with cluster.running("local-cluster[2,1,1024]", settings) as session:
        yield session


@pytest.fixture(scope="module")
def counted(spark, tmp_path_factory):
    """A folder with NAME.duckdb from Spark and NAME.local.duckdb, for each count."""
    with chdir(folder := tmp_path_factory.mktemp("spark")):
        for name, text in TEXTS.items():
            write(f"wide [1]/{name}", text)
        write("wide [1]/wide.txt", TEXTS["_first one.txt"][1:], "utf-16")
        write("wide [1]/packed.txt.gz", gzip.compress(b"Packed tea"))
        for name in (".hidden.txt", ".git/config", "speech.txt~", "a b.pdf", "__MACOSX/a.txt"):
            write(f"wide [1]/{name}", b"\xff unread")
        write("adjacent/a.txt", "Café don't, Café crème. " * 400, "latin1")
        write("adjacent/b.txt", TEXTS["_first one.txt"])
        rows = [*TEXTS.values(), None]
        Path("uneven").mkdir()
        parquet.write_table(pa.table({"body": rows}), "uneven/_a b.parquet")
        parquet.write_table(pa.table({"body": rows[:2], "year": [1, 2]}), "uneven/b.parquet")
        places = {
            "adjacent": "adjacent",
            "wide": "wide [1]",
            "sentences": "wide [1]",
            "uneven": "uneven",
        }
        for name, (reading, counting) in COUNTS.items():
            colldb.load(f"{name}.local.duckdb", places[name], **reading)
            colldb.count(f"{name}.local.duckdb", name, **counting)
            if name == "uneven":
                write("uneven/_SUCCESS", "")
            colldb.count(
                f"{name}.duckdb",
                name,
                spark=spark,
                input="adj*/*.txt" if name == "adjacent" else places[name],
                min_freq=MIN_FREQ.get(name),
                spark_output="kept" if name == "wide" else None,
                **reading,
                **counting,
            )
    return folder


@pytest.fixture
def wide(counted):
    return Path(shutil.copy(counted / "wide.duckdb", "wide.duckdb"))


def assert_same(one, other):
    one, other = (result.to_arrow().to_pylist() for result in (one, other))
    assert one and len(one) == len(other)
    for row, expected in zip(one, other, strict=True):
        assert row.keys() == expected.keys()
        for key, value in expected.items():
            assert row[key] == (pytest.approx(value) if isinstance(value, float) else value), row


def test_two_executors_on_loopback_did_the_work(spark, counted):
    context = spark.sparkContext
    known = context._jsc.sc().statusStore().executorList(True)
    executors = [known.apply(i) for i in range(known.size()) if known.apply(i).id() != "driver"]
    assert len(executors) == 2
    assert all(e.completedTasks() and e.hostPort().startswith("127.0.0.1:") for e in executors)
    assert context.uiWebUrl is None


@pytest.mark.parametrize("name", COUNTS)
def test_views_equal_duckdbs(counted, name):
    kept = f"WHERE f12 >= {MIN_FREQ.get(name, 1)} ORDER BY word, collocate"
    queries = (
        f"FROM associations {kept}",
        f"FROM cooccurrences {kept}",
        "FROM marginals ORDER BY ALL",
    )
    with (
        colldb.open(counted / f"{name}.duckdb") as ours,
        colldb.open(counted / f"{name}.local.duckdb") as local,
    ):
        for query in queries:
            assert_same(ours.sql(query), local.sql(query))
        found, expected = ours.pairs(), local.pairs(counts=name, min_freq=MIN_FREQ.get(name))
        assert_same(found, expected)
        assert name in MIN_FREQ or found.caption == expected.caption


@pytest.mark.parametrize(
    ("command", "word", "options"),
    [
        ("pairs", None, {"self_pairs": True, "measures": "log_dice,lrc_normal", "top": 50}),
        ("pairs", None, {"convention": "tokens", "stopwords": "en", "min_word_freq": 3}),
        ("pairs", None, {"good_turing": True, "top": 20}),
        ("collocates", "ŒUVRE", {"convention": "cqpweb", "window": 5}),
        ("matrix", None, {"rows": "Tea,str*", "top_columns": 30, "margins": True}),
        ("similar", "Tea", {"top": 2}),
    ],
)
def test_queries_equal_those_on_a_count_from_text(counted, command, word, options):
    words = [word] if word else []
    with (
        colldb.open(counted / "wide.duckdb") as ours,
        colldb.open(counted / "wide.local.duckdb") as local,
    ):
        found = getattr(ours, command)(*words, **options)
        expected = getattr(local, command)(*words, counts="wide", **options)
        assert_same(found, expected)
        assert found.caption == expected.caption


def test_a_count_of_sentences_answers_for_one_word(counted):
    with (
        colldb.open(counted / "sentences.duckdb") as ours,
        colldb.open(counted / "sentences.local.duckdb") as local,
    ):
        assert_same(ours.collocates("tea"), local.collocates("tea", segment="sentence"))


def test_the_parquet_is_kept_and_never_overwritten(spark, counted, wide):
    rows = parquet.read_table(counted / "kept" / "pairs").to_pylist()
    with colldb.open(wide) as corpus:
        expected = {pair: f[0] for pair, f in tables(corpus.pairs(self_pairs=True)).items()}
    assert {(row["word"], row["collocate"]): row["f12"] for row in rows} == expected
    with pytest.raises(UsageError, match="already holds"):
        colldb.count(wide, "w", spark=spark, input=counted, spark_output=counted / "kept")


def test_text_comes_and_goes_beside_it(wide, cli):
    def stored():
        return cli("pairs wide.duckdb --counts wide --format csv").out

    before = stored()
    colldb.load(wide, write("more.txt", "More strong tea, dit-il."))
    assert stored() == before
    assert "dit,il" in cli("pairs wide.duckdb --format csv").out.replace("-", "")
    colldb.remove(wide, "more.txt")
    assert stored() == before
    assert (
        "--window 5 on Spark, from wide [1]: 9 documents"
        in cli("info wide.duckdb --format csv").out
    )
    cli("count wide.duckdb wide --drop")
    assert "no stored count" in cli("pairs wide.duckdb --counts wide", 2).err


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("kwic DB tea", "needs running text"),
        ("pairs DB --dispersion", "--dispersion needs running text"),
        ("pairs DB --distance-weighting", "--distance-weighting needs running text"),
        ("pairs DB --subcorpus true", "--subcorpus needs running text"),
        ("collocates DB tea --convention span", "--convention span needs running text"),
        ("matrix DB --contexts documents", "--contexts needs running text"),
        ("pairs DB --window 2", "--window 2 cannot apply"),
        ("pairs DB --good-turing --convention matrix", "counted with --min-freq 2"),
    ],
)
def test_what_the_counts_cannot_answer_is_refused(counted, cli, line, said):
    arguments = [str(counted / "uneven.duckdb") if part == "DB" else part for part in line.split()]
    assert said in cli(arguments, 2).err


def test_what_min_freq_distorts_is_flagged(counted, cli):
    db = str(counted / "uneven.duckdb")
    assert "too few candidates" in cli(["pairs", db, "--by", "lrc_normal"], 2).err
    assert "counts as never seen" in cli(["explain", db, "strong", "tea", "--measures", "ll"]).err
    assert "lacks" not in cli(["pairs", db]).err


def test_bad_input_is_named_and_leaves_no_database(spark, counted):
    write("bad/_old.txt", "fine\ncafé", "latin1")
    with pytest.raises(DataError, match=r"bad/_old.txt, line 2: byte 0xE9 .* encoding='latin1'"):
        colldb.count("new.duckdb", "w", spark=spark, input="bad")
    write("tagged.txt", "The_DT tea_NN was_VBD strong_JJ ._.\n" * 3)
    with pytest.raises(DataError, match=r"is tagged text.*input_format="):
        colldb.count("new.duckdb", "w", spark=spark, input="tagged.txt")
    with pytest.raises(DataError, match=r"body \(string\).*text_column="):
        colldb.count("new.duckdb", "w", spark=spark, input=counted / "uneven")
    with pytest.raises(UsageError, match="no file or folder named"):
        colldb.count("new.duckdb", "w", spark=spark, input="bad/*.md")
    assert not Path("new.duckdb").exists()


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--spark local --input . --pattern 'X of Y'", "cannot serve --pattern"),
        ("--spark local --input . --relation obj", "cannot serve --relation"),
        ("--spark local --input . --subcorpus true", "cannot serve --subcorpus"),
        ("--spark local --input . --layer lemma", "cannot serve --layer lemma"),
        ("--spark local --input . --tagger simplemma", "cannot serve --tagger"),
        ("--spark local --input . --convention span", "cannot serve --convention span"),
        ("--spark local --input . --segment document", "cannot serve --segment document"),
        ("--spark local --input . --segment sentence --window 2", "each pair words"),
        ("--spark local --input . --segment sentence --convention tokens", "cannot apply"),
        ("--spark local --input . --drop", "--drop needs no Spark"),
        ("--spark local --input . --encoding klingon", "no encoding named"),
        ("--spark local --input . --token-pattern (", "--token-pattern"),
        ("--spark local --input . --spark-conf memory", "--spark-conf takes"),
        ("--spark local --input . --min-distance 3", "window is empty"),
        ("--spark local --input absent", "no file or folder named absent"),
        ("--spark local", "needs --input"),
        ("--spark lokal --input .", "--spark takes a master"),
        ("--spark yarn --input .", "needs --spark-output"),
        ("--input .", "--input is for a count on Spark"),
        ("--min-freq 2", "--min-freq is for a count on Spark"),
        ("--keep-punctuation", "--keep-punctuation is for a count on Spark"),
    ],
)
def test_refusals_come_before_spark(cli, monkeypatch, flags, said):
    monkeypatch.setattr(cluster, "running", None)
    assert said in cli(f"count new.duckdb w {flags}", 2).err
    assert not Path("new.duckdb").exists()


def test_a_database_holds_spark_to_its_word_rules(cli, monkeypatch):
    monkeypatch.setattr(cluster, "running", None)
    colldb.load("en.duckdb", texts=["Strong tea"], lang="en")
    assert "--lang en" in cli("count en.duckdb w --spark local --input . --lang fr", 2).err


def test_missing_java_and_pyspark_name_the_fix(cli, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", str(Path.cwd()))
    with pytest.raises(UsageError, match="needs Java 17"):
        cluster._check_java()
    monkeypatch.setitem(sys.modules, "pyspark", None)
    assert "--extra spark" in cli("count new.duckdb w --spark local --input .", 2).err


def test_executors_without_colldb_name_the_fix():
    message = "Traceback (most recent call last):\nModuleNotFoundError: No module named 'colldb'"
    with (
        pytest.raises(ColldbError, match=r"no module colldb.*PYSPARK_PYTHON"),
        failures.plain_errors(),
    ):
        raise ConnectionError(message)


@pytest.mark.parametrize("within", ["document", "sentence", "phrase"])
@pytest.mark.parametrize("reach", [1, 3, 12])
def test_stretches_hold_each_meeting_once_wherever_the_stream_is_cut(monkeypatch, within, reach):
    monkeypatch.setattr(stretches, "_OWN_TOKENS", 4)
    draw = random.Random(reach)
    tokens = [None if draw.random() < 0.08 else str(i) for i in range(600)] + [None]
    levels = np.array(draw.choices([0, 1, 2], [12, 2, 1], k=len(tokens)))
    expected, unit = Counter(), []
    for token, level in zip(tokens, levels, strict=True):
        if token is None or level >= {"document": 3, "sentence": 2, "phrase": 1}[within]:
            unit = []
        if token is not None:
            expected[(*unit[-reach:], token)] += 1
            unit.append(token)
    found, stretcher = Counter(), stretches.Stretcher(within, reach)
    cuts = [0, *sorted(draw.sample(range(1, len(tokens)), 90)), len(tokens)]
    for part in map(slice, cuts, cuts[1:]):
        for row in stretcher.cut(pa.array(tokens[part], pa.string()), levels[part]).to_pylist():
            for place in range(row["borrowed"], len(row["words"])):
                found[tuple(row["words"][max(0, place - reach) : place + 1])] += 1
    assert found == expected


def test_sentences_come_whole_wherever_the_stream_is_cut():
    tokens = pa.array(["a", "b", "c", "d", None, None, "e", None])
    levels = np.array([0, 1, 2, 0, 2, 0, 2, 0])
    for cut in range(1, len(tokens)):
        cutter = stretches.WholeSentences()
        parts = [cutter.cut(tokens[part], levels[part]) for part in (slice(cut), slice(cut, None))]
        found = [words for part in parts for words in part["words"].to_pylist()]
        assert found == [["a", "b"], ["c", "d"], ["e"]]


def test_an_endless_sentence_is_refused():
    size = stretches.LONGEST_SENTENCE + 1
    with pytest.raises(DataError, match=r"starts 'tea tea .* more than 20,000 words"):
        stretches.WholeSentences().cut(pa.repeat("tea", size), np.zeros(size))

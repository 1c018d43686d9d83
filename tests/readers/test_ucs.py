import csv
import gzip
import io
import re
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa
import pytest
from helpers import shared, tables, write

import colldb
from colldb.build import importing, sources
from colldb.errors import DataError, UsageError
from colldb.options import Loading
from colldb.readers import counts
from colldb.readers.files import InputFile
from colldb.readers.finding import find
from colldb.readers.settings import Settings
from colldb.results import Result

HEAD = "id\tl1\tl2\tf\tf1\tf2\tN\n"
TOP = "# Nouns\n##:: size = 9\n" + HEAD
SMALL = TOP + "1\tcafé\tnoir\t2\t5\t4\t100\n2\tthé\tvert\t1\t3\t2\t100\n"
ROWS = [("café", "noir", 2, 5, 4, 100), ("thé", "vert", 1, 3, 2, 100)]
CORE = ("word", "collocate", "f12", "f1", "f2", "n")


def read(content, name="a.ds", encoding="utf-8"):
    tally = counts.read(InputFile.at(write(name, content), "ucs"), "ucs", encoding)
    words = tally.words.to_pylist()
    cells = (row.values() for row in tally.cells.to_pylist())
    return [(words[word], words[collocate], *rest) for word, collocate, *rest in cells]


def result(rows, **others):
    return Result(None, pa.table(dict(zip(CORE, zip(*rows, strict=True), strict=True)) | others))


def written(rows):
    rows.write(stream := io.BytesIO(), "ds")
    return stream.getvalue().decode().splitlines()


@pytest.mark.parametrize(
    "content",
    [
        SMALL,
        "\ufeff" + SMALL.replace("\n", "\r\n"),
        SMALL.encode("utf-16"),
        SMALL.replace("é", "e\u0301").rstrip(),
        "# A long preamble\n" * 80 + SMALL.replace("\n", "\t\n\n") + "# The end\n",
        "n\tN\tf2\tf1\tf\tl2\tl1\tb.TP\n7\t100\t4\t5\t2\tnoir\tcafé\tNA\n7\t100\t2\t3\t1\tvert\tthé\t\n",
    ],
)
def test_ways_of_saving(content):
    assert read(content) == ROWS


def test_compression_and_encoding():
    assert read(gzip.compress(SMALL.encode("latin1")), "a.ds.gz", "latin1") == ROWS
    with pytest.raises(DataError, match=r"a\.ds, line 4.*encoding='latin1'"):
        read(SMALL.encode("latin1"))


def test_no_row_is_a_total_or_a_comment():
    rows = read("l1\tl2\tf\tf1\tf2\tN\n#\t#\t2\t2\t2\t9\ntotal\tsum\t2\t2\t2\t9\n")
    assert rows == [("#", "#", 2, 2, 2, 9), ("total", "sum", 2, 2, 2, 9)]


def test_missing_marginals_are_remarked_on(monkeypatch):
    monkeypatch.setattr("colldb.readers.counts.ucs.notice", (notices := []).append)
    assert read("l1\tl2\tf\na\tb\t2\n") == [("a", "b", 2, None, None, None)]
    assert "no column f1 or f2 or N" in notices[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# Nothing\n", "has no header"),
        (TOP, "has no counts"),
        (SMALL.replace("\t", " "), "line 3: the header has no column l1.*tabs"),
        ("word\tcollocate\tf12\na\tb\t1\n", "line 1.*input_format='counts'"),
        (HEAD.replace("id", "f"), "line 1: two columns are called f"),
        (SMALL + "3\ta\tb\t1\t3", "line 6: 5 cells, but the header has 7"),
        (SMALL + "3\ta\tb\tc\t1\t3\t2\t100", "line 6: 8 cells"),
        (SMALL + "3\ta\tb\tNA\t3\t2\t100", 'line 6: "NA" in column f is not a count'),
        (SMALL + "3\ta\tb\t-1\t3\t2\t100", "line 6.*negative"),
        (SMALL + "3\t\tb\t1\t3\t2\t100", "line 6: l1 is empty"),
        (SMALL + "3\ta\tb\t4\t3\t9\t100", "line 6.*f = 4 is more than f1 = 3"),
        (SMALL + "3\tthé\tvert\t1\t3\t2\t99", "line 6.*also in line 5, with N = 100"),
    ],
)
def test_refusals(content, message):
    with pytest.raises(DataError, match=rf"a\.ds.*{message}"):
        read(content)


def test_a_file_that_ucs_wrote():
    text = shared("reference/ucs-gold-100.ds").read_text("utf-8")
    table = csv.reader(text.splitlines()[6:], delimiter="\t", quoting=csv.QUOTE_NONE)
    assert read(text) == [(*row[1:3], *map(int, row[3:7])) for row in table]


def test_which_files_are_counts():
    for name in ("sets/a.ds", "sets/b.DS.gz", "books/a.txt", "books/saved.ds", "books/about.csv"):
        write(name, "")

    def found(*paths, **given):
        with ExitStack() as stack:
            files = find(paths, Settings(**given), stack)
        options = Loading(**given)
        return [Path(file.name).name for file in files], importing.is_import(files, None, options)

    assert found("sets") == (["a.ds", "b.DS.gz"], True)
    assert found("books") == (["a.txt"], False)
    assert found("books", input_format="ucs") == (["saved.ds"], True)
    assert found("books/a.txt", "sets/a.ds") == (["a.txt", "a.ds"], False)
    with pytest.raises(UsageError, match="holds counts, not text"):
        sources.of_file(InputFile.at(Path("sets/a.ds"), "ucs"), Settings())


def test_loading_under_a_name(cli):
    write("nouns.ds.gz", gzip.compress(SMALL.encode()))
    cli("load a.duckdb nouns.ds.gz --input-format ucs")
    done = cli("pairs a.duckdb --counts nouns --format ds")
    assert "\n##:: size = 2\n" in done.out
    assert read(done.out) == ROWS


@pytest.mark.slow
def test_round_trip(cli):
    words = ['"', "#", "NA", "null", '"a', "'=1", "=1", "\\", "hong kong", "##::", "0.50", "total"]
    rows = [(word, words[-at], at, 20 + at, 40, 10**12) for at, word in enumerate(words, 1)]
    result(rows).write("a.ds")
    cli("pairs a.ds --input-format ucs -o b.ds.gz")
    assert sorted(read(gzip.decompress(Path("b.ds.gz").read_bytes()))) == sorted(rows)


@pytest.mark.slow
def test_round_trip_of_a_corpus(sotu):
    pairs = sotu.collocates("war", min_freq=20, measures=["pmi"])
    pairs.write("war.ds.gz")
    with colldb.open("war.ds.gz", input_format="ucs") as counts:
        again = counts.collocates("war", measures=["pmi"])
        assert tables(again) == tables(pairs)
        assert [row.pmi for row in again] == pytest.approx([row.pmi for row in pairs])


def test_further_columns():
    others = {
        "log_dice": [1.5, None],
        "log dice": [2.0, float("inf")],
        "word_freq": [5, 3],
        "true?": [True, False],
        "relation": ["a\tb", None],
        "id": ["x", "y"],
        "am.MI": ["x", "y"],
    }
    assert written(result(ROWS, **others))[1:] == [
        "##:: size = 2",
        HEAD.strip()
        + "\tx.log.dice\tx.log.dice.2\tn.word.freq\tb.true\trelation\ttext.id\ttext.am.MI",
        "1\tcafé\tnoir\t2\t5\t4\t100\t1.5\t2.0\t5\t1\ta b\tx\tx",
        "2\tthé\tvert\t1\t3\t2\t100\tNA\tNA\t3\t0\tNA\ty\ty",
    ]


@pytest.mark.parametrize("size", [0, 70_000])
def test_size_and_ids(size):
    text = written(result(ROWS * 35_000).head(size))
    assert text[1] == f"##:: size = {size}"
    assert [int(line.split("\t")[0]) for line in text[3:]] == list(range(1, size + 1))


def test_impossible_tables_are_remarked_on(monkeypatch):
    monkeypatch.setattr("colldb.export.ucs.notice", (notices := []).append)
    written(result([*ROWS, ("a", "b", 3, 9, 2, 100)]))
    assert "negative cell in 1 row" in notices[0]


@pytest.mark.parametrize("name", ["old.ds", "old.ds.gz"])
@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (Result.of_rows([{"word": "a", "freq": 1}]), "no collocate, f12, f1, f2, n"),
        (result([("a\tb", "c", 1, 1, 1, 1)]), "holds a tab"),
        (result([("a", None, 1, 1, 1, 1)]), "needs a collocate"),
        (result([("a", "b", 1.5, 2, 2, 9)]), "whole number as f12"),
        (result([("a", "b", 1, 2, 2, None)]), "whole number as n"),
    ],
)
def test_a_refusal_leaves_the_file(name, rows, message):
    write(name, "old")
    with pytest.raises(colldb.ColldbError, match=re.escape(message)):
        rows.write(name)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {name: "old"}

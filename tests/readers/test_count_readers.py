import csv
import gzip
import io
import unicodedata
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import colldb
from colldb.errors import DataError
from colldb.readers import counts
from colldb.readers.files import InputFile
from colldb.readers.tables import columnar, typed

HEAD = "word,collocate,f12\n"
FULL = "word,collocate,f12,f1,f2,n\n"
SMALL = {("a", "x"): 1, ("a", "y"): 20, ("b", "x"): 300}


def read(content, kind, name="a.csv"):
    data = content.encode() if isinstance(content, str) else content
    file = InputFile(name, name, kind, len(data), lambda: io.BytesIO(data))
    return counts.read(file, kind, "utf-8")


def rows(tally):
    words = tally.words.to_pylist()
    cells = (list(row.values()) for row in tally.cells.to_pylist())
    return [(words[word], words[collocate], *rest) for word, collocate, *rest in cells]


def f12(tally):
    return {row[:2]: row[2] for row in rows(tally)}


def refusal(*arguments):
    with pytest.raises(DataError) as caught:
        read(*arguments)
    return str(caught.value)


def workbook(*table):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in table:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


def test_counts_keep_their_words_and_the_marginals_they_bring():
    tally = read(
        "Pairs, by hand\n\nN;F12;note;Collocate;WORD\n"
        "9;2;x; NA ;Cafe\u0301\n9;0;;null;007\n9;1;;Café;true\n",
        "counts",
    )
    assert tally.words.to_pylist() == ["Café", "NA", "007", "null", "true"]
    assert rows(tally) == [("Café", "NA", 2, None, None, 9), ("true", "Café", 1, None, None, 9)]
    assert tally.cells.schema.types == [pa.int32()] * 2 + [pa.int64()] * 4
    assert tally.rows is tally.columns is None


def test_a_matrix_keeps_its_order_and_its_empty_rows_and_columns():
    tally = read("word,z,b,y\nb,0,1,2\nc,,-,\na,0,3\n", "matrix")
    assert tally.words.to_pylist() == ["b", "c", "a", "z", "y"]
    assert (tally.rows, tally.columns) == ([0, 1, 2], [3, 0, 4])
    assert f12(tally) == {("b", "b"): 1, ("b", "y"): 2, ("a", "b"): 3}


@pytest.mark.slow
def test_exported_pairs_read_back():
    tokens = ["=a", "-b", "'tis", "@c", "+1", "007", "1.819", "a,b", 'c"d', "=a", "-b"]
    colldb.load("a.duckdb", texts=[tokens])
    with colldb.open("a.duckdb") as corpus:
        pairs = corpus.pairs(measures="pmi")
        expected = [(r.word, r.collocate, r.f12, r.f1, r.f2, r.n) for r in pairs]
        for name in "a.csv", "a.tsv", "a.xlsx", "a.parquet":
            pairs.write(name)
            data = Path(name).read_bytes()
            assert rows(read(data, "counts", name)) == expected
            assert rows(read(gzip.compress(data), "counts", name + ".gz")) == expected


@pytest.mark.parametrize(
    "text",
    [
        ",x,y\na,1,20\nb,300,0\n",
        "lemma\\context|x|y\na|1|20\nb|300|–\n",
        '"x" "y"\n"a" 1 20\n"b" 300 0\n',
        "x\ty\na\t1\t20\nb\t300\t0\n",
        "Table 1\n\nword,x,y\na,1,20\nb,300,0\n",
        "Table 1, from the book\n,x,y\na,1,20\nb,300,0\n",
        "Table 1, from the book, page 3, top\nmot;x;y\na;1;20\nb;300;0\n",
        "Counts,,\nYear:,2024,\nword,x,y\na,1,20\nb,300,0\n",
        ",,x,,y,\n,a,1,,20,\n,,,,,\n,b,300,,0,\n",
        ",word,x,y\n0,a,1,20\n1,b,300,0\n",
    ],
)
def test_layouts_of_a_matrix(text, caplog):
    tally = read(text, "matrix", "stdin")
    assert (f12(tally), len(tally.words), caplog.messages) == (SMALL, 4, [])


def test_headers_that_are_hard_to_tell(caplog):
    assert f12(read("Title\nword,1990\na,1\n", "matrix")) == {("a", "1990"): 1}
    assert f12(read("A, B\n,1990,2000\na,1,0\n", "matrix")) == {("a", "1990"): 1}
    assert f12(read('"x"\n"a" 1\n', "matrix")) == {("a", "x"): 1}
    assert f12(read('"word" "collocate" "f12"\n"1" "a" "x" 2\n', "counts")) == {("a", "x"): 2}
    assert f12(read("word \t collocate \t f12\na\tx\t2\n", "counts")) == {("a", "x"): 2}
    assert not caplog.messages
    assert f12(read("noun,1990,2000\na,1,0\n", "matrix")) == {("a", "1990"): 1}
    assert "the words or a context's counts" in refusal("x,y\n1,2\n", "matrix")
    assert "the header or a word's counts" in refusal("a,1,2\nb,3,4\n", "matrix")


def test_tables_from_pandas():
    frame = pd.DataFrame({"x": [1, 300], "y": [20, None]}, index=["a", "b"])
    for each in frame, frame.rename_axis("term"), frame.reset_index():
        assert f12(read(each.to_parquet(), "matrix", "a.parquet")) == SMALL
        assert f12(counts.of_table(pa.Table.from_pandas(each), "matrix")) == SMALL
    pairs = pd.DataFrame({"F12": [1.0, 2.5], "word": pd.Categorical(["a", "b"]), "collocate": 7})
    assert f12(counts.of_table(pa.Table.from_pandas(pairs[:1]), "counts")) == {("a", "7"): 1}
    with pytest.raises(DataError, match=r'row 2: "2\.5" in column f12'):
        counts.of_table(pa.Table.from_pandas(pairs), "counts")
    with pytest.raises(DataError, match="has no words"):
        counts.of_table(pa.table({"x": [1], "y": [2]}), "matrix")


def test_a_stored_fraction_is_not_thousands():
    assert f12(read(workbook(["T"], [None, 1990], ["a", "1.819"]), "matrix", "a.xlsx")) == {
        ("a", "1990"): 1819
    }
    assert 'line 2: "1.819"' in refusal(workbook([None, "x"], ["a", 1.819]), "matrix", "a.xlsx")
    frame = pd.DataFrame({"x": [1.819]}, index=["a"])
    assert "not a whole number" in refusal(frame.to_parquet(), "matrix", "a.parquet")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1 819;1\u202f819;1,819;1.819;1'819;1’819;+1819", [1819] * 7),
        ("12.0;12,0;1e3;1.819e3;1,2E+01", [12, 12, 1000, 1819, 12]),
        ("1.234.567;12,34,567;1,819.00;1 819,0", [1234567, 1234567, 1819, 1819]),
        ("12.000;246", [12000, 246]),
        ("12.000;1.819", [12000, 1819]),
        ("12.000;0.000;1819.000", [12, 1819]),
        ("1000000000000000", [10**15]),
    ],
)
def test_counts_as_typed(typed, meant):
    header = ";".join(f"c{at}" for at, _ in enumerate(typed.split(";")))
    assert list(f12(read(f";{header}\na;{typed}\n", "matrix")).values()) == meant


@pytest.mark.parametrize(
    ("kind", "text", "told"),
    [
        ("counts", HEAD + "a,b,2\nc,d,-1\n", 'a.csv, line 3: "-1" in column f12 is negative'),
        ("counts", HEAD + "a,b,0.566\n", '"0.566" in column f12 is not a whole number'),
        ("counts", HEAD + "a,b,NA\n", '"NA" in column f12 is not a count'),
        ("counts", HEAD + "a,b,1000000000000001\n", "above the limit"),
        ("counts", HEAD + "a,b,1e9999\n", "above the limit"),
        ("counts", HEAD + "a,b,1e15\na,b,1\n", "line 2: this pair's rows add up"),
        ("counts", HEAD + "a,b,1.819\nc,d,2.0\n", 'line 2: "1.819" is ambiguous'),
        ("counts", HEAD + "a,b,12.000\nc,d,3.000\n", 'line 2: "12.000" is ambiguous'),
        ("counts", HEAD + "a,b,1,819\n", "line 2: 4 cells"),
        ("counts", HEAD + "a,b,\n", "line 2: f12 is empty"),
        ("counts", HEAD + "a,,1\nb,c,1\n", "line 2: collocate is empty"),
        ("counts", HEAD + "a,b,0\n", "has no counts"),
        ("counts", HEAD, "has no counts"),
        ("counts", "", "has the columns: none"),
        ("counts", "word,x\na,1\n", "columns: word, x. Counts need word, collocate and f12"),
        ("counts", "word,x\na,1\n", "input_format='matrix'"),
        ("counts", "word,collocate,f12,F12\na,b,1,2\n", "line 1: two columns are called f12"),
        ("counts", FULL + "a,b,1,5,5,20\nc,d,1,5,5,\n", "line 3: n is empty"),
        ("counts", FULL + "a,b,6,5,9,20\n", "line 2: impossible counts: f12 = 6 is more than f1"),
        ("counts", FULL + "a,b,6,9,5,20\n", "f12 = 6 is more than f2 = 5"),
        ("counts", FULL + "a,b,1,,21,20\n", "f2 = 21 is more than n = 20"),
        ("counts", FULL + "a,b,1,11,11,20\n", "f1 + f2 - f12 = 21 is more than n = 20"),
        ("counts", FULL + "a,b,3,5,9,20\n" * 2, "added up: f12 = 6 is more than f1 = 5"),
        ("counts", FULL + "a,b,1,5,5,20\na,b,1,6,5,20\n", 'line 3: "a b" is also in line 2'),
        ("matrix", ",x,y\na,many,few\nb,1,2\n", 'line 2: "many" in column x'),
        ("matrix", ",x\na,1\n a,2\n", 'line 3: the row "a" is already in line 2'),
        ("matrix", "T\n,x,x\na,1,2\n", 'line 2: the column "x" is already in the header'),
        ("matrix", ",x\n,1\na,2\n", "line 2: this row has counts but no label"),
        ("matrix", ",x\na,9\n,2\n", "line 3: this row has counts but no label"),
        ("matrix", "x,y,\na,9,1\n", "column 3 has counts but no label"),
        ("matrix", "word,x\na,1,819\n", "line 1: the header has one cell less"),
        ("matrix", ",x\na,0\n", "has no counts"),
        ("matrix", "", "A matrix needs words"),
        ("matrix", HEAD + "a,b,1\n", "input_format='counts'"),
    ],
)
def test_refusals(kind, text, told):
    assert told in refusal(text, kind)


def test_repeated_pairs_are_added_up(caplog, monkeypatch):
    monkeypatch.setattr(typed, "BLOCK_CELLS", 1)
    monkeypatch.setattr(columnar, "BLOCK_CELLS", 1)
    tally = read(FULL + "a,b,1,9,9,50\nb,a,4,9,9,50\na,b,2,9,9,50\na ,b,3,9,9,50\n", "counts")
    assert rows(tally) == [("a", "b", 6, 9, 9, 50), ("b", "a", 4, 9, 9, 50)]
    assert len(caplog.messages) == 1


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (",x,y,Σ\na,1,20,21\nb,300,0,300\nΣ,301,20,321\n", "line 4 (Σ) holds the sums"),
        (",x,y,\na,1,20,21\nb,300,0,300\n,301,20,\n", "column 4 (no label) holds the sums"),
        ("mot,x,y\na,1,20,21\nb,300,0,300\n", "column 4 (no label) holds the sums"),
        ("x y Sum\na 1 20 21\nb 300 0 300\n", "(Sum) holds the sums"),
        (",x,y\nAll,301,20\na,1,20\nb,300,0\n", "(All) holds the sums"),
        (",x,y\na,1,20\nb,300,0\nΣ,5000,900\n", "does not hold the table's sums"),
        (",x,y\na,1,20\nb,300,0\ntotal,301,20\n\nSource: a book\n", "note from line 6"),
        (HEAD + "a,x,1\na,y,20\nb,x,300\nTotal,,321\n", "line 5 (Total) holds the sums"),
        (HEAD + "a,x,1\na,y,20\nb,x,300\n,,321\n", "line 5 (no label) holds the sums"),
        (HEAD + "a,x,1\na,y,20\nb,x,300\ntotal,,3\n", "not the sum of f12"),
    ],
)
def test_margins_are_dropped(text, told, caplog):
    tally = read(text, "counts" if text.startswith(HEAD) else "matrix")
    assert (f12(tally), len(tally.words)) == (SMALL, 4)
    assert told in caplog.text


def test_total_can_be_a_word(caplog):
    assert len(read(",x,y\ntotal,50,50\na,1,2\nall,9,9\n", "matrix").rows) == 3
    assert len(read(HEAD + "a,b,5\ntotal,war,5\n", "counts").cells) == 2
    assert len(read(HEAD + "a,b,5\nsum,total,9\n", "counts").cells) == 2
    assert not caplog.messages
    assert len(read(",x,y\na,10,20\ntotal,3,1\n", "matrix").rows) == 2
    assert "line 3 (total) was kept as a word" in caplog.text
    assert f12(read(",x,y\na,1,2\ntotal,50,70\n", "matrix"))["total", "y"] == 70
    assert f12(read(",x,total\na,1,50\nb,2,70\n", "matrix"))["b", "total"] == 70


@pytest.mark.parametrize("last", ["TOTAL,5000,900", "Totals:,103,20", "total,302,20"])
def test_what_may_be_a_margin_or_a_word_is_refused(last):
    assert "may be a margin or a word" in refusal(f",x,y\na,1,20\nb,300,0\n{last}\n", "matrix")


WORDS = st.lists(
    st.text("abÉé01,;\"' -ß語", min_size=1, max_size=4).map(
        lambda word: unicodedata.normalize("NFC", "w" + word).strip()
    ),
    min_size=1,
    max_size=4,
    unique=True,
)


@settings(max_examples=60)
@given(WORDS, WORDS, st.sampled_from(",;\t"), st.sampled_from(["", " ", ",", "'"]), st.data())
def test_round_trip(words, contexts, separator, mark, data):
    count = st.one_of(st.just(0), st.integers(1, 10**15))
    table = {(word, context): data.draw(count) for word in words for context in contexts}
    table[words[0], contexts[0]] = 7
    typed = {pair: f"{value:,}".replace(",", mark) for pair, value in table.items()}
    written = {
        "counts": [["word", "collocate", "f12"], *([*pair, text] for pair, text in typed.items())],
        "matrix": [["", *contexts], *([w, *(typed[w, c] for c in contexts)] for w in words)],
    }
    for kind, lines in written.items():
        csv.writer(text := io.StringIO(), delimiter=separator).writerows(lines)
        tally = read(text.getvalue(), kind)
        assert f12(tally) == {pair: value for pair, value in table.items() if value}
        assert sorted(tally.words.to_pylist()) == sorted({*words, *contexts})

"""What the one reader of tables gives to texts, counts and gold lists alike."""

import gzip
import io

import openpyxl
import pyarrow as pa
import pytest
from helpers import DATA, frequencies, write
from pyarrow import parquet

import colldb
from colldb import DataError
from colldb.readers import counts
from colldb.readers.files import InputFile
from colldb.readers.gold import true_pairs
from colldb.readers.tables import records


def words_of_texts(path):
    found = records.batches(InputFile.at(path, "parquet"), "utf-8", "word")
    return [word for _, columns in found for word in columns[0]]


READERS = [
    words_of_texts,
    lambda path: counts.read(InputFile.at(path, "counts"), "counts", "utf-8").words.to_pylist()[:1],
    lambda path: [entry[0][0] for entry in true_pairs(path, None)],
]


def pairs(word, rows):
    words = pa.DictionaryArray.from_arrays([0] * rows, [word])
    table = pa.table({"word": words, "collocate": ["tea"] * rows, "f12": [2] * rows})
    parquet.write_table(table, data := io.BytesIO(), compression="zstd")
    return data.getvalue()


@pytest.mark.parametrize("read", READERS)
def test_a_compressed_parquet_file(read):
    assert read(write("a.parquet.gz", gzip.compress(pairs("strong", 1)))) == ["strong"]


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize(
    ("length", "rows", "said"),
    [(100_000, 2_000, "expands to more"), (16_000_001, 1, "a cell above")],
)
def test_the_limits_on_parquet(read, length, rows, said):
    with pytest.raises(DataError, match=f"a.parquet.*{said}"):
        read(write("a.parquet", pairs("a" * length, rows)))


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return write("book.xlsx", data.getvalue())


NOTES = [["Made by", "Ann"], ["Checked by", "Bo"]]


@pytest.mark.slow
def test_every_visible_sheet_with_the_text_column_is_read():
    with colldb.open(DATA / "two-sheets.xlsx") as corpus:
        assert {"tea", "coffee"} <= frequencies(corpus).keys()
    book = workbook(
        notes=NOTES,
        old=[["text", "age"], ["strong tea", 70]],
        hidden=[["text"], ["draft"]],
        young=[["A title"], ["age", "Text"], [9, "milk"]],
    )
    with colldb.open(book) as corpus:
        assert list(map(tuple, corpus.documents())) == [
            ("book.xlsx#1", 2, 70, "old"),
            ("book.xlsx#2", 1, 9, "young"),
        ]


@pytest.mark.slow
def test_sheets_of_metadata_give_further_files_and_columns():
    book = workbook(
        one=[["file", "year"], ["a", 1890]],
        two=[["year", "file"], [1900, "b"]],
        three=[["file", "sex"], ["a", "f"]],
    )
    with colldb.open(texts={"a": "tea", "b": "milk"}, metadata=book) as corpus:
        assert list(map(tuple, corpus.documents())) == [("a", 1, 1890, "f"), ("b", 1, 1900, None)]


def test_sheets_of_gold_pairs_are_one_list():
    head = ["word", "collocate"]
    book = workbook(notes=NOTES, one=[head, ["strong", "tea"]], two=[head, ["hot", "milk"]])
    assert true_pairs(book, None) == [(("strong", "tea"),), (("hot", "milk"),)]


@pytest.mark.parametrize(
    ("kind", "rows"),
    [("counts", [["word", "collocate", "f12"], ["a", "x", 2]]), ("matrix", [["", "x"], ["a", 2]])],
)
def test_counts_on_two_sheets_are_refused(kind, rows):
    def read(book):
        return counts.read(InputFile.at(book, kind), kind, "utf-8").cells["f12"].to_pylist()

    assert read(workbook(notes=NOTES, one=rows, scores=[["", "x"], ["a", 0.5]])) == [2]
    with pytest.raises(DataError, match="on 2 sheets: one, two"):
        read(workbook(one=rows, two=rows))


@pytest.mark.parametrize("name", ["gold.csv", "gold.txt"])
@pytest.mark.parametrize(
    "text",
    [
        "word,collocate,good\nstrong,tea,yes\nweak,tea,no\n",
        "word,collocate,freq,good\nstrong,tea,1,1\nweak,tea,7,0\n",
        "word,collocate,gut\nstrong,tea,Ja\nweak,tea,Nein\n",
        "word,collocate,pos,good\nstrong,tea,N,TRUE\nweak,tea,N,FALSE\n",
        "expression,verdict\nstrong tea,Y\nweak tea,N\n",
    ],
)
def test_a_gold_table_is_judged_by_its_one_column_of_labels(name, text):
    assert true_pairs(write(name, text), None) == [(("strong", "tea"),)]


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("ann,bo\na,b,yes,no\nc,d,no,yes", "in ann and in bo"),
        ("good\na,b,yes\nc,d,no\ne,f,maybe", 'line 4: "maybe"'),
        ("good\na,b,yes\nc,d,", "line 3: an empty cell"),
    ],
)
def test_labels_in_doubt_are_refused(rows, said):
    with pytest.raises(colldb.ColldbError, match=said):
        true_pairs(write("gold.csv", f"word,collocate,{rows}\n"), None)


def test_words_that_look_like_labels_stay_words():
    found = true_pairs(write("gold.csv", "word,collocate\nsay,yes\nsay,no\n"), None)
    assert found == [(("say", "yes"),), (("say", "no"),)]


def test_a_table_pasted_with_its_fence():
    file = InputFile.at(write("a.csv", "```csv\ntext,n\ntea,1\n```\n"), "csv")
    assert [c for _, c in records.batches(file, "utf-8", "text")] == [[("tea",), ("1",)]]

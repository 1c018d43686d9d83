"""What the one reader of tables gives to texts, counts and gold lists alike."""

import gzip
import io

import pyarrow as pa
import pytest
from helpers import write
from pyarrow import parquet

from colldb import DataError
from colldb.ingest.readers import records, tallies
from colldb.ingest.readers.files import InputFile
from colldb.ingest.readers.gold import true_pairs


def words_of_texts(path):
    found = records.batches(InputFile.at(path, "parquet"), "utf-8", "word")
    return [word for _, columns in found for word in columns[0]]


READERS = [
    words_of_texts,
    lambda path: tallies.read(InputFile.at(path, "counts"), "counts", "utf-8").words.to_pylist()[
        :1
    ],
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

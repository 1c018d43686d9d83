"""How a corpus and its parts are described: the overview's fields, and the sides in a caption."""

from datetime import date

import pyarrow as pa
from helpers import write

import colldb

FIELDS = {
    "year": ["1900", "987", None, "1900"],
    "score": ["0.5", "10", "2", "2.0"],
    "day": ["2001-02-03", "1999-12-31", None, None],
    "german": ["31.12.1999", "03.02.2001", None, None],
    "name": ["b", "10", "é", "e\u0301"],
}


def test_fields_are_described_as_their_columns_hold_them():
    with colldb.open(texts=pa.table({"text": ["tea"] * 4, **FIELDS})) as corpus:
        fields = {field["name"]: field for field in corpus.overview()[0].fields}
        assert list(fields) == list(FIELDS)
        for name, field in fields.items():
            values = sorted(
                {row[0] for row in corpus.sql(f'SELECT "{name}" FROM documents')} - {None}
            )
            kinds = {int: "number", float: "number", date: "date", str: "text"}
            assert field == {
                "name": name,
                "type": kinds[type(values[0])],
                "low": str(values[0]),
                "high": str(values[-1]),
                "distinct": len(values),
                "values": [*map(str, values)],
                "has_fractions": name == "score",
            }
    assert fields["year"]["values"] == ["987", "1900"]


def test_a_caption_names_both_sides_in_full():
    texts = pa.table({"text": ["strong tea"] * 4, "year": [1, 2, 3, 4]})
    with colldb.open(texts=texts) as corpus:
        caption = corpus.keywords(a="year > 3", subcorpus="year > 1").caption
        assert "a is year > 3 among year > 1 (2 tokens)" in caption
        assert "b is the rest among year > 1 (4 tokens)" in caption
    ours, theirs = write("ours.txt", "strong tea"), write("theirs.txt", "weak coffee too")
    with colldb.open(ours) as corpus:
        caption = corpus.keywords(reference=theirs).caption
    assert f"a is {ours} (2 tokens), b is {theirs} (3 tokens)" in caption

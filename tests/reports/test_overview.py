"""How a corpus and its parts are described: the overview's fields, and the sides in a caption."""

from collections import Counter
from datetime import date

import pyarrow as pa
import regional
from helpers import write

import colldb
from colldb.text import marks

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


def test_an_attribute_has_the_sizes_that_a_count_of_its_tokens_gives():
    documents = regional.documents(3)
    with colldb.open(texts=[each.text for each in documents]) as corpus:
        (facts,) = corpus.overview()
    assert facts.kinds == ["s", "turn", "x"]
    fields = {field["name"]: field for field in facts.region_fields}
    assert {name: field["type"] for name, field in fields.items()} == {
        "turn.age": "number",
        "turn.speaker": "text",
        "x.type": "text",
    }
    for name, field in fields.items():
        values = (d.value(at, *name.split(".")) for d in documents for at in range(len(d.words)))
        sizes = Counter(value for value in values if value not in (None, "NA"))
        assert dict(zip(field["values"], field["sizes"], strict=True)) == sizes
        assert (field["tokens"], field["distinct"]) == (sizes.total(), len(sizes))
    assert fields["turn.age"]["values"] == ["9", "70"]


def test_many_speakers_are_listed_and_as_many_ids_are_not():
    turns = (marks.opening("turn", {"speaker": f"s{n}", "id": f"u{n}"}) for n in range(70))
    text = "".join(f"{turn}strong tea {marks.closing('turn')}" for turn in turns)
    with colldb.open(texts=[text]) as corpus:
        ids, speakers = corpus.overview()[0].region_fields
    assert (ids["distinct"], ids["tokens"], ids["values"], ids["sizes"]) == (70, 140, [], [])
    assert speakers["sizes"] == [2] * 70

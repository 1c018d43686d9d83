"""Marks place regions and change no word. Empty lines end paragraphs."""

import pytest
from helpers import small_batches

import colldb
from colldb.text.marks import closing, opening, without_marks

NAME, END = opening("name", {"type": "PER", "empty": " "}), closing("name")
REGIONS = "SELECT kind, position, length FROM regions WHERE kind <> 's' ORDER BY document, 2"


@pytest.mark.parametrize(
    ("options", "extents"),
    [
        ({}, [(1, 2), (4, 1)]),
        ({"keep_punctuation": True}, [(1, 3), (7, 1)]),
        ({"token_pattern": r"\S+"}, None),
    ],
    ids=str,
)
def test_marks_change_no_token(options, extents):
    text = (
        f"{NAME}Mr{NAME}{END}. Li{END} said. “Break{NAME}fa{END}st!” {NAME}3{END}.5 AT{NAME}&T{END}"
    )
    with (
        colldb.open(texts=[text], **options) as marked,
        colldb.open(texts=[without_marks(text)], **options) as plain,
    ):
        for query in ("FROM tokens", "SELECT gaps FROM blocks"):
            assert list(marked.sql(query)) == list(plain.sql(query))
        if extents:
            assert [row[1:] for row in marked.sql(REGIONS) if row.position != 2][1] == extents[-1]
            assert any(row[1:] == extents[0] for row in marked.sql(REGIONS))


@pytest.mark.parametrize("size", [7, 10_000])
def test_an_empty_line_ends_a_paragraph(size):
    texts = ["\n\nOne two.\nThree\r\n \r\nFour five\n\n\n* * *\n\nSix\n\n", "", "Seven. Eight"]
    with small_batches(size), colldb.open(texts=texts) as corpus:
        assert [tuple(row) for row in corpus.sql(REGIONS)] == [
            ("p", 1, 3),
            ("p", 4, 2),
            ("p", 6, 1),
            ("p", 1, 2),
        ]

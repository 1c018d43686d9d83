"""Exports from Nexis, in the layouts of LexisNexis and of Nexis Uni."""

from contextlib import ExitStack

import pytest
from helpers import write
from makers import docx, paragraph

import colldb
from colldb.readers import READERS
from colldb.readers.finding import find
from colldb.readers.settings import Settings

OLD = """
Download Request: Selected Items: 1-3
Terms: tea

                1 of 3 DOCUMENTS

                 The Daily Leaf

             January 11, 2010 Monday
                  Late Edition

Tea is up

BYLINE: Ada Lund

LENGTH: 1,355 words

LONDON: Strong
tea.

UPDATE: It fell.

LOAD-DATE: January 12, 2010

LANGUAGE: ENGLISH

          Copyright 2010 Leaf Limited
              All Rights Reserved

                2 of 3 DOCUMENTS

          Copyright 2015 Pot Company
                    The Pot

               May 2, 2015 Saturday

SECTION: Food; Pg. 3

HEADLINE: No milk

BODY:

Black tea.

GRAPHIC: A cup

SUBJECT: TEA (90%);
MILK (50%)

LOAD-DATE: May 21, 2015

               Dokument 3 von 3

                   Das Blatt

            1. März 2012 Donnerstag

Tee

AUTOR: Bo Ek

HIGHLIGHT: Ganz neu

Starker Tee.

UPDATE: 2. März 2012

SPRACHE: GERMAN
"""
UNI = [
    *("Date and Time: Friday, 5 July 2019", "Job Number: 1", "Documents (2)", "1. Tea is up"),
    *("Client/Matter: -None-", "Source: The Daily Leaf"),
    *(
        "May 2019 was hot",
        "The Daily Leaf",
        "July 1, 2019 Monday 9:20 AM GMT",
        "Copyright 2019 Leaf",
    ),
    *("Section:\xa0FOOD", "Length:\xa0355 words", "Body", "Strong tea.", "Language: plain."),
    *("Load-Date:\xa0July 2, 2019", "End of Document"),
    *("No milk", "The Pot", "3 juillet 2019", "Byline:\xa0Bo Ek", "Body", "Black tea.", "Graphic"),
    *("A cup", "Classification", "Language:\xa0ENGLISH", "Journal Code:\xa0POT", "End of Document"),
]


def articles(name, content):
    """Each one's text, with | between paragraphs, and its metadata."""
    found, text = [], ""
    with ExitStack() as stack:
        [file] = find([write(name, content)], Settings(), stack)
        for piece in READERS[file.format](file, Settings()):
            if piece.names:
                fields = {k: v for k, [v] in zip(piece.fields, piece.metadata, strict=True)}
                found.append((" ".join(text.replace("\n\n", "|").split()), fields))
            text = "" if piece.names else text + piece.content
    return found


def page(text):
    return "".join(f"<p>{part.replace(chr(10), '<br>')}</p>" for part in text.split("\n\n"))


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.TXT", OLD), ("a.txt", OLD.replace("\n", "\r\n")), ("a.html", page(OLD))],
    ids=["text", "crlf", "html"],
)
def test_lexisnexis(name, content):
    texts, (first, second, third) = zip(*articles(name, content), strict=True)
    assert texts == (
        "Tea is up|LONDON: Strong tea.|UPDATE: It fell.",
        "No milk|Black tea.",
        "Tee|Ganz neu|Starker Tee.",
    )
    assert first == {
        **{"headline": "Tea is up", "publication": "The Daily Leaf", "byline": "Ada Lund"},
        **{"date": "2010-01-11", "year": "2010", "load_date": "2010-01-12", "length": "1355"},
        **{"edition": "January 11, 2010 Monday Late Edition", "language": "ENGLISH"},
        "copyright": "Copyright 2010 Leaf Limited All Rights Reserved",
    }
    assert (second["publication"], second["subject"]) == ("The Pot", "TEA (90%); MILK (50%)")
    assert (third["date"], third["byline"]) == ("2012-03-01", "Bo Ek")


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.docx", docx("".join(map(paragraph, UNI)))), ("a.txt", "\n".join(UNI))],
    ids=["docx", "text"],
)
def test_nexis_uni(name, content):
    texts, (first, second) = zip(*articles(name, content), strict=True)
    assert [text.replace("|", " ") for text in texts] == [
        "May 2019 was hot Strong tea. Language: plain.",
        "No milk Black tea.",
    ]
    assert (first["publication"], first["date"]) == ("The Daily Leaf", "2019-07-01")
    assert (second["date"], second["graphic"], second["journal_code"]) == (
        "2019-07-03",
        "A cup",
        "POT",
    )


@pytest.mark.slow
def test_articles_are_chosen_by_date():
    with colldb.open(write("a.txt", OLD)) as corpus:
        words = {row.word for row in corpus.words(subcorpus="date >= '2015-01-01'")}
    assert words == {"no", "milk", "black", "tea"}


def test_a_text_that_only_ends_as_an_export_does_is_one_document():
    [(text, fields)] = articles("a.docx", docx(paragraph("Tea") + paragraph("End of Document")))
    assert (text, fields) == ("Tea|End of Document", {})

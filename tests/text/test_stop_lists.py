"""Stop lists as they are published, with comments."""

import pytest
from helpers import frequencies, write

import colldb
from colldb.readers.lists import stop_list


@pytest.mark.parametrize(
    "text",
    [
        " | Keep milk, tea; day\n\nthe   |  article, definite\nof |\n |\n | day\nand\n",
        "|Keep milk, tea\r\nthe|article\r\nof\t|\tpreposition\r\nand\r\n",
        "the  of   and | several forms on a line\n",
        "the| an article # see milk, tea\nof, and\n",
        "# Keep milk, tea | day\nthe # article, definite\nof\nand\n",
        "#Keep milk, tea\n## More, day\nthe #article\nof\t#a preposition, short\nand #\n",
    ],
)
def test_comments_are_left_out(text):
    assert stop_list(write("stop.txt", text)) == ["the", "of", "and"]


@pytest.mark.parametrize(
    ("entries", "between"),
    [
        (["|", "#", "||", "a|b", "c#", "#tag", "of the"], "\n"),
        (["the", "|", "#tag", "#other", "of the"], ", "),
        (["|", "the", "#tag", "of the"], ","),
        (["the", "#tag", "|", "of the"], "\t"),
    ],
)
def test_marks_that_are_entries_stay(entries, between):
    assert stop_list(write("stop.txt", between.join(entries))) == entries


def test_the_words_of_a_comment_are_still_counted():
    path = write("stop.txt", "the | as in the day, tea\n")
    with colldb.open(texts=["the day the tea"]) as corpus:
        assert frequencies(corpus, stopwords=path) == {"day": 1, "tea": 1}

"""Which senses an entry keeps apart, and which wordings it cites."""

import random

import pytest

from colldb.reports.entry.citing import plainness
from colldb.reports.entry.grouping import Met, clear_groups, name_of
from colldb.reports.entry.language import lexicon_of
from colldb.reports.entry.relations import meetings
from colldb.reports.entry.trees import Tree
from colldb.reports.entry.words import Word

RIVER, MONEY = "steep grassy muddy far high".split(), "central rob loan rich pay".split()


def lines(collocates, senses):
    return [Met(0, word, sense, 0) for word in collocates for sense in senses * 4]


def test_senses_that_share_their_rows_are_joined():
    met = lines(RIVER, [1, 3]) + lines(MONEY, [2])
    assert clear_groups(met, 3) == [[1, 3], [2]]
    collocates = [["barges", "steep"], ["loan"], ["muddy", "far", "reeds"]]
    assert name_of([1, 3], collocates, met) == "muddy, steep, far, barges"


def test_a_sense_needs_several_rows():
    assert clear_groups(lines(RIVER, [1]) + lines(MONEY[:2], [2]), 2) == [[1, 2]]
    assert clear_groups([], 2) == [[1, 2]]


def test_senses_stay_apart_though_some_lines_are_misplaced():
    met = lines(RIVER, [1, 1, 1, 1, 1, 2]) + lines(MONEY, [2, 2, 2, 2, 2, 1])
    assert clear_groups(met, 2) == [[1], [2]]


def test_the_rows_of_one_book_make_no_sense():
    met = [Met(0, word, 1, document) for word in RIVER for document in range(12)]
    assert clear_groups(met + lines(MONEY, [2]), 2) == [[1, 2]]


def test_shuffled_senses_leave_an_entry_undivided():
    draw = random.Random(0)
    for _ in range(50):
        met = [Met(0, str(row), draw.randint(1, 3), 0) for row in range(40) for _ in range(4)]
        assert clear_groups(met, 3) == [[1, 2, 3]]


def words(text):
    """Each is form/class, or form/class/lemma/head/label."""
    parts = [(*each.split("/"), "", "-1", "")[:5] for each in text.split()]
    return [
        Word(f, lemma or f, pos, 0, 0, int(head), label) for f, pos, lemma, head, label in parts
    ]


@pytest.mark.parametrize(
    ("text", "is_cited"),
    [
        ("come/VERB to/ADP a/DET decision/NOUN", True),
        ("made/VERB her/PRON final/ADJ decision/NOUN", True),
        ("decision/NOUN is/AUX en-/X forced/VERB", False),
        ("man/NOUN of/ADP Harry/PROPN 's/PART decision/NOUN", False),
        ("reversed/VERB his/PRON own/ADJ previous/ADJ decision/NOUN", False),
        ("carry/VERB 1,029/NUM guns/NOUN", False),
        ("trees/NOUN ,/PUNCT heavy/ADJ", False),
        ("heavy/ADJ ,/PUNCT wet/ADJ snow/NOUN", True),
        ("tell/VERB her/PRON of/ADP my/PRON decision/NOUN", False),
        ("decision/NOUN/decision/1/nsubj easy/ADJ", False),
    ],
)
def test_only_plain_wordings_are_cited(text, is_cited):
    wording = words(text)
    assert (plainness(wording, 0, len(wording) - 1, lexicon_of("en")) > 0) == is_cited


@pytest.mark.parametrize(
    ("rest", "found"),
    [
        ("made/VERB/make today/NOUN/today/1/npadvmod", []),
        ("made/VERB/make history/NOUN/history/1/dobj", ["make"]),
        ("stood/VERB/stand today/NOUN/today/1/npadvmod", ["stand"]),
    ],
)
def test_a_reduced_passive_has_no_subject(rest, found):
    sentence = words("decision/NOUN/decision/1/nsubj " + rest.replace(" ", "/-1/ROOT ", 1))
    met = meetings(sentence, 0, Tree(sentence).links(), lexicon_of("en"))
    assert [each.collocate for each in met] == found

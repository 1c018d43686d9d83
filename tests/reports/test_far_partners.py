"""A line that is too short for the word of --near shows it all the same."""

import pytest
from helpers import write

import colldb

WORDS = [f"w{n}" for n in range(600)]  # more than a block


@pytest.fixture(scope="module")
def corpus():
    sentences = "Cats sleep. Far too many big old dogs bark at night here."
    with colldb.open(texts={"long": " ".join(WORDS), "short": sentences}) as opened:
        yield opened


def sides(corpus, query, near, **how):
    (row,) = corpus.kwic(query, near=near, show_near=True, **how)
    return row.left_context, row.right_context


@pytest.mark.parametrize(
    ("near", "left", "right"),
    [
        ("w302", "w298 w299", "w301 *w302*"),
        ("w303", "w298 w299", "w301 w302 … *w303* w304 w305"),
        ("w302 w303", "w298 w299", "w301 *w302* … *w303* w304 w305"),
        ("w296", "w294 w295 *w296* w297 … w298 w299", "w301 w302"),
        ("w0", "*w0* w1 w2 … w298 w299", "w301 w302"),
        ("w598 w599", "w298 w299", "w301 w302 … w596 w597 *w598* *w599*"),
        ("w100|w310", "w298 w299", "w301 w302 … w308 w309 *w310* w311 w312"),
        ("w100|w299", "w298 *w299*", "w301 w302"),
    ],
)
def test_the_nearest_partner_is_shown(corpus, near, left, right):
    assert sides(corpus, "w300", near, segment="document", width=2, mark="*") == (left, right)


def test_a_sentence_shows_a_partner_in_another(corpus):
    found = sides(corpus, "cats", "dogs", window=10, sentence=True)
    assert found == ("", "sleep. … big old dogs bark at")


def test_an_explanations_lines_hold_both_words(corpus):
    (line,) = (r.detail for r in corpus.explain("w300", "w350", window=50) if r.section == "lines")
    assert "[w300]" in line and "w350" in line


def test_a_merged_layer_shows_a_far_unit_whole():
    with colldb.open(texts={"long": " ".join(WORDS)}) as merged:
        merged.merge("units", expressions=write("units.txt", "w310 w311\n"))
        found = sides(merged, "w300", r"w310\ w311", layer="units", window=20, width=1, mark="*")
    assert found == ("w299", "w301 … w308 w309 *w310* *w311* w312 w313")

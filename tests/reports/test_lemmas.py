"""Sketches by lemmas, and what is said of a lemma's forms, on sentences counted by eye."""

import pytest
from helpers import column

import colldb

TEXTS = [
    "She took pictures. He takes pictures. They take a walk. It took place. She felt cold.",
    "We take a walk. I feel cold. He feels cold. They thought so. I think so. She gave pictures.",
]
AFTER = "words after"


@pytest.fixture(scope="module")
def corpus():
    with colldb.open(texts=TEXTS, tagger="simplemma", lang="en") as opened:
        yield opened


def after(corpus, word, **options):
    rows = corpus.sketch(word, min_freq=1, **options).to_arrow().to_pylist()
    return {row["collocate"]: row["f12"] for row in rows if row["relation"] == AFTER}


@pytest.mark.parametrize(
    ("word", "options", "expected"),
    [
        ("take", {}, {"picture": 2, "a": 2, "place": 1}),
        ("Took", {}, {"picture": 2, "a": 2, "place": 1}),
        ("took a", {}, {"walk": 2}),
        ("took|gave", {}, {"picture": 3, "a": 2, "place": 1}),
        ('[word="took"]', {}, {"picture": 1, "place": 1}),
        ("*ook", {}, {"pictures": 1, "place": 1}),
        ("took", {"layer": "word"}, {"pictures": 1, "place": 1}),
        ("took", {"layer": "lemma"}, {}),
        ("take", {"min_docs": 2}, {"a": 2}),
        ("took", {"versus": "gave"}, {"picture": 2, "a": 2, "place": 1}),
        ("gave", {"versus": "took", "min_docs": 2}, {"a": 0}),
    ],
)
def test_a_sketch_goes_by_lemmas(corpus, word, options, expected):
    assert after(corpus, word, **options) == expected


def test_a_row_leads_to_its_count(corpus):
    assert len(corpus.kwic("took", relation=AFTER, near="picture")) == 2
    facts = corpus.explain("took", "picture", relation=AFTER)
    assert dict(zip(column(facts, "item"), column(facts, "value"), strict=True))["f12"] == 2
    found = corpus.collocates("took", relation=AFTER)
    assert set(column(found, "collocate")) == {"picture", "a", "place"}
    assert "picture" in column(corpus.pairs(relation=AFTER), "collocate")


@pytest.mark.parametrize(
    ("word", "together"),
    [("feel", "feel|felt"), ("felt", "feel|felt"), ("think", "think|thought"), ("take", None)],
)
def test_a_hint_names_the_forms_that_stay_apart(corpus, word, together):
    hints = corpus.kwic(word, layer="lemma").hints
    assert [hint.split()[-1] for hint in hints] == ([together] if together else [])


def test_a_form_leads_to_its_lemma(corpus):
    assert "took is a form of take" in " ".join(corpus.sketch("took", layer="lemma").hints)

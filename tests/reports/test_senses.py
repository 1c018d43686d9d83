"""`senses`, on texts whose senses are planted."""

import csv
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from helpers import column, write

import colldb
from colldb.reports.senses import finding
from colldb.reports.senses.arrays import main_axes
from colldb.reports.senses.contexts import DISTANCES, Contexts
from colldb.reports.senses.voting import Votes

pytestmark = pytest.mark.xdist_group("senses")
TOPICS = {
    "money": "loan deposit credit cash teller vault account cheque savings clerk debt coin",
    "river": "water reeds mud boat fish stream willow ferry heron shore tide swan",
    "plane": "pilot wing turn cloud engine rudder climb dive radar flight stall tail",
}
FILLERS = [f"w{a}{b}" for a in "abcdef" for b in "abcdefghij"]


def sentence(rng, topic):
    words = rng.choices(TOPICS[topic].split(), k=8) + rng.choices(FILLERS, k=8)
    rng.shuffle(words)
    return " ".join([*words[:8], "bank", *words[8:]]).capitalize() + "."


def planted(**sizes):
    rng = random.Random(0)
    topics = [topic for topic, size in sizes.items() for _ in range(size)]
    rng.shuffle(topics)
    return [(topic, sentence(rng, topic)) for topic in topics]


def corpus_of(rows, path="lines.csv"):
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("topic", "text"), *rows])
    return colldb.open(path)


ROWS = planted(money=120, river=80, plane=50)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return corpus_of(ROWS, tmp_path_factory.mktemp("senses") / "lines.csv")


def topics_by_sense(lines):
    return Counter((row.sense, ROWS[int(row.document.rpartition("#")[2]) - 1][0]) for row in lines)


def test_each_sense_has_its_size_collocates_and_example(corpus):
    result = corpus.senses("bank")
    assert result.caption.endswith("250 hits in 3 senses")
    assert [row[:3] for row in result] == [(1, 120, 0.48), (2, 80, 0.32), (3, 50, 0.2)]
    for row, (topic, words) in zip(result, TOPICS.items(), strict=True):
        assert len(set(row.collocates.split(", ")) & set(words.split())) == 8
        assert (topic, row.example) in ROWS


@pytest.mark.parametrize("learnt_from", [5000, 120])
def test_every_hit_gets_its_sense(corpus, monkeypatch, learnt_from):
    monkeypatch.setattr(finding, "MOST_LEARNT_FROM", learnt_from)
    lines = corpus.senses("bank", lines=True, clusters=3)
    assert topics_by_sense(lines) == {(1, "money"): 120, (2, "river"): 80, (3, "plane"): 50}
    assert sorted(row[1:] for row in lines) == sorted(tuple(row) for row in corpus.kwic("bank"))


def test_the_number_of_groups_may_be_given_and_runs_agree(corpus):
    result = corpus.senses("bank", clusters=6, seed=3)
    sizes = column(result, "freq")
    assert (len(sizes), sum(sizes)) == (6, 250)
    assert sizes == sorted(sizes, reverse=True)
    assert list(result) == list(corpus.senses("bank", clusters=6, seed=3))


def test_top_and_sense_choose_lines(corpus):
    assert column(corpus.senses("bank", lines=True, top=2), "sense") == [1, 1, 2, 2, 3, 3]
    assert topics_by_sense(corpus.senses("bank", lines=True, sense=2)) == {(2, "river"): 80}
    beyond = corpus.senses("bank", sense=4)
    assert not len(beyond)
    assert "past the last sense, 3" in beyond.hints[0]


def test_a_subcorpus_of_one_use_has_one_sense(corpus):
    result = corpus.senses("bank", subcorpus="topic = 'money'", layer="form")
    assert column(result, "freq") == [120]
    assert "one sense" in result.caption


@pytest.mark.parametrize("size", [30, 250])
def test_shuffled_contexts_have_one_sense(size):
    words = [word for _, text in ROWS[:size] for word in text.lower()[:-1].split()]
    words = [word for word in words if word != "bank"]
    random.Random(size).shuffle(words)
    lines = (words[at : at + 16] for at in range(0, len(words), 16))
    corpus = corpus_of(("", " ".join([*line[:8], "bank", *line[8:]])) for line in lines)
    assert column(corpus.senses("bank"), "freq") == [size]


def test_a_context_stops_at_another_hits_sentence():
    corpus = colldb.open(write("one.txt", " ".join(text for _, text in ROWS)))
    assert column(corpus.senses("bank"), "freq") == [120, 80, 50]


def test_one_document_among_many_makes_no_sense_and_names_name_none():
    rows = [(t, text.replace(" bank", " Scott bank")) for t, text in planted(money=150)]
    rows.append(("river", " ".join(text for _, text in planted(river=40))))
    (row,) = corpus_of(rows).senses("bank")
    assert row.freq == 190
    assert set(row.collocates.split(", ")) <= {*TOPICS["money"].split(), *FILLERS}


def test_few_hits_and_none():
    corpus = colldb.open(write("few.txt", "Bank. Bank. The river bank fell. Alone."))
    assert "too few" in corpus.senses("bank").caption
    assert sum(column(corpus.senses("bank", clusters=6), "freq")) == 3
    assert list(corpus.senses("alone", clusters=2)) == [(1, 1, 1, "", "Alone.")]
    for lines in (False, True):
        result = corpus.senses("zebra", lines=lines)
        assert not list(result)
        assert "zebra" in result.hints[0]


def test_a_text_of_hits_alone():
    corpus = colldb.open(write("same.txt", "bank " * 40))
    assert column(corpus.senses("bank"), "freq") == [40]
    assert "too few contexts differ" in corpus.senses("bank", clusters=3).caption


def test_a_hit_goes_where_other_hits_have_its_words():
    ids = np.zeros((9, len(DISTANCES)), np.int32)
    ids[:, DISTANCES == 1] = [[7]] * 4 + [[8]] * 4 + [[9]]
    sample = Contexts(np.arange(9), np.arange(9), ids, ids > 0, ids < 0)
    groups = np.array([0, 0, 0, 1, 1, 1, 1, 1, 0])
    cosines = np.tile([0, 0.01], (9, 1))  # the last hit has only this, as its word is its own
    chosen = Votes(sample, groups, 2).choose(sample, cosines, groups)
    assert chosen.tolist() == [0, 0, 0, 0, 1, 1, 1, 1, 1]


def test_main_axes_agree_with_a_full_decomposition():
    rng = np.random.default_rng(0)
    matrix = (rng.normal(size=(90, 8)) @ rng.normal(size=(8, 60))).astype(np.float32)
    values, axes = main_axes(matrix, 5)
    _, expected, right = np.linalg.svd(matrix)
    assert values == pytest.approx(expected[:5], rel=1e-3)
    assert abs(right[:5] @ axes) == pytest.approx(np.eye(5), abs=1e-2)

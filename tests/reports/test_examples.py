"""`kwic --sentence` and `--sort good`, against sentences whose faults are known."""

import random
from contextlib import chdir

import pytest
from helpers import write

import colldb
from colldb.export.excerpts import around
from colldb.export.sentences import running

# Each has one fault or none, and the factor that the manual gives for it.
FAULTY = {
    "The old farmer drinks green tea under a tall tree.": 1,
    "When rain falls, many children want sweet tea with cake.": 0.96,
    "Every guest took his warm tea into the quiet garden.": 0.9,
    "Nobody makes better tea; ask any sailor on board today.": 0.85,
    "Our ships carry dried tea from Canton to distant ports.": 0.8,
    "Would you like hot tea before we leave for work?": 0.7 * 0.9,
    "We bought 12 boxes of black tea at market yesterday.": 0.6,
    "—Young cooks serve mint tea after every heavy evening meal.": 0.6 * 0.85,
    "Cold tea tastes bitter without sugar.": (6 / 9) ** 2,
    "She pours strong tea over ice during long summer evenings.": 0.3 * 0.9,
    "Merchants sell fine tea (mostly loose in small paper bags.": 0.2 * 0.85,
    "Workers pick fresh tea along steep hills each spring morning": 0.1,
}
NEAR_DUPLICATE = "The old farmer drinks his tea under a tall tree."


def shown(rows):
    return [running(*row[2:5]).replace("[", "").replace("]", "") for row in rows]


@pytest.fixture(scope="module")
def sentences():
    draw = random.Random(13)
    words = ["ba", "ce", "di", "fo", "gu"]
    sizes = [1, 2, 300, 40, 3, 60, *(draw.randint(1, 20) for _ in range(40))]
    return [["Zed", *draw.choices(words, k=size)] for size in sizes]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, sentences):
    texts = [NEAR_DUPLICATE, *reversed(FAULTY)]
    with chdir(tmp_path_factory.mktemp("examples")):
        paths = [write(f"{number:02}.txt", text) for number, text in enumerate(texts)]
        # So that no word is rare.
        paths.append(write("common.txt", "\n\n".join(texts * 2).replace(" tea", " milk")))
        paths.append(write("made.txt", " ".join(" ".join(words) + "." for words in sentences)))
        with colldb.open(paths, lang="en") as opened:
            yield opened


def test_contexts_are_the_rest_of_the_sentence(corpus, sentences):
    expected = [
        (" ".join(words[:at]), " ".join(words[at + 1 :]) + ".")
        for words in sentences
        for at, word in enumerate(words)
        if word == "ba"
    ]
    rows = corpus.kwic("ba", sentence=True, width=1)
    assert [(row.left_context, row.right_context) for row in rows] == expected


@pytest.mark.slow
def test_an_endless_sentence_is_cut():
    with colldb.open(write("a.txt", "ba " * 1200 + "tea " + "ce " * 1200)) as corpus:
        (row,) = corpus.kwic("tea", sentence=True)
    assert (row.left_context, row.right_context) == ("…" + " ba" * 1000, "ce " * 1000 + "…")


def test_each_fault_costs_what_the_manual_says_and_a_near_duplicate_goes_last(corpus):
    expected = [*sorted(FAULTY, key=FAULTY.get, reverse=True), NEAR_DUPLICATE]
    assert shown(corpus.kwic("tea", sentence=True, sort="good")) == expected
    assert shown(corpus.kwic("tea", sentence=True, sort="good", top=4, page=2)) == expected[4:8]


@pytest.mark.slow
def test_sorting_keeps_every_line_past_those_that_are_read(corpus):
    plain, good = ([*map(tuple, corpus.kwic("*", sort=by))] for by in ("position", "good"))
    assert len(plain) > 1000
    assert good != plain
    assert sorted(good) == sorted(plain)


def test_a_sketch_shows_the_best_sentence(corpus):
    examples = {row.collocate: row.example for row in corpus.sketch("tea", min_freq=1)}
    assert examples["under"] == next(iter(FAULTY))


def test_a_terminal_shows_sentences_whole(cli):
    sentence = "Word " + "after word " * 12 + "leads to l'homme."
    out = cli(f"kwic {write('a.txt', sentence)} homme --sentence --lang fr").out
    assert " ".join(out.split()).endswith("a.txt " + sentence.replace("homme", "[homme]"))


@pytest.mark.slow
def test_an_example_that_is_too_long_is_cut_around_its_words():
    example = "One two three four five six seven eight strong tea nine ten eleven twelve."
    assert around(example, ["tea", "strong"], 80) == example
    assert around(example, ["tea", "strong"], 26).startswith("…eight strong tea nine")
    assert around(example, ["coffee"], 26) == example

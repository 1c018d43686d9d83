"""A test takes speakers, or any column's values, as independent."""

import numpy as np
import pyarrow as pa
import pytest
from helpers import EFFORT, column
from scipy import stats

import colldb
from colldb.text import marks

WORDS = np.array([f"w{n}" for n in range(30)])


def speech(speaker, size=60, turns=12):
    """Each speaker has a taste of their own, and the even ones say tea more."""
    random = np.random.default_rng(speaker)
    taste = random.dirichlet(np.full(len(WORDS), 0.3))
    tea = ["tea"] * (1 if speaker % 2 else 5)
    return [" ".join([*random.choice(WORDS, size, p=taste), *tea]) for _ in range(turns)]


SPEECH = [speech(speaker) for speaker in range(16)]


@pytest.fixture(scope="module")
def talk():
    """Twelve documents, in each of which every speaker has a turn."""
    texts = [
        "".join(
            marks.opening("turn", {"speaker": str(n)})
            + f"{turns[document]}. "
            + marks.closing("turn")
            for n, turns in enumerate(SPEECH)
        )
        for document in range(12)
    ]
    with colldb.open(texts=texts) as corpus:
        yield corpus


def test_speakers_have_the_p_of_their_speech_as_documents(talk):
    rows = talk.keywords(
        a="turn.speaker % 2 = 0 AND turn.speaker < 8",
        b="turn.speaker IN (1, 3, 5, 7)",
        significance=1,
    )
    assert "tested by speakers" in rows.caption
    with colldb.open(pa.table({"text": [" ".join(s) for s in SPEECH[:8]], "n": range(8)})) as whole:
        assert column(rows, "p") == column(whole.keywords(a="n % 2 = 0", significance=1), "p")
    turns = {"text": [t for s in SPEECH[:8] for t in s], "author": np.repeat(range(8), 12)}
    with colldb.open(pa.table(turns)) as apart:
        by_author = apart.keywords(a="author % 2 = 0", test="author", significance=1)
        assert column(by_author, "p") == column(rows, "p") and "by author" in by_author.caption


@pytest.mark.slow
def test_random_halves_of_the_speakers_seldom_differ_but_in_tea(talk):
    def listed(split, **test):
        a = f"md5(turn.speaker || '-{split}') < '8'"
        return len(talk.keywords(a=a, stopwords=["tea"], **test)) > 0

    splits = 10 * EFFORT
    assert sum(map(listed, range(splits))) <= stats.binom.ppf(0.99, splits, 0.05)
    assert listed(0, test="documents"), "the speakers are too alike to try the test"
    assert column(talk.keywords(a="turn.speaker % 2 = 0"), "word") == ["tea"]


def test_too_few_speakers_are_tested_in_stretches():
    both = zip(speech(0, turns=60), speech(1, turns=60), strict=True)
    turns = [
        marks.opening("turn", {"speaker": str(n)}) + f"{said}. " + marks.closing("turn")
        for pair in both
        for n, said in enumerate(pair)
    ]
    with colldb.open(texts=["".join(turns)]) as corpus:
        rows = corpus.keywords(a="turn.speaker = 0")
        assert "long stretches, as the speakers are too few" in rows.caption
        assert "tea" in column(rows, "word")


def test_one_label_for_many_people_counts_apart_in_each_document():
    texts = [
        marks.opening("turn", {"speaker": "CHI", "sex": "fm"[n // 6]}) + " ".join(SPEECH[n] * 3)
        for n in range(12)
    ]
    with colldb.open(texts=texts) as corpus:
        rows = corpus.keywords(a="turn.sex = 'f'")
        assert len(rows) == 0 and "12 stretches, one in each document" in rows.caption
        assert "are 'f', 'm'" in corpus.words(subcorpus="turn.sex = 'F'").hints[0]

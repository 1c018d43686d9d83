"""Filters choose rows, and never change a score."""

import random
from collections import Counter
from itertools import product

import brute
import pytest
from helpers import EFFORT
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk import FreqDist, SimpleGoodTuringProbDist

import colldb

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:SimpleGoodTuring")]

# A word's first letter gives its tags. `--pos` takes only some tokens of an x word, and so makes
# another collocate of it. The others it keeps or drops whole.
TAGS = {"n": ["NOUN"], "v": ["VERB"], "a": ["ADJ"], "x": ["NOUN", "VERB", "ADJ"]}
WORDS = [f"{letter}{rank}" for rank in range(20) for letter in "xnva"]


def _documents():
    draw, weights = random.Random(3), [1 / rank for rank in range(1, len(WORDS) + 1)]
    words = [draw.choices(WORDS, weights, k=size) for size in (300, 130, 200, 10, 260, 150)]
    return [[(word, draw.choice(TAGS[word[0]])) for word in each] for each in words]


DOCUMENTS = _documents()


def conllu():
    draw, lines = random.Random(4), []
    for number, tokens in enumerate(DOCUMENTS):
        lines += [f"# newdoc id = {number}", f"# meta::year = {1900 + number}"]
        for start in range(0, len(tokens), 10):
            for place, (word, tag) in enumerate(tokens[start : start + 10], 1):
                head, relation = draw.randrange(place), draw.choice(["obj", "amod"])
                lines.append(f"{place}\t{word}\t{word}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_")
            lines.append("")
    return "\n".join(lines)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("filters") / "t.conllu"
    path.write_text(conllu())
    with colldb.open(path) as opened:
        opened.count("w2", window=2)
        yield opened


ON_WORDS = {
    "pos": st.sampled_from(["NOUN", "VERB,ADJ", "NOUN,VERB,ADJ"]),
    "stopwords": st.just(["x0", "n1", "v2"]),
    "min_freq": st.just(2),
    "min_word_freq": st.just(6),
    "max_word_freq": st.just(100),
}
TOP = {"top": st.sampled_from([3, 20])}
LEAST = {"min": st.just("pmi=0")}
WINDOWS = [{"window": 2}, {"right": 1}, {"left": 3, "within": "sentence"}, {"counts": "w2"}]
MATCHED = [{"pattern": "X * Y"}, {"pattern": "X /ADJ? Y"}, {"relation": "obj"}]
CONTEXTS = [{"contexts": "documents"}, {"contexts": "year"}]
SMOOTHINGS = {
    "raw": {},
    "add-k": {"add_k": 0.5},
    "good-turing": {"good_turing": True},
    "weighted": {"distance_weighting": True, "add_k": 2},
}
MEASURES = "pmi,ppmi_alpha,log_dice,lrc_normal,delta_p"


@st.composite
def countings(draw, smoothing, *, has_contexts=False, has_node=False):
    """A sample, and a convention that goes with it and with the smoothing."""
    samples = WINDOWS if smoothing == "weighted" else WINDOWS + MATCHED + CONTEXTS * has_contexts
    sample, conventions = draw(st.sampled_from(samples)), [None]
    if smoothing in ("raw", "add-k") and sample not in CONTEXTS:
        conventions += ["tokens", "cqpweb"] if sample in WINDOWS else ["tokens"]
    if smoothing == "raw" and has_node and sample in WINDOWS:
        conventions.append("span")
    return sample | SMOOTHINGS[smoothing] | {"convention": draw(st.sampled_from(conventions))}


def check(data, ask, filters, key, filtered="collocate"):
    """--pos alone, and the filters in two lots, leave the numbers of the rows that they keep."""
    whole = {tuple(getattr(row, name) for name in key): row._asdict() for row in ask()}
    chosen = data.draw(st.fixed_dictionaries(filters))
    shuffled = data.draw(st.permutations(sorted(filters)))
    compared = 0
    for names in [["pos"], shuffled[::2], shuffled[1::2]]:
        only = {name: chosen[name] for name in names}
        for row in ask(**only):
            if row[filtered][0] == "x" and only.get("pos") in ("NOUN", "VERB,ADJ"):
                continue
            found = tuple(getattr(row, name) for name in key)
            if found not in whole:  # a symmetric pair, which --pos lists in both orders
                assert "pos" in only and found[::-1] in whole
                continue
            for name, number in whole[found].items():
                if name not in ("example", "shared") and getattr(row, name) != number:
                    assert row[name] == pytest.approx(number, abs=1e-9), (only, found, name)
            compared += 1
    assert compared


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize("node", [None, "x0"])
@settings(max_examples=2 * EFFORT)
@given(data=st.data())
def test_rankings(corpus, node, smoothing, data):
    how = data.draw(countings(smoothing, has_node=bool(node))) | {"measures": MEASURES}

    def ask(**only):
        return corpus.collocates(node, **how, **only) if node else corpus.pairs(**how, **only)

    check(data, ask, ON_WORDS | TOP | LEAST | {"min_docs": st.just(2)}, ("word", "collocate"))


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@settings(max_examples=2 * EFFORT)
@given(data=st.data())
def test_matrix(corpus, smoothing, data):
    how = data.draw(countings(smoothing, has_contexts=True))
    weights = ["ppmi_alpha", "count", "probability", "lrc_normal"]
    if "contexts" in how:
        weights += ["tfidf", "relative"] if smoothing == "raw" else ["relative"]
    how["weight"] = data.draw(st.sampled_from(weights))
    filters = ON_WORDS | {"top_rows": st.just(9), "top_columns": st.just(4)}
    filtered = "word" if "contexts" in how else "context"
    check(data, lambda **only: corpus.matrix(**how, **only), filters, ("word", "context"), filtered)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@settings(max_examples=2 * EFFORT)
@given(data=st.data())
def test_similar(corpus, smoothing, data):
    how = data.draw(countings(smoothing, has_contexts=True))
    # Here min_freq says which cells the vectors are made of.
    filters = {name: values for name, values in (ON_WORDS | TOP).items() if name != "min_freq"}
    check(data, lambda **only: corpus.similar("n0", **how, **only), filters, ("word",), "word")


@pytest.mark.parametrize("grammar", ["dependencies", "patterns", "neighbours"])
@settings(max_examples=EFFORT)
@given(data=st.data())
def test_sketch(corpus, grammar, data):
    def ask(min_freq=1, **only):
        return corpus.sketch("x0", grammar=grammar, measures=MEASURES, min_freq=min_freq, **only)

    check(data, ask, ON_WORDS | TOP | LEAST, ("relation", "collocate"))


@settings(max_examples=4 * EFFORT)
@given(data=st.data())
def test_compare(corpus, data):
    how = data.draw(countings("raw", has_node=True).filter(lambda how: "counts" not in how))

    def ask(min_freq=1, **only):  # a test by documents would be corrected for the rows that pass
        return corpus.compare(
            "x0", a="year < 1902", test="tokens", significance=1, min_freq=min_freq, **how, **only
        )

    check(data, ask, ON_WORDS | TOP, ("collocate",))


@pytest.mark.parametrize(
    ("sample", "smoothing"),
    [
        *product([WINDOWS[0], WINDOWS[3], *MATCHED[1:], CONTEXTS[0]], ["add-k", "good-turing"]),
        *product([WINDOWS[0], MATCHED[1], CONTEXTS[0]], ["raw"]),
        *product([WINDOWS[0], WINDOWS[3], {"left": 3}], ["weighted"]),
    ],
)
def test_every_tag_together_is_the_table_without_tags(corpus, sample, smoothing):
    how = sample | SMOOTHINGS[smoothing] | {"weight": "pmi", "margins": True}
    tagged, plain = (
        {row[:2]: row.value for row in corpus.matrix(pos=pos, **how)}
        for pos in ("NOUN,VERB,ADJ", None)
    )
    assert plain and tagged == pytest.approx(plain)


def test_a_part_of_speech_has_its_share_of_its_words_smoothed_cell(corpus):
    tagged = brute.window_counts(DOCUMENTS, 0, 1)
    counts = brute.window_counts([[word for word, _ in each] for each in DOCUMENTS], 0, 1)
    cells = len({w for w, _ in counts}) * len({c for _, c in counts})
    peer, n = SimpleGoodTuringProbDist(FreqDist(counts), bins=cells), counts.total()
    columns = Counter()
    for (_, collocate), count in tagged.items():
        columns[collocate] += count
    share = columns["x0", "VERB"] / sum(columns["x0", tag] for tag in TAGS["x"])
    seen, unseen = tagged[("n0", "NOUN"), ("x0", "VERB")], n * peer.prob(None)
    assert 0 < seen < counts["n0", "x0"]

    def cell(**how):
        return corpus.matrix(rows="n0", columns="x0/VERB", right=1, **how)[0].value

    assert cell(add_k=2) == pytest.approx(seen + 2 * share)
    beyond = n * peer.prob(("n0", "x0")) - unseen
    assert cell(good_turing=True) == pytest.approx(
        unseen * share + beyond * seen / counts["n0", "x0"]
    )

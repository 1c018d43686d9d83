"""`collocates` for a list of words gives the rows of a call for each."""

import pytest
import treebank
from helpers import SPEECHES, write

import colldb

pytestmark = pytest.mark.slow

WORDS = ["of", "A", "nope", "a*", "of"]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("many") / "t.conllu"
    path.write_text(treebank.conllu(), encoding="utf-8")
    with colldb.open(path) as opened:
        opened.count("w2", window=2)
        yield opened


def check(corpus, words, **options):
    asked = {word: corpus.collocates(word, **options) for word in words}
    own = [asked[word] for word in words]
    together, wanted = corpus.collocates(words, **options), [row for rows in own for row in rows]
    assert (together.columns, together.caption) == (own[0].columns, own[0].caption)
    assert len(together) == len(wanted) > 0
    for row, same in zip(together, wanted, strict=True):
        assert tuple(row) == pytest.approx(tuple(same), abs=1e-9)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"top": 2, "by": "ll,pmi", "min_docs": 2, "layer": "form"},
        {"top": 3, "by": "lrc_normal", "significance": 0.9, "relation": "obj", "min_freq": 2},
        {"top": 2, "by": "pmi,f12", "dispersion": True, "min_docs": 2, "min": "f12=3"},
        {"top": 2, "pos": "NOUN", "pattern": "X * Y", "stopwords": ["a"], "dispersion": True},
        {"counts": "w2", "add_k": 1, "convention": "cqpweb", "max_word_freq": 200},
        {"distance_weighting": True, "left": 3, "top": 1},
        {"convention": "span", "top": 2},
        {"stability": True, "resamples": 20, "top": 2},
    ],
    ids=lambda options: ",".join(options),
)
def test_each_word_has_the_rows_of_its_own_call(corpus, options):
    check(corpus, WORDS, **options)


def test_good_turing_on_text_that_has_rare_pairs():
    with colldb.open(sorted(SPEECHES.glob("1790*"))) as speeches:
        check(speeches, WORDS, good_turing=True, within="sentence", subcorpus="tokens > 9", top=4)


@pytest.mark.parametrize("options", [{"measures": "lrc_normal"}, {"add_k": 1}])
def test_words_with_and_without_tags(corpus, options):
    check(corpus, ["a/NOUN", "b", "/ADJ", "ab/NOUN"], top=3, **options)


def test_a_long_list_keeps_its_order_and_imports_take_one_too():
    words = [f"w{number}" for number in range(30, 0, -1)]
    lines = (f"{word},c{k},{k + i}\n" for i, word in enumerate(words) for k in (1, 2))
    write("c.csv", "word,collocate,f12\n" + "".join(lines))
    with colldb.open("c.csv", input_format="counts") as corpus:
        rows = corpus.collocates(tuple(words), by="f12", top=1)
        assert [row[:3] for row in rows] == [(w, "c2", 2 + i) for i, w in enumerate(words)]


@pytest.mark.parametrize("options", [{}, {"convention": "span"}])
def test_each_word_without_rows_gets_its_hint(options):
    with colldb.open(texts=["strong tea strong tea", "alone"]) as corpus:
        unknown, lonely = corpus.collocates(["Strong", "strung", "alone"], **options).hints
        assert "'strung' is not a word" in unknown and "strong?" in unknown
        assert lonely.startswith("alone: ")


def test_a_filter_is_blamed_for_the_first_words_and_the_others_are_named():
    with colldb.open(texts=["a b c d e f g"]) as corpus:
        hints = corpus.collocates(list("abcdef"), min_freq=2).hints
        assert hints[0].startswith("a: min_freq") and "either for f" in hints[-1]
        assert len(corpus.collocates(["a", "b"], top=0).hints) == 1


@pytest.mark.parametrize(("words", "message"), [([], "empty"), (["a", 3], "text"), (3, "text")])
def test_refusals(corpus, words, message):
    with pytest.raises(colldb.UsageError, match=message):
        corpus.collocates(words)


def test_the_command_line_takes_several_words(cli):
    write("a.txt", "strong tea strong tea weak coffee")
    lines = cli("collocates a.txt weak strong --right 1 --top 1 --format csv").out.splitlines()
    assert [line.split(",")[:3] for line in lines[1:]] == [
        ["weak", "coffee", "1"],
        ["strong", "tea", "2"],
    ]

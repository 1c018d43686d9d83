"""Addresses, marks inside words, stand-ins and ordinals."""

import unicodedata

import pytest
from helpers import EFFORT, column, frequencies, small_batches
from hypothesis import given, settings
from hypothesis import strategies as st
from streams import sentences

import colldb
from colldb.text.language import Language
from colldb.text.tokeniser import words_of
from colldb.text.words import LIGATURES

ADDRESSES = [
    "https://example.org/tea/list.html?page=2&size=10#top",
    "HTTP://Example.org:8080/",
    "https://example.org/wiki/Tea_(meal)",
    "https://example.org/a,b;c?q[]=caf%C3%A9",
    "https://example.org/wiki/茶",
    "ftp://guest@192.0.2.1/pub",
    "file:///home/tea.txt",
    "www.example.de",
    "www.bücher.example/thé",
    "example.co.uk",
    "example.ly/3xYz_",
    "info@example.org",
    "first.o'last+tag@mail.example-shop.co.uk",
    "mailto:a_b@example.org",
]
AROUND = ["{}", "{}.", "({}).", "<{}>,", '"{}"', "“{}”?", "[{}]", "'{}'!", "...{}…", "**{}**"]
TEXT = "The ﬁrst col·lecció, don´t: see https://example.org/a?b=1 or info@example.org דו״ח end"


def cut(text, **language):
    return " ".join(*words_of([text], Language(**language)))


@settings(max_examples=20 * EFFORT)
@given(st.lists(st.tuples(st.sampled_from(ADDRESSES), st.sampled_from(AROUND)), max_size=30))
def test_an_address_is_one_word_whatever_stands_around_it(placed):
    text = " ".join(f"tea {around.format(address)}" for address, around in placed)
    assert cut(text).split() == [word for address, _ in placed for word in ("tea", address)]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("[a](https://example.org/x) b", "a https://example.org/x b"),
        ("http://example.org/a,http://example.org/b", "http://example.org/a http://example.org/b"),
        ("请看https://example.org/a了解。", "请看 https://example.org/a 了解"),
        ("to:info@example.org,then", "to info@example.org then"),
        (
            "awww.so end.Next and/or a.m. @tea 3@1.50 a@b",
            "awww so end Next and or a.m. tea 3 1.50 a b",
        ),
        ("COL·LEGI coŀlegi a·b l· ·l", "COL·LEGI col·legi a b l l"),
        ('צה"ל צה”ל "שלום" פרופ׳ ג׳ורג׳ a"b', 'צה"ל צה”ל שלום פרופ׳ ג׳ורג׳ a b'),
        ("oﬃce ĳs Œuvre ﬁ\u0301n", "office ijs Œuvre fín"),
        ("rock´n´roll l`eau `tea´ ``so'' 5´3", "rock'n'roll l' eau tea so 5 3"),
    ],
)
def test_examples(text, wanted):
    assert cut(text) == wanted


def test_a_languages_own_rules_see_the_same_words():
    assert cut("Ann´s example.org's", lang="en") == "Ann 's example.org 's"


def test_an_address_ends_no_sentence():
    found = sentences("See www.example.org/a?b now. Or https://example.org/. Go")
    assert found == "See www.example.org/a?b now | Or https://example.org/ | Go"


def test_ready_made_tokens_are_spelt_as_running_text_is():
    tokens = [*(f"a{ligature}" for ligature in LIGATURES), "n´t", "Iʼm", "``"]
    wanted = [unicodedata.normalize("NFKC", token).lower() for token in tokens[:-3]]
    with colldb.open(texts=[tokens], keep_punctuation=True) as corpus:
        assert column(corpus.sql("FROM tokens"), "word") == [*wanted, "n't", "i'm", "``"]


@pytest.mark.parametrize("size", [12, 1000])
def test_a_german_ordinal_ends_no_sentence(size):
    written = [
        "Am 3. Mai 1998.",
        "Leute kamen im 19. Jahrhundert zum 100. Mal.",
        "Ludwig XIV. starb am 1.9. abends mit 76.",
        "Danach kam der 2. König.",
        "Kapitel 3.\n\n",
        "Ende",
    ]
    with small_batches(size):
        found = sentences(" ".join(written), lang="de").split(" | ")
    assert [len(each.split()) for each in found] == [len(each.split()) for each in written]


def test_other_languages_have_no_ordinals():
    assert sentences("We were 3. Ann came.", lang="en") == "We were 3 | Ann came"


@pytest.mark.slow
def test_what_is_pasted_from_the_text_finds_it():
    with colldb.open(texts=[TEXT]) as corpus:
        for query in [*TEXT.split(), TEXT, "ﬁr*"]:
            assert len(corpus.kwic(query)) == 1, query
        assert len(corpus.kwic("ﬁrst", layer="form")) == 1
        assert len(corpus.sql("FROM kwic('ﬁrst')")) == 1
        assert not any("rst" in word for word in frequencies(corpus, stopwords=["ﬁrst"]))


@pytest.mark.slow
def test_a_url_in_a_query_takes_wildcards():
    with colldb.open(texts=[f"{TEXT} don`t"]) as corpus:
        assert len(corpus.kwic("https://*")) == len(corpus.kwic("https://example.org/*")) == 1
        assert len(corpus.collocates("https://example.org/a?b=1", window=1)) == 2
        assert len(corpus.kwic("don`t")) == 2


def test_text_without_spaces_is_not_cut_inside_a_word():
    words = ["col·legi", "דו״ח", "https://example.org/a?b"] * 30
    with small_batches(120):
        assert sentences("。".join(words)) == " | ".join(words)

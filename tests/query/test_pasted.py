"""What is pasted from the text finds that text, and no other."""

import random
import re

import pytest
from helpers import column, write

import colldb

TEXT = (
    "#tea and tea for @ann and Ann, $5 or 5 or 5€ or -5, in C++ and C and C#. "
    "Rock & roll, rock roll: 50% of 50 at 20°C, or 7 % of 7"
)


def count(corpus, query, **how):
    return corpus.hits(query, group="none", **how)[0].freq


@pytest.mark.slow
@pytest.mark.parametrize("keep_punctuation", [False, True])
def test_a_sign_belongs_to_the_query(keep_punctuation):
    once = "#tea @ann $5 5€ -5 C++ C# 50% 20°C #t*".split()
    if not keep_punctuation:  # or a wildcard finds a lone sign too
        once += ["#*", "$*", "*€"]
    with colldb.open(texts=TEXT, keep_punctuation=keep_punctuation) as corpus:
        for query in (*once, "rock & roll", "7 %", "#tea and tea", TEXT):
            assert count(corpus, query) == 1, query
        assert [count(corpus, query) for query in ("tea", "#ann", "£5", "#tea|@ann")] == [
            2,
            0,
            0,
            2,
        ]
        assert column(corpus.collocates("$5", right=1), "collocate") == ["or"]


def test_a_sign_in_tokenised_text():
    sentences = [["#tea", "tea", "$", "5", "or", "5", "%", "C", "+", "+", "C"]]
    with colldb.open(texts=[sentences]) as corpus:
        for query in ("#tea", "$5", "5%", "C++", "$ 5"):
            assert count(corpus, query) == 1, query
        assert count(corpus, "@tea") == count(corpus, "£5") == 0


@pytest.mark.slow
def test_signs_at_the_edges_of_blocks_documents_and_units():
    draw = random.Random(1)
    words = ["a", "#a", "a%", "b", "#b", "b%", "x y", "#x y%"]
    texts = [
        " ".join(draw.choices(words[:6], k=size)) for size in (1, 128, 128, 1, 256, 127, 129) * 3
    ]
    texts += [" ".join(draw.choices(words, k=300))]
    colldb.load("c.duckdb", texts=texts)
    colldb.merge("c.duckdb", "units", expressions=write("units.txt", "x y\n"))
    with colldb.open("c.duckdb") as corpus:
        for query in ("#a", "b%", "a% #b"):
            wanted = sum(len(re.findall(query, text)) for text in texts)
            assert count(corpus, query) == count(corpus, query, layer="units") == wanted


@pytest.fixture(scope="module")
def french():
    text = "L’amour et l'amoureux d'Émile. Mon cœur ﬁn aime l'eau, son Cœur aime l'amour du café."
    with colldb.open(texts=text, lang="fr") as corpus:
        yield corpus


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ('[lc="l’"]', 4),
        ('[lc="Lʼ"]', 4),
        ('"l’"', 3),
        ('[lc="[ld][’]"]', 5),
        ('[lc="[^’]+"]', 15),
        ('[lc="cœur"]', 2),
        ('[lc="CŒUR"%l]', 2),
        ('[lc="cœ?ur"]', 2),
        ('"cœur"', 1),
        ('"ﬁn"', 1),
        ('"cafe\u0301"', 1),
        ('[lc="Émile"]', 1),
        ('[lc="\\p{Lu}.*"]', 0),
        ('".*[[:^alpha:]].*"', 5),
        ('"[[:^lower:]][[:^upper:]]{2,}"', 3),
        ('"[a-z]{,2}"', 2),
        ('"e{,3}t"', 1),
    ],
)
def test_cql_values_are_spelt_as_the_text_is(french, query, wanted):
    assert count(french, query, cql=True) == wanted


def test_a_wildcard_after_an_elision(french):
    wanted = {"l'amour*": 3, "l’*": 4, "d'é*": 1, "*.*": 0}
    assert {query: count(french, query) for query in wanted} == wanted


def test_an_elided_word_names_its_row(french):
    for pasted in ("l'amour", "L’amour"):
        assert list(french.similar(pasted)) == list(french.similar("amour")) != []
        assert list(french.matrix(rows=pasted)) == list(french.matrix(rows="amour")) != []
        assert french.explain("aime", pasted).words == ("aime", "amour")
    assert set(column(french.matrix(rows="l’"), "word")) == {"l'"}


def test_a_label_that_no_token_has_compares_with_nothing():
    """As in CQP, whose eval_bool gives false for an undefined value on either side of = and !=."""
    with colldb.open(texts="big dog. dog. red dog") as corpus:
        for condition, wanted in {
            'a.lc = "big"': ["big dog"],
            'a.lc != "big"': ["red dog"],
            'a.lc = "_"': [],
            "a.lc = a.lc": ["big dog", "red dog"],
            '!(a.lc = ".*")': ["dog"],
        }.items():
            found = corpus.hits(f'a:"big|red"? "dog" :: {condition}', cql=True)
            assert sorted(column(found, "match")) == wanted, condition


def test_a_star_for_all_genders_is_no_wildcard():
    text = "Die Leser:innen und Autor*innen, auch Autorinnen"
    with colldb.open(texts=text, lang="de") as corpus:
        wanted = {"Autor*innen": 1, "Autor*": 2, "Aut*innen": 2, "Leser:in*": 1, text: 1}
        assert {query: count(corpus, query) for query in wanted} == wanted
        assert [row.freq for row in corpus.words(rows="Autor*innen")] == [1]

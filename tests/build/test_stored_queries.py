"""The stored `kwic` and `collocates` macros read a query as the commands do."""

import pytest

import colldb

TOKENS = "War and peace and wars a*b a|b 5%x and/or 50x war a_b axb Peace warm a\\b war".split()
QUERIES = r"war WAR war|peace war|war* wa*|zebra * a\*b a*b a\|b 5%* a_* and\/or a\\b zebra".split()


@pytest.fixture(scope="module")
def corpus():
    with colldb.open(texts=[TOKENS, TOKENS[3:9]]) as opened:
        yield opened


def cells(rows):
    names = "word", "collocate", "f12", "f1", "f2", "n", "word_freq"
    return sorted(tuple(getattr(row, name) for name in names) for row in rows)


@pytest.mark.parametrize("query", QUERIES)
def test_a_macro_finds_what_the_command_finds(corpus, query):
    stored = corpus.sql("FROM kwic($q)", params={"q": query})
    assert [tuple(row) for row in stored] == [tuple(row) for row in corpus.kwic(query)]
    stored = corpus.sql("FROM collocates($q)", params={"q": query})
    assert cells(stored) == cells(corpus.collocates(query))


@pytest.mark.parametrize("convention", ["tokens", "cqpweb", "span"])
def test_alternatives_are_pooled_under_each_convention(corpus, convention):
    stored = corpus.sql(
        f"FROM collocates('War|peace', layer := 'form', convention := '{convention}')"
    )
    assert cells(stored) == cells(
        corpus.collocates("War|peace", layer="form", convention=convention)
    )
    assert {row.word_freq for row in stored} == {2}


def test_a_token_that_looks_like_syntax_is_still_found(corpus):
    assert [row.match for row in corpus.sql("FROM kwic('and/or')")] == ["and/or", "and/or"]

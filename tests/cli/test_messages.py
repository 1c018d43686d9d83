"""A mistake gets plain words: the cause, and the fix."""

import re

import pandas
import pytest

import colldb


@pytest.fixture(scope="module")
def corpus():
    rows = {
        "text": ["strong tea in a café", "the care of a safe cake, or cage, in case"],
        "year": [1999, 2005],
        "author": ["Ann", "Bo"],
        "date": ["2001-01-02", "2003-04-05"],
    }
    with colldb.open(pandas.DataFrame(rows)) as opened:
        yield opened


def refusal(ask):
    with pytest.raises(colldb.ColldbError) as caught:
        list(ask())
    assert not re.search(r"\w Error|VARCHAR|BIGINT|INT\d\d|_LITERAL", str(caught.value))
    return str(caught.value)


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("yeer > 3", 'no column named "yeer"'),
        ("author = Ann", "single quotes"),
        ("author > 3", "compares text with a number"),
        ("author = 3.5", "holds text, such as 'Ann'"),
        ("author", "alone is no condition"),
        ("year = 'abc'", "'abc' is not a number"),
        ("year LIKE '19%'", "LIKE compares text"),
        ("year in 1999", "goes in brackets"),
        ("year BETWEEN 1 AND author", "compares a number with text"),
        ("date > 2001", "compares a date with a number"),
        ("date > '03.04.2001'", "is not a date"),
        ("year >", "cannot be read at"),
        ("author = 'O'Neil'", "never closed"),
        ("foo(year)", 'no function named "foo"'),
        ("count(*) > 1", "one row at a time"),
    ],
)
def test_a_condition(corpus, condition, cause):
    assert cause in refusal(lambda: corpus.words(subcorpus=condition))


def test_a_formula_and_a_query(corpus):
    assert 'no column named "f13"' in refusal(lambda: corpus.pairs(by="m=f13 / 2"))
    assert "pmi() does not take" in refusal(lambda: corpus.pairs(by="m=pmi(f12)"))
    assert 'Did you mean "words"?' in refusal(lambda: corpus.sql("FROM wrds"))
    assert 'Did you mean "word"' in refusal(lambda: corpus.sql("SELECT wrd FROM words"))
    assert "LINE 1: selec 1" in refusal(lambda: corpus.sql("selec 1"))
    assert "No files found" in refusal(lambda: corpus.sql("FROM 'no.csv'"))


@pytest.mark.parametrize("value", ["ADJ", "NN.*", "N*", "NN|NNS", "don't", "1"])
@pytest.mark.parametrize("is_cql", [True, False])
def test_a_value_without_quotes(corpus, value, is_cql):
    message = refusal(lambda: corpus.hits(f"[pos={value}]", cql=is_cql))
    assert f'put the value in quotes, as in "{value}"' in message


def test_a_word_without_its_accent(corpus):
    assert "Did you mean café," in corpus.kwic("cafe").hints[0]


def test_an_unseen_pair_has_a_short_query(corpus):
    explained = corpus.explain("strong", "cake", measures="ll")
    assert len(explained.sql.splitlines()) < 20
    (row,) = corpus.sql(explained.sql)
    assert (row.f12, row.ll) == (0, pytest.approx(explained.section("measures")["ll"]))


def test_a_row_that_is_no_token(corpus):
    listed = corpus.words(rows="tea,strong tea")
    assert len(listed) == 1 and "'strong tea' is in the text, but not as one" in listed.hints[0]

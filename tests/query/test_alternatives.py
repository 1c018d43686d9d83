"""Alternatives that are looked up as one find what each finds alone."""

import re

import pytest
from helpers import EFFORT
from hypothesis import given, settings
from hypothesis import strategies as st

import colldb
from colldb.query import cql

FORMS = ["a", "A", "aa", "ab", "abb", "B", "b", "bb", "ba", "a-b", "é", "É", "3.5", "345"]
PATTERNS = [*FORMS, "a.*", "ab?", "b+", ".", r"(.)\1", "(?i)a", "[ab]", "a|bb", "none"]


@pytest.fixture(scope="module")
def corpus():
    with colldb.open(texts=" ".join(FORMS)) as opened:
        assert [row.match for row in opened.kwic("[]", cql=True)] == FORMS
        yield opened


def fits(form, pattern, flag):
    pattern = re.escape(pattern) if flag == "%l" else pattern
    return bool(re.fullmatch(pattern, form, re.IGNORECASE if flag == "%c" else 0))


@settings(max_examples=12 * EFFORT)
@given(
    st.lists(
        st.tuples(st.sampled_from(PATTERNS), st.sampled_from(["", "", "%c", "%l"])).filter(
            lambda each: each != (".", "%l")
        ),
        min_size=2,
        max_size=6,
    )
)
def test_each_way_to_write_them(corpus, listed):
    def found(query):
        return [row.match for row in corpus.kwic(query, cql=True)]

    wanted = [form for form in FORMS if any(fits(form, *each) for each in listed)]
    values = [f'"{pattern}"{flag}' for pattern, flag in listed]
    assert found("|".join(values)) == wanted
    assert found("[" + "|".join(f"word={value}" for value in values) + "]") == wanted
    others = found("[" + "&".join(f"word!={value}" for value in values) + "]")
    assert others == [form for form in FORMS if form not in wanted]


def test_a_list_of_words_is_one_condition():
    wanted = cql.parse('"a|b|c.*"').root
    assert cql.parse('"a"|"b"|"c.*"').root == wanted
    assert cql.parse('[word="a"|word="b"|word="c.*"]').root == wanted


@pytest.mark.parametrize("options", [{}, {"top": 3, "dispersion": True}, {"by": "ll,pmi"}])
def test_a_long_list_has_the_collocates_of_its_words(corpus, options):
    long = '"ab"|' + "|".join(f'"absent{number}"' for number in range(100))
    wanted = [(long, *row[1:]) for row in corpus.collocates('"ab"', cql=True, **options)]
    assert [tuple(row) for row in corpus.collocates(long, cql=True, **options)] == wanted != []

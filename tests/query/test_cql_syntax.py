"""What CQL's parser makes of a text, and what it says of a mistake."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import EFFORT
from hypothesis import given, settings
from hypothesis import strategies as st

from colldb import UsageError
from colldb.query import cql
from colldb.query.tree import And, Attribute, Not, Placed, Regex, Repeat, Same, Token


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ('"go"', '[word="go"]'),
        ("'go'", '"go"'),
        ("'it''s'", '"it\'s"'),
        (r"'it\'s'", '"it\'s"'),
        ('"a""b"', r'"a\"b"'),
        ('"go"%cd', '"go" %d %c'),
        ('[pos!="N"]', '[!pos="N"]'),
        ("[head!=[]]", "[!(head=[])]"),
        ('[lc="a" | lc="b" & pos="N"]', '[lc="a" | (lc="b" & pos="N")]'),
        ('[!lc="a" & pos="N"]', '[(!lc="a") & pos="N"]'),
        ('"a" "b" | "c"', '("a" "b") | "c"'),
        ("[]{,3}", "[]{ 0 , 3 }"),
        ("[]? []* []+ []{2}", "[]{0,1} []{0,} []{1,} []{2,2}"),
        ("[]\n[] within <s/>;", "[][] within s"),
        ("1:[] 2:[] & 1.lc=2.lc", "1:[] 2:[] :: 1.lc = 2.lc"),
        ("s:[] within:[] ::s.lc=within.lc within s", "s:[] within:[]::(s.lc=within.lc)within s"),
    ],
)
def test_two_ways_to_write_one_query(text, same):
    one, other = cql.parse(text), cql.parse(same)
    assert (one.text, other.text) == (text, same)
    assert vars(one) | {"text": same} == vars(other)


def test_attributes_have_the_names_of_layers():
    query = cql.parse(r'a:[head.head.lemma="\."%c]+ :: a.lc != a.head.sem')
    regex = Regex(Attribute("cased_lemma", heads=2), r"\.", ignores_case=True)
    assert query.root == Repeat(Token(regex, "a"), 1, None)
    same = Same(Attribute("word", "a"), Attribute("sem", "a", heads=1))
    assert query.constraint == And((Placed("a"), Placed("a"), Not(same)))


@pytest.mark.parametrize(
    ("marked", "problem"),
    [
        ("☞", "expected a token"),
        ("☞war", "expected a token"),
        ('[lemma="go"☞', "expected &, | or ]"),
        ('[lemma="go" ☞pos="V"]', "expected &, | or ]"),
        ("[lemma=☞]", "expected a value in quotes"),
        ('[lemma ☞"go"]', "expected = or !="),
        ('[☞"go"]', "expected an attribute"),
        ('("a" "b"☞', "or )"),
        ('"a"☞)', "the end of the query"),
        ('"a" ☞"b', "never closed"),
        (r'☞"\"', "never closed"),
        ('"a"☞%x', "%c, %d or %l"),
        ("[]{☞}", "expected a number"),
        ("[]{☞-1}", "expected a number"),
        ("[]{3,☞2}", "n is at least m"),
        ("[]{☞" + "9" * 5000 + "}", "limit is 10,000 repeats"),
        ("[lemma=☞“go”]", "curly quote"),
        ("☞‘go’", "curly quote"),
        ('[lemma="go☞”]', "curly quote"),
        ("a:[] :: a.lc = ☞b.lc", "no token has the label b"),
        ("[lc=☞b.lc]", "no token has the label b"),
        ('a:[] :: ☞lc="x"', "a label and its attribute"),
        ("a:[] ☞a:[]", "label a is here twice"),
        ("(a:[] | b:[]) ☞a:[]", "label a is here twice"),
        ("a:[head=☞a:[]]", "label a is here twice"),
        ("[!(head=☞a:[])]", "cannot stand under !"),
        ("[dependent!=☞a:[]]", "cannot stand under !"),
        ("☞head:[]", "cannot be a label"),
        ("a:[] :: ☞head=[]", "inside a token's brackets"),
        ('[head=☞"go"]', 'head=[lemma="go"]'),
        ('[☞dependent.lemma="go"]', "dependent=[lemma="),
        ("☞<s> </s>", "at least one token"),
        ("☞[]{0}", "at least one token"),
        ("[] within☞", "expected a kind of region or a query"),
        ('(☞meet "a" "b" -1 1)', "meet is not supported"),
        ('(☞union (meet "a" "b") "c")', "union is not supported"),
        ('"a" ☞@[]', "@ is not supported"),
        ('[☞ws("a", "b", "c")]', "ws() is not supported"),
        ('[word☞=="a"]', "== is not supported"),
        ('[feats ☞contains "a"]', "contains is not supported"),
        ("[] ☞cut 10", "cut is not supported"),
        ('[] :: ☞match.lc="a"', "match.lc is not supported"),
        ("a:☞([] [])", "label on a group is not supported"),
        ("[]*☞?", "lazy repeat is not supported"),
        ('"a☞\0"', "no word holds this character"),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_a_mistake_is_shown_at_its_place(marked, problem):
    with pytest.raises(UsageError) as raised:
        cql.parse(marked.replace("☞", ""), "--pattern")
    message, _, caret = raised.value.args[0].split("\n")
    assert message.startswith("--pattern: ")
    assert problem in message
    assert caret == " " * (2 + marked.index("☞")) + "^"


@pytest.mark.parametrize(
    "text",
    [
        "(" * 3000 + "[]" + ")+" * 3000,
        "[" + "!" * 9000 + 'lc="a"]',
        "[head=" * 2000 + "[]" + "]" * 2000,
        "[" + "head." * 2000 + 'lc="a"]',
        "[]" * 1_000_000,
    ],
    ids=range(5),
)
def test_too_deep_or_too_long_is_refused(text):
    with pytest.raises(UsageError, match="the limit is"):
        cql.parse(text)


PIECES = (
    """[ ] [] ( ) { } {1,2} , 0 7 | & ! = != ? * + : :: ; . " ' \\ "a" %c % <s> </s> <s/> < within
    s a a: a.lc lc="a" [lc="a"] head head= dependent= head.lc @ “ meet"""
).split()


@settings(max_examples=400 * EFFORT)
@given(st.lists(st.sampled_from([*PIECES, " ", "\n"]), max_size=9).map("".join) | st.text())
def test_any_text_is_parsed_or_refused_with_a_caret(text):
    try:
        assert cql.parse(text).text == text
    except UsageError as error:
        assert str(error).split("\n")[-1].strip() == "^"
        assert str(error).count("\n") == 2


def test_threads_share_the_parser():
    texts = [f'a:"w{n}" []{{{n}}} b:[] :: a.lc = b.lc' for n in range(200)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(cql.parse, texts)) == [cql.parse(text) for text in texts]


@pytest.mark.parametrize(
    "text",
    [
        '[lemma="go"]',
        "[ pos != 'N' ]",
        "[word=lemma]",
        '"a" [] "of"',
        '"of" "the"',
        '"the"%c',
        "[]",
    ],
)
def test_cql_is_told_from_text(text):
    assert cql.looks_like_cql(text)


@pytest.mark.parametrize(
    "text", ['"cold war"', "[sic]", '"war"', "a [b] c", '"yes" or "no"', "x=1", "5 %", "[...]", ""]
)
def test_pasted_text_is_not_taken_for_cql(text):
    assert not cql.looks_like_cql(text)


@pytest.mark.slow
def test_lark_is_imported_only_to_parse():
    script = (
        "import sys, colldb.query.cql as c; c.looks_like_cql('a'); print('lark' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"

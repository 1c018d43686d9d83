"""Regions, `within` and `containing` in CQL, against a brute-force matcher."""

import pytest
import regional
from hypothesis import given, settings
from hypothesis import strategies as st

import colldb
from colldb import UsageError

DOCUMENTS = regional.documents(1, sizes=(140, 3, 30), words="abc")
REGIONS = {
    "turn": lambda r: r.kind == "turn",
    'u who="ann|cy"': lambda r: r.attributes.get("speaker") in ("ann", "cy"),
    "x": lambda r: r.kind == "x",
    'x type="P"%c': lambda r: r.attributes.get("type") == "p",
    'x type!="p" & !type="q"': lambda r: r.kind == "x" and not r.attributes,
}

# A query is its text, and a function that gives every (start, stop) that it can match in a document.


def regions(tag):
    return lambda d: {(r.start, r.stop) for r in d.regions if REGIONS[tag](r)}


def word(letters):
    return f'"[{letters}]"', lambda d: {(n, n + 1) for n, w in enumerate(d.words) if w in letters}


def edge(tag, side):
    return f"<{'/' * side}{tag}>", lambda d: {(ends[side],) * 2 for ends in regions(tag)(d)}


def series(*parts):
    def matches(document):
        found = parts[0][1](document)
        for _, more in parts[1:]:
            following = more(document)
            found = {(a, c) for a, b in found for start, c in following if start == b}
        return found

    return " ".join(text for text, _ in parts), matches


def up_to_three(part):
    lengths = [series(*[part] * n)[1] for n in (1, 2, 3)]
    return f"{part[0]}{{1,3}}", lambda d: set().union(*(each(d) for each in lengths))


def filtered(query, relation, other):
    def passes(match, others):
        inner, outer = (0, 1) if "within" in relation else (1, 0)
        pairs = ((match, each) for each in others)
        holds = any(p[outer][0] <= p[inner][0] and p[inner][1] <= p[outer][1] for p in pairs)
        return holds != relation.startswith("!")

    def matches(document):
        others = other[1](document)
        return {match for match in query[1](document) if passes(match, others)}

    return f"{query[0]} {relation} {other[0]}", matches


tags = st.sampled_from(list(REGIONS))
words = st.sampled_from(["a", "b", "ab", "abc"]).map(word)
wholes = tags.map(lambda tag: (f"<{tag}/>", regions(tag)))
edges = st.builds(edge, tags, st.integers(0, 1))
takers = words | words.map(up_to_three) | wholes
rows = takers | st.builds(series, takers, takers | edges) | st.builds(series, edges, takers)
relations = st.sampled_from(["within", "!within", "containing", "!containing"])
queries = rows | st.builds(filtered, rows, relations, rows)
queries |= st.builds(filtered, queries, relations, wholes)


@pytest.fixture(scope="module")
def corpus():
    with colldb.open(texts=[document.text for document in DOCUMENTS]) as made:
        yield made


def found(corpus, query):
    lines = corpus.kwic(query, cql=True, lengths=True, width=0)
    return sorted((r.document, r.position - 1, r.position - 1 + r.length) for r in lines)


@settings(max_examples=70)
@given(queries)
def test_hits_are_those_of_a_brute_force(corpus, query):
    text, matches = query
    first, *rest = text.split("/>")
    is_one_region = (
        first.count("<") == 1
        and first[0] == "<"
        and rest
        and (not rest[0] or rest[0].lstrip(" !").startswith(("within", "containing")))
    )
    expected = []
    for number, document in enumerate(DOCUMENTS, 1):
        every = matches(document)
        if not is_one_region:  # the longest, and none inside another
            every = {
                m for m in every if not any(o != m and o[0] <= m[0] and m[1] <= o[1] for o in every)
            }
        expected += [(f"text#{number}", *match) for match in every]
    assert found(corpus, text) == sorted(expected), text


def test_other_ways_to_write_it(corpus):
    assert found(corpus, '"a" within x') == found(corpus, '("a" within <x/>)') != []
    assert found(corpus, '("a" within x) "b"') == found(corpus, '"a" "b" containing ("a" within x)')
    assert found(corpus, '<x type="p" type!="q"/>') == found(corpus, '<x type="p"/>')


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ('"a" within quote', "no kind of region named 'quote'.*turn"),
        ('<turn sex="F"> []', "no attribute of turn named 'sex'"),
        ("<turn speaker=ann/>", "put the value in quotes"),
        ('"a" within', "expected a kind of region or a query"),
        ("<turn>", "at least one token"),
    ],
)
def test_mistakes(corpus, query, message):
    with pytest.raises(UsageError, match=message):
        corpus.hits(query, cql=True)

"""`hits`, and any query as a node, against brute force."""

from collections import Counter

import pytest
import treebank
from helpers import EFFORT, tables, write
from hypothesis import example, given, settings
from hypothesis import strategies as st
from shown_sql import check_shown_sql

import colldb
from colldb.query import batches, search

pytestmark = pytest.mark.xdist_group("hits")
FRENCH = """\
1\tLe\tle\tDET\t_\t_\t_\t_\t_\t_
2\ttour\ttour\tNOUN\t_\t_\t_\t_\t_\t_
3-4\tdes\t_\t_\t_\t_\t_\t_\t_\t_
3\tde\tde\tADP\t_\t_\t_\t_\t_\t_
4\tles\tle\tDET\t_\t_\t_\t_\t_\t_
5\tmers\tmer\tNOUN\t_\t_\t_\t_\t_\t_
6\ta\tavoir\tVERB\t_\t_\t_\t_\t_\t_
7\tdes\tun\tDET\t_\t_\t_\t_\t_\t_
8\tfins\tfin\tNOUN\t_\t_\t_\t_\t_\t_
"""


@pytest.fixture(scope="module")
def corpus(treebank_file):
    """With several batches, and the index."""
    with pytest.MonkeyPatch.context() as patch, colldb.open(treebank_file) as opened:
        patch.setattr(batches, "BATCH_TOKENS", 400)
        patch.setattr(search, "INDEX_FROM_TOKENS", 0)
        yield opened


def hits_of(query, within="document", since=0):
    """Each hit's unit, and its first and last place there."""
    for unit in treebank.units(within, since):
        spans = {(m["start"], m["end"] - 1) for m in treebank.matches(query, unit)}
        for first, last in spans:
            if not any(a <= first and last <= b for a, b in spans - {(first, last)}):
                yield unit, first, last


def slots(query, left, right, within, since=0):
    for unit, first, last in hits_of(query, within, since):
        yield from unit[max(0, first - left) : first] + unit[last + 1 : last + 1 + right]


@pytest.mark.slow
@settings(max_examples=8 * EFFORT)
@given(
    query=st.sampled_from(["a b", "of * a", "a{1,3}", "/ADJ? b/NOUN", "ab|ba *? of", "é"]),
    left=st.integers(0, 6),
    right=st.integers(1, 6),
    within=st.sampled_from(["document", "sentence", "phrase"]),
    convention=st.sampled_from(["matrix", "tokens", "cqpweb", "span"]),
    since=st.sampled_from([0, 1903]),
)
@example("a b", 100, 100, "document", "matrix", 0)
def test_a_hit_is_a_node(corpus, query, left, right, within, convention, since):
    around = list(slots(query, left, right, within, since))
    around = set(around) if convention == "span" else around
    count = len(list(hits_of(query, within, since)))
    f1 = {"tokens": count, "cqpweb": count * (left + right)}.get(convention, len(around))
    columns = Counter(token.word for unit in treebank.units(within, since) for token in unit)
    if convention == "matrix":
        every = treebank.meetings(within=within, since=since, left=left, right=right)
        columns = Counter(collocate.word for _, collocate in every)
    options = treebank.as_options(since, left=left, right=right, within=within)
    found = corpus.collocates(query, convention=convention, **options)
    assert tables(found) == {
        (query, word): (f12, f1, columns[word], columns.total())
        for word, f12 in Counter(token.word for token in around).items()
    }
    assert {row.word_freq for row in found} <= {count}


def test_the_dependents_of_a_phrase_lie_outside_it(corpus):
    wanted = Counter(
        token.word
        for unit, first, last in hits_of("a b")
        for token in unit[:first] + unit[last + 1 :]
        if token.relation == "obj" and token.head in unit[first : last + 1]
    )
    assert {r.collocate: r.f12 for r in corpus.collocates("a b", relation="obj")} == wanted != {}


@pytest.mark.slow
def test_every_command_agrees_on_a_node(corpus):
    plain = corpus.collocates("A  b", dispersion=True)
    row = next(row for row in plain if row.collocate == "of")
    assert row.word == "a b"
    in_cql = corpus.collocates('[lc="a"] [lc="b"]', cql=True, dispersion=True)
    assert [each[1:] for each in in_cql] == [each[1:] for each in plain]
    for explained in (
        corpus.explain("a b", "of"),
        corpus.explain('[lc="a"] "b"', "of", cql=True),
    ):
        assert explained.section("counts")["f12"] == sum(explained.section("distances").values())
        assert explained.section("measures")["ll"] == pytest.approx(row.ll)
        assert explained.section("dispersion")["dp"] == pytest.approx(row.dp)
        assert corpus.sql(explained.sql)[0].ll == pytest.approx(row.ll)
        assert explained.section("lines")
    (compared,) = corpus.compare("a b", a="year < 1903", collocates="of")
    assert (compared.f12_a + compared.f12_b, compared.f1_a + compared.f1_b) == (row.f12, row.f1)
    assert sum(line.hits for line in corpus.kwic("a b", near="of")) == row.f12


@pytest.mark.slow
def test_a_word_scores_the_same_as_its_query_when_smoothed(corpus):
    for smoothing in ({"add_k": 2}, {"distance_weighting": True}):
        by_word = corpus.collocates("of", **smoothing)
        by_hits = corpus.collocates('"of"', cql=True, **smoothing)
        assert [pytest.approx(row[1:]) for row in by_word] == [row[1:] for row in by_hits]
    with pytest.raises(colldb.UsageError, match="add_k"):
        corpus.collocates("of a", good_turing=True)


@pytest.mark.slow
def test_the_shown_sql_finds_the_same_windows(treebank_file, corpus):
    results = [
        corpus.collocates("a", top=9),
        corpus.collocates(["a*", "of"], left=2, right=7, within="sentence"),
        corpus.collocates("a b?", window=100, min_distance=3, subcorpus="year > 1901"),
        corpus.collocates("of a", convention="span", pos="NOUN"),
        corpus.hits("a * b", group="match.pos,L1,year"),
    ]
    check_shown_sql(treebank_file, results)


def test_groups(corpus):
    def at(unit, place, name):
        return getattr(unit[place], name) if 0 <= place < len(unit) else None

    keys = [
        (
            (
                " ".join(token.word for token in unit[first : last + 1]),
                last - first + 1,
                at(unit, first - 1, "word"),
                at(unit, last + 2, "tag"),
                treebank.YEARS[unit[0].document] // 2 * 2,
            ),
            unit[0].document,
        )
        for unit, first, last in hits_of("a b{1,2}", "sentence")
    ]
    sizes = Counter(treebank.YEARS[token.document] // 2 * 2 for token in treebank.TOKENS)
    freq, docs = Counter(key for key, _ in keys), Counter(key for key, _ in set(keys))
    found = corpus.hits("a b{1,2}", group="match,length,L1,R2.pos,year", bin=2, within="sentence")
    assert {row[:5]: row[5:] for row in found} == {
        key: (n, docs[key], pytest.approx(1e6 * n / sizes[key[-1]])) for key, n in freq.items()
    }
    assert [row.freq for row in found] == sorted(freq.values(), reverse=True)


def test_a_group_of_documents_with_no_hits_has_its_row(corpus):
    by_year = {row.year: row.freq for row in corpus.hits("a b", group="year")}
    assert by_year.keys() == set(treebank.YEARS.values())
    assert by_year[1902] == 0
    assert 0 not in [row.freq for row in corpus.hits("a b", group="document")]
    nothing = corpus.hits("a b", group="none", subcorpus="year < 0")
    assert (list(nothing), "empty" in nothing.hints[0]) == ([(0, 0, 0)], True)


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"group": "yaer"}, "Did you mean year"),
        ({"group": "L1.feats"}, "feats"),
        ({"group": "R101"}, "at most 100"),
        ({"bin": 10}, "metadata column"),
    ],
    ids=str,
)
def test_a_bad_group(corpus, options, problem):
    with pytest.raises(colldb.UsageError, match=problem):
        corpus.hits("a", **options)


def count(corpus, query, **options):
    return corpus.hits(query, group="none", **options)[0].freq


@pytest.mark.slow
@pytest.mark.parametrize("keep_punctuation", [False, True])
def test_what_is_pasted_finds_itself(keep_punctuation):
    text = 'L’homme said: "well, yes" to John\'s U.S. friend (Mr. X) — at 3.50.'
    with colldb.open(texts=text, lang="en", keep_punctuation=keep_punctuation) as corpus:
        words = text.split()
        for start in range(len(words)):
            for pasted in {" ".join(words[start : start + size]) for size in (1, 2, 4)} - {"—"}:
                assert count(corpus, pasted) == 1, pasted
        assert count(corpus, "'s") == 1


def test_tokenised_text_is_cut_its_own_way():
    sentences = [["I", "do", "n't", "know", "al", "-", "Qaeda"], ["我们", "喜欢", "茶"]]
    with colldb.open(texts=[sentences]) as corpus:
        for pasted in ("I don't know", "al-Qaeda", "al - Qaeda", "我们喜欢茶"):
            assert count(corpus, pasted) == 1, pasted
    with colldb.open(texts="a well known man") as corpus:
        assert count(corpus, "well-known") == 0


def test_a_contraction_is_found_beside_the_word():
    with colldb.open(write("a.conllu", FRENCH)) as corpus:
        assert {row.match for row in corpus.hits("des")} == {"des", "de les"}
        assert count(corpus, '"des"', cql=True) == 1
        assert {row.collocate for row in corpus.collocates("des", right=1)} == {"mers", "fins"}


def test_cql_needs_no_option(corpus):
    for query in ('[lemma="a"]', '[lemma="a"] []', '"a.*" "b"'):
        assert list(corpus.hits(query)) == list(corpus.hits(query, cql=True))
    in_cql = list(corpus.pairs(pattern='X:[] [lc="a"] Y:[]'))
    assert in_cql and in_cql == list(corpus.pairs(pattern="X a Y", cql=True))
    with pytest.raises(colldb.UsageError, match="never closed"):
        corpus.hits('[lemma="a]')

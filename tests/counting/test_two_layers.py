"""`--collocate-layer`, against pairs of tokens that are listed one by one."""

import math
from collections import Counter
from contextlib import chdir

import pytest
from helpers import tables
from test_segments import DOCUMENTS, units_of, written

import colldb

SHOWN = {"word": lambda token: token[0], "lemma": lambda token: token[0][0], "pos": lambda t: t[1]}
LAYERS = [("lemma", "pos"), ("pos", "word"), ("word", "lemma")]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("layers")), colldb.open(written(DOCUMENTS)) as opened:
        yield opened


def meetings(offsets, unit="document", names=DOCUMENTS):
    return [
        (token, tokens[at + offset])
        for tokens in units_of(unit, names)
        for at, token in enumerate(tokens)
        for offset in offsets
        if 0 <= at + offset < len(tokens)
    ]


def table_of(met, layer, other):
    cells = Counter((SHOWN[layer](a), SHOWN[other](b)) for a, b in met)
    rows, columns = (Counter(pair[side] for pair in cells.elements()) for side in (0, 1))
    return {(a, b): (f12, rows[a], columns[b], len(met)) for (a, b), f12 in cells.items()}


def row_of(table, word):
    return {pair: numbers for pair, numbers in table.items() if pair[0] == word}


@pytest.mark.slow
@pytest.mark.parametrize(("layer", "other"), LAYERS)
def test_windows(corpus, layer, other):
    layers = {"layer": layer, "collocate_layer": other}
    assert tables(corpus.pairs(**layers)) == table_of(meetings([1]), layer, other)
    wide = {"window": 2, "within": "sentence", **layers}
    expected = table_of(meetings([-2, -1, 1, 2], "sentence"), layer, other)
    assert tables(corpus.pairs(**wide)) == expected
    node = min(expected)[0]
    assert tables(corpus.collocates(node, **wide)) == row_of(expected, node)


def test_frequencies_and_context_smoothing_are_of_the_collocates_layer(corpus):
    tokens = [token for unit in units_of("document") for token in unit]
    tags, lemmas = (Counter(map(SHOWN[name], tokens)) for name in ("pos", "lemma"))
    raised = sum(freq**0.75 for freq in tags.values())
    options = {"layer": "lemma", "collocate_layer": "pos", "convention": "tokens"}
    rows = corpus.pairs(measures="ppmi_alpha", **options)
    assert len(rows) == len(tags) * len(lemmas)
    for row in rows:
        assert (row.word_freq, row.collocate_freq) == (lemmas[row.word], tags[row.collocate])
        assert (row.f1, row.f2, row.n) == (row.word_freq, row.collocate_freq, len(tokens))
        pmi = math.log2(row.f12 / row.f1 / (row.f2**0.75 / raised))
        assert row.ppmi_alpha == pytest.approx(max(pmi, 0))


def test_patterns_relations_and_segments(corpus):
    layers = {"layer": "lemma", "collocate_layer": "pos"}
    governed = table_of(meetings([1], "sentence"), "lemma", "pos")  # each word heads the next
    assert tables(corpus.pairs(relation="obj", **layers)) == governed
    assert tables(corpus.collocates("b", relation="obj", **layers)) == row_of(governed, "b")

    before = table_of([(a, b) for a, b in meetings([-1]) if b[1] == "ADJ"], "lemma", "word")
    found = corpus.pairs(
        pattern="Y/ADJ X", within="document", layer="lemma", collocate_layer="word"
    )
    assert tables(found) == before

    units = units_of("sentence")
    holding = [unit for unit in units if any(word == "ba" for word, _ in unit)]
    f2 = Counter(tag for unit in units for tag in {tag for _, tag in unit})
    f12 = Counter(tag for unit in holding for tag in {t for word, t in unit if word != "ba"})
    expected = {("ba", tag): (f12[tag], len(holding), f2[tag], len(units)) for tag in f12}
    assert tables(corpus.collocates("ba", segment="sentence", collocate_layer="pos")) == expected
    assert row_of(tables(corpus.pairs(segment="sentence", collocate_layer="pos")), "ba") == expected


def test_filters_and_spread(corpus):
    every = table_of(meetings([1]), "word", "lemma")
    kept = {pair: n for pair, n in every.items() if pair[0] != "ba" and pair[1] != "c"}
    assert tables(corpus.pairs(collocate_layer="lemma", stopwords=["ba", "c"])) == kept
    tags = corpus.collocates("ba", collocate_layer="pos", stopwords=["noun"], dispersion=True)
    offsets = [offset for offset in range(-5, 6) if offset]
    each = [table_of(meetings(offsets, names=[name]), "word", "pos") for name in DOCUMENTS]
    assert {row.collocate: row.docs for row in tags} == {
        tag: sum(("ba", tag) in table for table in each) for tag in ("NOUN", "VERB", "ADJ")
    }


@pytest.mark.slow
@pytest.mark.parametrize(("other", "collocate"), [("pos", "NOUN"), ("word", "ce")])
def test_explain(corpus, other, collocate):
    result = corpus.explain("b", collocate, right=1, layer="lemma", collocate_layer=other)
    facts = result.to_arrow().to_pylist()
    counts = [fact["value"] for fact in facts if fact["section"] == "counts"]
    assert tuple(counts[:4]) == table_of(meetings([1]), "lemma", other)["b", collocate]
    lines = [fact for fact in facts if fact["section"] == "lines"]
    assert len(lines) == 5
    for line in lines:
        (tokens,) = units_of("document", [line["item"]])
        assert SHOWN[other](tokens[int(line["value"])]) == collocate


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"collocate_layer": "nope"}, "layer"),
        ({"collocate_layer": "feats"}, "no feats"),
        ({"collocate_layer": "lemma", "pos": "ADJ"}, "Y/ADJ X"),
        ({"collocate_layer": "lemma", "add_k": 1}, "one layer"),
    ],
)
def test_refusals(corpus, options, message):
    with pytest.raises(colldb.UsageError, match=message):
        corpus.pairs(**options)


@pytest.mark.slow
def test_stored_counts_are_counted_again_and_merged_layers_refused():
    names = [*DOCUMENTS][:2]
    with colldb.open(written(names)) as corpus:
        corpus.count("near", left=1)
        expected = table_of(meetings([-1], names=names), "word", "pos")
        assert tables(corpus.pairs(counts="near", collocate_layer="pos")) == expected
        corpus.merge("units", expressions=["ba ce"])
        with pytest.raises(colldb.UsageError, match="not merged"):
            corpus.pairs(layer="units", collocate_layer="pos")

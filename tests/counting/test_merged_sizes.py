"""On a merged layer a document's size is that layer's tokens, as if they had been loaded."""

import pyarrow as pa
import pytest

import colldb

pytestmark = pytest.mark.slow

UNITS = {
    "a": ["hong kong", "hong kong", "x", "y"] * 70,
    "b": ["x", "y", "p", "q"] * 9,
    "c": ["x", "hong kong", "p", "x", "y"],
    "d": ["hong kong"],
}
YEARS = [1900, 1901, 1901, 1902]
QUERIES = {
    "pairs": lambda c, **on: c.pairs(dispersion=True, **on),
    "subcorpus": lambda c, **on: c.collocates("x", dispersion=True, subcorpus="year < 1902", **on),
    "stability": lambda c, **on: c.pairs(stability=True, top=3, resamples=20, **on),
    "rows": lambda c, **on: c.words(rows="x,p", **on),
    "bins": lambda c, **on: c.words(across="year", **on),
    "keywords": lambda c, **on: c.keywords(a="year = 1900", **on),
    "compare": lambda c, **on: c.compare("x", a="year = 1900", significance=1, **on),
    "matrix": lambda c, **on: c.matrix(contexts="year", weight="relative", **on),
    "explain": lambda c, **on: [f for f in c.explain("x", "y", **on) if f[0] == "dispersion"],
}


def opened(space):
    texts = [" ".join(unit.replace(" ", space) for unit in units) for units in UNITS.values()]
    return colldb.open(pa.table({"text": texts, "year": YEARS}))


@pytest.fixture(scope="module")
def merged():
    with opened(" ") as corpus:
        corpus.merge("u", expressions=["hong kong"])
        yield corpus


@pytest.fixture(scope="module")
def plain():
    with opened("_") as corpus:
        yield corpus


@pytest.mark.parametrize("query", QUERIES)
def test_a_merged_layer_gives_the_numbers_of_a_text_of_its_units(merged, plain, query):
    wanted = [tuple(row) for row in QUERIES[query](plain)]
    found = list(QUERIES[query](merged, layer="u"))
    assert len(found) == len(wanted) > 0
    for row, same in zip(found, wanted, strict=True):
        spelt = tuple("hong_kong" if value == "hong kong" else value for value in row)
        assert spelt == pytest.approx(same)


def test_captions_count_the_layers_tokens_and_a_condition_counts_words(merged):
    assert merged.pairs(layer="u").caption.startswith("322 tokens in 4 documents, u layer")
    assert "(280 tokens)" in merged.keywords(a="year = 1900", layer="u").caption
    rows = merged.words(layer="u", subcorpus="tokens = 2", across="year")
    assert [(row.word, row.tokens, row.per_million) for row in rows] == [("hong kong", 1, 1e6)]
    with pytest.raises(colldb.UsageError, match="layer"):
        merged.keywords(a="year = 1900", layer="nope")

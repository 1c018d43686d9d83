"""Counts in any spans are those of the same spans loaded as documents."""

import numpy as np
import pyarrow as pa
import pytest

import colldb
from colldb.query.spans import Spans

RANDOM = np.random.default_rng(5)
TEXTS = [list(RANDOM.choice(list("abcdefgh"), size)) for size in (700, 3, 128, 256, 41)]
QUESTIONS = {
    "pairs": lambda c: c.pairs(window=3),
    "wide pairs": lambda c: c.pairs(left=100, right=7, distance_weighting=True, digits=9),
    "collocates": lambda c: c.collocates("a b", window=60),
    "pattern": lambda c: c.pairs(pattern="X * Y"),
    "segments": lambda c: c.collocates("a", segment="document"),
    "sentences": lambda c: c.pairs(segment="sentence"),
    "ngrams": lambda c: c.ngrams(length="2-4", containing="a", select="ngram,freq"),
    "words": lambda c: c.words(select="word,freq,per_million"),
    "hits": lambda c: c.hits("a *", group="match,L1", select="match,L1,freq"),
    "near": lambda c: c.kwic("a", near="b", window=9, select="match,hits"),
}


def random_spans(first_blocks):
    """Short and long ones, which touch or lie apart."""
    for number, words in enumerate(TEXTS):
        cuts = RANDOM.choice(len(words), min(len(words), 2 + 9 * (number == 4)), replace=False)
        cuts = sorted({0, len(words), *cuts.tolist(), *range(0, len(words) % 256, 128)})
        for start, stop in zip(cuts, cuts[1:], strict=False):  # noqa: RUF007
            if RANDOM.random() < 0.75:
                document, block = first_blocks[number]
                yield document, block * 128 + start + 1, block * 128 + stop, words[start:stop]


@pytest.fixture(scope="module")
def corpora():
    with colldb.open(texts=[" ".join(words) for words in TEXTS]) as corpus:
        starts = corpus.sql("SELECT document_id, min(block_id) FROM blocks GROUP BY 1 ORDER BY 1")
        documents, firsts, lasts, words = zip(*random_spans([*map(tuple, starts)]), strict=True)
        ids = pa.array(documents, pa.int32())
        columns = {"document_id": ids, "unit_id": ids, "first": firsts, "last": lasts}
        rows = pa.table(columns | {"is_edge": [True] * len(ids)})
        with colldb.open(texts=[" ".join(span) for span in words]) as apart:
            yield corpus, rows, apart


@pytest.mark.parametrize("name", QUESTIONS)
def test_spans_count_as_documents_do(corpora, name, monkeypatch):
    corpus, rows, apart = corpora
    expected = list(QUESTIONS[name](apart))
    monkeypatch.setattr(Spans, "where", lambda database, *_: Spans().cut_into(database, rows))
    assert list(QUESTIONS[name](corpus)) == expected != []

"""Concordances, patterns, sketches and merging, in process.

uv run benchmarks/lexicography.py FOLDER
"""

import sys
import tempfile
import time
from pathlib import Path

from gensim.models.phrases import Phrases
from harness import call, compare, describe_machine, in_turns, scan
from peers import documents

import colldb

folder = sys.argv[1]
describe_machine()
with tempfile.TemporaryDirectory() as scratch:
    database = Path(scratch, "c.duckdb")
    colldb.load(database, folder)
    times = {"one scan": scan(database)}
    with colldb.open(database) as corpus:
        for query in ("voyage", "the", "voyag*", "a long voyage"):
            times[f"kwic {query}"] = call(lambda q=query: len(corpus.kwic(q, top=25)), 15)
        compare("The first page of a concordance", times)
        plain = call(lambda: len(corpus.pairs(top=25)))
        matched = call(lambda: len(corpus.pairs(pattern="X of Y", top=25)))
        compare("The top 25", {"pairs": plain, "X of Y": matched})

    def first_sketch() -> int:
        with colldb.open(database) as corpus:
            return len(corpus.sketch("said", top=25))

    compare("A sketch", {"one scan": times["one scan"], "said, just opened": call(first_sketch)})
    texts = list(documents(folder))

    def by_gensim() -> float:
        start = time.perf_counter()
        phrases = Phrases(texts, min_count=5, threshold=10).freeze()
        for text in texts:
            phrases[text]
        return time.perf_counter() - start

    def by_colldb() -> float:
        return call(lambda: colldb.merge(database, "units", min_freq=5, min="pmi=5"), 1)

    compare("Learning and applying", in_turns({"merge": by_colldb, "gensim Phrases": by_gensim}))

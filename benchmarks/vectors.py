"""Word vectors beside gensim's skip-gram.

uv run benchmarks/vectors.py FOLDER SKIP_GRAM.vec

gensim takes long, so it trains only if SKIP_GRAM.vec is not there yet.
"""

import sys
import tempfile
from pathlib import Path

from harness import COLLDB, PEERS, Run, compare, describe_machine, process

folder, theirs = sys.argv[1], Path(sys.argv[2])
record = theirs.with_suffix(".seconds")
describe_machine()
if not theirs.exists():
    trained = process([*PEERS, "skip_gram", folder, theirs])
    record.write_text(f"{float(trained.output)} {trained.megabytes}")
with tempfile.TemporaryDirectory() as scratch:
    database, ours = Path(scratch, "c.duckdb"), Path(scratch, "c.vec")
    loading = process([*COLLDB, "load", database, folder])
    flags = ["--dimensions", 300, "--window", 2, "--min-word-freq", 50]
    runs = {
        "colldb vectors": process([*COLLDB, "vectors", database, *flags, "-o", ours]),
        "colldb load, before it": loading,
        "gensim skip-gram, training alone": Run(*map(float, record.read_text().split()), ""),
    }
    compare("Vectors", runs)

    from gensim.models import KeyedVectors
    from gensim.test.utils import datapath

    print("\nSpearman correlation with people's ratings (share of pairs without a vector)")
    for name, path in (("colldb", ours), ("gensim", theirs)):
        vectors = KeyedVectors.load_word2vec_format(path)
        for ratings in ("wordsim353.tsv", "simlex999.txt"):
            _, spearman, unknown = vectors.evaluate_word_pairs(datapath(ratings))
            print(f"{name:10}{ratings:18}{spearman.statistic:8.3f}  ({unknown:.0f}%)")

"""What measures, dispersion and stability add to a ranking, in process.

uv run benchmarks/measures.py DB
"""

import sys

from harness import call, compare, describe_machine

import colldb

ADDED = {
    "plain": {},
    "--dispersion": {"dispersion": True},
    "--min-docs 5": {"min_docs": 5},
    "--stability": {"stability": True},
    "--measures all": {"measures": "all"},
    "--by fisher": {"by": "fisher"},
    "--by lrc": {"by": "lrc"},
}

describe_machine()
with colldb.open(sys.argv[1]) as corpus:
    times = {
        name: call(lambda more=more: len(corpus.pairs(top=100, **more)), 3)
        for name, more in ADDED.items()
    }
    compare("The top 100 pairs", times)
    queries = {
        "the view, ll of all its measures": "SELECT max(ll) FROM bigrams",
        "the view, f12 alone": "SELECT max(f12) FROM bigrams",
    }
    compare("In SQL", {k: call(lambda q=q: len(corpus.sql(q)), 3) for k, q in queries.items()})

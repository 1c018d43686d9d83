"""Hits and collocates on a large corpus, in scans; and the fixed cost of a call.

uv run benchmarks/queries.py DATABASE
"""

import sys
import time
from pathlib import Path

from harness import call, compare, describe_machine, process, scan

# Each as CQL, where `word` is the token as written.
QUERIES = (
    '"voyage"',
    '"a" "long" "voyage"',
    '"in" "front" "of"',
    '"a" [] "of"',
    '"as" [] "as"',
    '"not" "only" []{0,10} "but"',
    '".*ness" "of"',
    '"of" "the"',
)


def count(corpus, query: str) -> int:
    return corpus.hits(query, cql=True, group="none")[0].freq


def first_query(database: str, query: str) -> None:
    """From opening the file to the count, with colldb imported."""
    import colldb.api

    start = time.perf_counter()
    with colldb.open(database) as corpus:
        count(corpus, query)
        print(time.perf_counter() - start)


def main(database: Path) -> None:
    import colldb

    describe_machine()
    one_scan = {"one scan": scan(database)}
    firsts = {q: float(process([sys.executable, __file__, database, q]).output) for q in QUERIES}
    compare("All hits, as a process's first query", one_scan | firsts)
    with colldb.open(database) as corpus:
        times = {f"{q} ({count(corpus, q):,})": call(lambda q=q: count(corpus, q)) for q in QUERIES}
        compare("All hits, on an open corpus", one_scan | times)
        times = {
            word: call(lambda word=word: len(corpus.collocates(word, top=25)), repeats)
            for word, repeats in (("voyage", 15), ("said", 5), ("the", 3))
        }
        compare("The top 25 collocates at window 5", one_scan | times)
    with colldb.open(texts="a cup of strong tea and a glass of milk") as tiny:
        seconds = call(lambda: len(tiny.collocates("tea", top=25)), 50)
    print(f"\ncollocates on ten words: {1000 * seconds:.1f} ms")


if __name__ == "__main__":
    first_query(*sys.argv[1:]) if len(sys.argv) > 2 else main(Path(sys.argv[1]))

"""Hits and collocates on a large corpus, in scans; long lists of words; the fixed cost of a call.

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
RARE = ("voyage", "a long voyage")
FIRST_CALLS = (
    *(("cql", query) for query in QUERIES),
    *((name, query) for name in ("hits", "kwic", "collocates") for query in RARE),
)
SOME_WORDS = """
SELECT word FROM words WHERE regexp_full_match(word, '[a-z]{3,5}') AND freq <= $most
ORDER BY freq DESC, word LIMIT $number
"""


def count(corpus, query: str) -> int:
    return corpus.hits(query, cql=True, group="none")[0].freq


def answer(corpus, command: str, query: str) -> int:
    if command == "cql":
        return count(corpus, query)
    return len(list(getattr(corpus, command)(query, top=25)))


def first_query(database: str, command: str, query: str) -> None:
    """From opening the file to the answer. A first call on three words has imported all it needs."""
    import colldb

    with colldb.open(texts="a long voyage") as tiny:
        answer(tiny, command, query)
    start = time.perf_counter()
    with colldb.open(database) as corpus:
        answer(corpus, command, query)
        print(time.perf_counter() - start)


def some_words(corpus, number: int, most: int) -> list[str]:
    return [row.word for row in corpus.sql(SOME_WORDS, params={"number": number, "most": most})]


def new_words(corpus) -> dict[str, float]:
    """Each call asks about another word, so nothing that was kept for one serves the next."""
    words = iter(some_words(corpus, 100, 4000))
    return {
        name: call(lambda name=name: answer(corpus, name, next(words)), 25)
        for name in ("hits", "kwic", "collocates")
    }


def alternatives(corpus) -> dict[str, float]:
    words = some_words(corpus, 1500, 4000)
    written = {
        '[word="a"|word="b"|...]': "[" + "|".join(f'word="{word}"' for word in words) + "]",
        '"a"|"b"|...': "|".join(f'"{word}"' for word in words),
        '"a|b|..."': '"' + "|".join(words) + '"',
        "a|b|...": "|".join(words),
    }
    return {
        name: call(lambda query=query: corpus.hits(query, cql='"' in query, group="none")[0], 1)
        for name, query in written.items()
    }


def main(database: Path) -> None:
    import colldb

    describe_machine()
    one_scan = {"one scan": scan(database)}
    firsts = {
        " ".join(asked): float(process([sys.executable, __file__, database, *asked]).output)
        for asked in FIRST_CALLS
    }
    compare("A process's first query", one_scan | firsts)
    with colldb.open(database) as corpus:
        times = {f"{q} ({count(corpus, q):,})": call(lambda q=q: count(corpus, q)) for q in QUERIES}
        compare("All hits, on an open corpus", one_scan | times)
        times = {
            word: call(lambda word=word: len(corpus.collocates(word, top=25)), repeats)
            for word, repeats in (("voyage", 15), ("said", 5), ("the", 3))
        }
        compare("The top 25 collocates at window 5", one_scan | times)
        compare("A new rare word, on an open corpus", one_scan | new_words(corpus))
        compare("The hits of 1,500 alternatives", one_scan | alternatives(corpus))
    with colldb.open(texts="a cup of strong tea and a glass of milk") as tiny:
        seconds = call(lambda: len(tiny.collocates("tea", top=25)), 50)
    print(f"\ncollocates on ten words: {1000 * seconds:.1f} ms")


if __name__ == "__main__":
    first_query(*sys.argv[1:]) if len(sys.argv) > 2 else main(Path(sys.argv[1]))

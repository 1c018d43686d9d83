"""Hits and collocates on a large corpus, in scans; long lists of words; the fixed cost of a call.

uv run benchmarks/queries.py DATABASE
"""

import sys
import time
from functools import partial
from pathlib import Path

from harness import call, compare, describe_machine, in_turns, process, scanner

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


def in_a_new_process(database: Path, *asked: str) -> float:
    return float(process([sys.executable, __file__, database, *asked]).output)


def main(database: Path) -> None:
    import colldb

    describe_machine()
    with scanner(database) as once, colldb.open(database) as corpus:
        one_scan = {"one scan": once}
        firsts = {
            " ".join(each): partial(in_a_new_process, database, *each) for each in FIRST_CALLS
        }
        compare("A process's first query", in_turns(one_scan | firsts))
        hits = {
            f"{query} ({count(corpus, query):,})": partial(call, partial(count, corpus, query), 1)
            for query in QUERIES
        }
        compare("All hits, on an open corpus", in_turns(one_scan | hits, 5))
        tops = {
            word: partial(call, partial(answer, corpus, "collocates", word), 1)
            for word in ("voyage", "said", "the")
        }
        compare("The top 25 collocates at window 5", in_turns(one_scan | tops, 7))
        compare("A new rare word, on an open corpus", {"one scan": once()} | new_words(corpus))
        compare("The hits of 1,500 alternatives", {"one scan": once()} | alternatives(corpus))
    with colldb.open(texts="a cup of strong tea and a glass of milk") as tiny:
        seconds = call(lambda: len(tiny.collocates("tea", top=25)), 50)
    print(f"\ncollocates on ten words: {1000 * seconds:.1f} ms")


if __name__ == "__main__":
    first_query(*sys.argv[1:]) if len(sys.argv) > 2 else main(Path(sys.argv[1]))

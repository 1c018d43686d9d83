"""How many codes find their words again in an edited text, and how many stray. The text is the
demo's, in pieces of 100,000 words, and the coded words are drawn from all its tokens.

uv run benchmarks/codes.py demo.duckdb
"""

import random
import sys
import time
from collections import Counter

import numpy as np

import colldb
from colldb.build.annotating.aligning import Versions

SIZE, CODES = 100_000, 200  # of a piece
chance = random.Random(0)


def edited(words: list[int], edits: int, longest: int, others: list[int]) -> list[tuple[int, int]]:
    """Each word with its old place, or -1. New words are passages from elsewhere."""
    text = list(enumerate(words))
    for _ in range(edits):
        at, size = chance.randrange(len(text)), chance.randint(1, longest)
        start = chance.randrange(len(others) - size)
        new = [(-1, word) for word in others[start : start + size]]
        kind = chance.choice(["insert", "delete", "replace"])
        text[at : at if kind == "insert" else at + size] = [] if kind == "delete" else new
    return text


with colldb.open(sys.argv[1]) as corpus:
    blocks = corpus.sql("SELECT words FROM blocks ORDER BY block_id", top=None).to_arrow()
ids = blocks["words"].combine_chunks().flatten().to_pylist()
for title, edits, longest in (("1,000 single words", 1000, 1), ("100 passages", 100, 60)):
    outcomes, seconds = Counter[str](), 0.0
    for first in range(0, 10 * SIZE, SIZE):
        old = ids[first : first + SIZE]
        places, new = zip(*edited(old, edits, longest, ids[10 * SIZE :]), strict=True)
        remaining, began = set(places), time.process_time()
        versions = Versions(np.array(old), np.array(new), np.zeros(1, int), np.zeros(1, int))
        for place in chance.sample(range(SIZE), CODES):
            if (found := versions.find(place, 1)) is not None:
                outcomes["followed" if places[found] == place else "strayed"] += 1
            else:
                outcomes["refused, though there" if place in remaining else "refused, gone"] += 1
        seconds += time.process_time() - began
    print(f"{title} edited in each piece: {dict(outcomes)}; {seconds / 10:.1f} CPU-s a piece")

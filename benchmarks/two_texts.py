"""How often `keywords` and `compare` find a difference between two single texts that have none.

uv run benchmarks/two_texts.py FOLDER

Each long text is cut into passages of 3,000 words, as into chapters, which go at random into two
documents. Then each text's first document is set against the next text's, where there is a difference.
"""

import argparse
import statistics
from pathlib import Path

import numpy as np
import pyarrow as pa

import colldb

PASSAGE = 3000

parser = argparse.ArgumentParser()
parser.add_argument("folder", type=Path)
parser.add_argument("--texts", type=int, default=40)
parser.add_argument("--word", default="said", help="for compare")
asked = parser.parse_args()
random = np.random.default_rng(0)

halves: list[str] = []
for path in sorted(asked.folder.rglob("*.txt")):
    words = path.read_text("utf-8").split()
    passages = [" ".join(words[at : at + PASSAGE]) for at in range(0, len(words), PASSAGE)]
    if len(passages) >= 20 and len(halves) < 2 * asked.texts:
        order = random.permutation(len(passages))
        halves += [" ".join(passages[n] for n in sorted(order[side::2])) for side in (0, 1)]

with colldb.open(pa.table({"text": halves, "n": range(len(halves))})) as corpus:
    for name, distance in (("Halves of one text", 1), ("Halves of two texts", 2)):
        sides = [
            {"a": f"n = {n}", "b": f"n = {n + distance}"}
            for n in range(0, len(halves) - distance, 2)
        ]
        listed = {
            "keywords": [len(corpus.keywords(**side)) for side in sides],
            "compare": [len(corpus.compare(asked.word, **side)) for side in sides],
        }
        for command, rows in listed.items():
            print(
                f"{name}, {command}: {sum(map(bool, rows))} of {len(rows)} list anything; "
                f"median {statistics.median(rows):g} rows, at most {max(rows)}",
                flush=True,
            )

"""Raw text to the top 3- to 5-grams beside NLTK, and a large database's n-grams beside a small one's.

uv run benchmarks/ngrams.py FOLDER [LARGE_DATABASE]
"""

import sys
import tempfile
from pathlib import Path

from harness import COLLDB, PEERS, compare, describe_machine, process

LENGTHS = ["--length", "3-5"]
FREQUENT = [*LENGTHS, "--min-freq", 20, "--memory-limit", "2GB", "--format", "csv"]

folder, *large = sys.argv[1:]
describe_machine()
top = [*COLLDB, "ngrams", folder, *LENGTHS, "--top", 25]
compare(
    "Raw text to the top 25 n-grams of 3 to 5 words, whole processes",
    {
        "colldb": process(top, repeats=3),
        "colldb, across punctuation as NLTK": process([*top, "--within", "document"], repeats=3),
        "nltk": process([*PEERS, "nltk_ngrams", folder]),
    },
)

if large:
    with tempfile.TemporaryDirectory() as scratch:
        process([*COLLDB, "load", small := Path(scratch, "small.duckdb"), folder])
        runs = {
            "small": process([*COLLDB, "ngrams", small, *FREQUENT], repeats=3),
            "large": process([*COLLDB, "ngrams", large[0], *FREQUENT]),
        }
    compare(" ".join(map(str, ["ngrams", *FREQUENT])), runs)

"""Raw text to the top 25 bigrams, beside NLTK and gensim.

uv run benchmarks/bigrams.py FOLDER
"""

import sys
from importlib.util import find_spec

from harness import COLLDB, PEERS, compare, describe_machine, process

folder = sys.argv[1]
describe_machine()
runs = {"colldb": process([*COLLDB, "pairs", folder, "--top", 25], repeats=5)}
for peer in ("nltk", "gensim"):
    if find_spec(peer):
        runs[peer] = process([*PEERS, peer, folder])
    else:
        print(f"{peer} is not installed: skipped")
compare("Raw text to the top 25 bigrams, whole processes", runs)

compare(
    "Start-up",
    {
        "import duckdb, typer": process([sys.executable, "-c", "import duckdb, typer"], repeats=15),
        "colldb --help": process([*COLLDB, "--help"], repeats=15),
    },
)

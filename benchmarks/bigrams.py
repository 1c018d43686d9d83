"""Raw text to the top 25 bigrams, and all counts in a window, beside NLTK, gensim and quanteda.

uv run benchmarks/bigrams.py FOLDER
"""

import sys
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from harness import (
    COLLDB,
    PEERS,
    QUANTEDA,
    call,
    compare,
    describe_machine,
    has_quanteda,
    in_turns,
    process,
)

# Like fcm's, the result is a triangle of the matrix, by id.
WINDOW_COUNTS = """
WITH stream AS MATERIALIZED (FROM _internal.layer_blocks()),
met AS (FROM _internal.window_pairs('stream', 'stream', 5, 5, 1))
FROM _internal.pair_counts('met')
"""

folder = sys.argv[1]
describe_machine()
runs = {"colldb": partial(process, [*COLLDB, "pairs", folder, "--top", 25], repeats=3)}
for peer in ("nltk", "gensim"):
    if find_spec(peer):
        runs[peer] = partial(process, [*PEERS, peer, folder])
    else:
        print(f"{peer} is not installed: skipped")
if with_quanteda := has_quanteda():
    runs["quanteda"] = partial(process, [*QUANTEDA, folder, "bigrams"])
else:
    print("quanteda is not installed: skipped")
compare("Raw text to the top 25 bigrams, whole processes", in_turns(runs))

compare(
    "Start-up",
    {
        "import duckdb, typer": process([sys.executable, "-c", "import duckdb, typer"], repeats=15),
        "colldb --help": process([*COLLDB, "--help"], repeats=15),
    },
)

import colldb  # noqa: E402 (late, as a child's peak memory starts from this process's)

with tempfile.TemporaryDirectory() as scratch:
    colldb.load(database := Path(scratch, "c.duckdb"), folder)

    def into_arrow() -> float:
        with colldb.open(database) as corpus:
            return call(lambda: len(corpus.sql(WINDOW_COUNTS)), 3)

    times = {
        "colldb, into an Arrow table": into_arrow,
        "colldb count, which also writes them": partial(
            call, lambda: colldb.count(database, "w5", window=5), 1
        ),
    }
    if with_quanteda:
        times["quanteda fcm"] = lambda: float(process([*QUANTEDA, folder, "window"]).output)
    compare("All counts at window 5, from loaded tokens", in_turns(times))

"""What smoothing adds to a ranking, in whole processes.

uv run benchmarks/smoothing.py DB
"""

import sys

from harness import COLLDB, compare, describe_machine, process

describe_machine()
for query in (["pairs"], ["pairs", "--window", 5, "--by", "ppmi"], ["collocates", "voyage"]):
    command = [*COLLDB, query[0], sys.argv[1], *query[1:]]
    runs = {"raw": process(command, 3), "--add-k 2": process([*command, "--add-k", 2], 3)}
    compare(" ".join(map(str, query)), runs)

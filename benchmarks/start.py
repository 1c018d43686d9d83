"""What a process costs before any work: small questions, and a load of one line.

uv run benchmarks/start.py [EARLIER_CHECKOUT]
"""

import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from harness import COLLDB, Run, colldb_of, describe_machine, process

BARE = (
    "import duckdb, sys;"
    "duckdb.connect(sys.argv[1], read_only=True).execute('FROM bigrams').fetchall()"
)


def compare(title: str, measures: dict[str, Callable[[], Run]], rounds: int) -> None:
    """The medians of time and of CPU time, each on its own. The measures take turns."""
    turns = [[measure() for measure in measures.values()] for _ in range(rounds)]
    medians = [
        (median(run.seconds for run in runs), median(run.cpu_seconds for run in runs))
        for runs in zip(*turns, strict=True)
    ]
    print(f"\n{title}\n{'':32}{'seconds':>9}{'ratio':>8}{'CPU':>8}{'ratio':>8}")
    for name, (wall, cpu) in zip(measures, medians, strict=True):
        ratios = wall / medians[0][0], cpu / medians[0][1]
        print(f"{name:32}{wall:9.2f}{ratios[0]:8.2f}{cpu:8.2f}{ratios[1]:8.2f}", flush=True)


describe_machine()
with tempfile.TemporaryDirectory() as scratch:
    text, database = Path(scratch, "line.txt"), Path(scratch, "line.duckdb")
    text.write_text("one two three four\n")
    programs = {"this colldb": COLLDB}
    if sys.argv[1:]:
        programs = {"the earlier colldb": colldb_of(sys.argv[1])} | programs

    def load(program: list[str], cache: str) -> Run:
        os.environ["COLLDB_CACHE"] = cache
        database.unlink(missing_ok=True)
        return process([*program, "load", database, text])

    caches = {name: tempfile.mkdtemp(dir=scratch) for name in programs}
    loads = {name: partial(load, programs[name], caches[name]) for name in programs}
    compare("A load of one line, the first ever", loads, 1)
    compare("A load of one line", loads, 15)

    questions = {"bare DuckDB": partial(process, [sys.executable, "-c", BARE, database])}
    for command, *words in (["collocates", "two"], ["pairs"], ["kwic", "two"], ["words"]):
        questions[command] = partial(process, [*COLLDB, command, database, *words])
    compare("A question to those four words", questions, 15)

"""What a process costs before any work: small questions, and a load of one line.

uv run benchmarks/start.py [EARLIER_CHECKOUT]
"""

import os
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import COLLDB, Run, colldb_of, describe_machine, in_turns, process

BARE = (
    "import duckdb, sys;"
    "duckdb.connect(sys.argv[1], read_only=True).execute('FROM bigrams').fetchall()"
)


def compare(title: str, runs: dict[str, Run]) -> None:
    print(f"\n{title}\n{'':32}{'seconds':>9}{'ratio':>8}{'CPU':>8}{'ratio':>8}")
    first = next(iter(runs.values()))
    for name, run in runs.items():
        wall = f"{run.seconds:9.2f}{run.seconds / first.seconds:8.2f}"
        cpu = f"{run.cpu_seconds:8.2f}{run.cpu_seconds / first.cpu_seconds:8.2f}"
        print(f"{name:32}{wall}{cpu}", flush=True)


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
    compare("A load of one line, the first ever", in_turns(loads, 1))
    compare("A load of one line", in_turns(loads, 5))

    questions = {"bare DuckDB": partial(process, [sys.executable, "-c", BARE, database])}
    for command, *words in (["collocates", "two"], ["pairs"], ["kwic", "two"], ["words"]):
        questions[command] = partial(process, [*COLLDB, command, database, *words])
    compare("A question to those four words", in_turns(questions, 7))

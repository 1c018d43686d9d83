"""Times whole processes and calls, and prints the ratios between them."""

import math
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

COLLDB = [str(Path(sys.executable).with_name("colldb"))]
PEERS = [sys.executable, str(Path(__file__).with_name("peers.py"))]


QUANTEDA = ["Rscript", str(Path(__file__).with_name("quanteda.R"))]


def colldb_of(checkout: object) -> list[str]:
    """The command line of another checkout, with this one's libraries."""
    return ["env", f"PYTHONPATH={checkout}", sys.executable, "-P", "-m", "colldb"]


def has_quanteda() -> bool:
    trial = ["Rscript", "-e", "library(quanteda)"]
    return (
        bool(shutil.which("Rscript")) and not subprocess.run(trial, capture_output=True).returncode
    )


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str
    cpu_seconds: float = math.nan


def describe_machine() -> None:
    print(
        f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, "
        f"DuckDB {version('duckdb')}"
    )


def process(command: Sequence[object], repeats: int = 1) -> Run:
    """The run of median time, with the process's peak resident memory."""
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            start = time.perf_counter()
            child = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors)
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - start
            output.seek(0)
            errors.seek(0)
            if status:
                sys.exit(f"{command} failed:\n{errors.read()}")
            unit = 2**20 if sys.platform == "darwin" else 2**10
            cpu = usage.ru_utime + usage.ru_stime
            runs.append(Run(seconds, usage.ru_maxrss / unit, output.read(), cpu))
    return statistics.median_low(runs)


def call(work: Callable[[], object], repeats: int = 5) -> float:
    """The median time of a call, after one to warm up."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def in_turns(
    measures: dict[str, Callable[[], Run | float]], rounds: int = 3
) -> dict[str, Run | float]:
    """The median of each. They take turns, as a shared machine's speed drifts within minutes."""
    results = [[measure() for measure in measures.values()] for _ in range(rounds)]
    return dict(zip(measures, map(statistics.median_low, zip(*results, strict=True)), strict=True))


@contextmanager
def scanner(database: Path) -> Iterator[Callable[[], float]]:
    """Times the yardstick: a GROUP BY with a count, over a plain table of one INTEGER a token."""
    import duckdb

    with tempfile.TemporaryDirectory() as scratch:
        with duckdb.connect(Path(scratch, "plain.duckdb")) as plain:
            plain.execute(f"ATTACH '{database}' AS corpus (READ_ONLY)")
            plain.execute("CREATE TABLE plain AS SELECT unnest(words) AS id FROM corpus.blocks")
        with duckdb.connect(Path(scratch, "plain.duckdb"), read_only=True) as plain:
            query = "SELECT max(n) FROM (SELECT count(*) AS n FROM plain GROUP BY id)"
            yield lambda: call(lambda: plain.execute(query).fetchall(), 1)


def scan(database: Path) -> float:
    with scanner(database) as once:
        return statistics.median(once() for _ in range(5))


def compare(title: str, runs: dict[str, Run | float]) -> None:
    """Print each run's figures, and their ratios to those of the first."""
    print(f"\n{title}\n{'':44}{'seconds':>9}{'ratio':>8}{'MB':>8}{'ratio':>8}")
    first = next(iter(runs.values()))
    for name, run in runs.items():
        if isinstance(run, Run):
            memory = f"{run.megabytes:8.0f}{run.megabytes / first.megabytes:8.2f}"
            print(
                f"{name:44}{run.seconds:9.2f}{run.seconds / first.seconds:8.2f}{memory}", flush=True
            )
        else:
            print(f"{name:44}{run:9.3f}{run / first:8.2f}", flush=True)

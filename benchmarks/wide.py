"""Loading a row with 1,000 metadata columns of numbers, dates and text, and asking about it.

uv run benchmarks/wide.py [COLUMNS]
"""

import csv
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from harness import COLLDB, describe_machine, process

VALUES = ["12", "2020-01-02", "Ely", "1.5", "31.12.1999"]


def main(columns: int) -> None:
    describe_machine()
    with tempfile.TemporaryDirectory() as scratch:
        source, corpus = Path(scratch, "wide.csv"), Path(scratch, "wide.duckdb")
        with source.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["text", *(f"c{n}" for n in range(columns))])
            writer.writerow(["The cat sat on the mat.", *islice(cycle(VALUES), columns)])
        commands = {
            f"load, {columns:,} columns": ["load", corpus, source],
            "words": ["words", corpus],
            "words of a subcorpus": ["words", corpus, "--subcorpus", "c0 > 1"],
            "all columns": ["sql", corpus, "FROM documents"],
            "info": ["info", corpus],
        }
        print(f"\n{'':24}{'seconds':>8}{'CPU':>8}{'MB':>8}")
        for name, command in commands.items():
            run = process([*COLLDB, *command])
            print(f"{name:24}{run.seconds:8.2f}{run.cpu_seconds:8.2f}{run.megabytes:8.0f}")


main(int(sys.argv[1]) if sys.argv[1:] else 1000)

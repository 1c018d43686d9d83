"""How two commands grow with their input: --stability with the number of short documents, and
`overview` with the number of metadata columns. A ratio should not pass that of the inputs.

uv run benchmarks/growth.py
"""

import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
from harness import call, compare, describe_machine

import colldb

random = np.random.default_rng(0)


def short_texts(count: int) -> list[str]:
    ranks = random.zipf(1.2, (count, 30)) % 20_000
    return [" ".join(f"w{rank}" for rank in row) for row in ranks]


def wide_table(columns: int, rows: int = 1000) -> pa.Table:
    kinds = [
        [str(row % 7) for row in range(rows)],
        [f"name {row}" for row in range(rows)],
        [f"2001-01-{row % 28 + 1:02}" for row in range(rows)],
    ]
    metadata = {f"field_{number}": kinds[number % 3] for number in range(columns)}
    return pa.table({"text": short_texts(rows), **metadata})


def seconds(texts: object, command: str, **options: object) -> float:
    """Each call opens the file anew, so that it finds nothing remembered."""
    with tempfile.TemporaryDirectory() as scratch:
        colldb.load(file := Path(scratch, "corpus.duckdb"), texts=texts)

        def work() -> None:
            with colldb.open(file) as corpus:
                getattr(corpus, command)(**options).to_arrow()

        return call(work, 3)


describe_machine()
compare(
    "pairs --stability, on documents of 30 words",
    {
        f"{count:,} documents ({count // 5000} times)": seconds(
            short_texts(count), "pairs", stability=True
        )
        for count in (5000, 10_000, 20_000)
    },
)
compare(
    "overview, on 1,000 documents",
    {
        f"{count} columns ({count // 50} times)": seconds(wide_table(count), "overview")
        for count in (50, 200, 500)
    },
)

"""How often the test by documents finds a difference where there is none, and how large one must be.

uv run benchmarks/differences.py DATABASE compare WORD
uv run benchmarks/differences.py DATABASE keywords

The command counts once. For each split, its counts by document get new sides and are tested again.
"""

import argparse
from collections import defaultdict
from unittest import mock

import numpy as np
import pyarrow as pa
from harness import call, compare, describe_machine

import colldb
from colldb.counting.permutations import Tallies
from colldb.counting.significance import tested

FACTORS = (2, 4, 8)
BANDS = (10, 30, 100, 300, 1000)  # an item's frequency on the side where it is commoner
PLANTED = 4  # for each split, factor and band

parser = argparse.ArgumentParser()
parser.add_argument("database")
parser.add_argument("command", choices=["compare", "keywords"])
parser.add_argument("word", nargs="*")
parser.add_argument("--min-freq", type=int, default=5)
parser.add_argument("--splits", type=int, default=200)
parser.add_argument("--plantings", type=int, default=15)
asked = parser.parse_args()
is_compare = asked.command == "compare"
module = "compare.contrast" if is_compare else "keywords.testing"
count = "f12" if is_compare else "freq"
random = np.random.default_rng(0)
corpus = colldb.open(asked.database)


def run(test: str) -> int:
    options = {"a": "md5(document) < '8'", "min_freq": asked.min_freq, "test": test}
    return len(getattr(corpus, asked.command)(*asked.word, **options))


with (
    mock.patch(f"colldb.reports.{module}.Tallies", wraps=Tallies) as counting,
    mock.patch(f"colldb.reports.{module}.tested", wraps=tested) as judging,
):
    run("documents")
rows, totals = counting.call_args.args
database, _, statistic, parts, level = judging.call_args.args
documents = rows["unit_id"].to_numpy()
encoded = rows["item"].combine_chunks().dictionary_encode()
items = encoded.indices.fill_null(-1).to_numpy()


def random_sides() -> np.ndarray:
    return random.integers(1, 3, documents.max() + 1)[documents]


def holding_up(sides: np.ndarray, counts: np.ndarray) -> set[str]:
    columns = {name: rows[name] for name in rows.column_names} | {"group_id": sides, count: counts}
    found = tested(database, Tallies(pa.table(columns), totals), statistic, parts, level).rows
    return set(found.filter(found["p"].to_numpy() <= level)["item"].to_pylist())


def plant(found: dict[tuple[int, int], list[bool]]) -> None:
    """Make some items rarer on the second side, by dropping their tokens at random."""
    sides, counts = random_sides(), rows[count].to_numpy().copy()
    in_a = np.bincount(items[items >= 0], (counts * (sides == 1))[items >= 0])
    planted = {}
    for band in BANDS:
        candidates = random.permutation(np.flatnonzero((band <= in_a) & (in_a < 3 * band)))
        for item, factor in zip(candidates, random.permutation(FACTORS * PLANTED), strict=False):
            thinned = (items == item) & (sides == 2)
            counts[thinned] = random.binomial(counts[thinned], 1 / factor)
            planted[encoded.dictionary[item].as_py()] = band, factor
    holding = holding_up(sides, counts)
    for item, kind in planted.items():
        found[kind].append(item in holding)


describe_machine()
print(f"{len(encoded.dictionary):,} rows are tried", flush=True)
false = sum(bool(holding_up(random_sides(), rows[count].to_numpy())) for _ in range(asked.splits))
print(f"{false} of {asked.splits} random splits list anything", flush=True)

outcomes: dict[tuple[int, int], list[bool]] = defaultdict(list)
for _ in range(asked.plantings):
    plant(outcomes)
print("\nPlanted differences that are found")
for (band, factor), were_found in sorted(outcomes.items()):
    print(f"frequency {band} to {3 * band}, {factor} times: {sum(were_found)} of {len(were_found)}")

compare("The test's cost", {t: call(lambda t=t: run(t), 3) for t in ("tokens", "documents")})

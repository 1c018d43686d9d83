"""How often the test finds a difference where there is none, and how large one must be.

uv run benchmarks/differences.py DATABASE compare WORD
uv run benchmarks/differences.py DATABASE keywords
uv run benchmarks/differences.py DATABASE keywords --halves turn.speaker

The documents, or the values of `--halves`, go to the sides at random. The command counts once. For
each split, its counts by unit get new sides and are tested again. `--test tokens` runs whole each time.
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
CRITICAL_LL = 15.13  # p < 0.0001, the strictest of the usual cut-offs

parser = argparse.ArgumentParser()
parser.add_argument("database")
parser.add_argument("command", choices=["compare", "keywords"])
parser.add_argument("word", nargs="*")
parser.add_argument("--halves", default="document", help="a column or an attribute")
parser.add_argument("--min-freq", type=int, default=5)
parser.add_argument("--splits", type=int, default=200)
parser.add_argument("--plantings", type=int, default=15)
parser.add_argument("--token-splits", type=int, default=20)
parser.add_argument("--untimed", action="store_true")
asked = parser.parse_args()
is_compare = asked.command == "compare"
module = "compare.contrast" if is_compare else "keywords.testing"
count = "f12" if is_compare else "freq"
random = np.random.default_rng(0)
corpus = colldb.open(asked.database)
by_units = "documents" if asked.halves == "document" else asked.halves


def run(test: str, split: object = "") -> colldb.Result:
    a, b = (f"md5({asked.halves} || '{split}') {sign} '8'" for sign in ("<", ">="))
    command = getattr(corpus, asked.command)
    return command(*asked.word, a=a, b=b, min_freq=asked.min_freq, test=test)


def found_by_tokens(split: int) -> int:
    """`keywords` then lists every row, so take those that its readers would."""
    rows = run("tokens", split)
    return len(rows) if is_compare else sum(abs(row.ll) >= CRITICAL_LL for row in rows)


with (
    mock.patch(f"colldb.reports.{module}.Tallies", wraps=Tallies) as counting,
    mock.patch(f"colldb.reports.{module}.tested", wraps=tested) as judging,
):
    len(run(by_units))
rows, totals = counting.call_args.args
database, _, statistic, parts, level, described = judging.call_args.args
units = rows["test_id"].to_numpy()
encoded = rows["item"].combine_chunks().dictionary_encode()
items = encoded.indices.fill_null(-1).to_numpy()


def random_sides() -> np.ndarray:
    return random.integers(1, 3, units.max() + 1)[units]


def holding_up(sides: np.ndarray, counts: np.ndarray) -> set[str]:
    columns = {name: rows[name] for name in rows.column_names} | {"group_id": sides, count: counts}
    tallies = Tallies(pa.table(columns), totals)
    found = tested(database, tallies, statistic, parts, level, described).rows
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
print(f"{len(encoded.dictionary):,} rows are tried, in {len(np.unique(units)):,} units", flush=True)
false = sum(bool(holding_up(random_sides(), rows[count].to_numpy())) for _ in range(asked.splits))
print(f"{false} of {asked.splits} random splits list anything", flush=True)
if listed := [found_by_tokens(split) for split in range(asked.token_splits)]:
    print(
        f"By tokens, {sum(map(bool, listed))} of {len(listed)} do; median {np.median(listed):g} rows"
    )

outcomes: dict[tuple[int, int], list[bool]] = defaultdict(list)
for _ in range(asked.plantings):
    plant(outcomes)
print("\nPlanted differences that are found")
for (band, factor), were_found in sorted(outcomes.items()):
    print(f"frequency {band} to {3 * band}, {factor} times: {sum(were_found)} of {len(were_found)}")

if not asked.untimed:
    times = {test: call(lambda test=test: len(run(test)), 3) for test in ("tokens", by_units)}
    compare("The test's cost", times)

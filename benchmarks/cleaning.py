"""What `--clean` and a dry run cost beside a plain load, and the share of the search for signs.

uv run benchmarks/cleaning.py FOLDER [--signs]
"""

import csv
import sys
import tempfile
import time
from pathlib import Path

from harness import COLLDB, compare, describe_machine, process

import colldb
from colldb.build import duplicates
from colldb.options import CLEANINGS
from colldb.text.cleaning import signs

spent: list[float] = []


def timed(function, clock):
    def run(*arguments):
        start = clock()
        function(*arguments)
        spent.append(clock() - start)

    return run


folder = Path(sys.argv[1])
describe_machine()
with tempfile.TemporaryDirectory() as scratch:
    work = Path(scratch)
    (work / "small").mkdir()
    with (work / "rows.csv").open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["text"])
        for number, book in enumerate(sorted(folder.rglob("*.txt"))):
            text = book.read_text("utf-8")
            rows.writerows([text[at : at + 200]] for at in range(0, len(text), 200))
            for at in range(0, len(text), 3000):
                (work / "small" / f"{number}-{at}.txt").write_text(text[at : at + 3000], "utf-8")
    shapes = {"The folder": folder, "Small files": work / "small", "Rows": work / "rows.csv"}

    if "--signs" not in sys.argv:
        ways = [[], ["--dry-run"], *(["--clean", name] for name in ("none", *CLEANINGS))]
        for title, source in shapes.items():
            runs = {}
            for number, flags in enumerate(ways):
                command = [*COLLDB, "load", work / f"{title}{number}.duckdb", source, *flags]
                runs[" ".join(["load", *flags])] = process(command)
            compare(title, runs)

    signs.BrokenWords.look = timed(
        signs.BrokenWords.look, time.thread_time
    )  # others tokenise meanwhile
    duplicates.point_out = timed(duplicates.point_out, time.process_time)
    print("\nThe search for signs, as a share of a load's processor time")
    for title, source in shapes.items():
        spent.clear()
        start = time.process_time()
        colldb.load(work / f"{title}.duckdb", source)
        whole = time.process_time() - start
        print(f"{title:20}{sum(spent) / whole:6.1%} of {whole:.1f} s", flush=True)

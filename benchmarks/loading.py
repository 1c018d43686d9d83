"""Loading the same words in awkward shapes, and appending to a large database.

uv run benchmarks/loading.py FOLDER
"""

import csv
import json
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import COLLDB, compare, describe_machine, in_turns, process

folder = Path(sys.argv[1])
books = sorted(folder.rglob("*.txt"))
describe_machine()
with tempfile.TemporaryDirectory() as scratch:
    work = Path(scratch)

    def load(name: str, source: Path):
        return process([*COLLDB, "load", work / f"{name}.duckdb", source])

    def load_anew(name: str, source: Path):
        (work / f"{name}.duckdb").unlink(missing_ok=True)
        return load(name, source)

    def lines():
        """Ten words a line. A child's peak memory starts from this process's, so none are held."""
        for book in books:
            words = book.read_text("utf-8").split()
            yield from (" ".join(words[at : at + 10]) for at in range(0, len(words), 10))

    with (work / "rows.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerow(["id", "text"])
        csv.writer(file).writerows(enumerate(lines()))
    with (work / "rows.jsonl").open("w", encoding="utf-8") as file:
        file.writelines(json.dumps({"id": i, "text": t}) + "\n" for i, t in enumerate(lines()))
    runs = in_turns(
        {
            "the folder": partial(load_anew, "folder", folder),
            "ten words a row, csv": partial(load_anew, "csv", work / "rows.csv"),
            "ten words a row, jsonl": partial(load_anew, "jsonl", work / "rows.jsonl"),
        }
    )
    with (work / "line.txt").open("w", encoding="utf-8") as file:
        while file.tell() < 10**9:
            file.writelines(line + " " for line in lines())
    runs["repeated to 1 GB, on one line"] = load("line", work / "line.txt")
    compare("Loading", runs)

    extra = shutil.copy(books[0], work / "one-more.txt")
    compare(
        "Adding one book",
        {f"to {name}": load(name, extra) for name in ("nothing", "folder", "line")},
    )

"""A nightly load with --key: 1,000 rows are added to a million, against just reading the source.

uv run benchmarks/keys.py [ROWS]
"""

import csv
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import duckdb
from harness import COLLDB, describe_machine, process

ADDED = 1000
REVIEWS = """
CREATE TABLE reviews AS
SELECT n AS id, 1 + n % 5 AS stars, (DATE '2015-01-01' + (n % 3000)::INTEGER)::VARCHAR AS day,
    array_to_string([
        'w' || floor(pow(30000, hash(n, place) % 10000 / 10000))::INTEGER FOR place IN range(20)
    ], ' ') AS text
FROM range({}) AS numbers(n)
"""
READ = {
    "duckdb": "import duckdb; duckdb.connect(path, True).sql('FROM reviews').to_arrow_table()",
    "sqlite": "import sqlite3; sqlite3.connect(path).execute('SELECT * FROM reviews').fetchall()",
    "csv": "import csv; list(csv.reader(open(path, newline='')))",
}


def make_sources(folder: Path, count: int) -> None:
    with duckdb.connect(folder / "shop.duckdb") as shop:
        shop.execute(REVIEWS.format(count))
        rows = shop.execute("FROM reviews").fetchall()
    with closing(sqlite3.connect(folder / "shop.sqlite")) as shop, shop:
        shop.execute("CREATE TABLE reviews (id INTEGER, stars INTEGER, day TEXT, text TEXT)")
        shop.executemany("INSERT INTO reviews VALUES (?, ?, ?, ?)", rows)
    with (folder / "shop.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "stars", "day", "text"), *rows])


def main(held: int) -> None:
    describe_machine()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        process([sys.executable, __file__, held + ADDED, folder])
        load = [*COLLDB, "load", "--key", "id"]
        query = ["--input-query", f"FROM reviews WHERE id < {held}"]
        first = process([*load, folder / "held.duckdb", folder / "shop.duckdb", *query])
        print(f"The first load, of {held:,} rows: {first.seconds:.1f} s, {first.megabytes:.0f} MB")
        print(f"\n{'source':8}{'read':>8}{'load':>8}{'more':>8}{'more CPU':>10}{'MB':>8}")
        for kind, code in READ.items():
            source = folder / f"shop.{kind}"
            read = process([sys.executable, "-c", f"path = {str(source)!r}; {code}"])
            corpus = shutil.copy(folder / "held.duckdb", folder / "corpus.duckdb")
            table = [] if kind == "csv" else ["--input-table", "reviews"]
            added = process([*load, corpus, source, *table])
            with duckdb.connect(corpus, read_only=True) as result:
                assert result.sql("SELECT count(*) FROM documents").fetchall() == [(held + ADDED,)]
            print(
                f"{kind:8}{read.seconds:8.2f}{added.seconds:8.2f}{added.seconds - read.seconds:8.2f}"
                f"{added.cpu_seconds - read.cpu_seconds:10.2f}{added.megabytes:8.0f}"
            )


if len(sys.argv) == 3:  # in a process of its own, or its memory would count for the others
    make_sources(Path(sys.argv[2]), int(sys.argv[1]))
else:
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)

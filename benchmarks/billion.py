"""A corpus beside the same ten times over, whose every count must be ten times as high.

uv run benchmarks/billion.py FOLDER

For 100 million words, TMPDIR needs 30 GB.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from harness import COLLDB, call, compare, describe_machine, process

COPIES, LIMIT, SEEN = 10, "4GB", 3000
CHECKSUMS = """
WITH counted AS (
    SELECT least(w.term, c.term) AS word, greatest(w.term, c.term) AS collocate, f12
    FROM {0}.stored_pairs
    JOIN {0}.terms AS w ON w.term_id = word_id JOIN {0}.terms AS c ON c.term_id = collocate_id
)
SELECT count(*), sum(f12 * {1}), bit_xor(hash(word, collocate, f12 * {1})) FROM counted
UNION ALL
SELECT count(*), sum(freq * {1}), bit_xor(hash(term, freq * {1}, f1 * {1}, f2 * {1}, n * {1}))
FROM {0}.stored_margins JOIN {0}.terms USING (term_id)
"""

folder = Path(sys.argv[1])
describe_machine()
needed = 55 * sum(path.stat().st_size for path in folder.rglob("*.txt"))
if shutil.disk_usage(tempfile.gettempdir()).free < needed:
    sys.exit(f"{tempfile.gettempdir()} needs {needed / 1e9:.0f} GB free.")
with tempfile.TemporaryDirectory() as scratch:
    texts = {"once": folder, "ten times": Path(scratch, "texts")}
    for copy in range(COPIES):
        shutil.copytree(folder, texts["ten times"] / str(copy))
    files = {size: Path(scratch, f"{size}.duckdb") for size in texts}

    def both(command: str, *arguments: object) -> list[str]:
        runs = {}
        for size, file in files.items():
            given = [texts[size]] if command == "load" else arguments
            runs[size] = process([*COLLDB, command, file, *given, "--memory-limit", LIMIT])
        compare(" ".join(map(str, [command, *arguments])), runs)
        return [run.output for run in runs.values()]

    both("load")
    print("Files, MB:", *(file.stat().st_size // 10**6 for file in files.values()))
    tops = both("pairs", "--top", 1000, "--format", "csv", "--select", "word,collocate,f12")
    once, often = ([line.rpartition(",") for line in top.splitlines()[1:]] for top in tops)
    assert [(pair, COPIES * int(f12)) for pair, _, f12 in once] == [
        (pair, int(f12)) for pair, _, f12 in often
    ]
    both("count", "w5", "--window", 5)

    words = {}
    for size, file in files.items():
        nearest = f"SELECT word FROM words ORDER BY abs(freq - {SEEN}), word LIMIT 16"
        words[size] = process([*COLLDB, "sql", file, nearest, "--format", "tsv"]).output.split()[1:]
    for command in ("collocates", "kwic"):
        runs = {
            size: process([*COLLDB, command, file, words[size][0], "--memory-limit", LIMIT], 3)
            for size, file in files.items()
        }
        compare(f"{command} of a word seen {SEEN} times, whole processes", runs)

    import duckdb  # late, as a child's peak memory starts from this process's

    import colldb

    times = {}
    for size, file in files.items():
        with colldb.open(file, memory_limit=LIMIT) as corpus:
            times[size] = call(lambda w=words[size]: len(corpus.collocates(w.pop(), top=25)), 15)
    compare("collocates on an open corpus, of another such word each time", times)

    with duckdb.connect(config={"memory_limit": LIMIT}) as connection:
        sums = []
        for name, factor, file in zip(("small", "big"), (COPIES, 1), files.values(), strict=True):
            connection.execute(f"ATTACH '{file}' AS {name} (READ_ONLY)")
            sums.append(connection.execute(CHECKSUMS.format(name, factor)).fetchall())
    assert sums[0] == sums[1], sums
    print(f"\nAll {sums[0][0][0]:,} pairs and {sums[0][1][0]:,} words have ten times their counts.")

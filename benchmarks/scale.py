"""A large corpus beside one a tenth of its size, and queries on it in scans.

uv run benchmarks/scale.py SMALL_FOLDER LARGE_FOLDER
"""

import sys
import tempfile
from pathlib import Path

from harness import COLLDB, call, compare, describe_machine, process, scan

LIMIT = ["--memory-limit", "2GB"]
WIDE = ["--window", 19, "--min-distance", 4, "--min-word-freq", 100, "--memory-limit", "4GB"]

folders = {"small": Path(sys.argv[1]), "large": Path(sys.argv[2])}
describe_machine()
with tempfile.TemporaryDirectory() as scratch:
    files = {size: Path(scratch, f"{size}.duckdb") for size in folders}

    def both(command: str, *arguments: object) -> None:
        runs = {}
        for size, file in files.items():
            given = [folders[size]] if command == "load" else arguments
            runs[size] = process([*COLLDB, command, file, *given, *LIMIT])
        compare(" ".join(map(str, [command, *arguments, *LIMIT])), runs)

    both("load")
    for size, folder in folders.items():
        text = sum(path.stat().st_size for path in folder.rglob("*.txt"))
        stored = files[size].stat().st_size
        print(f"{size}: the file has {stored / 1e6:.0f} MB, {stored / text:.2f} of the text")
    both("pairs")
    both("count", "w5", "--window", 5)
    wide = process([*COLLDB, "pairs", files["large"], *WIDE])
    compare(" ".join(map(str, ["pairs", *WIDE])), {"large": wide})

    import colldb  # late, as a child's peak memory starts from this process's

    colldb.count(files["large"], "next")
    times = {"one scan": scan(files["large"])}
    with colldb.open(files["large"]) as corpus:
        word = corpus.sql("FROM words ORDER BY abs(freq - 3000), word LIMIT 1")[0].word
        for name, repeats, work in (
            (f"collocates of {word}", 15, lambda: corpus.collocates(word, top=25)),
            ("collocates of the", 3, lambda: corpus.collocates("the", top=25)),
            (f"kwic {word}", 15, lambda: corpus.kwic(word, top=25)),
            ("kwic the", 15, lambda: corpus.kwic("the", top=25)),
            ("top pairs, stored, adjacent", 5, lambda: corpus.pairs(counts="next", top=25)),
            ("top pairs, stored, window 5", 5, lambda: corpus.pairs(counts="w5", top=25)),
        ):
            times[name] = call(lambda work=work: len(work()), repeats)
    compare("The first 25 rows on the large corpus, in process", times)

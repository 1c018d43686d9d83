"""What it costs a service to store codes, on a copy of a database. Linux only.

uv run benchmarks/coding.py DB
"""

import argparse
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import httpx
from harness import COLLDB, describe_machine

ROUNDS = 5
WORD = "war"


def bytes_written(pid):
    """By the server's workers, to any file or pipe."""
    workers = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    counts = (Path(f"/proc/{each}/io").read_text() for each in workers)
    return sum(int(re.search(r"wchar: (\d+)", text)[1]) for text in counts)


def timed(request, *arguments, **keywords):
    start = time.perf_counter()
    request(*arguments, **keywords).raise_for_status()
    return time.perf_counter() - start


def measure(client, pid, file):
    def queries():
        lines = timed(client.get, "api/kwic", params={"query": WORD, "top": 25})
        return lines, timed(client.get, "api/collocates", params={"word": WORD, "top": 25})

    asked = {"query": WORD, "sample": ROUNDS + 1, "lengths": True}
    lines = client.get("api/kwic", params=asked).json()["rows"]
    before, rounds = file.stat(), []
    for line in lines:
        queries()
        warm, written = queries(), bytes_written(pid)
        row = {name: line[name] for name in ("document", "position", "length", "match")}
        change = {"kind": "code", "rows": [row | {"attributes": {"use": "literal"}}]}
        storing = timed(client.post, "api/annotate", json=change)
        written = bytes_written(pid) - written
        rounds.append((storing, written / 1e6, *warm, *queries()))
    names = "store a code, s", "written, MB", "kwic before, s", "collocates before, s"
    names += "kwic after, s", "collocates after, s"
    for name, (first, *others) in zip(names, zip(*rounds, strict=True), strict=True):
        print(f"{name:22} first {first:.3f}, then a median of {statistics.median(others):.3f}")
    after = file.stat()
    print(f"Same inode: {after.st_ino == before.st_ino}")
    print(f"{before.st_size / 1e6:.1f} MB, then {after.st_size / 1e6:.1f} MB")


parser = argparse.ArgumentParser()
parser.add_argument("db")
source = parser.parse_args().db
describe_machine()
with tempfile.TemporaryDirectory() as folder:
    copy = Path(shutil.copyfile(source, Path(folder, "copy.duckdb")))
    command = [*COLLDB, "serve", copy, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://\S+", server.stderr.readline())[0]
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as http:
                measure(http, server.pid, copy)
        finally:
            server.terminate()

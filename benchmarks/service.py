"""The web service under load, on loopback. Each answer is held against the Python call's.

uv run benchmarks/service.py DB
"""

import random
import re
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
from harness import COLLDB, call, compare, describe_machine

import colldb

CLIENTS, REQUESTS = 16, 2000


def questions(corpus):
    """Calls, each as a command, its arguments and its options, and how often each kind comes."""
    words = [row.word for row in corpus.words(stopwords="en", top=4000)[::160]]
    for word in words:
        yield 30, ("collocates", {"word": word}, {"top": 25, "min_freq": 3})
        yield 30, ("kwic", {"query": word}, {"top": 25})
        yield 30, ("complete", {"prefix": word[:2]}, {"top": 8})
        yield 7, ("sql", {"query": f"SELECT count(*) AS n FROM kwic('{word[:4]}')"}, {})
    for word in words[:5]:
        yield 10, ("explain", {"word": word, "collocate": "the"}, {"measures": "ll,pmi"})
    yield 25, ("pairs", {}, {"top": 25, "stopwords": "en"})


def megabytes(pid):
    """The proportional set size of the server and its workers, on Linux."""
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    sizes = (Path(f"/proc/{each}/smaps_rollup").read_text() for each in [pid, *children])
    return sum(int(re.search(r"Pss:\s+(\d+)", size)[1]) for size in sizes) / 1024


def ask(client, command, arguments, options):
    if command == "sql":
        return client.post("api/sql", json=arguments)
    return client.get(f"api/{command}", params=arguments | options)


def load(client, pid, weights, calls, wanted):
    times, outcomes, memory = defaultdict(list), Counter(), []

    def one(numbered):
        number, chosen = numbered
        start = time.perf_counter()
        response = ask(client, *calls[chosen])
        for kind in (calls[chosen][0], "all"):
            times[kind].append(time.perf_counter() - start)
        is_wrong = response.is_success and response.json()["rows"] != wanted[chosen]
        outcomes["wrong" if is_wrong else response.status_code] += 1
        if (number + 1) % (REQUESTS // 8) == 0:
            memory.append(round(megabytes(pid)))

    drawn = random.Random(0).choices(range(len(calls)), weights, k=REQUESTS)
    start = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as threads:
        list(threads.map(one, enumerate(drawn)))
    print(f"\n{REQUESTS / (time.perf_counter() - start):.1f} requests a second: {dict(outcomes)}")
    print(f"MB after each eighth: {memory}\n{'':12}{'requests':>9}{'p50 ms':>8}{'p95 ms':>8}")
    for kind, seconds in sorted(times.items()):
        cuts = statistics.quantiles(seconds, n=20)
        print(f"{kind:12}{len(seconds):9}{1000 * cuts[9]:8.0f}{1000 * cuts[18]:8.0f}")


describe_machine()
command = [*COLLDB, "serve", sys.argv[1], "--port", "0"]
with colldb.open(sys.argv[1]) as corpus:
    weights, calls = zip(*questions(corpus), strict=True)
    wanted = [getattr(corpus, c)(*a.values(), **o).to_arrow().to_pylist() for c, a, o in calls]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://\S+", server.stderr.readline())[0]
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                lone = "collocates", {"word": "voyage"}, {"top": 25}
                ask(client, *lone)
                time.sleep(3)  # for the other workers to start
                times = {
                    "the Python call": call(lambda: len(corpus.collocates("voyage", top=25)), 31),
                    "the request": call(lambda: ask(client, *lone), 31),
                }
                compare("A lone call of collocates", times)
                load(client, server.pid, weights, calls, wanted)
        finally:
            server.terminate()

"""The web service under load, on loopback. Each answer is held against the Python call's.

uv run benchmarks/service.py FOLDER [--against CHECKOUT] [--quick]

With --against, another checkout loads and serves the same text too. --quick leaves out the lone
calls, and sends fewer requests.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

import httpx
from harness import COLLDB, call, colldb_of, compare, describe_machine, process

import colldb

CLIENTS = 16
REST_SECONDS = 60
HEAVY_CLIENTS, HEAVY_SQL = 2, "SELECT count(*) FROM range(1e13::BIGINT) t(n) WHERE hash(n) = 7"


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
    total = 0
    for each in [pid, *children]:
        with suppress(OSError):  # a worker has ended
            size = Path(f"/proc/{each}/smaps_rollup").read_text()
            total += sum(map(int, re.findall(r"^Pss:\s+(\d+)", size, re.MULTILINE)))
    return total / 1024


def ask(client, command, arguments, options):
    if command == "sql":
        return client.post("api/sql", json=arguments)
    return client.get(f"api/{command}", params=arguments | options)


def load(client, pid, weights, calls, wanted, requests):
    times, outcomes, memory = defaultdict(list), Counter(), []

    def one(numbered):
        number, chosen = numbered
        start = time.perf_counter()
        response = ask(client, *calls[chosen])
        for kind in (calls[chosen][0], "all"):
            times[kind].append(time.perf_counter() - start)
        is_wrong = wanted and response.is_success and response.json()["rows"] != wanted[chosen]
        outcomes["wrong" if is_wrong else response.status_code] += 1
        if (number + 1) % (requests // 100) == 0:
            memory.append(round(megabytes(pid)))

    drawn = random.Random(0).choices(range(len(calls)), weights, k=requests)
    start = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as threads:
        list(threads.map(one, enumerate(drawn)))
    rate = requests / (time.perf_counter() - start)
    print(f"\n{rate:.1f} requests a second: {dict(outcomes)}; at most {max(memory)} MB")
    print(f"{'':12}{'requests':>9}{'p50 ms':>8}{'p95 ms':>8}")
    for kind, seconds in sorted(times.items()):
        cuts = statistics.quantiles(seconds, n=20) if len(seconds) > 1 else seconds * 19
        print(f"{kind:12}{len(seconds):9}{1000 * cuts[9]:8.0f}{1000 * cuts[18]:8.0f}")
    return rate


def lone_calls(client, corpus):
    request = partial(ask, client, "collocates", {"word": "voyage"}, {"top": 25})
    times = {
        "the request": call(request, 31),
        "the Python call": call(lambda: len(corpus.collocates("voyage", top=25)), 31),
        f"the request, after {REST_SECONDS} s of rest": statistics.median(
            after_a_rest(request) for _ in range(3)
        ),
    }
    compare("A lone call of collocates", times)


@contextmanager
def heavy_sql(client):
    """Meanwhile, further clients wait for SQL that does not end before the time limit."""
    with ExitStack() as connections:
        for _ in range(HEAVY_CLIENTS):
            connection = HTTPConnection(client.base_url.host, client.base_url.port)
            connections.callback(connection.close)
            body, headers = json.dumps({"query": HEAVY_SQL}), {"Content-Type": "application/json"}
            connection.request("POST", "/api/sql", body, headers)
        yield


def after_a_rest(work):
    time.sleep(REST_SECONDS)
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


@contextmanager
def serving(program, database):
    command = [*program, "serve", database, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://\S+", server.stderr.readline())[0]
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                time.sleep(3)  # for the workers to start
                yield client, server.pid
        finally:
            server.terminate()


parser = argparse.ArgumentParser()
parser.add_argument("folder")
parser.add_argument("--against")
parser.add_argument("--quick", action="store_true")
asked = parser.parse_args()
requests = 600 if asked.quick else 2000
describe_machine()
with tempfile.TemporaryDirectory() as scratch:
    process([*COLLDB, "load", database := Path(scratch, "this.duckdb"), asked.folder])
    with colldb.open(database) as corpus, serving(COLLDB, database) as (client, pid):
        weights, calls = zip(*questions(corpus), strict=True)
        wanted = [getattr(corpus, c)(*a.values(), **o).to_arrow().to_pylist() for c, a, o in calls]
        if not asked.quick:
            lone_calls(client, corpus)
        rate = load(client, pid, weights, calls, wanted, requests)
        with heavy_sql(client):
            print(f"\nBeside {HEAVY_CLIENTS} heavy SQL queries:")
            load(client, pid, weights, calls, wanted, 200)
    if asked.against:
        other = colldb_of(asked.against)
        process([*other, "load", database := Path(scratch, "other.duckdb"), asked.folder])
        with serving(other, database) as (client, pid):
            print(f"\n{asked.against}, whose answers are not checked:")
            other_rate = load(client, pid, weights, calls, None, requests)
            print(f"\nRatio of the rates: {rate / other_rate:.2f}")

"""A real `colldb serve` on loopback, for as long as a test needs it."""

import re
import subprocess
import time
from contextlib import contextmanager
from typing import NamedTuple

import httpx
from helpers import COLLDB


class Service(NamedTuple):
    url: str
    process: subprocess.Popen
    client: httpx.Client

    def get(self, command, **parameters):
        return self.client.get(f"api/{command}", params=parameters)

    def sql(self, query, **more):
        return self.client.post("api/sql", json={"query": query, **more})


@contextmanager
def serving(source, *flags, env=None):
    command = [*COLLDB, "serve", str(source), "--port", "0", *map(str, flags)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=env) as process:
        try:
            lines = (re.search(r"http://\S+:(\d+)/", line) for line in process.stderr)
            url = f"http://127.0.0.1:{next(filter(None, lines))[1]}/"
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                yield Service(url, process, client)
        finally:
            process.terminate()
            log = process.stderr.read()
        assert "Traceback" not in log, log


def body(response, status=200):
    assert response.status_code == status, response.text
    return response.json()


def refusal(response, status):
    return body(response, status)["error"]


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)

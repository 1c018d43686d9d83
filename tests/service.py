"""A real `colldb serve` on loopback, for as long as a test needs it."""

import re
import subprocess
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
            port = next(filter(None, (re.search(r"http://\S+:(\d+)/", s) for s in process.stderr)))[
                1
            ]
            url = f"http://127.0.0.1:{port}/"
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                yield Service(url, process, client)
        finally:
            process.terminate()
            log = process.stderr.read()
        assert "Traceback" not in log, log

"""The small inputs in cases/, each with its right values, through the command line.

A line of `run` that begins with ! must fail, with the next of the case's `exit_codes`.
"""

import json
import shlex
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import pytest
from helpers import DATA, EXAMPLES, ROOT, shared, write

pytestmark = pytest.mark.slow

CASES = [
    case
    for path in sorted((ROOT / "tests" / "cases").glob("*.toml"))
    for case in tomllib.loads(path.read_text("utf-8"))["case"]
]


def located(argument):
    if not argument.startswith("{shared}/"):
        return argument
    own = [path for folder in (DATA, EXAMPLES) if (path := folder / Path(argument).name).exists()]
    return str(own[0] if own else shared(argument.removeprefix("{shared}/")))


def matches(row, wanted, tolerance):
    def same(got, value):
        if isinstance(value, float):
            return got == pytest.approx(value, rel=1e-6, abs=tolerance)
        return got == (None if value == "NULL" else value)

    return all(key in row and same(row[key], value) for key, value in wanted.items())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, cli):
    for name, text in case.get("files", {}).items():
        write(name, text, case.get("saved_as", "utf-8"))
    for name, script in case.get("sqlite", {}).items():
        with closing(sqlite3.connect(name)) as connection:
            connection.executescript(script)
    codes = iter(case.get("exit_codes", []))
    for number, line in enumerate(case["run"], 1):
        arguments = [located(part) for part in shlex.split(line.lstrip("!"))]
        if line.startswith("!"):
            message = cli(arguments, code=next(codes)).err
            assert [part for part in case.get("error", []) if part not in message] == []
        elif number < len(case["run"]):
            cli(arguments)
        else:
            lines = cli([*arguments, "--format", "jsonl"]).out.split("\n")[:-1]
            rows = [json.loads(line, parse_constant=pytest.fail) for line in lines]
            tolerance = case.get("tolerance", 1e-5)
            assert len(rows) == case.get("count", len(rows))
            assert "first" not in case or matches(rows[0], case["first"], tolerance)
            for wanted in case.get("rows", []):
                assert any(matches(row, wanted, tolerance) for row in rows), wanted
            for unwanted in case.get("absent", []):
                assert not any(matches(row, unwanted, tolerance) for row in rows), unwanted

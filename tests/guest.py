"""A program that uses colldb, and fails if that changes its state. Run by test_process_state.py."""

import csv
import gc
import logging
import os
import signal
import sys
import warnings

# Some of these add warning filters or import hooks of their own, once.
import duckdb  # noqa: F401
import matplotlib.figure
import openpyxl  # noqa: F401
import pandas  # noqa: F401
import sqlalchemy  # noqa: F401


def state():
    loggers = [logging.getLogger(name) for name in ("", "colldb", "matplotlib.font_manager")]
    return {
        "csv": csv.field_size_limit(),
        "warnings": (id(warnings.filters), list(warnings.filters), warnings.showwarning),
        "logging": [(log.level, log.handlers[:], log.filters[:], log.disabled) for log in loggers],
        "rcParams": dict(dict.items(matplotlib.rcParams)),
        "environment": dict(os.environ),
        "signals": [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)],
        "imports": (sys.meta_path[:], sys.path[:]),
        "gc": (gc.isenabled(), gc.get_threshold()),
    }


def compare():
    changed.update(name for name, value in state().items() if value != before[name])


def at_each_call(frame, event, argument):
    """Look whenever colldb hands work to a library, which a `with` around that would affect."""
    caller = frame.f_back
    if caller and caller.f_globals.get("__name__", "").startswith("colldb."):
        place = caller.f_code, caller.f_lineno
        if place not in seen:
            seen.add(place)
            compare()


csv.field_size_limit(int(sys.argv[1]))
matplotlib.rcParams["savefig.bbox"] = "tight"
before, changed, seen = state(), set(), set()

import colldb  # noqa: E402

sys.settrace(at_each_call)
colldb.load("c.duckdb", ["long.csv", "plain.xlsx"])
with colldb.open("c.duckdb") as corpus:
    print(corpus.words()[0].freq)
    corpus.pairs().write("pairs.xlsx")
    corpus.plot("bars", "tea", output="tea.png")
    sys.settrace(None)
    corpus.plot("bars", "tea", output="tea.svg")  # sets two of rcParams, for that moment
compare()
assert len(seen) > 100
assert not changed, changed

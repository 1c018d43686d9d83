"""What regions cost: questions by turns beside the same by documents, and a plain load.

uv run benchmarks/regions.py BOOKS [--against CHECKOUT]

The books' words are dealt into turns of random lengths, which random speakers say. Half the speakers
make the one subcorpus, and half the books the other.
"""

import argparse
import csv
import random
import tempfile
from functools import partial
from pathlib import Path

from harness import COLLDB, Run, call, colldb_of, compare, describe_machine, in_turns, process

SPEAKERS = 1000
MEAN_TURN = 20  # words, so that 10 million make 500,000 turns
# For each corpus: a subcorpus of about half its text, and what to group by.
ASKED = {
    "books": ("md5(document) < '8'", "document"),
    "turns": ("md5(turn.speaker) < '8'", "turn.speaker"),
}


def write_talk(books: Path, target: Path) -> None:
    dice = random.Random(0)
    with target.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["talk", "speaker", "text"])
        for number, book in enumerate(sorted(books.rglob("*.txt"))):
            words, start = book.read_text("utf-8").split(), 0
            while start < len(words):
                end = start + dice.randrange(1, 2 * MEAN_TURN)
                rows.writerow([number, f"S{dice.randrange(SPEAKERS)}", " ".join(words[start:end])])
                start = end


def load_anew(program: list[str], database: Path, *given: object) -> Run:
    database.unlink(missing_ok=True)
    return process([*program, "load", database, *given])


def questions(words: list[str]) -> list[tuple[str, str, str, dict[str, str]]]:
    """A command, its word, an option, and that option's value for each corpus."""
    return [
        (command, word, option, {name: values[place] for name, values in ASKED.items()})
        for place, (command, option) in enumerate([("collocates", "subcorpus"), ("hits", "group")])
        for word in words
    ]


def as_processes(files: dict[str, Path], words: list[str], rounds: int) -> None:
    for command, word, option, values in questions(words):
        runs = {
            name: partial(process, [*COLLDB, command, file, word, f"--{option}", values[name]])
            for name, file in files.items()
        }
        compare(f"{command} {word} --{option}, as a process", in_turns(runs, rounds))


def on_open_corpora(files: dict[str, Path], words: list[str], rounds: int) -> None:
    import colldb  # late, as a child's peak memory starts from this process's

    with colldb.open(files["books"]) as books, colldb.open(files["turns"]) as turns:
        size = turns.sql(
            "SELECT count(*) AS turns, sum(length) AS tokens FROM regions WHERE kind = 'turn'"
        )[0]
        print(f"\n{size.tokens:,} tokens in {size.turns:,} turns")
        for command, word, option, values in questions(words):
            asks = {
                name: partial(getattr(corpus, command), word, top=25, **{option: values[name]})
                for name, corpus in (("books", books), ("turns", turns))
            }
            times = {name: partial(call, lambda a=ask: len(a()), 3) for name, ask in asks.items()}
            compare(f"{command} {word} --{option}, on an open corpus", in_turns(times, rounds))


parser = argparse.ArgumentParser()
parser.add_argument("books", type=Path)
parser.add_argument("--against", type=Path, help="another checkout, to load the books too")
parser.add_argument("--words", nargs="+", default=["voyage", "said"])
parser.add_argument("--rounds", type=int, default=5)
asked = parser.parse_args()

describe_machine()
with tempfile.TemporaryDirectory() as scratch:
    files = {name: Path(scratch, f"{name}.duckdb") for name in ASKED}
    own = colldb_of(Path(__file__).resolve().parent.parent)
    loads = {"this checkout": partial(load_anew, own, files["books"], asked.books)}
    if asked.against:
        other = colldb_of(asked.against), Path(scratch, "other.duckdb"), asked.books
        loads = {"the other checkout": partial(load_anew, *other)} | loads
    runs = in_turns(loads, asked.rounds if asked.against else 1)

    write_talk(asked.books, talk := Path(scratch, "talk.csv"))
    runs["as a table of turns"] = load_anew(own, files["turns"], talk, "--document-column", "talk")
    compare("Loading the books", runs)

    as_processes(files, asked.words, asked.rounds)
    on_open_corpora(files, asked.words, asked.rounds)

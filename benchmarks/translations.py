"""How often the first translation of `translate` is a dictionary's, beside plain Dice, and its speed.

uv run benchmarks/translations.py DICTIONARY MEMORY... [--large DATABASE] [--misses]

DICTIONARY is a table of English words and their French translations, with a tab and then spaces
between. Its words that are in ten or more units of a memory are looked up, if one of their
translations occurs there. --large is a parallel corpus of about a million units.
"""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

from harness import call, compare, describe_machine

import colldb

LEAST_UNITS = 10
TIMED_UNITS = 3000


def units_of(corpus: colldb.Corpus, lang: str) -> dict[str, set[str]]:
    rows = corpus.sql("SELECT document, list(word) FROM tokens GROUP BY document", lang=lang)
    return {document: set(words) for document, words in rows}


def accuracy(memory: Path, dictionary: dict[str, set[str]], shows_misses: bool) -> None:
    with colldb.open(memory) as corpus:
        english, french = units_of(corpus, "en"), units_of(corpus, "fr")
        holding = defaultdict(list)
        for unit in english.keys() & french.keys():
            for word in english[unit]:
                holding[word].append(french[unit])
        spread = Counter(word for unit in english.keys() & french.keys() for word in french[unit])
        words = [
            word
            for word, right in dictionary.items()
            if len(holding[word]) >= LEAST_UNITS and right & spread.keys()
        ]

        def by_dice(word: str) -> str:
            met = Counter(other for unit in holding[word] for other in unit)
            return max(sorted(met), key=lambda w: met[w] / (len(holding[word]) + spread[w]))

        start = time.perf_counter()
        rows = corpus.translate(words, to="fr", length=1, top=1)
        first = {row.word: row.translation for row in rows}
        seconds = time.perf_counter() - start
    print(f"\n{memory.name}: {len(words):,} words, in {seconds:.1f} s")
    for name, answer in {"translate": first.get, "plain Dice": by_dice}.items():
        right = sum(answer(word) in dictionary[word] for word in words)
        print(f"  {name:12}{right:6,}{right / len(words):8.1%}")
    if shows_misses:
        print(", ".join(f"{w}: {first.get(w)}" for w in words if first.get(w) not in dictionary[w]))


def timed(ask: Callable[..., colldb.Result], word: str) -> float:
    return call(lambda: list(ask(word, top=25)))


def speed(database: Path) -> None:
    with colldb.open(database) as corpus:
        nearest = f"SELECT word, docs FROM words ORDER BY abs(docs - {TIMED_UNITS}), word LIMIT 3"
        for word, units in corpus.sql(nearest):
            runs = {ask.__name__: timed(ask, word) for ask in (corpus.collocates, corpus.translate)}
            compare(f"{word}, in {units:,} units", runs)


parser = argparse.ArgumentParser()
parser.add_argument("dictionary", type=Path)
parser.add_argument("memories", type=Path, nargs="*")
parser.add_argument("--large", type=Path)
parser.add_argument("--misses", action="store_true")
asked = parser.parse_args()
describe_machine()
entries = (line.split("\t") for line in asked.dictionary.read_text("utf-8").splitlines()[1:])
dictionary = {word: set(translations.split()) for word, translations in entries}
for memory in asked.memories:
    accuracy(memory, dictionary, asked.misses)
if asked.large:
    speed(asked.large)

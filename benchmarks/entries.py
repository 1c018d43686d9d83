"""How many of the collocates that lexicographers list an entry finds, and how long it takes.

uv run benchmarks/entries.py BOOKS ENG_disambiguated_SyntagmaticLF_v1a.xlsx [FIRST LAST]

The list is CollFrEn's (Fisas and colleagues; github.com/TalnUPF/CollFrEn). The nouns are those from
FIRST to LAST, by their first letter: a to k, on which the method was tuned, unless told.
"""

import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import openpyxl
from harness import COLLDB, describe_machine, process

import colldb

TIMED = "SELECT word, freq FROM words WHERE word IN ('door', 'water', 'light', 'voice', 'woman')"


def listed(path: str, first: str, last: str) -> dict[str, set[str]]:
    """The nouns with eight collocates or more. Of a collocate of several words, the first counts."""
    header, *rows = openpyxl.load_workbook(path, read_only=True).active.iter_rows(values_only=True)
    gold = defaultdict(set)
    for row in (dict(zip(header, values, strict=False)) for values in rows):
        noun, value = str(row["KEYWORD"]).strip().lower(), str(row["VALUE"] or "").lower().split()
        if first <= noun[0] <= last and row["Keyw_pos"] == "N" and not row["fusion"] and value:
            gold[noun].add(value[0])
    return {noun: words for noun, words in gold.items() if len(words) >= 8 and noun.isalpha()}


def frequent(corpus: colldb.Corpus, gold: dict[str, set[str]]) -> dict[str, set[str]]:
    rows = corpus.words(rows=list(gold), layer="lemma", min_freq=300)
    return {row.word: gold[row.word] for row in rows}


def main(books: str, path: str, first: str = "a", last: str = "k") -> None:
    describe_machine()
    with tempfile.TemporaryDirectory() as scratch:
        plain, lemmas = Path(scratch, "plain.duckdb"), Path(scratch, "lemmas.duckdb")
        colldb.load(plain, books)
        colldb.load(lemmas, books, lang="en", tagger="simplemma")
        with colldb.open(plain) as corpus, colldb.open(lemmas) as lemmatised:
            for word, freq in corpus.sql(TIMED):
                run = process([*COLLDB, "entry", plain, word])
                print(
                    f"entry {word}, seen {freq:,} times: {run.seconds:.1f} s, "
                    f"{run.cpu_seconds:.1f} s of CPU, {run.megabytes:.0f} MB",
                    flush=True,
                )
            gold = frequent(lemmatised, listed(path, first, last))
            ways = {
                "collocates": lambda w: lemmatised.collocates(
                    w, layer="lemma", stopwords="en", top=40
                ),
                "entry, with no parser": lambda w: corpus.entry(w, parser="none"),
                "entry": lambda w: corpus.entry(w),
            }
            print(f"\n{len(gold)} nouns have {sum(map(len, gold.values()))} listed collocates")
            found = {}
            for name, ask in ways.items():
                found[name] = sum(len(gold[w] & {row.collocate for row in ask(w)}) for w in gold)
                ratio = found[name] / found["collocates"]
                print(f"{name:24}{found[name]:5}{ratio:6.2f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

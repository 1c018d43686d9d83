"""The quality of `senses`, how often it finds one sense or several, and its speed.

uv run benchmarks/senses.py SENSEVAL.zip BOOKS.duckdb DEMO.duckdb [--only senseval|counts|speed]

The zip is packages/corpora/senseval.zip of github.com/nltk/nltk_data. Its words `interest` and
`serve` are the test set, and are not read.
"""

import argparse
import csv
import random
import re
import tempfile
import zipfile
from collections import Counter
from math import log
from pathlib import Path

from harness import COLLDB, describe_machine, process

import colldb

FORMS = {"line": "line|lines", "hard": "hard|harder|hardest"}
ONE_SENSE = {
    "books": "tea coffee window river bread moon sofa husband snow forehead perhaps village",
    "demo": "tariff navy taxes railroad children treaty farmers inflation perhaps schools",
}
PSEUDO_WORDS = {
    "books": "wine|horse church|river letter|window money|smile cold|poor wrote|ate tea|sword "
    "ship|doctor bread|law garden|battle",
    "demo": "navy|schools tariff|children treaty|jobs farmers|nuclear debt|indians coal|crime",
}
SEVERAL_SENSES = {"books": "bank match light spring state train", "demo": "power right union line"}
# Nothing that decides the number of senses was tuned on these.
FURTHER = {
    "books": {
        "further, one sense": "carriage breakfast kitchen sword horse wine daughter hat garden "
        "candle doctor shoulder whispered slowly umbrella chimney soldier church afternoon tears "
        "ship money",
        "further pseudo-words": "horse|letter candle|soldier garden|money breakfast|sword "
        "hat|forest doctor|boat kitchen|army tears|road chair|sea dinner|mountain prayer|carriage "
        "dog|book smiled|climbed king|dress",
        "further, several": "box court fire board ball party post letters engagement watch rose "
        "bear saw left",
    },
    "demo": {
        "further, one sense": "army vessels soldiers cotton education budget silver president mail "
        "pensions wages",
        "further pseudo-words": "army|taxes cotton|judges silver|education mail|peace "
        "pensions|canal vessels|health",
        "further, several": "duties arms capital",
    },
}


def entropy(values: list) -> float:
    return -sum(n / len(values) * log(n / len(values)) for n in Counter(values).values())


def v_measure(gold: list, found: list) -> float:
    apart = entropy(gold) + entropy(found)
    return 2 * (apart - entropy(list(zip(gold, found, strict=True)))) / apart


def labelled(archive: Path, word: str) -> list[tuple[str, str]]:
    """Each line's sense and text."""
    text = zipfile.ZipFile(archive).read(f"senseval/{word}.pos").decode("latin-1")
    lines = re.findall(r'senseid="([^"]*)".*?<context>(.*?)</context>', text, re.S)
    return [(sense, " ".join(re.findall(r">([^<]*)</wf>", line))) for sense, line in lines]


def corpus_of(texts: list[str]) -> colldb.Corpus:
    """A document to each text."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "lines.csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([["text"], *([text] for text in texts)])
        return colldb.open(path)


def judge(archive: Path) -> None:
    for word, query in FORMS.items():
        lines = labelled(archive, word)
        corpus, scores = corpus_of([text for _, text in lines]), []
        for clusters, seed in ((6, 0), (6, 1), (6, 2), (None, 0)):
            rows = corpus.senses(query, lines=True, clusters=clusters, seed=seed, width=0)
            found = {int(row.document.rpartition("#")[2]): row.sense for row in rows}
            gold = [lines[number - 1][0] for number in found]
            score = v_measure(gold, list(found.values()))
            scores.append(f"{score:.3f} with {max(found.values())}")
        print(f"{word}: V-measure at seeds 0, 1, 2, and by default:", ", ".join(scores), flush=True)


def shuffled(corpus: colldb.Corpus, query: str) -> colldb.Corpus:
    """The query's lines, with their words dealt out anew."""
    lines = corpus.kwic(query, width=25, sample=1000)
    words = " ".join(f"{row.left_context} {row.right_context}" for row in lines).split()
    random.Random(0).shuffle(words)
    sides = [" ".join(words[at : at + 25]) for at in range(0, len(words), 25)]
    pairs = zip(sides[::2], sides[1::2], strict=False)
    return corpus_of([f"{left} xxx {right}" for left, right in pairs])


def purity(corpus: colldb.Corpus, query: str) -> float:
    met = Counter(
        (row.sense, row.match.lower()) for row in corpus.senses(query, lines=True, width=0)
    )
    most = {sense: freq for (sense, _), freq in reversed(met.most_common())}
    return sum(most.values()) / met.total()


def count(name: str, corpus: colldb.Corpus) -> None:
    kinds = {"one sense": ONE_SENSE, "pseudo-words": PSEUDO_WORDS, "several": SEVERAL_SENSES}
    listed = {kind: queries[name] for kind, queries in kinds.items()} | FURTHER[name]
    found = {
        kind: {query: len(corpus.senses(query)) for query in queries.split()}
        for kind, queries in listed.items()
    }
    found["shuffled"] = {
        query: len(shuffled(corpus, query).senses("xxx"))
        for query in PSEUDO_WORDS[name].split()[:5]
    }
    for kind, counts in found.items():
        several = sum(number > 1 for number in counts.values())
        print(f"{name}, {kind}: {several} of {len(counts)} are split", counts, flush=True)
    split = [q for counts in map(found.get, listed) for q in counts if "|" in q and counts[q] > 1]
    mean = sum(purity(corpus, query) for query in split) / len(split)
    print(f"{name}: in a split pseudo-word, {mean:.0%} of the lines are their sense's main word")


parser = argparse.ArgumentParser()
for argument in ("senseval", "books", "demo"):
    parser.add_argument(argument, type=Path)
parser.add_argument("--only", choices=("senseval", "counts", "speed"))
asked = parser.parse_args()
describe_machine()
if asked.only in (None, "senseval"):
    judge(asked.senseval)
if asked.only in (None, "counts"):
    for source in ("books", "demo"):
        count(source, colldb.open(getattr(asked, source)))
if asked.only in (None, "speed"):
    for query in ("state", "bank", "the"):
        run = process([*COLLDB, "senses", asked.books, query], 3)
        print(f"senses {query}: {run.seconds:.2f} s, {run.cpu_seconds:.2f} s of CPU")

"""The quality of `terms` on ACTER, and its speed beside YAKE.

uv run benchmarks/terms.py ACTER [--tagged FOLDER] [--no-yake]

ACTER is a copy of github.com/AylaRT/ACTER. Its domain htfl is the test set, and is not read. With
--tagged, the English texts are also tagged by spaCy, into databases that are kept in FOLDER.
"""

import argparse
import json
import sys
from pathlib import Path
from statistics import mean

from harness import COLLDB, Run, compare, describe_machine, process

import colldb

DOMAINS = ("corp", "equi", "wind")
YAKE = """
import json, pathlib, sys, yake
files = sorted(pathlib.Path(sys.argv[1]).glob("*.txt"))
text = "\\n".join(file.read_text("utf-8") for file in files)
finder = yake.KeywordExtractor(lan=sys.argv[2], n=3, top=int(sys.argv[3]), dedup_lim=1)
for term, _ in finder.extract_keywords(text):
    print(json.dumps({"term": term.lower()}))
"""


def gold_list(annotated: Path, domain: str, lang: str) -> set[str]:
    (file,) = annotated.rglob(f"{domain}_{lang}_terms_nes.tsv")
    return {line.split("\t")[0] for line in file.read_text("utf-8").splitlines()}


def precisions(run: Run, gold: set[str]) -> tuple[float, float]:
    """R-precision, and precision at 100."""
    found = [json.loads(line)["term"] for line in run.output.split("\n")[:-1]]
    return len(gold.intersection(found)) / len(gold), len(gold.intersection(found[:100])) / 100


def tagged(texts: Path, database: Path) -> Path:
    if not database.exists():
        database.parent.mkdir(parents=True, exist_ok=True)
        colldb.load(database, texts, lang="en", tagger="spacy:en_core_web_sm")
    return database


parser = argparse.ArgumentParser()
parser.add_argument("acter", type=Path)
parser.add_argument("--tagged", type=Path)
parser.add_argument("--no-yake", action="store_true")
asked = parser.parse_args()
describe_machine()
quality: dict[str, list[tuple[float, float]]] = {}
for lang in ("en", "fr"):
    for domain in DOMAINS:
        annotated = asked.acter / lang / domain / "annotated"
        texts, gold = annotated / "texts", gold_list(annotated, domain, lang)
        options = ["--lang", lang, "--top", len(gold), "--format", "jsonl"]
        runs = {"colldb, from plain text": process([*COLLDB, "terms", texts, *options])}
        if not asked.no_yake:
            runs["YAKE"] = process([sys.executable, "-c", YAKE, texts, lang, len(gold)])
        compare(f"The top {len(gold):,} terms of {lang} {domain}", runs)
        cpu = {name: run.cpu_seconds for name, run in runs.items()}
        compare("The same, in CPU time", cpu)
        if asked.tagged and lang == "en":
            database = tagged(texts, asked.tagged / f"en-{domain}-spacy.duckdb")
            runs["colldb, with spaCy's tags"] = process([*COLLDB, "terms", database, *options])
        for name, run in runs.items():
            quality.setdefault(f"{lang}: {name}", []).append(precisions(run, gold))

print(f"\n{'R-precision (precision at 100)':34}" + "".join(f"{d:>14}" for d in (*DOMAINS, "mean")))
for name, scores in quality.items():
    cells = [*scores, tuple(map(mean, zip(*scores, strict=True)))]
    print(f"{name:34}" + "".join(f"  {whole:.3f} ({top:.2f})" for whole, top in cells))

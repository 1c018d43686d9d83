"""Other tools, each used as its own documentation recommends: `peers.py NAME FOLDER`."""

import re
import sys
from pathlib import Path

WORD = re.compile(r"\w+(?:['’-]\w+)*")


def documents(folder: str):
    for path in sorted(Path(folder).rglob("*.txt")):
        yield WORD.findall(path.read_text("utf-8").lower())


def nltk(folder: str) -> None:
    from nltk.collocations import BigramCollocationFinder
    from nltk.metrics import BigramAssocMeasures

    finder = BigramCollocationFinder.from_documents(documents(folder))
    print(finder.nbest(BigramAssocMeasures.likelihood_ratio, 25))


def gensim(folder: str) -> None:
    """gensim has no log-likelihood, so it ranks by its own score."""
    from gensim.models.phrases import Phrases

    scores = Phrases(documents(folder), min_count=5, threshold=10).export_phrases()
    print(sorted(scores, key=scores.get, reverse=True)[:25])


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])

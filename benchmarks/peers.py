"""Other tools, each used as its own documentation recommends: `peers.py NAME FOLDER`."""

import os
import re
import sys
import tempfile
import time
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


def nltk_ngrams(folder: str) -> None:
    from nltk import FreqDist, everygrams

    counts = FreqDist()
    for words in documents(folder):
        counts.update(everygrams(words, 3, 5))
    print(counts.most_common(25))


def gensim(folder: str) -> None:
    """gensim has no log-likelihood, so it ranks by its own score."""
    from gensim.models.phrases import Phrases

    scores = Phrases(documents(folder), min_count=5, threshold=10).export_phrases()
    print(sorted(scores, key=scores.get, reverse=True)[:25])


def skip_gram(folder: str, target: str) -> None:
    """Trains from a tokenised file, which is gensim's fastest way. Prints the training's seconds:
    its processor time over the cores, which a busy machine does not lengthen."""
    from gensim.models import Word2Vec

    cores = os.cpu_count()
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        for words in documents(folder):
            file.writelines(
                " ".join(words[i : i + 5000]) + "\n" for i in range(0, len(words), 5000)
            )
        file.flush()
        start = time.process_time()
        model = Word2Vec(
            corpus_file=file.name,
            sg=1,
            vector_size=300,
            window=2,
            min_count=50,
            epochs=5,
            workers=cores,
        )
        print((time.process_time() - start) / cores)
    model.wv.save_word2vec_format(target)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])

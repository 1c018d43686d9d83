"""What docs/peers.md says of other tools, held against those tools and their published scores."""

import csv
import math
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from helpers import SPEECHES, shared
from nltk.collocations import BigramCollocationFinder
from nltk.metrics import BigramAssocMeasures as Nltk

import colldb

pytestmark = pytest.mark.slow

NAMES = ("1790-Washington-1.txt", "1800-Adams-1.txt", "1973-Nixon-1.txt")
LOG10_2 = math.log10(2)

QUANTEDA = """
if (!requireNamespace("quanteda", quietly = TRUE)) quit(status = 77)
paths <- commandArgs(trailingOnly = TRUE)
texts <- sapply(paths, function(p) paste(readLines(p, encoding = "UTF-8"), collapse = " "))
toks <- quanteda::tokens_tolower(quanteda::tokens(texts))
dir.create("tokens")
for (i in seq_along(paths))
  writeLines(paste(toks[[i]], collapse = " "), file.path("tokens", i), useBytes = TRUE)
save_fcm <- function(name, ...) {
  m <- quanteda::fcm(toks, context = "window", window = 5, tri = FALSE, ...)
  t <- as(m, "TsparseMatrix")
  rows <- paste(rownames(m)[t@i + 1], colnames(m)[t@j + 1], t@x, sep = "\\t")
  writeLines(rows, name, useBytes = TRUE)
}
save_fcm("unordered")
save_fcm("ordered", ordered = TRUE)
save_fcm("weighted", ordered = TRUE, count = "weighted", weights = 1 / (1:5))
"""


def by_pair(rows, value):
    return {(row.word, row.collocate): value(row) for row in rows}


def assert_close(found, expected):
    assert found.keys() == expected.keys()
    assert len(found) > 90
    assert not {
        pair: (value, expected[pair])
        for pair, value in found.items()
        if not math.isclose(value, expected[pair], rel_tol=1e-6, abs_tol=1e-6)
    }


@pytest.fixture(scope="module")
def speeches():
    """A corpus, and the same documents as lists of words, found without colldb."""
    paths = [SPEECHES / name for name in NAMES]
    documents = [re.findall("[a-z]+", path.read_text("utf-8").lower()) for path in paths]
    with colldb.open(paths, token_pattern="[A-Za-z]+") as corpus:
        yield corpus, documents


def nltk_finder(documents, window_size):
    """NLTK counts no pair with None, so a run of them keeps the documents apart."""
    words = [word for each in documents for word in (*each, *[None] * (window_size - 1))]
    return BigramCollocationFinder.from_words(words, window_size)


@pytest.mark.parametrize(
    ("measure", "theirs", "rescaled"),
    [
        ("pmi", Nltk.pmi, lambda row: row.pmi),
        ("ll", Nltk.likelihood_ratio, lambda row: abs(row.ll)),
        ("chi2", Nltk.chi_sq, lambda row: abs(row.chi2)),
        ("t_score", Nltk.student_t, lambda row: row.t_score),
        ("dice", Nltk.dice, lambda row: row.dice),
        ("jaccard", Nltk.jaccard, lambda row: row.jaccard),
        ("mi3", Nltk.mi_like, lambda row: 2**row.mi3 / row.n),
        ("f12", Nltk.raw_freq, lambda row: row.f12 / row.n),
    ],
)
def test_nltk_bigrams(speeches, measure, theirs, rescaled):
    corpus, documents = speeches
    finder = BigramCollocationFinder.from_documents(documents)
    rows = corpus.pairs(convention="tokens", by=measure)
    assert_close(by_pair(rows, rescaled), dict(finder.score_ngrams(theirs)))


def test_nltk_windows(speeches):
    corpus, documents = speeches
    finder = nltk_finder(documents, 5)
    pmi = dict(finder.score_ngrams(Nltk.pmi))
    rows = corpus.pairs(right=4, self_pairs=True, convention="tokens", by="pmi")
    assert by_pair(rows, lambda row: row.f12) == finder.ngram_fd
    assert_close(by_pair(rows, lambda row: row.pmi - math.log2(4)), pmi)
    rows = corpus.pairs(right=4, self_pairs=True, convention="cqpweb", by="pmi")
    assert_close(by_pair(rows, lambda row: row.pmi), pmi)
    rows = corpus.pairs(
        right=4, self_pairs=True, convention="tokens", by="g2=ll(f12 / 4, f1, f2, n)"
    )
    ll = dict(finder.score_ngrams(Nltk.likelihood_ratio))
    assert_close(by_pair(rows, lambda row: abs(row.g2)), ll)


def test_quanteda_fcm():
    if not (rscript := shutil.which("Rscript")):
        pytest.skip("needs Rscript, with quanteda, on PATH")
    Path("fcm.R").write_text(QUANTEDA)
    command = [rscript, "fcm.R", *(SPEECHES / name for name in NAMES)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode == 77:
        pytest.skip("needs quanteda, which the Rscript on PATH lacks")
    assert done.returncode == 0, done.stderr

    def fcm(name):
        cells = (line.split("\t") for line in Path(name).read_text("utf-8").splitlines())
        return {(word, collocate): float(count) for word, collocate, count in cells}

    with colldb.open("tokens", input_format="tokens", keep_punctuation=True) as corpus:
        rows = corpus.pairs(window=5, self_pairs=True)
        half = {pair: count for pair, count in fcm("unordered").items() if pair[0] <= pair[1]}
        assert by_pair(rows, lambda row: row.f12) == half
        cells = corpus.matrix(window=5)
        assert {(cell.word, cell.context): cell.value for cell in cells} == fcm("unordered")
        rows = corpus.pairs(right=5, self_pairs=True, distance_weighting=True)
        assert by_pair(rows, lambda row: row.f12) == fcm("ordered")
        assert_close(by_pair(rows, lambda row: row.weighted_f12), fcm("weighted"))


def test_scores_that_ucs_published():
    path = shared("reference/ucs-gold-100.ds")
    lines = [line for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]
    gold = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    scales = {
        "am.MI": ("pmi", LOG10_2),
        "am.MI3": ("mi3", LOG10_2),
        "am.local.MI": ("local_mi", LOG10_2),
        "am.odds.ratio.disc": ("log_odds", LOG10_2),
        "am.log.likelihood": ("ll", 1),
        "am.chi.squared": ("chi2", 1),
        "am.t.score": ("t_score", 1),
        "am.z.score": ("z_score", 1),
        "am.Dice": ("dice", 1),
        "am.Jaccard": ("jaccard", 1),
        "am.MS": ("min_sensitivity", 1),
        "am.Fisher.pv": ("fisher", 1),
    }
    with colldb.open(path, input_format="ucs") as counts:
        rows = list(counts.pairs(measures=[name for name, _ in scales.values()]))
    for theirs, (ours, scale) in scales.items():
        found = {(row.word, row.collocate): row[ours] * scale for row in rows}
        assert_close(found, {(row["l1"], row["l2"]): float(row[theirs]) for row in gold})

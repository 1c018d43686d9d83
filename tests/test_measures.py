import csv
import math

import brute
import pytest
from helpers import DATA, write
from hypothesis import given, settings
from hypothesis import strategies as st

import colldb


@pytest.fixture(scope="module")
def score(tmp_path_factory):
    with colldb.open(write(tmp_path_factory.mktemp("m") / "a.txt", "a b")) as corpus:
        yield lambda name, *counts: corpus.sql(f"SELECT {name}({', '.join(map(str, counts))})")[0][
            0
        ]


def published(name):
    with (DATA / name).open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            yield [int(row[key]) for key in ("f12", "f1", "f2", "n")], float(list(row.values())[-1])


def test_the_65_europarl_rows(score):
    # Baroni 2004, "Cercare collocazioni e altre parole associate". It prints MI in log10.
    mi = list(published("europarl-it-mi.tsv"))
    ll = [*published("europarl-it-ll.tsv"), *published("europarl-it-ll-under-10000.tsv")]
    assert len(mi) + len(ll) == 65
    for counts, printed in mi:
        assert score("pmi", *counts) * math.log10(2) == pytest.approx(printed, abs=0.01)
    for counts, printed in ll:
        assert score("ll", *counts) == pytest.approx(printed, abs=0.1)


def test_local_mi_grows_with_frequency(score):
    found = [round(score("local_mi", f, f, f, 100_000), 1) for f in (1, 2, 10, 100, 1000)]
    assert found == [16.6, 31.2, 132.9, 996.6, 6643.9]


@settings(max_examples=150)
@given(st.lists(st.integers(0, 20) | st.integers(0, 25 * 10**13), min_size=4, max_size=4))
def test_ll_is_exact_up_to_huge_counts(score, cells):
    counts = cells[0], cells[0] + cells[1], cells[0] + cells[2], sum(cells)
    wanted = brute.ll(*counts)
    assert score("ll", *counts) == (wanted and pytest.approx(wanted, rel=1e-6, abs=1e-6))


def test_a_score_with_no_meaning_is_null(score):
    assert [score(name, 0, 0, 0, 0) for name in ("pmi", "ppmi", "local_mi", "ll")] == [None] * 4
    assert score("ppmi", 0, 5, 5, 100) is None
    assert score("ll", 6, 5, 9, 100) is None


def test_ppmi_alpha_by_its_definition():
    words = ["a", "b", "a", "c", "a", "b", "d", "b", "a", "b", "c", "c", "a", "d"]
    wanted = brute.tables(brute.window_counts([words], 2, 2))
    raised = sum(f2**0.6 for f2 in {c: t[2] for (_, c), t in wanted.items()}.values())
    with colldb.open(write("a.txt", " ".join(words))) as corpus:
        rows = corpus.pairs(window=2, by="ppmi_alpha", alpha=0.6, self_pairs=True)
        assert {row[:2]: row.ppmi_alpha for row in rows} == pytest.approx(
            {
                k: max(0, math.log2(o / f1 / (f2**0.6 / raised)))
                for k, (o, f1, f2, _) in wanted.items()
            }
        )

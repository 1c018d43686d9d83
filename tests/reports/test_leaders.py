"""What leads on each side of a comparison, and in each bin."""

import pytest

import colldb

EARLY = "civil war. " * 9 + "naval war. " * 2 + "tea. " * 10 + "ale. " * 5
LATE = "civil war. " * 9 + "cold war. " * 5 + "coffee. " * 10 + "warm. Milk. warm milk. "


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("leaders")
    for year in range(1900, 1920):
        (folder / f"{year}.txt").write_text(f"{year} " + (EARLY if year < 1910 else LATE))
    years = "".join(f"{year}.txt,{year}\n" for year in range(1900, 1920))
    (table := folder / "years.csv").write_text(f"file,year\n{years}")
    with colldb.open(sorted(folder.glob("*.txt")), metadata=table) as opened:
        yield opened


def test_both_sides_alternate_and_share_one_test(corpus):
    asked = {"a": "year >= 1910", "min_freq": 30}
    rows = list(corpus.keywords(both_sides=True, top=4, **asked))
    assert [row.word for row in rows] == ["coffee", "tea", "cold", "ale"]
    assert [row.ll > 0 for row in rows] == [True, False, True, False]
    assert rows[0].p == corpus.keywords(**asked)[0].p


def test_both_sides_list_the_ngrams_that_a_lacks(corpus):
    rows = corpus.keywords(a="year >= 1910", length=2, both_sides=True, top=2)
    assert [row.ngram for row in rows] == ["cold war", "naval war"]


def test_a_bins_strongest_collocates_need_not_be_typical_of_it(corpus):
    rows = corpus.compare("war", across="year", bin=10, by="log_dice", left=1, right=0, top=2)
    assert [row.collocate for row in rows] == ["civil", "naval", "civil", "cold"]
    with pytest.raises(colldb.UsageError, match="across"):
        corpus.compare("war", a="year >= 1910", by="log_dice")


def test_the_frequency_of_a_phrase_keeps_within_its_bounds(corpus):
    assert corpus.words(query="warm milk", pooled=True)[0].freq == 20
    assert corpus.words(query="warm milk", pooled=True, within="phrase")[0].freq == 10

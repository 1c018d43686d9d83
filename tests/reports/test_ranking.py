import pytest
from helpers import SPEECHES, column, frequencies, tables, write

import colldb
from colldb.counting import cutoff
from colldb.reports import ranking
from colldb.text.stopwords import LANGUAGES, function_words

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def speeches():
    with colldb.open(sorted(SPEECHES.glob("19[0-1]*"))) as corpus:
        yield corpus


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"by": "local_mi", "stopwords": "en"},
        {"by": "f12", "window": 2},
        {"window": 3, "self_pairs": True, "min": "pmi=6"},
        {"left": 2, "max_word_freq": 3},
        {"min": {"pmi": 17.5}},
        {"min_freq": 900},
    ],
    ids=str,
)
def test_the_top_is_the_start_of_the_whole_ranking(speeches, options):
    whole = speeches.pairs(**options).to_arrow()
    assert len(whole) > 0
    for top in (1, 40):
        assert speeches.pairs(top=top, **options).to_arrow() == whole[:top]


@pytest.mark.parametrize("tokens_a_count", [40, 400, 4_000, 15_000])
@pytest.mark.parametrize(
    "options",
    [{}, {"min": "pmi=9"}, {"min_freq": 30}, {"within": "sentence"}, {"add_k": 0.5}],
    ids=str,
)
def test_leaving_out_rare_words_changes_no_top(speeches, options, tokens_a_count, monkeypatch):
    """The guess is far too high, somewhat too high, or right."""
    whole = speeches.pairs(**options).to_arrow()
    monkeypatch.setattr(cutoff, "TOKENS_A_COUNT", tokens_a_count)
    monkeypatch.setattr(ranking, "HIGH_COUNT", 2)
    assert sum(column(speeches.sql("FROM documents"), "tokens")) > 2 * tokens_a_count
    assert speeches.pairs(top=25, **options).to_arrow() == whole[:25]


def test_filters_choose_rows_and_change_no_score(speeches):
    stop = set(function_words("en"))
    wanted = [
        row
        for row in speeches.pairs(measures="pmi", min_freq=2)
        if row.f12 >= 3
        and row.pmi >= 8
        and not {row.word, row.collocate} & stop
        and all(10 <= freq <= 200 for freq in (row.word_freq, row.collocate_freq))
    ]
    found = speeches.pairs(
        min_freq=3, min_word_freq=10, max_word_freq=200, stopwords="en", min="pmi=8"
    )
    assert len(wanted) > 50
    assert list(found) == wanted


def test_word_filters_spare_the_word_that_was_asked_for(speeches):
    rows = speeches.collocates("the", stopwords="en", max_word_freq=50)
    assert len(rows) > 100
    assert max(column(rows, "collocate_freq")) == 50


def test_two_measures_rank_by_the_better_place(speeches):
    place = {
        name: {row[:2]: i for i, row in enumerate(speeches.pairs(by=name, min_freq=20), 1)}
        for name in ("ll", "pmi")
    }
    rows = list(speeches.pairs(by="ll,pmi", min_freq=20))
    assert [(r.ll_rank, r.pmi_rank) for r in rows] == [
        (place["ll"][r[:2]], place["pmi"][r[:2]]) for r in rows
    ]
    best = [min(row.ll_rank, row.pmi_rank) for row in rows]
    assert best == sorted(best)


def test_ties_go_by_count_then_by_code_point():
    with colldb.open(write("a.txt", "é z b a b a")) as corpus:
        assert [r[:2] for r in corpus.pairs(by="f12")] == [
            ("b", "a"),
            ("a", "b"),
            ("z", "b"),
            ("é", "z"),
        ]


def test_null_ranks_last():
    with colldb.open(write("a.txt", "ho ho ho ho ho a b")) as corpus:
        assert column(corpus.pairs(convention="tokens", right=2, self_pairs=True), "ll")[-1] is None


def test_hints_name_the_flag_that_helps(speeches):
    assert "stopwords='en'" in speeches.pairs(top=25).hints[0]
    assert "min_freq=3" in speeches.pairs(top=25, by="pmi").hints[0]
    assert speeches.pairs(top=25, stopwords="en").hints == []
    assert "government" in speeches.collocates("goverment").hints[0]


def test_built_in_stop_words_cover_elisions_and_no_content_word():
    assert {"en", "fr", "it", "de", "es"} <= set(LANGUAGES)
    text = "L’homme qu'il aime dell'Unione, the Computer, der Welt, el mundo"
    with colldb.open(write("a.txt", text)) as corpus:
        kept = frequencies(corpus, stopwords="en,fr,it,de,es", layer="form")
    assert set(kept) == {"homme", "aime", "Unione", "Computer", "Welt", "mundo"}


@pytest.mark.parametrize(
    "saved", ["of\nÉté", "\ufeffof\r\n\r\n e\u0301te\u0301 \r\n", "# mine\nof, été"]
)
def test_stop_lists_as_people_save_them(saved):
    with colldb.open(write("a.txt", "cup of été mine")) as corpus:
        assert set(frequencies(corpus, stopwords=write("stop.txt", saved))) == {"cup", "mine"}


def test_a_stored_count_can_be_replaced_and_read_under_another_convention():
    colldb.load("c.duckdb", write("a.txt", "a b c a b d"))
    with colldb.open("c.duckdb") as corpus:
        corpus.count("w", window=3)
        assert corpus.count("w", right=2) == 8
        fresh = corpus.pairs(right=2, convention="tokens")
        assert tables(corpus.pairs(counts="w", convention="tokens")) == tables(fresh)

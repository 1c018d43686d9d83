"""`translate`, its macro and `explain --to`. The texts are made up."""

import csv
import io

import duckdb
import pytest
from helpers import in_old_duckdb, write
from hypothesis import given, settings
from hypothesis import strategies as st

import colldb

COUNTS = ("translation", "f12", "word_freq", "translation_freq", "score")
POTATOES = [
    ("one potato", "une pomme de terre"),
    ("hot potato", "pomme de terre chaude"),
    ("potato soup", "soupe de pomme de terre"),
    ("red apple", "pomme rouge"),
    ("the earth", "la terre"),
    ("glass of milk", "verre de lait"),
]
# Each verb is rarer beside `wash` than the translation of its usual neighbour.
WASHING = [
    *[("wash the hands", "lavez les mains")] * 4,
    *[("wash the hands", "nettoyez les mains")] * 3,
    *[("wash the hands", "rincez les mains")] * 2,
    *[("dry the hands", "séchez les mains")] * 3,
    *[("the cats sleep", "les chats dorment")] * 12,
]


def table(units, header="en,fr", name="t.csv"):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(units)
    return write(name, f"{header}\n{text.getvalue()}")


def memory(units, langs="en,fr", more=""):
    return colldb.open(table(units, langs + more), text_column=langs)


def counts(rows):
    return [tuple(row[name] for name in COUNTS) for row in rows]


def listed(corpus, query, **options):
    return [row.translation for row in corpus.translate(query, **options)]


def holds(text, phrase):
    return f" {phrase} " in f" {text} "


def brute(units, query, translation):
    both = [(source, target) for source, target in units if source and target]
    f1 = sum(holds(source, query) for source, _ in both)
    f2 = sum(holds(target, translation) for _, target in both)
    f12 = sum(holds(source, query) and holds(target, translation) for source, target in both)
    return translation, f12, f1, f2, pytest.approx(2 * f12 / (f1 + f2))


def sides(words):
    return st.lists(st.sampled_from(words.split()), max_size=6).map(" ".join)


@pytest.mark.slow
@settings(max_examples=7, deadline=None)
@given(st.lists(st.tuples(sides("aa bb cc"), sides("ww xx yy zz")), max_size=25), st.integers(1, 4))
def test_the_counts_are_those_of_brute_force_and_of_the_macro(drawn, length):
    units = [("aa bb", "ww xx"), *filter(any, drawn)]
    corpus = memory(units)
    rows = list(corpus.translate(["aa", "bb", "aa bb"], length=length))
    assert counts(rows) == [brute(units, row.word, row.translation) for row in rows]
    for row in rows:
        assert len(row.translation.split()) <= length
        assert holds(row.example, row.word) and holds(row.aligned, row.translation)
        assert (row.example, row.aligned) in units
    own = [row for row in rows if row.word == "aa"]
    assert [row.score for row in own] == sorted((row.score for row in own), reverse=True)
    assert counts(own) == counts(corpus.translate("aa", length=length))
    assert counts(own) == counts(corpus.sql(f"FROM translations('aa', max_length := {length})"))


def test_a_translation_is_whole_and_its_parts_are_not_listed():
    corpus = memory(POTATOES)
    assert counts(corpus.translate("potato")) == [("pomme de terre", 3, 3, 3, 1)]
    assert listed(corpus, "potato", length=1) == ["pomme"]
    assert listed(corpus, "pomme de terre", lang="fr") == ["potato"]


def test_an_article_is_no_rival_for_a_part_of_a_translation():
    units = [
        *[("peel the potato", "épluchez la pomme de terre")] * 2,
        ("add the potato", "ajoutez la pomme de terre"),
        *[("a potato", "une patate")] * 2,
        ("peel the apple", "épluchez la pomme"),
        *[("add the milk", "ajoutez le lait")] * 3,
        ("an egg", "un œuf"),
    ]
    assert listed(memory(units), "potato") == ["la pomme de terre", "une patate"]


def test_companions_do_not_crowd_out_later_translations():
    verbs = ["lavez", "nettoyez", "rincez"]
    assert listed(memory(WASHING * 5), "wash") == verbs
    assert listed(memory(WASHING), "wash", length=1) == verbs


@pytest.mark.parametrize(
    ("first", "second", "whole"),
    [
        ("bonne fin de semaine", "fin de semaine calme", "fin de semaine"),
        ("la fin de semaine arrive", "vive la fin de semaine", "la fin de semaine"),
    ],
)
def test_of_two_with_equal_counts_the_longer_is_listed(first, second, whole):
    units = [("the good weekend", first), ("the quiet weekend", second), ("the tea", "le thé")]
    assert counts(memory(units).translate("weekend")) == [(whole, 2, 2, 2, 1)]


def test_a_word_that_is_known_from_other_units_does_not_lengthen_a_translation():
    units = [("the weekend", "la fin de semaine")] * 2 + [("the house", "la maison")] * 10
    assert listed(memory(units), "weekend") == ["fin de semaine"]


def test_one_long_unit_gives_a_translation_only_with_a_sign_for_it():
    source = " ".join(f"en{n}" for n in range(12))
    target = " ".join(f"fr{n}" for n in range(12))
    corpus = memory([(f"{source} pangolin", f"{target} pangolins"), ("tea", "thé")])
    assert listed(corpus, "pangolin", length=1) == ["pangolins"]
    assert "`kwic`" in corpus.translate("en3").hints[0]


def test_spelling_tells_apart_two_words_that_stand_together():
    corpus = memory([("lopinavir ritonavir", "lopinavir ritonavir")] * 3 + [("tea", "thé")])
    for word in ("lopinavir", "ritonavir"):
        assert listed(corpus, word, length=1) == [word]


def test_a_phrase_gets_a_word_for_each_of_its_own():
    units = [
        *[("a flu outbreak began", "une épidémie de grippe a commencé")] * 2,
        ("the flu outbreak ended", "l'épidémie de grippe a cessé"),
        *[("the outbreak began", "l'épidémie a commencé")] * 9,
        *[("the flu ended", "la grippe a cessé")] * 9,
    ]
    assert listed(memory(units * 5), "flu outbreak") == ["épidémie de grippe"]


@pytest.mark.slow
@pytest.mark.parametrize("pattern", ["ta {}", "{} ta"])
def test_no_article_dangles_in_a_language_without_a_stop_list(pattern):
    units = [(f"thing{n % 10}", pattern.format(f"hal{n % 10}")) for n in range(100)]
    assert listed(memory(units, "en,xx"), "thing3") == ["hal3"]


def test_a_sequence_does_not_run_into_the_next_unit():
    units = [("ice cream", "crème glacée"), ("cream", "crème"), ("iced", "glacée"), ("tea", "thé")]
    assert counts(memory(units).translate("ice cream")) == [("crème glacée", 1, 1, 1, 1)]


def test_only_the_units_of_the_subcorpus_that_have_both_sides_count():
    units = [("tea", "thé", 1), ("tea", "", 1), ("", "thé", 1), ("milk", "lait", 1)]
    corpus = memory([*units, ("tea", "thé", 2), ("brew", "thé", 2)], more=",year")
    assert counts(corpus.translate("tea")) == [("thé", 2, 2, 3, 0.8)]
    assert counts(corpus.translate("tea", subcorpus="year = 1")) == [("thé", 1, 1, 1, 1)]
    assert corpus.explain("tea", "thé", to="fr").section("counts")["n"] == 4


def test_any_query_and_a_top_for_each():
    corpus = memory(WASHING * 5)
    rows = corpus.translate(["wash", "dr*", '[word="cats|dogs"] []'], top=1)
    assert [row.translation for row in rows] == ["lavez", "séchez", "chats dorment"]
    assert listed(corpus, "wash", min_freq=3 * 5) == ["lavez", "nettoyez"]


def test_explain_shows_the_table_behind_a_row():
    explained = memory(WASHING).explain("wash", "les mains", to="fr")
    assert explained.section("observed") == {"O11": 9, "O12": 0, "O21": 3, "O22": 12}
    assert explained.section("measures")["dice"] == pytest.approx(18 / 21)
    assert "wash the hands → lavez les mains" in repr(explained)


@pytest.mark.slow
def test_an_empty_result_says_why():
    corpus = memory([*WASHING, ("zebra", "")])
    assert "not a word" in corpus.translate("qqq").hints[0]
    assert "has a translation into fr" in corpus.translate(["wash", "zebra"]).hints[0]
    assert "more than 4 units" in corpus.translate("wash", min_freq=5).hints[0]


def test_the_language_must_be_clear():
    with pytest.raises(colldb.UsageError, match="no translations"):
        colldb.open(write("a.txt", "tea")).translate("tea")
    with pytest.raises(colldb.UsageError, match=r"no translations.*drafts"):
        colldb.open(write("fr.po", '#, fuzzy\nmsgid "tea"\nmsgstr "thé"')).translate("tea")
    corpus = memory([("tea", "thé", "Tee")], "en,fr,de")
    assert listed(corpus, "thé", lang="fr", to="de", layer="form") == ["Tee"]
    for to, cause in {None: "fr, de", "en": "that is searched", "it": "no such language"}.items():
        with pytest.raises(colldb.UsageError, match=cause):
            corpus.translate("tea", to=to)
    with pytest.raises(colldb.UsageError, match="Leave out window"):
        corpus.explain("tea", "thé", to="fr", window=3)


@pytest.mark.slow
def test_the_macro_works_either_way_round_in_bare_duckdb():
    colldb.load("c.duckdb", table(POTATOES, "en,fr-FR"), text_column="en,fr-FR")
    colldb.load("c.duckdb", table([("tea", "Tee")], "en,de", "u.csv"), text_column="en,de")
    with duckdb.connect("c.duckdb", read_only=True) as bare:

        def first(arguments):
            return bare.execute(f"FROM translations({arguments})").fetchone()[1:5]

        assert first("'Potato', 'fr'") == ("pomme de terre", 3, 3, 3)
        assert first("'tea', 'de'") == ("tee", 1, 1, 1)
        refused = {"'tea'": "de, fr-FR", "'qqq', 'it'": "target", "'tea', 'de', 9": "max_length"}
        for arguments, cause in refused.items():
            with pytest.raises(duckdb.Error, match=cause):
                first(arguments)
        bare.execute("USE lang_fr_fr")
        assert first("'soupe', 'en'") == ("potato soup", 1, 1, 1)


@pytest.mark.slow
def test_the_macro_runs_in_the_oldest_duckdb():
    colldb.load("c.duckdb", table(POTATOES), text_column="en,fr")
    script = """
import duckdb
bare = duckdb.connect("c.duckdb", read_only=True)
print(bare.sql("SELECT translation FROM translations('potato')").fetchall())
print(bare.sql("USE lang_fr; SELECT translation FROM translations('lait', 'en')").fetchall())
"""
    first, second = in_old_duckdb(script).splitlines()
    assert "pomme de terre" in first and "milk" in second

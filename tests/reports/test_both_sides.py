"""`kwic` and `terms` on a translation memory."""

import io
from xml.etree import ElementTree

import duckdb
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from translate.storage.tbx import tbxfile

import colldb
from colldb.reports import kwic

UNITS = [
    ("Clean the heat pump.", "« Nettoyez la pompe à chaleur ! »"),
    ("A heat pump saves energy.", "Une pompe à chaleur économise l'énergie."),
    ("Your heat pump has a LED.", "Votre pompe à chaleur a une DEL < 3 & *plus*."),
    ("Replace this LED.", "Remplacez cette DEL."),
    ("Each LED is green.", "Chaque DEL est verte."),
    ("This heat pump is quiet.", "Cette thermopompe est silencieuse."),
    ("Never cover the heat pump.", None),
    ("It has a compressor.", "Elle a un compresseur."),
    ("Dehumidifier", "Déshumidificateur d'air"),
    (None, "Seulement en français."),
]


def table_of(units):
    sides = [pa.array(side, pa.string()) for side in zip(*units, strict=True)]
    return pa.table(sides, names=["en", "fr-FR"])


@pytest.fixture(scope="module")
def memory():
    return colldb.open(table_of(UNITS), text_column="en,fr-FR")


def aligned(result):
    return [row.aligned for row in result]


def written(result, kind):
    result.write(stream := io.BytesIO(), kind)
    return stream.getvalue().decode()


def test_the_other_side_is_whole_and_plain(memory):
    lines = memory.kwic("heat pump", to="fr", width=1, lengths=True)
    assert lines.columns[-2:] == ["length", "aligned"]
    assert aligned(lines) == [fr for en, fr in UNITS if "heat pump" in (en or "")]
    assert aligned(memory.kwic("français", lang="fr", to="en")) == [None]


def test_readers_see_the_likely_translation(memory):
    lines = memory.kwic("heat pump", to="fr")
    assert "Your [heat pump] has a LED.\n→ Votre [pompe à chaleur] a une" in repr(lines)
    assert "<mark>pompe à chaleur</mark> a une DEL &lt; 3" in written(lines, "html")
    assert r"**pompe à chaleur** a une DEL \< 3 \& \*plus\*" in written(lines, "markdown")
    assert "Votre pompe à chaleur a" in written(lines, "csv")
    assert aligned(memory.kwic("led", to="fr", mark="_"))[1] == "Remplacez cette _DEL_."
    chosen = memory.kwic("led", aligned="est vert*", mark="_")
    assert aligned(chosen) == ["Chaque DEL _est_ _verte_."]


def test_a_unit_with_no_other_side_is_not_translated_otherwise(memory):
    lines = memory.kwic("heat pump", not_aligned="pompe à chaleur")
    assert aligned(lines) == ["Cette thermopompe est silencieuse."]
    assert lines.caption.endswith(
        "1 of 5 hits, not aligned with pompe à chaleur in fr-FR; 1 with no fr-FR left out"
    )
    assert "none of their units has fr-FR" in memory.kwic("cover", not_aligned="la").hints[0]


def test_a_query_on_the_other_side_has_its_word_rules(memory):
    assert len(memory.kwic("heat", aligned="l'énergie")) == 1
    assert len(memory.kwic('"heat"', aligned='"la|Une" "pompe"', cql=True)) == 2
    assert len(memory.kwic("heat", aligned="pompe", not_aligned="del", near="clean")) == 1
    assert "Did you mean pompe" in memory.kwic("heat", not_aligned="pommpe").hints[0]


def test_a_corpus_with_no_translations_says_so():
    plain = colldb.open(texts=["strong tea"])
    for ask in (lambda: plain.kwic("tea", aligned="thé"), lambda: plain.terms(to="fr")):
        with pytest.raises(colldb.UsageError, match="has no translations"):
            ask()


def side(words):
    return st.lists(st.sampled_from(words), min_size=1, max_size=3).map(" ".join)


@pytest.mark.slow
@given(st.lists(st.tuples(side(["a", "b"]), st.none() | side(["x", "y"])), max_size=8))
@settings(max_examples=3)
def test_filters_and_pages_agree_with_a_plain_search(units):
    units = [*units, ("b a " * 64, "y " * 127 + "x."), ("a", "y " * 130 + "y")]  # at blocks' edges
    corpus = colldb.open(table_of(units), text_column="en,fr-FR")
    sides = [fr for en, fr in units for word in en.split() if word == "a"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kwic, "_FIRST_LINES", 3)
        assert aligned(corpus.kwic("a", to="fr")) == sides
    without = [fr for fr in sides if fr and "x" not in fr]
    assert aligned(corpus.kwic("a", not_aligned="x", top=1, page=len(without))) == without[-1:]
    drawn = corpus.kwic("a", aligned="x", sort="left", sample=999)
    assert sorted(aligned(drawn)) == sorted(fr for fr in sides if fr and "x" in fr)


def test_a_glossary_has_translations_with_examples_or_none(memory):
    rows = {row.term: row for row in memory.terms(to="fr")}
    assert (rows["heat pump"].translation, rows["led"].translation) == ("pompe à chaleur", "del")
    assert rows["compressor"].translation is None  # one sentence does not tell
    assert rows["dehumidifier"].translation == "déshumidificateur d'air"
    assert not len(memory.terms(to="fr", min_freq=99))
    for row in rows.values():
        assert (row.example, row.aligned) in UNITS
        assert row.translation is None or row.translation in row.aligned.lower()


@pytest.mark.slow
def test_a_rare_term_is_translated_by_its_words_and_a_compound_by_its_counts():
    units = [
        ("Buy a steel valve.", "Achetez vite une vanne en acier."),
        *[("It is a valve.", "C'est une vanne.")] * 11,
        *[("It is a steel.", "C'est un acier.")] * 11,
        *[("It is a heat pump.", "C'est une thermopompe.")] * 5,
        *[("It is here.", "C'est une thermopompe.")] * 5,
    ]
    corpus = colldb.open(table_of(units), text_column="en,fr-FR")
    found = {row.term: row.translation for row in corpus.terms(to="fr", min_freq=1)}
    assert (found["steel valve"], found["heat pump"]) == ("vanne en acier", "thermopompe")


def test_lemmas_gather_a_translations_forms():
    units = [
        ("We fed a stallion.", "Nous avons nourri un étalon."),
        ("Two stallions ran.", "Deux étalons couraient."),
        ("Stallions bite.", "Les étalons mordent."),
        ("She sang.", "Elle chantait."),
    ]
    corpus = colldb.open(table_of(units), text_column="en,fr-FR", tagger="simplemma")
    (row,) = corpus.terms(to="fr", min_freq=3, subcorpus="tokens > 1")
    assert row.translation == "étalons"
    assert "étalons" in row.aligned


def test_a_termbase_holds_both_languages(memory):
    glossary = memory.terms(to="fr")
    glossary.write("a.tbx")
    pairs = {unit.source: unit.target for unit in tbxfile.parsefile("a.tbx").units}
    assert (pairs["heat pump"], pairs["LED"]) == ("pompe à chaleur", "DEL")
    assert not pairs["compressor"]
    first = ElementTree.parse("a.tbx").findall("text/body/termEntry")[0]
    assert [(*part.attrib.values(), part.findtext("tig/descrip")) for part in first] == [
        ("en", glossary[0].example),
        ("fr-FR", glossary[0].aligned),
    ]


@pytest.mark.slow
def test_shown_sql_gives_both_sides():
    colldb.load("m.duckdb", table_of(UNITS), text_column="en,fr-FR")
    with colldb.open("m.duckdb") as corpus:
        results = [corpus.kwic("pompe", lang="fr", to="en"), corpus.terms(to="fr", top=3)]
        wanted = {result.sql: [pytest.approx(tuple(row)) for row in result] for result in results}
    for query, rows in wanted.items():
        with duckdb.connect("m.duckdb", read_only=True) as bare:
            assert bare.execute(query).fetchall() == rows

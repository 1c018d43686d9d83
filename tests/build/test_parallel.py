"""Each language of a parallel corpus must be what its text is when it is loaded alone."""

import duckdb
import pyarrow as pa
import pytest
from helpers import write
from hypothesis import given, settings
from hypothesis import strategies as st

import colldb
from colldb.store import definitions

UNITS = (
    "en,fr,client\n"
    'Ann\'s strong tea,"Le thé fort, dit-il",Acme\n'
    "only English tea,,Acme\n"
    ",du thé seul,Bolt\n"
    "hot milk,lait chaud,Bolt\n"
)
IDS = "SELECT document, document_id FROM {}.catalogue"


@pytest.fixture
def memory():
    colldb.load("c.duckdb", write("t.csv", UNITS), text_column="en,fr")
    return "c.duckdb"


def words(corpus, **options):
    return {row.word: row.freq for row in corpus.words(**options)}


side = st.lists(st.sampled_from(["tea", "l'eau", "dit-il", "Ann's", "no."]), max_size=3).map(
    " ".join
)


@pytest.mark.slow
@given(st.lists(st.tuples(side, side), max_size=6))
@settings(max_examples=4)
def test_a_language_is_as_its_text_alone(rows):
    rows = [("tea", "thé"), *rows]
    table = pa.table({"en": [en for en, _ in rows], "fr": [fr for _, fr in rows]})
    both = colldb.open(table, text_column="en,fr")
    for lang in ("en", "fr"):
        alone = colldb.open(texts=[text for text in table[lang].to_pylist() if text], lang=lang)
        assert list(both.pairs(lang=lang, window=2)) == list(alone.pairs(window=2))
        assert list(both.collocates("tea", lang=lang)) == list(alone.collocates("tea"))


def test_a_unit_has_one_id_and_name_in_all_its_languages(memory):
    colldb.load(memory, write("u.csv", "de,fr\nTee,\nMilch,lait\n"), text_column="de,fr")
    with duckdb.connect(memory, read_only=True) as client:
        en, fr, de = (
            dict(client.sql(IDS.format(s)).fetchall()) for s in ("main", "lang_fr", "lang_de")
        )
    assert en == {"t.csv#1": 1, "t.csv#2": 2, "t.csv#4": 4}
    assert fr == {"t.csv#1": 1, "t.csv#3": 3, "t.csv#4": 4, "u.csv#2": 6}
    assert de == {"u.csv#1": 5, "u.csv#2": 6}


def test_any_client_can_ask_in_either_language(memory):
    with colldb.open(memory, lang="fr") as corpus:
        shown, english = corpus.collocates("lait").sql, corpus.words(lang="en").sql
    with duckdb.connect(memory, read_only=True) as client:
        assert client.sql("SELECT max(n) FROM bigrams").fetchall() == [(6,)]
        assert client.sql("SELECT max(n) FROM lang_fr.bigrams").fetchall() == [(7,)]
        assert client.execute(shown).fetchall()[0][:2] == ("lait", "chaud")
        assert client.sql("SELECT collocate FROM collocates('lait')").fetchall() == [("chaud",)]
        assert client.execute(english).fetchall()[0][:2] == ("tea", 2)


def test_a_users_query_leaves_the_language_as_it_was(memory):
    with colldb.open(memory) as corpus:
        assert len(corpus.sql("USE lang_fr; FROM words")) == 9
        assert "milk" in words(corpus)
        assert "lait" in {row.word for row in corpus.sql("FROM words", lang="fr")}


@pytest.mark.slow
def test_a_change_reaches_every_language(memory):
    colldb.count(memory, "w2", window=2, lang="fr")
    colldb.load(memory, metadata=write("m.csv", "file,year\nt.csv,1999\n"))
    assert colldb.remove(memory, ["t.csv#3", "t.csv#4"]) == 2
    colldb.remove(memory, column="client")
    with colldb.open(memory, lang="fr-FR") as corpus:
        assert set(words(corpus, subcorpus="year = 1999")) == {"le", "thé", "fort", "dit", "il"}
        assert "lait" not in {row.word for row in corpus.pairs(counts="w2")}
        assert corpus.sql("FROM documents").columns == ["document", "tokens", "year"]
        assert "milk" not in words(corpus, lang="en")
    colldb.load(memory, write("t.csv", "en,fr\nwater,eau\n"), text_column="en,fr", replace=True)
    with colldb.open(memory) as corpus:
        assert (words(corpus), words(corpus, lang="fr")) == ({"water": 1}, {"eau": 1})


def test_units_and_plain_text_do_not_join(memory):
    with pytest.raises(colldb.DataError, match=r"a\.txt holds text in one language"):
        colldb.load(memory, write("a.txt", "green tea"))
    colldb.load("plain.duckdb", "a.txt")
    with pytest.raises(colldb.DataError, match=r"t\.csv holds translation units"):
        colldb.load("plain.duckdb", "t.csv", text_column="en,fr")
    with colldb.open(memory) as corpus:
        assert words(corpus)["tea"] == 2


def test_a_code_finds_its_language_where_that_leaves_no_doubt():
    table = pa.table({"en-GB": ["tea"], "fr-FR": ["thé"], "fr-CA": ["tisane"]})
    corpus = colldb.open(table, text_column="en-GB,fr-FR,fr-CA")
    assert words(corpus, lang="en") == {"tea": 1}
    assert words(corpus, lang="FR_ca") == {"tisane": 1}
    with pytest.raises(colldb.UsageError, match="fits fr-FR and fr-CA"):
        corpus.words(lang="fr")
    with pytest.raises(colldb.UsageError, match="It has en-GB, fr-FR, fr-CA"):
        corpus.words(lang="de")
    with pytest.raises(colldb.UsageError, match="It has en-GB, fr-FR"):
        colldb.open(table, text_column="en-GB,fr-FR", lang="de")


def test_each_language_has_its_own_lemmas():
    table = pa.table({"en": ["the horses were"], "fr": ["les chevaux étaient"]})
    corpus = colldb.open(table, text_column="en,fr", tagger="simplemma")
    assert set(words(corpus, layer="lemma")) == {"the", "horse", "be"}
    assert set(words(corpus, layer="lemma", lang="fr")) == {"le", "cheval", "être"}


def test_no_stored_sql_reads_the_source_language_by_name():
    found = {name for name, each in definitions.by_name().items() if "main." in each.sql}
    across = {"in_each_language", "other_language"}  # whose job is to look at all the languages
    assert {name.rpartition(".")[2] for name in found} <= across

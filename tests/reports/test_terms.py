"""`terms`: what is a candidate, how it is counted and ranked, and the ways to get the list."""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import SPEECHES, column, in_old_duckdb, write
from hypothesis import given, settings
from hypothesis import strategies as st
from service import serving
from translate.storage.tbx import tbxfile

import colldb

PUMPS = (
    "The heat pump warms the house. A heat pump needs a compressor. When the compressor fails, "
    "the heat pump stops. Many people have heat pumps."
)
NOUNS = ("rotor", "blade", "hub")
# A sentence with the term, one with its plural, and the term. A word is form/lemma/tag.
TAGGED = {
    "en": (
        "the/the/DET wild/wild/ADJ goose/goose/NOUN flies/fly/VERB",
        "the/the/DET wild/wild/ADJ geese/goose/NOUN sleep/sleep/VERB",
        "wild goose",
    ),
    "fr": (
        "la/le/DET pompe/pompe/NOUN à/à/ADP chaleur/chaleur/NOUN chauffe/chauffer/VERB",
        "les/le/DET pompes/pompe/NOUN à/à/ADP chaleur/chaleur/NOUN tournent/tourner/VERB",
        "pompe à chaleur",
    ),
    "it": (
        "la/il/DET pompa/pompa/NOUN di/di/ADP calore/calore/NOUN scalda/scaldare/VERB",
        "le/il/DET pompe/pompa/NOUN di/di/ADP calore/calore/NOUN girano/girare/VERB",
        "pompa di calore",
    ),
    "de": (
        "die/der/DET erneuerbare/erneuerbar/ADJ Energie/Energie/NOUN wächst/wachsen/VERB",
        "die/der/DET erneuerbaren/erneuerbar/ADJ Energien/Energie/NOUN helfen/helfen/VERB",
        "erneuerbare energie",
    ),
    "es": (
        "el/el/DET panel/panel/NOUN solar/solar/ADJ calienta/calentar/VERB",
        "los/el/DET paneles/panel/NOUN solares/solar/ADJ brillan/brillar/VERB",
        "panel solar",
    ),
}


def freqs(source, **options):
    with colldb.open(source) as corpus:
        return {row.term: row.freq for row in corpus.terms(**options)}


def conllu(sentences):
    def lines(sentence):
        for number, word in enumerate(sentence.split(), 1):
            yield "\t".join([str(number), *word.split("/"), *"______"]) + "\n"

    return write("a.conllu", "".join("".join(lines(s)) + "\n" for s in sentences))


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("terms") / "c.duckdb"
    texts = {"a": PUMPS, "b": 'The heat pump & <b> valve says "no". The news is new.'}
    colldb.load(path, texts=texts)
    return path


@pytest.fixture(scope="module")
def corpus(file):
    with colldb.open(file) as opened:
        yield opened


def test_plain_text(corpus):
    result = corpus.terms(lang="en")
    rows = {row.term: row for row in result}
    assert result.columns == ["term", "freq", "docs", "score", "example", "spelling"]
    assert next(iter(rows)) == "heat pump"
    assert (rows["heat pump"].freq, rows["heat pump"].docs) == (5, 2)
    assert not {"heat", "pump", "heat pumps", "the heat pump", "the"} & rows.keys()
    assert rows["news"].freq == rows["new"].freq == 1
    assert all(term in row.example.lower() for term, row in rows.items())
    assert column(result, "score") == sorted(column(result, "score"), reverse=True)


@pytest.mark.slow
@pytest.mark.parametrize("lang", TAGGED)
def test_noun_phrases_are_grouped_under_their_commonest_spelling(lang):
    singular, plural, term = TAGGED[lang]
    assert freqs(conllu([plural, singular, singular]), lang=lang) == {term: 3}


@pytest.mark.slow
@settings(max_examples=5)
@given(st.lists(st.lists(st.sampled_from(NOUNS), min_size=1, max_size=4), min_size=1, max_size=5))
def test_counts_and_fragments_by_brute_force(phrases):
    phrases = phrases * 2  # so that none is taken for chance
    uses = {}
    for number, words in enumerate(phrases):
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                uses.setdefault(" ".join(words[start:end]), []).append((number, start, end))

    def holds(longer, term):
        return longer != term and all(
            any(n == m and a <= start and end <= b for m, a, b in uses[longer])
            for n, start, end in uses[term]
        )

    wanted = {t: len(uses[t]) for t in uses if not any(holds(longer, t) for longer in uses)}
    text = " ".join(f"The {' '.join(words)}." for words in phrases)
    assert freqs(write("a.txt", text), lang="en") == wanted


@pytest.mark.slow
def test_the_assumed_language_is_stated(cli):
    write("a.txt", "Le chef de gare est dans la gare, et il ne voit pas le chef de gare.")
    assumed, told = cli("terms a.txt"), cli("terms a.txt --lang fr")
    assert "assumed to be fr" in assumed.err
    assert "assumed" not in told.err
    assert "chef de gare" in assumed.out
    assert "--reference" in cli("terms a.txt --lang eo", 2).err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lang", "text", "term"),
    [
        ("hr", "To je kompresor, a on je bio u tome.", "kompresor"),
        ("sr", "То је компресор, а он је био у томе.", "компресор"),
        ("no", "Det er en kompressor, og den er ikke her.", "kompressor"),
        ("tl", "Ito ang kompresor, at hindi ito para sa kanya.", "kompresor"),
    ],
)
def test_languages_that_wordfreq_has_under_other_codes(lang, text, term):
    listed = list(freqs(write("a.txt", text), lang=lang))
    assert listed[0] == term
    assert text.split()[1].lower() not in listed


@pytest.mark.slow
def test_a_language_with_no_stop_list_is_told_or_asked_for(caplog):
    assert "kompresszor" in freqs(write("a.txt", "Ez egy kompresszor, és nem is volt olyan jó."))
    assert "assumed to be hu" in caplog.text
    with pytest.raises(colldb.ColldbError, match="cannot be told"):
        freqs(write("b.txt", "Mae'r cywasgydd yn gweithio oherwydd bod ganddo ddigon o bŵer."))


@pytest.mark.slow
def test_a_reference_replaces_the_built_in_frequencies(monkeypatch):
    monkeypatch.setitem(sys.modules, "wordfreq", None)
    text = write("a.txt", "The rotor. The hub. The rotor. The hub.")
    for common, special in (("rotor", "hub"), ("hub", "rotor")):
        general = write("general.txt", f"The {common}. " * 9)
        assert list(freqs(text, lang="en", reference=str(general))) == [special, common]
    with pytest.raises(colldb.ColldbError, match="`terms` extra"):
        freqs(text, lang="en")


def test_filters_and_empty_results(corpus):
    def listed(**options):
        return {row.term: row.freq for row in corpus.terms(lang="en", **options)}

    assert listed(min_docs=2) == {"heat pump": 5}
    assert listed(subcorpus="document = 'a'", min_freq=3) == {"heat pump": 4}
    assert "compressor" not in listed(stopwords=["Compressor"])
    assert "min_freq" in " ".join(corpus.terms(lang="en", min_freq=9).hints)
    with colldb.open(write("a.txt", "The of 12, and a.")) as bare:
        assert "only function words" in " ".join(bare.terms(lang="en").hints)


@pytest.mark.slow
def test_real_text_has_its_terms_and_names_do_not_lead():
    with colldb.open(sorted(SPEECHES.glob("183[5-8]*"))) as speeches:
        top = column(speeches.terms(lang="en", top=50), "term")
    assert {"public money", "public lands"} <= set(top)
    assert not {"united states", "seminoles", "last session"} & set(top[:20])


def test_a_term_keeps_its_usual_spelling():
    text = (
        "Heat pumps cut CO2 emissions. The EU funds heat pumps, and the EU taxes CO2 emissions. "
        "NATO is here. Compressors fail. The mRNA is from the Wi-Fi Alliance, the Wi-Fi Alliance."
    )
    with colldb.open(write("a.txt", text)) as corpus:
        result = corpus.terms(lang="en")
        spellings = {row.term: row.spelling for row in result}
        result.write("a.tbx")
    wanted = {"heat pumps", "CO2 emissions", "EU", "NATO", "mRNA", "Wi-Fi Alliance"}
    assert wanted <= {unit.source for unit in tbxfile.parsefile("a.tbx").units}
    assert all(term == spelling.lower() for term, spelling in spellings.items())
    assert not [spelling for spelling in spellings.values() if spelling.startswith("Compr")]


def test_tbx(corpus):
    result = corpus.terms(lang="en")
    result.write("a.tbx")
    units = tbxfile.parsefile("a.tbx").units
    assert [unit.source for unit in units] == column(result, "spelling")
    # The way that OmegaT takes.
    root = ElementTree.parse("a.tbx").getroot()
    sections = root.findall("text/body/termEntry/langSet")
    assert root.tag == "martif"
    assert {tuple(section.attrib.values()) for section in sections} == {("en",)}
    assert [section.findtext("tig/descrip") for section in sections] == column(result, "example")
    corpus.terms(lang="en", select="term").write("b.tbx")
    assert '<langSet xml:lang="en">' in Path("b.tbx").read_text("utf-8")
    with pytest.raises(colldb.ColldbError, match="for the command `terms`"):
        corpus.words().write("c.tbx")


@pytest.mark.slow
def test_sql_gives_the_same_list(corpus):
    wanted = [list(row)[:4] for row in corpus.terms(lang="en", reference=corpus)]
    query = "WITH general AS (FROM words) FROM terminology('general', 'en')"
    assert [list(row) for row in corpus.sql(query)] == wanted
    shown = corpus.terms(lang="en", top=3)
    assert list(corpus.sql(shown.sql)) == list(shown)


@pytest.mark.slow
def test_sql_gives_the_same_list_in_duckdb_1_4(corpus, file):
    query = "FROM terminology('words', 'en')"
    script = (
        "import duckdb, json, sys; db = duckdb.connect(sys.argv[1], read_only=True);"
        "print(json.dumps(db.execute(sys.argv[2]).fetchall()))"
    )
    assert json.loads(in_old_duckdb(script, file, query)) == list(map(list, corpus.sql(query)))


@pytest.mark.slow
def test_the_service(corpus, file):
    with serving(file) as service:
        answer = service.get("terms", top=2).json()
        termbase = service.get("terms", lang="en", format="tbx")
    assert [row["term"] for row in answer["rows"]] == column(corpus.terms(top=2), "term")
    assert "assumed to be en" in " ".join(answer["notices"])
    assert "<term>heat pump</term>" in termbase.text

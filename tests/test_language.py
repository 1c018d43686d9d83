import pytest
from helpers import column, frequencies, small_batches, write

import colldb


def sentences(text, **options):
    with small_batches(9), colldb.open(write("a.txt", text), **options) as corpus:
        query = "SELECT string_agg(form, ' ' ORDER BY position) s FROM tokens"
        query += " GROUP BY sentence ORDER BY sentence"
        return " | ".join(column(corpus.sql(query), "s"))


@pytest.mark.parametrize(
    ("text", "options", "wanted"),
    [
        (
            "Dr. J. Watson left… So did I. U.S. law?\r\nYes\r\nno\r\n \r\nEnd",
            {},
            "Dr J Watson left | So did I | U.S. law | Yes no | End",
        ),
        ("एक। दो؟ три", {}, "एक | दो | три"),
        (
            "John’s dog's-ear isn't the U.S.'s IT'S",
            {"lang": "en"},
            "John 's dog's-ear isn't the U.S. 's IT 'S",
        ),
        (
            "A-t-il dit-elle, donne-le-moi l'Est-ce peut-être Rendez-vous",
            {"lang": "fr"},
            "A t il dit elle donne le moi l' Est ce peut-être Rendez-vous",
        ),
        ("ภาษาไทยง่าย", {"lang": "th"}, "ภาษา ไทย ง่าย"),
        ("私は猫です。don't", {"lang": "ja"}, "私 は 猫 です | don't"),
        (
            "#tea in New York. l'eau",
            {"token_pattern": r"(New York)|#?\w+"},
            "#tea in New York | l eau",
        ),
        (
            '"Mr. X, no!" (He left.) « Oui. » Fin...',
            {"keep_punctuation": True},
            '" Mr . X , no ! " | ( He left . ) | « Oui . » | Fin . . .',
        ),
        ("?!", {"keep_punctuation": True}, "? !"),
    ],
)
def test_words_and_sentences(text, options, wanted):
    if "token_pattern" in options:  # a token with a space needs a piece that holds it whole
        with colldb.open(texts=text, **options) as corpus:
            assert "new york" in frequencies(corpus)
    assert sentences(text, **options) == wanted


def test_a_query_is_normalised_as_the_corpus_was():
    for lang, text, asked in [
        ("fr", "cœur x", "CŒUR"),
        ("tr", "ılık x", "ILIK"),
        (None, "l'eau", "L’"),
    ]:
        with colldb.open(texts=text, lang=lang) as corpus:
            assert len(corpus.collocates(asked)) == 1
            assert len(corpus.sql(f"FROM collocates('{asked}')")) == 1


def test_unspaced_text_gets_a_warning(cli):
    write("a.txt", "我们喜欢北京。")
    assert "--lang zh" in cli("words a.txt").err
    assert cli("words a.txt --lang zh").err == ""


def test_simplemma():
    with colldb.open(texts="Les chevaux et le cheval", lang="fr", tagger="simplemma") as corpus:
        assert frequencies(corpus, layer="lemma") == {"le": 2, "cheval": 2, "et": 1}


def test_spacy():
    nlp = pytest.importorskip("en_core_web_sm", reason="spaCy's English model is missing").load()
    texts = ["She drank the strong\nteas.  He didn’t.\n\nThe end", "", "Cats sleep."]
    for corpus in (
        colldb.open(texts=texts, tagger="spacy:en_core_web_sm"),
        colldb.open(texts=nlp.pipe(texts)),
    ):
        assert column(corpus.sql("FROM documents"), "tokens") == [10, 0, 2]
        tokens = {t.form: t for t in corpus.sql("FROM tokens")}
        assert (tokens["drank"].lemma, tokens["teas"].pos, tokens["He"].sentence) == (
            "drink",
            "NOUN",
            2,
        )
        assert corpus.sql("SELECT heads[5] FROM blocks")[0] == (-3,)


def test_an_append_keeps_the_settings_and_refuses_others(cli):
    write("a.txt", "dit-il !")
    write("b.txt", "dit-elle !")
    cli("load c.duckdb a.txt --lang fr --keep-punctuation")
    assert "--lang fr" in cli("load c.duckdb b.txt --lang en", code=2).err
    assert "without --token-pattern" in cli("words c.duckdb --token-pattern x", code=2).err
    cli("load c.duckdb b.txt")
    with colldb.open("c.duckdb", lang="FR") as corpus:
        assert frequencies(corpus) == {"dit": 2, "-": 2, "!": 2, "il": 1, "elle": 1}

import sys

import pytest
from helpers import column, frequencies, small_batches, write
from streams import sentences

import colldb
from colldb.readers.piece import CLOSE
from colldb.text import tagging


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
        ("我们喜欢喝茶。ภาษาไทยง่าย", {}, "我们 喜欢 喝茶 | ภาษา ไทย ง่าย"),
        (
            "well-known茶-cup 3.5年 コーヒーを",
            {"lang": "en"},
            "well-known 茶 cup 3.5 年 コーヒー を",
        ),
        ("donʼt lʼeau мʼясо ʼteaʼ", {}, "don't l' eau м'ясо tea"),
        (
            "Leser:innen Autor*in jede:r Kund_innen Fazit:gut Ort:Innenstadt *in*",
            {"lang": "de"},
            "Leser:innen Autor*in jede:r Kund_innen Fazit gut Ort Innenstadt in",
        ),
        ("EU:s 3:e S:t tv:n 10:30 fråga:vad", {"lang": "sv"}, "EU:s 3:e S:t tv:n 10 30 fråga vad"),
        ("USA:ssa 5:ttä EU: se", {"lang": "fi"}, "USA:ssa 5:ttä EU se"),
        ("Leser:innen EU:s note:in RE:hi 3:1", {}, "Leser:innen EU:s note in RE hi 3 1"),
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
    with small_batches(9):
        assert sentences(text, **options) == wanted


@pytest.mark.slow
def test_a_query_is_normalised_as_the_corpus_was():
    for lang, text, asked in [
        ("fr", "cœur x", "CŒUR"),
        ("tr", "ılık x", "ILIK"),
        (None, "l'eau", "L’"),
    ]:
        with colldb.open(texts=text, lang=lang) as corpus:
            assert len(corpus.collocates(asked)) == 1
            assert len(corpus.sql(f"FROM collocates('{asked}')")) == 1


def test_a_query_is_cut_as_unspaced_text_is():
    with colldb.open(texts="Ann: 我们喜欢北京。") as corpus:
        assert len(corpus.kwic("喜欢北京")) == 1


@pytest.mark.slow
def test_only_a_lone_character_of_an_unspaced_script_needs_no_icu(monkeypatch):
    monkeypatch.setitem(sys.modules, "icu4py.breakers", None)
    with colldb.open(texts="green茶 tea") as corpus:
        assert frequencies(corpus) == {"green": 1, "茶": 1, "tea": 1}
    with pytest.raises(colldb.UsageError, match=r"我们喜欢.*`icu` extra"):
        colldb.open(texts="tea 我们喜欢")


@pytest.mark.parametrize("sentence", ["私は猫です。", "𠮷"])
def test_spacy_gets_no_more_than_its_japanese_tokeniser_takes(sentence):
    parts = [text.strip() for text, _ in tagging._paragraphs([sentence * 30_000, CLOSE])]
    assert "".join(parts) == sentence * 30_000
    assert all(len(part.encode()) < 49_149 and part.endswith(sentence) for part in parts)


def test_simplemma():
    with colldb.open(texts="Les chevaux et le cheval", lang="fr", tagger="simplemma") as corpus:
        assert frequencies(corpus, layer="lemma") == {"le": 2, "cheval": 2, "et": 1}


@pytest.mark.slow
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


@pytest.mark.slow
def test_an_append_keeps_the_settings_and_refuses_others(cli):
    write("a.txt", "dit-il !")
    write("b.txt", "dit-elle !")
    cli("load c.duckdb a.txt --lang fr --keep-punctuation")
    assert "--lang fr" in cli("load c.duckdb b.txt --lang en", code=2).err
    assert "without --token-pattern" in cli("words c.duckdb --token-pattern x", code=2).err
    cli("load c.duckdb b.txt")
    with colldb.open("c.duckdb", lang="FR") as corpus:
        assert frequencies(corpus) == {"dit": 2, "-": 2, "!": 2, "il": 1, "elle": 1}

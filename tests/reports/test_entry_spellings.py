"""An entry's lemmas and capitals, where a model or simplemma errs."""

import pytest

import colldb
from colldb.reports.entry.lemmas import Lemmatiser
from colldb.reports.entry.words import Word
from colldb.text.tagging import installed_models

TEXT = "think play sky tax prefer not cloth go good life " * 20 + "thinking playing skies noted"


@pytest.fixture(scope="module")
def database():
    with colldb.open(texts=[TEXT + " oeil yeux cœurs"]) as corpus:
        yield corpus._database


@pytest.mark.parametrize(
    "pair",
    "thinking:think playing:play skies:sky preferred:prefer gone:go noted:note clothed:clothe".split(),
)
def test_a_form_out_of_context_has_a_real_lemma(database, pair):
    form, lemma = pair.split(":")
    assert Lemmatiser(database, "en").lemma_of(form) == lemma


def test_all_of_a_lemma_s_forms_are_found(database):
    assert Lemmatiser(database, "en").forms_of("think") == {"think", "thinking"}
    assert Lemmatiser(database, "fr").forms_of("œil") == {"œil", "oeil", "yeux"}


@pytest.mark.parametrize(
    ("lang", "form", "pos", "guess", "lemma"),
    [
        ("en", "taxes", "NOUN", "taxis", "tax"),
        ("en", "species", "NOUN", "specie", "species"),
        ("en", "better", "ADJ", "well", "good"),
        ("en", "lives", "NOUN", "life", "life"),
        ("en", "felt", "VERB", "feel", "feel"),
        ("fr", "yeux", "NOUN", "oeil", "œil"),
        ("fr", "coexiste", "VERB", "coexister", "coexister"),
    ],
)
def test_a_model_s_guess_is_checked(database, lang, form, pos, guess, lemma):
    word = Word(form, guess, pos, 0, 0)
    Lemmatiser(database, lang).mend(word)
    assert word.lemma == lemma


def forms(text, word, **how):
    with colldb.open(texts=[f"{text} " * 3 + "It is so, and so it is. " * 20]) as corpus:
        return {(row.word, row.form) for row in corpus.entry(word, **how)}


def test_capitals_stay_only_where_they_are_usual():
    text = "Brave American workers won. We saw the American flag. AMERICAN FLAG."
    assert forms(text, "american", parser="none", lang="en") == {
        ("American", form)
        for form in ("brave American", "American workers", "American flag", "saw the American")
    }


def test_a_name_that_opens_its_sentence_is_no_collocate():
    text = "Gauvain smiled. Soldiers smiled. And then Gauvain smiled."
    assert forms(text, "smile", parser="none", lang="en") == {("smile", "soldiers smiled")}


def test_italian_prepositions_with_their_articles():
    found = forms("Siamo nella città.", "città", parser="none", lang="it")
    assert found == {("città", "nella città")}


@pytest.mark.skipif("en_core_web_sm" not in installed_models(), reason="needs spaCy's model")
@pytest.mark.slow
def test_a_parser_s_hyphens_do_not_cut_a_word():
    text = "They need close co-operation. She is a well-known writer."
    found = forms(text, ["co-operation", "writer"], lang="en")
    assert found >= {("co-operation", "close co-operation"), ("writer", "well-known writer")}

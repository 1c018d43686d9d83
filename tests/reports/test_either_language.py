"""Every command, on one language of a memory, must give what that text gives when it stands alone."""

import random

import duckdb
import pyarrow as pa
import pyarrow.csv
import pytest
from helpers import write

import colldb

WORDS = {
    "en": "the of tea strong milk hot Ann's cups drinks water".split(),
    "fr": "le de thé fort lait chaud dit-il tasses boit l'eau".split(),
}
draw = random.Random(0)
PICKS = [draw.choices(range(10), k=draw.randint(3, 9)) for _ in range(60)]
TEXTS = {lang: [" ".join(own[n] for n in pick) for pick in PICKS] for lang, own in WORDS.items()}
CLIENTS = {"client": ["Acme", "Bolt"] * 30}
ACME = "client = 'Acme'"

# Each is given a corpus, a word, one of its collocates, and the language as a keyword or not at all.
COMMANDS = {
    "words": lambda c, w, v, **lang: c.words(layer="lemma", **lang),
    "pairs": lambda c, w, v, **lang: c.pairs(window=2, subcorpus=ACME, **lang),
    "collocates": lambda c, w, v, **lang: c.collocates(w, **lang),
    "kwic": lambda c, w, v, **lang: c.kwic(w, near=v, sort="left", select="left_context", **lang),
    "hits": lambda c, w, v, **lang: c.hits(w, group="client", **lang),
    "ngrams": lambda c, w, v, **lang: c.ngrams(containing=w, min_freq=1, **lang),
    "sketch": lambda c, w, v, **lang: c.sketch(w, **lang),
    "entry": lambda c, w, v, **lang: c.entry(w, parser="none", **lang),
    "senses": lambda c, w, v, **lang: c.senses(w, **lang),
    "explain": lambda c, w, v, **lang: c.explain(w, v, **lang).head(20),
    "compare": lambda c, w, v, **lang: c.compare(w, a=ACME, significance=1, **lang),
    "keywords": lambda c, w, v, **lang: c.keywords(a=ACME, significance=1, **lang),
    "terms": lambda c, w, v, **lang: c.terms(**lang),
    "evaluate": lambda c, w, v, **lang: c.evaluate([(w, v)], **lang),
    "matrix": lambda c, w, v, **lang: c.matrix(**lang),
    "similar": lambda c, w, v, **lang: c.similar(w, **lang),
    "vectors": lambda c, w, v, **lang: c.vectors(dimensions=2, **lang),
    "complete": lambda c, w, v, **lang: c.complete("t", **lang),
    "documents": lambda c, w, v, **lang: c.documents(select="tokens,client", **lang),
    "sql": lambda c, w, v, **lang: c.sql("FROM bigrams ORDER BY word, collocate", **lang),
}


def load_memory():
    pyarrow.csv.write_csv(pa.table(TEXTS | CLIENTS), "t.csv")
    colldb.load("m.duckdb", "t.csv", text_column="en,fr", tagger="simplemma")


def answer(result):
    return [tuple(row) for row in result], result.hints


def check_commands(memory, lang, names, /, **asked):
    text = pa.table({"text": TEXTS[lang]} | CLIENTS)
    alone = colldb.open(text, text_column="text", lang=lang, tagger="simplemma")
    results = {name: COMMANDS[name](memory, *WORDS[lang][2:4], **asked) for name in names}
    for name, result in results.items():
        assert len(result), name
        assert answer(result) == answer(COMMANDS[name](alone, *WORDS[lang][2:4])), name
    return results


def test_a_temporary_memory_is_read_in_one_language():
    memory = colldb.open(pa.table(TEXTS | CLIENTS), text_column="en,fr", tagger="simplemma")
    check_commands(memory, "fr", ["words", "pairs", "kwic", "sql"], lang="fr")
    check_commands(memory, "en", ["words", "collocates", "hits"])


@pytest.mark.slow
def test_every_command_reads_the_language_that_is_asked_for():
    load_memory()
    with colldb.open("m.duckdb") as memory:
        results = check_commands(memory, "fr", COMMANDS, lang="fr")
        del results["explain"]  # its SQL gives the pair's row
        shown = {
            r.sql: [pytest.approx(tuple(row)) for row in r] for r in results.values() if r.has_sql
        }
    for query, rows in shown.items():
        with duckdb.connect("m.duckdb", read_only=True) as bare:
            assert bare.execute(query).fetchall() == rows


@pytest.mark.slow
def test_a_reference_is_read_in_the_same_language():
    load_memory()
    pairs = (
        '<tuv xml:lang="en"><seg>cat</seg></tuv><tuv xml:lang="fr"><seg>un chat noir</seg></tuv>'
    )
    write("r.tmx", f'<tmx version="1.4"><header srclang="en"/><body><tu>{pairs}</tu></body></tmx>')
    colldb.load("r.duckdb", "r.tmx")
    with colldb.open("m.duckdb") as memory, colldb.open("r.duckdb") as opened:
        for reference in ("r.tmx", "r.duckdb", opened):
            assert "(3 tokens)" in memory.keywords(reference=reference, lang="fr").caption
        assert "(1 token)" in memory.compare("tea", reference=opened).caption


@pytest.mark.slow
def test_what_is_stored_belongs_to_its_language():
    load_memory()
    merged = colldb.merge("m.duckdb", "joined", lang="fr", top=1, min_freq=2)
    assert [row.unit for row in merged] == ["l' eau"]
    colldb.count("m.duckdb", "near", layer="joined", lang="fr")
    with pytest.raises(colldb.UsageError, match="count DB near --drop --lang fr"):
        colldb.merge("m.duckdb", "joined", drop=True, lang="fr")
    with colldb.open("m.duckdb") as memory:
        with pytest.raises(colldb.UsageError, match="vectors DB --store --lang fr"):
            memory.similar("thé", dense=True, lang="fr")
        memory.vectors(store=True, dimensions=2, lang="fr")
        assert "lait" in {row.word for row in memory.similar("thé", dense=True, lang="fr")}
        with pytest.raises(colldb.UsageError, match=r"vectors DB --store$"):
            memory.similar("tea", dense=True)
        assert "thé" in {row.word for row in memory.pairs(counts="near", lang="fr")}
        with pytest.raises(colldb.UsageError, match="no layer"):
            memory.words(layer="joined")


def test_hints_and_stop_lists_know_the_languages():
    memory = colldb.open(
        pa.table({"en-GB": ["the tea"], "fr-FR": ["le thé"]}), text_column="en-GB,fr-FR"
    )
    assert [row.word for row in memory.words(lang="fr", stopwords="fr-FR")] == ["thé"]
    assert "'thé' is a word of fr-FR, and not of en-GB" in memory.kwic("thé").hints[0]

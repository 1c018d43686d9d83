"""What format 2 stores of annotated text: attributes, contractions and positions."""

import pytest
from helpers import check_index, column, frequencies, write

import colldb
from colldb.store import index
from colldb.text import tokeniser

FRENCH = """\
1 Le le DET D Definite=Def 2 det _ _
2 Tour Tour PROPN _ _ 0 root _ _
3-4 du _ _ _ _ _ _ _ _
3 de de ADP P _ 5 case _ _
4 le le DET D Definite=Def 5 det _ _
5 Monde _ NOUN N _ 2 nmod _ SpaceAfter=No
6 . . PUNCT . _ 2 punct _ _

""".replace(" ", "\t")
ENGLISH = """\
1-2 Don't _ _ _ _ _ _ _ _
1 Do do AUX _ _ _ _ _ _
2 n't not PART _ _ _ _ _ _
3-4 boys' _ _ _ _ _ _ _ _
3 boys boy NOUN _ _ _ _ _ _
4 ' 's PART _ _ _ _ _ _

""".replace(" ", "\t")


@pytest.fixture(scope="module")
def french(tmp_path_factory):
    with colldb.open(write(tmp_path_factory.mktemp("french") / "a.conllu", FRENCH)) as corpus:
        yield corpus


def setting(corpus, name):
    return dict(corpus.sql("FROM settings")).get(name)


def test_the_view_has_each_annotation(french):
    rows = french.sql(
        "SELECT cased_lemma, upos, xpos, tag, feats, deprel, head FROM tokens ORDER BY position"
    )
    assert [tuple(row) for row in rows] == [
        ("le", "DET", "D", "D", "Definite=Def", "det", 2),
        ("Tour", "PROPN", None, "PROPN", None, "root", None),
        ("de", "ADP", "P", "P", None, "case", 5),
        ("le", "DET", "D", "D", "Definite=Def", "det", 5),
        (None, "NOUN", "N", "N", None, "nmod", 2),
    ]
    assert not french.sql("FROM labels ANTI JOIN terms ON label = term")
    assert setting(french, "given_tokens") == "true"


@pytest.mark.parametrize(
    ("layer", "counts"),
    [
        ("cased_lemma", {"le": 2, "Tour": 1, "de": 1, "Monde": 1}),
        ("pos", {"DET": 2, "PROPN": 1, "ADP": 1, "NOUN": 1}),
        ("xpos", {"D": 2, "_": 1, "P": 1, "N": 1}),
        ("tag", {"D": 2, "PROPN": 1, "P": 1, "N": 1}),
        ("feats", {"_": 3, "Definite=Def": 2}),
        ("deprel", {"det": 2, "root": 1, "case": 1, "nmod": 1}),
    ],
)
def test_an_attribute_is_a_layer(french, layer, counts):
    assert frequencies(french, layer=layer) == counts
    value, freq = next(iter(counts.items()))
    assert len(french.kwic(value, layer=layer)) == freq
    assert len(french.sql(f"FROM kwic('{value}', layer := '{layer}')")) == freq
    stored = french.sql(f"FROM collocates('{value}', layer := '{layer}')")
    assert {row.word_freq for row in stored} == {freq}


@pytest.mark.slow
def test_a_missing_attribute_names_the_load_option():
    with colldb.open(texts=["strong tea"]) as corpus:
        assert setting(corpus, "given_tokens") is None
        for layer in ("cased_lemma", "pos", "tag", "feats", "deprel"):
            with pytest.raises(colldb.UsageError, match="tagger="):
                corpus.words(layer=layer)
        with pytest.raises(colldb.UsageError, match="no layer named xpos"):
            corpus.sql("FROM pairs(layer := 'xpos')").to_arrow()


@pytest.mark.slow
def test_further_columns_come_and_go_with_their_documents():
    write("a.vrt", "Teas\tx\tFood\tobj\t2\tq\nand\tx\t_\tcc\t1\tr\n")
    colldb.load("c.duckdb", write("b.txt", "milk"))
    colldb.load("c.duckdb", "a.vrt", vrt_columns='word,-,Sem,deprel,head,a"{b}')
    colldb.count("c.duckdb", "kinds", layer="sem")
    colldb.merge("c.duckdb", "both", layer="sem", expressions=[["Food", "_"]])
    with colldb.open("c.duckdb") as corpus:
        rows = corpus.sql("FROM tokens ORDER BY document, position")
        assert rows.columns[-4:] == ["deprel", "head", "sem", 'a"{b}']
        assert [tuple(row)[-4:-1] for row in rows] == [
            ("obj", None, "Food"),
            ("cc", None, None),
            (None, None, None),
        ]
        assert frequencies(corpus, layer="sem") == {"_": 2, "Food": 1}
    colldb.remove("c.duckdb", "a.vrt")
    with colldb.open("c.duckdb") as corpus:
        assert corpus.sql("FROM tokens").columns[-1] == "head"
        assert setting(corpus, "attributes") is None


@pytest.mark.slow
def test_tei_gives_features():
    body = '<w lemma="Tee" pos="NN" msd="Pl">Tees</w> <w>da</w>'
    with colldb.open(write("a.xml", f"<TEI><text><body>{body}</body></text></TEI>")) as corpus:
        rows = corpus.sql("SELECT cased_lemma, tag, feats FROM tokens ORDER BY position")
        assert [tuple(row) for row in rows] == [("Tee", "NN", "Pl"), (None, None, None)]


@pytest.mark.slow
def test_a_merged_layer_hides_the_attribute_of_its_name():
    with colldb.open(write("a.conllu", FRENCH)) as corpus:
        corpus.merge("pos", expressions=["le tour"])
        assert frequencies(corpus, layer="pos")["le tour"] == 1
        assert column(corpus.sql("FROM kwic('le tour', layer := 'pos')"), "match") == ["Le Tour"]
        with pytest.raises(colldb.UsageError, match="another name"):
            corpus.merge("tag", layer="tag")


@pytest.mark.parametrize(
    ("query", "width", "line"),
    [
        ("de", 8, (3, "Le Tour", "du", "Monde.")),
        ("le monde", 1, (4, "Tour", "du Monde", ".")),
        ("tour de", 0, (2, "", "Tour du", "")),
        ("monde", 1, (5, "du", "Monde", ".")),
        ("tour", 1, (2, "Le", "Tour", "du")),
    ],
)
def test_a_contraction_is_quoted_as_written(french, query, width, line):
    assert [tuple(row)[1:5] for row in french.kwic(query, width=width)] == [line]


def test_a_mark_goes_around_a_whole_contraction(french):
    span = "SELECT 1 AS line, 1 AS document_id, 130 AS opening, 130 AS closing, [132] AS near"
    span += ", NULL::BIGINT AS sentence_first, NULL::BIGINT AS sentence_last"
    rows = french.sql(f"WITH s AS ({span}) FROM _internal.span_texts('s', 5, mark := '*')")
    assert column(rows, "whole") == ["Le Tour *du* Monde."]


@pytest.mark.slow
def test_a_contraction_needs_all_its_tokens():
    written = "SELECT term FROM contractions JOIN terms ON term_id = form_id ORDER BY address"
    with colldb.open(write("a.conllu", ENGLISH)) as corpus:
        assert column(corpus.sql(written), "term") == ["Don't"]
    with colldb.open("a.conllu", keep_punctuation=True) as corpus:
        assert column(corpus.sql(written), "term") == ["Don't", "boys'"]


@pytest.mark.slow
def test_all_holds_across_blocks_batches_and_runs(monkeypatch):
    monkeypatch.setattr(index, "RUN_BLOCKS", 8)
    monkeypatch.setattr(tokeniser, "BATCH_TOKENS", 1)
    monkeypatch.setattr("colldb.readers.piece.PIECE_TOKENS", 70)
    colldb.load("c.duckdb", [write(f"{name}.conllu", FRENCH * 270) for name in "abc"])
    colldb.merge("c.duckdb", "units", expressions=["le tour"])
    colldb.remove("c.duckdb", "b.conllu")
    with colldb.open("c.duckdb") as corpus:
        check_index(corpus)
        assert corpus.sql("SELECT max(len(offsets)) FROM positions")[0][0] == 256
        lines = corpus.kwic("le monde", width=2)
        assert len(lines) == 540
        assert {(row.left_context[-7:], row.match) for row in lines} == {("Le Tour", "du Monde")}
        assert frequencies(corpus, layer="feats") == {"_": 1620, "Definite=Def": 1080}

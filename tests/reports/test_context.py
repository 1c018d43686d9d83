"""`context`, `kwic --lengths` and `words --pooled`, against the text that was loaded."""

from itertools import pairwise

import pytest
import regional
from hypothesis import given, settings
from hypothesis import strategies as st

import colldb

# They end before, at and after the edge of a block.
SIZES = {"long": 300, "full": 128, "one": 1, "it's": 129}
WORDS = {name: [f"W{size}x{n}" for n in range(1, size + 1)] for name, size in SIZES.items()}
TREEBANK = """\
1	Il	il	PRON	P	Person=3	2	nsubj	_	_
2	parle	parler	VERB	V	_	0	root	_	_
3-4	du	_	_	_	_	_	_	_	_
3	de	de	ADP	_	_	5	case	_	_
4	le	le	DET	D	_	5	det	_	_
5	Rhin	Rhin	PROPN	N	_	2	obl	_	_

1	Bon	bon	ADJ	A	_	0	root	_	_

"""


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("context")
    for name, words in WORDS.items():
        (folder / f"{name}.txt").write_text(" ".join(words))
    rows = [f"{name}.txt,{size},m" for name, size in SIZES.items()]
    (folder / "about.csv").write_text("\n".join(["file,year,match", *rows]))
    files = sorted(folder.glob("*.txt"))
    colldb.load(folder / "c.duckdb", files, input_format="tokens", metadata=folder / "about.csv")
    with colldb.open(folder / "c.duckdb") as opened:
        yield opened


@pytest.mark.slow
@settings(max_examples=10)
@given(st.sampled_from(list(SIZES)), st.integers(0, 140), st.data())
def test_a_passage_is_a_slice_of_its_document(corpus, name, width, data):
    words = WORDS[name]
    start = data.draw(st.integers(0, len(words) - 1))
    stop = data.draw(st.integers(start + 1, min(start + 4, len(words))))
    (line,) = corpus.kwic(" ".join(words[start:stop]), lengths=True)
    assert (line.position, line.length) == (start + 1, stop - start)

    place = {"position": line.position, "length": line.length, "width": width}
    (row,) = corpus.context(line.document, **place)
    before, after = words[max(0, start - width) : start], words[stop : stop + width]
    assert row.left_context.split() == before
    assert row.match.split() == words[start:stop]
    assert row.right_context.split() == after
    assert (row.tokens, row.year, row.match_2) == (len(words), len(words), "m")
    tokens = corpus.context(line.document, **place, annotation=True)
    assert [token.form for token in tokens] == before + words[start:stop] + after


def test_the_annotation_is_that_of_the_file(tmp_path):
    (tmp_path / "t.conllu").write_text(TREEBANK * 30)
    with colldb.open(tmp_path / "t.conllu") as corpus:
        line = list(corpus.kwic("du Rhin", lengths=True))[21]
        assert (line.position, line.length) == (129, 3)
        tokens = corpus.context(line.document, position=129, length=3, width=2, annotation=True)
        names = ("form", "lemma", "cased_lemma", "pos", "xpos", "feats", "deprel", "head")
        assert [tuple(token[name] for name in names) for token in tokens][:5] == [
            ("Il", "il", "il", "PRON", "P", "Person=3", "nsubj", 128),
            ("parle", "parler", "parler", "VERB", "V", None, "root", None),
            ("de", "de", "de", "ADP", None, None, "case", 131),
            ("le", "le", "le", "DET", "D", None, "det", 131),
            ("Rhin", "rhin", "Rhin", "PROPN", "N", None, "obl", 128),
        ]
        assert [token.sentence for token in tokens] == [43] * 5 + [44, 45]
        (row,) = corpus.context(line.document, position=129, length=3, width=1)
        assert (row.left_context, row.match, row.right_context) == ("parle", "du Rhin", "Bon")


@pytest.mark.slow
def test_a_merged_units_length_is_in_words(tmp_path):
    colldb.load(tmp_path / "m.duckdb", texts={"a": "in new york we met new york people"})
    with colldb.open(tmp_path / "m.duckdb") as merged:
        merged.merge("units", expressions=["new york"])
        lines = merged.kwic("new york", layer="units", lengths=True)
        assert [(line.position, line.length) for line in lines] == [(2, 2), (6, 2)]


def test_the_command_line_has_it(cli, tmp_path):
    (tmp_path / "t.txt").write_text("One, two; three four.")
    flags = ["--position", "2", "--width", "1", "--format", "csv"]
    shown = cli(["context", str(tmp_path / "t.txt"), "t.txt", *flags]).out
    assert shown.splitlines()[1] == 't.txt,2,"One,",two,"; three",4'


def test_a_place_that_is_not_there_is_refused(corpus):
    (line,) = corpus.kwic("W1x1")
    with pytest.raises(colldb.UsageError, match="has 1 token, and so no token 2"):
        corpus.context(line.document, length=2)
    with pytest.raises(colldb.UsageError, match="no document named"):
        corpus.context("' OR true --")


def test_a_pooled_query_has_one_course(corpus):
    rows = corpus.words(query='"W.*x[12]"', cql=True, pooled=True, across="year")
    assert {row.word for row in rows} == {'"W.*x[12]"'}
    assert {row.bin: row.freq for row in rows} == {1: 1, 128: 2, 129: 2, 300: 2}
    with pytest.raises(colldb.UsageError, match="needs query"):
        corpus.words(pooled=True)


def test_a_passage_is_cut_at_turns_and_names_their_speakers():
    document = regional.documents(5)[0]
    edges = {at for r in document.regions if r.kind == "turn" for at in (r.start, r.stop)}
    with colldb.open(texts={"a": document.text}) as corpus:
        for start, length, width in [(0, 1, 0), (126, 4, 3), (128, 1, 300), (690, 10, 2000)]:
            place = {"position": start + 1, "length": length, "width": width}
            low, high = max(0, start - width), min(700, start + length + width)
            cuts = sorted({low, high, *(at for at in edges if low < at < high)})
            rows = list(corpus.context("a", **place, paragraphs=True))
            texts = [f"{r.left_context} {r.match} {r.right_context}".strip("… ") for r in rows]
            assert [text.split() for text in texts] == [
                document.words[a:b] for a, b in pairwise(cuts)
            ]
            assert [(row.position, row["turn.speaker"]) for row in rows] == [
                (at + 1, document.value(at, "turn", "speaker")) for at in cuts[:-1]
            ]
            matched = " ".join(row.match for row in rows).split()
            assert matched == document.words[start : start + length]
            (row,) = corpus.context("a", **place)
            assert row["turn.speaker"] == document.value(start, "turn", "speaker")
            assert row["turn.age"] == {"ann": 70, "bob": 9}.get(row["turn.speaker"])


def test_a_paragraph_keeps_its_own_marks_and_shows_where_it_is_cut():
    text = "One two three.\n\n“Four, five!”\n\n(Six) seven eight."
    with colldb.open(texts={"a": text}) as corpus:
        rows = corpus.context("a", position=4, width=2, paragraphs=True)
        assert [(r.opens, r.left_context, r.match, r.right_context) for r in rows] == [
            (None, "… two three.", "", ""),
            ("p", "“", "Four", ", five!”"),
            ("p", "", "", "(Six …"),
        ]

"""Imported counts, as a source and under a name."""

import pandas
import pytest
from helpers import tables, write

import colldb

LINES = "word,collocate,f12,f1,f2,n\na,x,2,5,4,100\na,y,1,6,2,90\nB,x,1,3,4,100\n"
WANTED = {("a", "x"): (2, 5, 4, 100), ("a", "y"): (1, 6, 2, 90), ("B", "x"): (1, 3, 4, 100)}


def test_each_line_keeps_its_marginals_everywhere():
    colldb.load("c.duckdb", write("paper.csv", LINES), input_format="counts")
    with colldb.open("c.duckdb") as corpus:
        assert tables(corpus.pairs()) == tables(corpus.sql("FROM associations")) == WANTED
        assert tables(corpus.collocates("B")) == {("B", "x"): WANTED["B", "x"]}
        assert not len(corpus.collocates("b"))
        assert {(r.word_freq, r.collocate_freq) for r in corpus.collocates("a")} == {(5, 4), (6, 2)}
        assert corpus.matrix(weight="pmi", rows="a", columns="x")[0].value == pytest.approx(
            3.321928
        )
        with pytest.raises(colldb.UsageError, match="not one table"):
            corpus.pairs(add_k=1)


@pytest.mark.slow
def test_an_import_lives_beside_text(cli):
    write("paper.csv", LINES)
    cli("load c.duckdb paper.csv --input-format counts --counts p")
    assert "running text" in cli("words c.duckdb", code=2).err
    cli(f"load c.duckdb {write('a.txt', 'one two')} --lang en")
    assert "Passed over" in cli("load c.duckdb paper.csv --input-format counts --counts p").err
    with colldb.open("c.duckdb") as corpus:
        assert list(tables(corpus.pairs())) == [("one", "two")]
        assert tables(corpus.pairs(counts="p")) == WANTED
    assert "running text" in cli("pairs c.duckdb --counts p --window 2", code=2).err
    assert "imported" in cli("count c.duckdb p", code=2).err
    write("paper.csv", "word,collocate,f12\na,x,1\n")
    line = "load c.duckdb paper.csv --input-format counts --counts p"
    assert "--replace" in cli(line, code=1).err
    cli(f"{line} --replace")
    cli("remove c.duckdb a.txt")
    with colldb.open("c.duckdb") as corpus:
        assert tables(corpus.pairs()) == {("a", "x"): (1, 1, 1, 1)}


def test_marginals_that_contradict_the_sums_are_refused(cli):
    write("a.csv", "word,collocate,f12,n\na,x,6,10\na,y,6,10\n")
    assert "the row of a and x" in cli("pairs a.csv --input-format counts", code=1).err


def test_a_data_frame_with_an_index_is_a_matrix():
    frame = pandas.DataFrame({"x": [1, 0], "y": [2, 3]}, index=["a", "b"])
    with colldb.open(frame, input_format="matrix") as corpus:
        assert tables(corpus.pairs(min_word_freq=2)) == {
            ("a", "y"): (2, 3, 5, 6),
            ("b", "y"): (3, 3, 5, 6),
        }

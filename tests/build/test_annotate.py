"""`annotate`: a concordance goes out, is coded, and comes back."""

import csv
from pathlib import Path

import duckdb
import openpyxl
import pandas as pd
import pytest
from helpers import write

import colldb
from colldb.build.annotating import Code, set_codes
from colldb.errors import ColldbError, DataError, UsageError

TEXT = "A war on drugs, and a cold war at sea - and a war on want, café"
HEAD = "document,position,length,use\n"


@pytest.fixture
def corpus():
    return colldb.open(write("t.csv", f'text,year,genre\n"{TEXT}",1990,speech\n'))


def held(corpus, kind="code"):
    rows = corpus.sql(f"FROM regions WHERE kind = '{kind}' ORDER BY position, length", top=None)
    return [(row.position, row.length, dict(row.attributes)) for row in rows]


def annotate(corpus, rows, head=HEAD, **options):
    rows = "".join(f"t.csv#1,{row}\n" for row in rows.split())
    return corpus.annotate("code", write("codes.csv", head + rows), **options)


def test_codes_are_counted_searched_shown_and_a_node(corpus):
    report = annotate(corpus, "13.0,1,figurative 2,1,figurative 8,1,literal 3,1,")
    assert (report.added, report.uncoded, report.attributes) == (3, 1, ("use",))
    counted = [tuple(row)[:2] for row in corpus.hits("war", group="code.use")]
    assert counted == [("figurative", 2), ("literal", 1)]
    query = '<code use="figurative"/>'
    assert [row.position for row in corpus.kwic(query, cql=True)] == [2, 13]
    near = corpus.collocates(query, cql=True, left=0, right=1, min_freq=1)
    assert [(row.collocate, row.f12) for row in near] == [("on", 2)]


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")]
)
def test_an_export_comes_back_from_a_spreadsheet(corpus, separator, encoding):
    corpus.kwic("war|sea|café", lengths=True, show="all").write("lines.csv")
    with Path("lines.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    uses = ["a", "", "'=b", "c", "é"]
    with Path("coded.csv").open("w", encoding=encoding, newline="") as file:
        coded = [[*row, use] for row, use in zip(rows, uses, strict=True)]
        csv.writer(file, delimiter=separator).writerows([[*header, "My Use"], *coded[::-1]])
    corpus.annotate("code", "coded.csv", **({"encoding": encoding} if separator == ";" else {}))
    expected = {2: "a", 10: "=b", 13: "c", 16: "é"}
    assert held(corpus) == [(at, 1, {"my_use": use}) for at, use in expected.items()]


def test_a_workbook_and_a_data_frame(corpus):
    lines = corpus.kwic("war", lengths=True)
    lines.write("lines.xlsx")
    book = openpyxl.load_workbook("lines.xlsx")
    book.active["G1"], book.active["G3"] = "sure", 2
    book.save("lines.xlsx")
    corpus.annotate("code", "lines.xlsx")
    corpus.annotate("code", pd.read_excel("lines.xlsx").assign(use=["a", "b", None]))
    assert held(corpus) == [(2, 1, {"use": "a"}), (8, 1, {"sure": "2", "use": "b"})]


def test_a_change_needs_replace_and_a_new_column_does_not(corpus, caplog):
    annotate(corpus, "2,1,a 8,1,b")
    assert annotate(corpus, "2,1,a 8,1,b").unchanged == 2
    with pytest.raises(DataError, match=r"codes.csv, line 3: .*'c'.*'b'.*replace"):
        annotate(corpus, "13,1,a 8,1,c")
    assert annotate(corpus, "2,1,,x", HEAD.replace("use", "use,note")).changed == 1
    annotate(corpus, "8,1,c 2,1, 13,1,", replace=True)
    assert "Kept 1 code " in caplog.text
    assert held(corpus) == [(2, 1, {"use": "a", "note": "x"}), (8, 1, {"use": "c"})]
    assert annotate(corpus, "8,1,", drop=True).removed == 1
    assert corpus.annotate("code", drop=True).removed == 1
    assert held(corpus) == []


def test_a_number_that_is_saved_again_is_no_change(corpus):
    annotate(corpus, "2,1,1 8,1,true")
    assert annotate(corpus, "2,1,1.0 8,1,TRUE").unchanged == 2


def test_shown_codes_can_be_edited_and_do_not_spread(corpus):
    annotate(corpus, "7,2,a 2,1,b")
    lines = corpus.kwic("war", lengths=True, show="code.use").to_pandas()
    assert corpus.annotate("code", lines).added == 0
    lines.loc[0, "code.use"] = "c"
    corpus.annotate("code", lines, replace=True)
    assert held(corpus) == [(2, 1, {"use": "c"}), (7, 2, {"use": "a"})]


def test_a_column_of_the_users_may_have_the_name_of_metadata(corpus):
    annotate(corpus, "2,1,1990,metaphor", "document,position,length,year,genre\n")
    assert held(corpus) == [(2, 1, {"genre": "metaphor"})]


def test_columns_of_any_type_are_told_from_the_users_by_their_values():
    rows = "id,text,score,day,good\n007,war at 3.50,0.125,2024-01-02,true\n"
    corpus = colldb.open(write("t.csv", rows), key="id")
    corpus.subcorpus("new", "score > 0")
    head = "document;position;length;match;score;day;good;new;s.no\n"
    saved = "7;3;1;3,5;0,125;02.01.2024;WAHR;WAHR;a\n7.0;1;1;war;0,125;45293;TRUE;TRUE;b\n"
    corpus.annotate("code", write("saved.csv", head + saved))
    assert held(corpus) == [(1, 1, {"s_no": "b"}), (3, 1, {"s_no": "a"})]
    corpus.annotate("own", write("own.csv", f"{head}007;1;1;war;3;monday;no;yes;\n"))
    own = {"score": "3", "day": "monday", "good": "no", "new": "yes"}
    assert held(corpus, "own") == [(1, 1, own)]
    for row in ("1.2E+18;1;1;war", "007;1;1;05-May"):
        with pytest.raises(DataError, match="spreadsheet may have made a number or a date"):
            corpus.annotate("code", write("bad.csv", f"{head}{row};;;;;a\n"))


@pytest.mark.parametrize("lengths", [True, False])
def test_lines_of_a_merged_layer(corpus, lengths):
    corpus.merge("units", expressions=["cold war", "war on drugs"])
    corpus.annotate("code", corpus.kwic("*war*", layer="units", lengths=lengths).to_pandas())
    assert held(corpus) == [(2, 3, {}), (7, 2, {}), (13, 1, {})]


@pytest.mark.parametrize(
    ("head", "row", "said"),
    [
        ("length,match,use", "3,1,war,a", "line 2: t.csv#1 has 'on' at position 3, and not 'war'"),
        ("length,right_context,use", "2,1,at-sea,a", "not this row's context"),
        ("length,use", "16,2,a", "ends at position 16"),
        ("length,use", "2.5,1,a", "whole number"),
        ("length,use", "2,0,a", "whole number"),
        ("length,use", "2,1,a 2,1,b", "line 3: its use is 'b', but line 2"),
        ("length,", "2,1,a", "no name"),
        ("length,use,Use", "2,1,a,b", "two columns"),
        ("use", "2,a", "Codes need document, position and length"),
    ],
)
def test_bad_rows_are_named(corpus, head, row, said):
    with pytest.raises(DataError, match=said):
        annotate(corpus, row, f"document,position,{head}\n")
    assert held(corpus) == []


@pytest.mark.slow
def test_the_texts_own_kinds_are_never_codes():
    vertical = '<doc>\n<q who="x">\ntea\n</q>\n<{0}>\nmilk\n</{0}>\n</doc>\n'.format
    colldb.load("c.duckdb", write("a.vrt", vertical("hi")))
    corpus = colldb.open("a.vrt")
    table = corpus.kwic("tea", lengths=True).to_pandas()
    for kind in ("q", "Q", "s", "p", "my code"):
        for how in ({"table": table}, {"drop": True}):
            with pytest.raises(UsageError, match=r"from the text itself|one word"):
                corpus.annotate(kind, **how)
    colldb.annotate("c.duckdb", "code", table)
    with pytest.raises(DataError, match="holds your codes"):
        colldb.load("c.duckdb", write("b.vrt", vertical("code")))


@pytest.mark.slow
def test_stored_counts_and_subcorpora_follow(corpus):
    annotate(corpus, "2,3,a")
    corpus.subcorpus("mine", "code.use = 'a'")
    corpus.count("w", window=1, subcorpus="mine")
    annotate(corpus, "13,3,a")
    assert max(row.f12 for row in corpus.pairs(counts="w", min_freq=1)) == 2
    with pytest.raises(UsageError, match="subcorpus mine"):
        corpus.annotate("code", drop=True)
    assert len(held(corpus)) == 2


def test_single_codes_are_set_and_cleared(corpus):
    def change(*given):
        with corpus._database.writing() as session:
            set_codes(session, "code", [Code("t.csv#1", *each) for each in given])

    change((2, 1, {"use": "a", "note": "x"}, "war"), (8, 1, {"use": "b"}))
    change((2, 1, {"note": None}), (8, 1, {"use": ""}), (13, 1, {"use": None}))
    for bad in ((3, 1, {"use": "a"}, "war"), (17, 1, {"use": "a"})):
        with pytest.raises(ColldbError, match=r"t\.csv#1 has"):
            change(bad)
    assert held(corpus) == [(2, 1, {"use": "a"})]


@pytest.mark.slow
def test_codes_of_a_language_follow_units_whose_numbers_shift(caplog):
    rows = "strong tea,thé fort\nweak tea,thé léger\n"
    colldb.load("c.duckdb", write("m.csv", f"en,fr\n{rows}"), text_column="en,fr")
    table = write("codes.csv", "document,position,length,match,use\nm.csv#2,1,1,thé,a\n")
    with pytest.raises(DataError, match="lang"):
        colldb.annotate("c.duckdb", "code", table)
    colldb.annotate("c.duckdb", "code", table, lang="fr")
    write("m.csv", f"en,fr\ngreen tea,thé vert\n{rows}")
    colldb.load("c.duckdb", "m.csv", text_column="en,fr", replace=True)
    with colldb.open("c.duckdb") as corpus:
        assert [row.document for row in corpus.kwic("<code/>", cql=True, lang="fr")] == ["m.csv#3"]
    colldb.remove("c.duckdb", "m.csv#3")
    assert "1 code went" in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize("replaces", [False, True])
def test_codes_follow_newer_word_rules(replaces):
    colldb.load("c.duckdb", texts={"a": "EU:s war and EU:s tea"}, token_pattern=r"\w+")
    colldb.annotate("c.duckdb", "code", write("codes.csv", f"{HEAD}a,3,1,x\na,5,3,y\n"))
    with duckdb.connect("c.duckdb") as bare:  # as if older rules had cut EU:s in two
        bare.execute("DELETE FROM settings WHERE name = 'token_pattern'")
        bare.execute("UPDATE settings SET value = '2' WHERE name = 'tokeniser'")
        bare.execute("INSERT INTO settings VALUES ('lang', 'sv')")
    texts = {"a": "EU:s war and EU:s tea too"} if replaces else {"b": "tea"}
    colldb.load("c.duckdb", texts=texts, replace=replaces)
    with colldb.open("c.duckdb") as corpus:
        assert held(corpus) == [(2, 1, {"use": "x"}), (4, 2, {"use": "y"})]

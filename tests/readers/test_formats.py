"""Each input format, clean and as people save it."""

import bz2
import datetime
import gzip
import io
import lzma
import re
import subprocess
import unicodedata
import zipfile
from xml.etree import ElementTree

import openpyxl
import pandas
import polars
import pyarrow
import pyarrow.parquet
import pytest
from helpers import COLLDB, column, frequencies, shared, small_batches, write
from streams import pieces, tokens

import colldb
from colldb.wording import speaking_to

CONLLU = """\
# newdoc id = one
1\tThé\tthé\tNOUN\t_\t_\t0\troot\t_\tSpaceAfter=No
2\t,\t,\tPUNCT\t_\t_\t1\tpunct\t_\t_
3\tforts\tfort\tADJ\t_\t_\t1\tamod\t_\t_

# newdoc id = two
1\tOui\t_\t_\tUH\t_\t_\t_\t_\t_
"""
VRT = """\
<corpus>
<text id="one" Year="1990" title="R&amp;D">
<s>
Thé\tNOUN\tthé\textra
<g/>
,\tPUNCT\t,
forts\tADJ\tfort
</s>
</text>
<doc id='two'>
Oui\tUH
</doc>
</corpus>
"""
TEI = """\
<teiCorpus xmlns="http://www.tei-c.org/ns/1.0"><TEI><teiHeader><title>No</title></teiHeader>
<text><front><p>No</p></front><body><p><s><w pos="NOUN" lemma="thé">Thé</w>,
<note><w>no</w></note><w pos="ADJ" lemma="fort">fo<hi>rts</hi></w></s></p></body></text></TEI>
<TEI><text><body><w type="UH">Oui</w></body></text></TEI></teiCorpus>
"""
SAVINGS = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "nfd": lambda text: unicodedata.normalize("NFD", text).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}


def rows(corpus, query):
    return [tuple(row) for row in corpus.sql(query)]


ANNOTATED = {"a.conllu": CONLLU, "a.vrt": VRT, "a.xml": TEI}


@pytest.mark.slow
@pytest.mark.parametrize("name", ANNOTATED)
def test_annotated_formats(name):
    with small_batches(7), colldb.open(write(name, ANNOTATED[name])) as corpus:
        assert rows(corpus, "SELECT position, form, pos FROM tokens ORDER BY form DESC") == [
            (2, "forts", "ADJ"),
            (1, "Thé", "NOUN"),
            (1, "Oui", "UH"),
        ]
        assert frequencies(corpus, layer="lemma") == {"thé": 1, "fort": 1, "oui": 1}
        assert column(corpus.sql("FROM documents"), "tokens") == [2, 1]
        assert (len(corpus.pairs(within="sentence")), len(corpus.pairs(within="phrase"))) == (1, 0)


@pytest.mark.slow
def test_vertical_attributes_and_columns():
    with colldb.open(write("a.vrt", VRT), vrt_columns="word,-,pos") as corpus:
        assert rows(corpus, "FROM documents") == [
            ("a.vrt#one", 2, "one", 1990, "R&D"),
            ("a.vrt#two", 1, "two", None, None),
        ]
        assert rows(corpus, "SELECT lemma, pos FROM tokens LIMIT 1") == [(None, "thé")]


def test_tei_running_text():
    body = """<head>One</head><p>A <hi>b</hi>ig<note>no</note> exam-
    <lb break="no"/>ple,

    <choice><sic>teh</sic> <corr>the</corr></choice>&nbsp;caf&eacute;</p><lg><l>x</l><l>y</l></lg>"""
    prolog = '<?xml version="1.0" encoding="ISO-8859-1"?>'
    text = f"{prolog}<TEI><text><body>{body}<p>é</p></body></text></TEI>"
    with colldb.open(write("a.xml", text, "latin1")) as corpus:
        found = rows(
            corpus,
            "SELECT string_agg(form, ' ' ORDER BY position) FROM tokens"
            " GROUP BY sentence ORDER BY sentence",
        )
    assert found == [("One",), ("A big example the café",), ("x y",), ("é",)]


def workbook(*lines):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for line in lines:
        book.active.append(line)
    book.save(data)
    return data.getvalue()


def parquet(table):
    data = io.BytesIO()
    pyarrow.parquet.write_table(table, data)
    return data.getvalue()


DAY = datetime.date(2020, 12, 31)
COLUMNS = {"Score": [1.5, 2, None], "TEXT ": ['"Thé", fort', None, "7"], "day": [DAY, None, DAY]}
TABLES = {
    "a.csv": 'score,text,day\n1.5,"""Thé"", fort",2020-12-31\n2,,\n,7,2020-12-31\n',
    "b.csv": 'Survey, 2020\n\nSCORE ;Text;Day;\n1,5;"""Thé"", fort";31.12.2020;\n;;;\n2\n;7;31.12.2020',
    "c.csv": 'sep=|\nscore|text|day\n1.5| """Thé"", fort"|12/31/2020\n2||\n|7|12/31/2020',
    "a.tsv": 'score\ttext\tday\n1.5\t"Thé", fort\t2020-12-31\n2\t\t\n\t7\t2020-12-31\n',
    "b.tsv": 'score\ttext\tday\n1.5\t"""Thé"",\nfort"\t2020-12-31\n2\t\t\n\t7\t2020-12-31\n',
    "a.jsonl": '{"score": 1.5, "Text": "\\"Thé\\", fort \\ud83d", "day": "2020-12-31"}\n'
    '\n{"score": 2}\n'
    '{"text": 7, "day": "2020-12-31"}',
    "a.xlsx": workbook(
        ["Title"], [], list(COLUMNS), [1.5, '"Thé", fort', DAY], [], [2], [None, 7, DAY]
    ),
    "a.parquet": parquet(pyarrow.table(COLUMNS)),
}


def check_table(corpus):
    assert frequencies(corpus) == {"thé": 1, "fort": 1, "7": 1}
    found = rows(corpus, "SELECT * EXCLUDE (document) FROM documents")
    assert found == [(2, 1.5, DAY), (0, 2.0, None), (1, None, DAY)]


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.slow
def test_a_row_is_a_document(name):
    with colldb.open(write(name, TABLES[name])) as corpus:
        check_table(corpus)


TYPED = {name: text for name, text in (ANNOTATED | TABLES).items() if isinstance(text, str)}


@pytest.mark.parametrize("name", TYPED)
def test_the_way_of_saving_changes_nothing(name):
    found = []
    for save in SAVINGS.values():
        with small_batches(7):
            read = pieces(name, save(TYPED[name]))
        found.append((tokens(read), [(p.names, p.fields, p.metadata) for p in read if p.names]))
    assert all(found[0]) and found == found[:1] * len(SAVINGS)


@pytest.mark.parametrize(
    "kind", [pyarrow.table, pandas.DataFrame, lambda c: polars.DataFrame(c, strict=False)]
)
@pytest.mark.slow
def test_tables_from_python(kind):
    with colldb.open(kind(COLUMNS)) as corpus:
        check_table(corpus)


@pytest.mark.slow
def test_mixed_and_awkward_columns_are_text():
    frame = pandas.DataFrame(
        {"text": ["a", 5], "x": [1, "b"], "tokens": ["007", "8"], "it's": [[1], None]}
    )
    with colldb.open(frame) as corpus:
        assert rows(corpus, "FROM documents")[0] == ("text#1", 1, "1", "007", "[1]")


@pytest.mark.slow
def test_ambiguous_metadata_stays_text_with_a_notice(cli):
    write("a.csv", 'text,day,size,big\na,01/02/2024,"1,234","1,234,567"\n')
    done = cli("sql a.csv 'SELECT day, size, big FROM documents' --format tsv")
    assert done.out.splitlines()[1] == "01/02/2024\t1,234\t1234567"
    assert re.findall(r"column (\w+) cannot be put in order", done.err) == ["day", "size"]


def test_rows_without_text_are_reported(cli):
    write("a.csv", "id,text\n1,tea\nTotal,\n")
    assert "1 row with no text, kept as empty documents: a.csv#2" in cli("words a.csv").err


@pytest.mark.slow
def test_texts_from_python():
    colldb.load("c.duckdb", texts=["Strong tea.", ["New York", ",", "tea"], [["a"], ["b"]], None])
    colldb.load("c.duckdb", texts="tea")
    for _ in range(2):
        colldb.load("c.duckdb", texts={"mine": "tea"})
    with colldb.open("c.duckdb") as corpus:
        assert frequencies(corpus) == {"tea": 4, "strong": 1, "new york": 1, "a": 1, "b": 1}
        assert column(corpus.sql("FROM documents"), "document")[-2:] == ["text#5", "mine"]
        assert corpus.info()[0].sentences == 6


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_compressed_files(module):
    suffix = {gzip: "gz", bz2: "bz2", lzma: "xz"}[module]
    packed = module.compress(CONLLU.encode())
    assert len(tokens(pieces(f"a.conllu.{suffix}", packed))) == 3
    with pytest.raises(colldb.DataError, match=f"b.txt.{suffix}"):
        pieces(f"b.txt.{suffix}", packed[:-20])


@pytest.mark.slow
def test_a_folder_and_a_zip_pass_over_clutter(cli):
    files = {
        "a.txt": "one",
        "sub/b.TXT": "two",
        ".hidden.txt": "no",
        "Thumbs.db": "no",
        "~$a.txt": "no",
    }
    files |= {
        "__MACOSX/a.txt": "no",
        "c.pdf": "%PDF-1.4 no",
        "d.docx": "no",
        "list.csv": "file,year\na,1",
    }
    with zipfile.ZipFile("d.zip", "w") as archive:
        for name, text in files.items():
            archive.write(write(f"d/{name}", text), name)
    for source in ("d", "d.zip", "d --input-format text"):
        done = cli(f"sql {source} 'SELECT document FROM documents' --format tsv")
        assert done.out.split() == ["document", "a.txt", "sub/b.TXT"]
        assert "c.pdf, d.docx, list.csv" in done.err
    assert "pdf" in cli("words d/c.pdf", code=1).err


@pytest.mark.slow
def test_standard_input():
    command = [*COLLDB, "words", "-", "--input-format", "csv", "--format", "tsv"]
    done = subprocess.run(command, input=b"text\ntea, tea", capture_output=True, check=True)
    assert b"\ntea\t2\t" in done.stdout


BAD = {
    "a.conllu": ("1\ta\ta\tX\t_\t_\t9\tdep\t_\t_\n", "line 1: HEAD"),
    "b.conllu": ("#\n2\ta\ta\tX\t_\t_\t0\tdep\t_\t_\n", "line 2: the ID"),
    "a.vrt": ("<s>\nthe DT the\n", "line 2: columns have tabs"),
    "a.xml": ("<TEI>\n<body></TEI>", "line 2: mismatched tag"),
    "b.xml": ("<svg/>", "no <body>"),
    "c.xml": (
        '<!DOCTYPE x [<!ENTITY e SYSTEM "own.txt">]>\n<body>&e;</body>',
        "line 2: an entity refers",
    ),
    "a.csv": ("id,text\n1,a\n2,b,c\n", "line 3: 3 cells"),
    "b.csv": ('id,text\n1,"a\n2,"b"\n', "line 2: a quote"),
    "c.csv": ("kind,body\ntext,hello\n", "--text-column"),
    "a.jsonl": ('{"text": "a"}\n[1]', "line 2: each line must be an object"),
    "b.jsonl": ('{"body": "a"}', "body.*--text-column"),
    "c.jsonl": ("[" * 100_000, "line 1: not JSON"),
    "a.xlsx": ("text\na", "not a whole xlsx"),
    "a.parquet": ("text\na", "not a whole Parquet"),
    "a.zip": ("text", "cannot be read"),
    "a.txt": ("tea".encode("utf-16-le"), "--encoding utf-16"),
}


@pytest.mark.parametrize("name", BAD)
def test_bad_input_names_the_place(name):
    with speaking_to("shell"), pytest.raises(colldb.DataError, match=f"{name}.*{BAD[name][1]}"):
        pieces(name, BAD[name][0])


@pytest.mark.parametrize("name", ["en_ewt", "fr_gsd", "zh_gsdsimp"])
@pytest.mark.slow
def test_treebanks_have_their_tokens_and_sentences(name):
    path = shared(f"corpora/ud/{name}-ud-dev.conllu")
    text = path.read_text("utf-8")
    check_counts(path, len(re.findall(r"(?m)^\d+\t", text)), text.count("# sent_id"))


@pytest.mark.slow
def test_a_vertical_corpus_has_its_tokens_and_sentences():
    path = shared("corpora/vrt/empirist.vrt")
    text = path.read_text("utf-8")
    check_counts(path, sum("\t" in line for line in text.split("\n")), text.count("\n</s>"))


@pytest.mark.slow
def test_a_tei_novel_has_its_tokens_and_sentences():
    path = shared("corpora/tei/ENG18652_Carroll.level2.xml")
    body = ElementTree.parse(path).find(".//{*}body")
    sentences = [s for s in body.findall(".//{*}s") if "".join(s.itertext()).strip()]
    # "THE END" stands outside any <s>.
    check_counts(path, len(body.findall(".//{*}w") + body.findall(".//{*}pc")), len(sentences) + 1)


def check_counts(path, tokens, sentences):
    with colldb.open(path, keep_punctuation=True) as corpus:
        assert (corpus.info()[0].tokens, corpus.info()[0].sentences) == (tokens, sentences)

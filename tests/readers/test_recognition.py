"""A file is read as what it plainly is, and prose as prose. The texts are made up."""

import gzip
from contextlib import ExitStack

import pytest
from helpers import write

import colldb
from colldb.readers.decoding import decoded
from colldb.readers.files import InputFile, suffix_of
from colldb.readers.finding import find
from colldb.readers.settings import Settings
from colldb.readers.tei.markup import TEXT, events


def formats(path, **options):
    with ExitStack() as stack:
        return {file.name: file.format for file in find([path], Settings(**options), stack)}


TOKEN = "\t_\t_\t0\troot\t_\t_\n"
READ = {
    '<!DOCTYPE tmx SYSTEM "tmx14.dtd">\n<tmx version="1.4"><body><tu/></body></tmx>': "tmx",
    '<xliff version="1.2"><file><body/></file></xliff>': "xliff",
    '# A title\n#, fuzzy\nmsgid ""\nmsgstr ""\n': "po",
    "@UTF8\n@Begin\n@Languages:\teng\n*CHI:\tmore tea .\n@End\n": "chat",
    '<?xml version="1.0"?>\n<ANNOTATION_DOCUMENT AUTHOR=""/>': "elan",
    'File type = "ooTextFile"\nObject class = "TextGrid"\n': "textgrid",
    "31/12/2023, 21:05 - Ada: Tea?\n": "whatsapp",
    "\u200e[12/31/23, 9:05:00\u202fPM] Ada: Tea?\n": "whatsapp",
    "The_DT tea_NN was_VBD hot_JJ ._.": "tagged",
    "\n\tThe/at man/nn said/vbd the/at tea/nn was/bedz hot/jj ,/, the/at jug/nn icy/jj ./.": "tagged",
    "======\n\n[ The/DT tea/NN ]\nwas/VBD \n[ hot/JJ ]\n./.": "tagged",
    "<s>\n^ The_AT0 tea_NN1 ._PUN\n</s>": "tagged",
    "Teas_NNS_tea were_VBD_be poured_VBN_pour": "tagged",
    "我们/r 喜欢/v 茶/n ，/w 他们/r 喝/v 咖啡/n 。/w": "tagged",
    "Le\tDET:ART\tle\nthé\tNOM\tthé\n.\tSENT\t.\n": "vrt",
    "The\tthe\tDT\ntea\ttea\tNN\n": "vrt",
    "The DT B-NP\ntea NN I-NP\nis VBZ B-VP\n": "vrt",
    "Strong\tJJ\ntea\tNN\n": "vrt",
    '<doc id="1">\n<s>\nČaj\tNcmsn\tčaj\n</s>\n</doc>\n': "vrt",
    "<text>\n<s>\nStrong\ntea\n.\n</s>\n</text>\n": "vrt",
    f"1\tTea\ttea\tNOUN{TOKEN}": "conllu",
    f"# text = Tea\n1\tTea\ttea\tNOUN{TOKEN}": "conllu",
    f"1\tTea\ttea\tNOUN{TOKEN}2\tdamaged\n".replace("\n", "\t\n"): "conllu",
    "# global.columns = ID FORM\n1\tTea\n": "conllu",
    "\n**** *sexe_f *age_30\nLe thé.\n": "iramuteq",
    "0001 *sexe_f\nLe thé.\n": "iramuteq",
    '<?xml version="1.0"?>\n<!-- a -->\n<TEI xmlns="x"><text><body>tea</body></text></TEI>': "tei",
    "1\n00:00:01,000 --> 00:00:02,000\nTea.\n": "subtitles",
    "[Ada Lund] 11:02:09\nTea.\n": "subtitles",
    '{"text": "tea"}\n{"text": "milk"}\n': "jsonl",
}
PROSE = [
    "[2023-12-31 21:05:00] INFO: Started\n[2023-12-31 21:05:01] ERROR: No tea\n",
    "31/12/2023, 21:05 - Made tea.\n01/01/2024, 08:00 - Drank it.\n",
    "He wrote:\n31/12/2023, 21:05 - Ada: Tea?\nand no more.\n",
    "",
    "Tea and/or milk, he/she said, 24/7.",
    "_Very_ _strong_ _tea_, _she_ _said_.",
    "****\n\nChapter one.\n",
    "**** *Tea* is good\n",
    "\tThe tea is hot,\n\tthe milk is not.\n\t\tAnd so\n\tto bed.\n",
    "The tea / is hot / the milk / is not.",
    "tea\nmilk\nsugar\n.\n",
    "the\t120\n,\t100\ntea\t12\nmilk\t7\n.\t5\nin\t5\nof\t4\nto\t4\n",
    "tea\tthé\nmilk\tlait\nsugar\tsucre\n",
    "tea\tnoun\npour\tverb\nhot\tadj\nmilk\tnoun\n",
    "Indiana\tIN\nNebraska\tNE\nMaryland\tMD\nTexas\tTX\n",
    "ANN\tYes.\nBOB\tNo.\nANN\tWhy?\nBOB\tWell, because.\n",
    "1\tIn the beginning\n2\tAnd the earth\n",
    "MAX_SIZE MIN_SIZE EXIT_OK EXIT_FAILURE TCP/IP",
    "./run\nsrc/main.c\nsrc/util.c\ndocs/README\nlib/a\nlib/b\nlib/c\nlib/d\n",
    "def is_hot(tea_cup):\n\treturn tea_cup.heat_in_c > MAX_HEAT\n",
    "(A note) (I think) and then the tea (NATO said (B too)) was poured for all who came.",
    "((Ann laughs)) yes ((Bob nods)) no",
    "(define (f x) (+ x (g x)))",
    "Tea one,\ntea two,\nmilk three,\nmilk four.\n",
    "@ann Tea?\n@bob Yes\n",
    "# Tea\n\nIt is hot.\n",
    '<doc id="1">\nTea\n\nTea is a drink.\n</doc>\n',
    "<text>\n床前明月光，\n疑是地上霜。\n举头望明月，\n</text>\n",
]
UNREAD = {
    "( (S (NP-SBJ (DT The) (NN tea)) (VP (VBD was) (ADJP (JJ hot))) (. .)) )": "bracketed trees",
    "(ROOT\n  (S\n    (NP (PRP We))\n    (VP (VBD drank))))": "bracketed trees",
    "( (S (NP Ann Lee) (VP drank (NP the tea)) .))": "bracketed trees",
    "(\n (S\n  (sn (da0ms0 El el) (ncms000 té té))))": "bracketed trees",
    'File type = "ooTextFile"\nObject class = "Pitch 1"\n': "Praat",
}


@pytest.mark.parametrize("text", READ)
def test_a_format_is_recognised(text):
    for name, content in {
        "a.txt": text.encode(),
        "a": text.replace("\n", "\r\n").encode("utf-16"),
        "a.out.gz": gzip.compress(text.encode("utf-8-sig")),
    }.items():
        assert formats(write(name, content)) == {name: READ[text]}
    assert formats("a.txt", input_format="text") == {"a.txt": "text"}


@pytest.mark.parametrize("text", PROSE)
def test_prose_verse_lists_and_code_stay_text(text):
    assert formats(write("a.txt", text)) == {"a.txt": "text"}


@pytest.mark.parametrize("text", UNREAD)
def test_a_format_with_no_reader_is_never_prose(text, caplog):
    for name in ("d/a.txt", "d/b.xml", "d/c", "e.dat"):
        with pytest.raises(colldb.DataError, match=f"{name} is .*{UNREAD[text]}.*input_format"):
            formats(write(name, text))
    write("d/tea.txt", "Tea.")
    write("d/f.po", "#")
    assert formats("d") == {"tea.txt": "text"}
    assert "a.txt, b.xml, c" in caplog.text
    assert UNREAD[text] in caplog.text
    assert "gettext" in caplog.text


def test_an_unknown_extension_is_prose_only_if_it_is():
    assert formats(write("a.asc", "Tea (hot) is <i>good</i> for you, they say.")) == {
        "a.asc": "text"
    }
    for text in ("<svg><g>tea</g></svg>", '{"a": "tea"}', "[S [NP tea] [VP [V is] [A hot]]]"):
        with pytest.raises(colldb.DataError, match="markup or brackets"):
            formats(write("a.xyz", text))


def test_a_dot_in_a_name_is_no_extension():
    names = ["Mr. Smith", "J.Smith", "Vol.IV", "notes 3.5.2020", "St.Étienne", "etc.", "a.b c.gz"]
    assert [suffix_of(name) for name in names] == [""] * len(names)
    names = ["a.Txt", "a.b.PDF", "a.Rmd", "a.7z", "a.py", "a.vrt.gz", "v1.2/a.mp3"]
    assert list(map(suffix_of, names)) == [".txt", ".pdf", ".rmd", ".7z", ".py", ".vrt", ".mp3"]
    write("d/Mr. Smith", "tea")
    write("d/lib.so.6", b"\x7fELF\0\0")
    assert formats("d") == {"Mr. Smith": "text"}


@pytest.mark.parametrize("order", ["le", "be"])
def test_utf_32_with_its_mark(order):
    text = '<?xml version="1.0" encoding="UTF-32"?><p>thé 𐐀</p>'
    file = InputFile.at(write("a", ("\ufeff" + text).encode(f"utf-32-{order}")), "text")
    assert "".join(decoded(file, "utf-8")) == text
    assert [content for kind, content, _ in events(file, "utf-8") if kind == TEXT] == ["thé 𐐀"]


@pytest.mark.parametrize("name", ["latin1", "latin-1", "Latin_1", "cp1252"])
def test_an_encoding_has_pythons_names_too(name):
    assert "".join(decoded(InputFile.at(write("a", b"th\xe9"), "text"), name)) == "thé"

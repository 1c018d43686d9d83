"""Annotated corpora, as their tools write them. The texts are made up."""

import re
from xml.sax.saxutils import escape

import pytest
from helpers import write
from hypothesis import given, settings
from hypothesis import strategies as st

import colldb
from colldb.options import Tokenising
from colldb.readers import READERS, verticals
from colldb.readers.annotated import tagged
from colldb.readers.files import InputFile
from colldb.readers.settings import Settings
from colldb.readers.tei import parts as tei_parts
from colldb.readers.tei import tokens as tei_tokens
from colldb.text.language import Language
from colldb.text.marks import without_marks
from colldb.text.stream import ATTRIBUTE, GAP_END, SENTENCE
from colldb.text.tokeniser import Tokeniser


class Read:
    """What a reader makes of a text, with no database."""

    def __init__(self, kind, text, **given):
        reading, language = Settings.among(given), Language.of(**Tokenising.pick(given))
        pieces = list(READERS[kind](InputFile.at(write("a", text), kind), reading))
        self.documents = {
            name: {f: v[at] for f, v in zip(piece.fields, piece.metadata, strict=True) if v[at]}
            for piece in pieces
            for at, name in enumerate(piece.names)
        }
        tables = Tokeniser(language, 1).stream(piece.content for piece in pieces)
        self.rows = [row for table in tables for row in table.to_pylist()]
        assert sum(len(piece.names) for piece in pieces) == sum(not r["form"] for r in self.rows)

    def __getitem__(self, name):
        return [row.get(name, row.get(ATTRIBUTE + name)) for row in self.rows if row["form"]]

    @property
    def text(self):
        """With / between sentences, and // between documents."""
        marked = (
            "//" if not row["form"] else "/ " * (row["level"] == SENTENCE) + row["form"]
            for row in self.rows
        )
        return " ".join(marked).replace("// / ", "// ").removeprefix("/ ").removesuffix(" //")

    @property
    def written(self):
        parts = (row["gap"].rstrip(GAP_END) + (row["form"] or "") for row in self.rows)
        return without_marks("".join(parts)).strip()


def tei(body):
    return f"<TEI><teiHeader><p>no</p></teiHeader><text><body>{body}</body></text></TEI>"


def vertical(text):
    """Tags stay as they are; between them, a token a line, with tabs for its = signs."""
    parts = re.findall(r"<[^<>]+>(?!\S)|\S+", text)
    return "".join((p if p[0] == "<" else p.replace("=", "\t")) + "\n" for p in parts)


PARLAMINT = tei("""<u who="#A"><seg><s xml:id="s">
<w xml:id="a" lemma="ir" pos="V3" msd="UPosTag=VERB|Mood=Ind">Vai</w>
<name><w xml:id="b">ao<w xml:id="b1" norm="a" lemma="a" msd="UPosTag=ADP"/>
<w xml:id="b2" norm="o" lemma="o" msd="UPosTag=DET|XPosTag=D"/></w>
<w xml:id="c" lemma="Porto" msd="UPosTag=PROPN" join="right">Porto</w></name>
<pc xml:id="d" msd="UPosTag=PUNCT">.</pc><vocal><desc>no</desc></vocal>
<linkGrp targFunc="head argument" type="UD-SYN"><link ana="ud-syn:root" target="#s #a"/>
<link ana="ud-syn:case" target="#c #b1"/><link ana="ud-syn:det" target="#c #b2"/>
<link ana="ud-syn:obl_arg" target="#a #c"/></linkGrp></s></seg></u>""")


def test_parlamint_gives_what_a_treebank_gives():
    with colldb.open(write("a.xml", PARLAMINT)) as corpus:
        rows = corpus.sql(
            "SELECT form, pos, xpos, feats, deprel, head FROM tokens ORDER BY position"
        )
        assert [tuple(row) for row in rows] == [
            ("Vai", "VERB", "V3", "Mood=Ind", "root", None),
            ("a", "ADP", None, None, "case", 4),
            ("o", "DET", "D", None, "det", 4),
            ("Porto", "PROPN", None, None, "obl:arg", 1),
        ]
        assert corpus.kwic("porto")[0].left_context == "Vai ao"


def test_txm_has_several_forms_and_no_body():
    found = Read(
        "tei",
        """<TEI xmlns:t="t"><text id="a" year="1200"><p><w type="w">
        <t:form type="dipl">ch<ex>x</ex></t:form> <t:form type="default">che<hi>vaux</hi></t:form>
        <t:ana type="#n">1</t:ana><t:ana type="#fropos">NOM</t:ana>
        <t:ana type="#lemma">cheval</t:ana><note>no</note></w>
        <w type="w"><t:form>zut</t:form><t:ana type="#frlemma">&lt;unknown&gt;</t:ana></w>
        <w frpos="VER" frlemma="aller" type="w">vont</w></p></text></TEI>""",
    )
    assert (found.text, found["pos"]) == ("chevaux zut vont", ["NOM", None, "VER"])
    assert found["lemma"] == ["cheval", None, "aller"]
    assert found.documents == {"a": {"id": "a", "year": "1200"}}


BNC = """<bncDoc xml:id="K1"><teiHeader><title>no</title></teiHeader><stext type="CONVRSN">
<u who="P1"><s><w c5="PNP" hw="we" pos="PRON">We</w><w c5="VBB" hw="be" pos="VERB">'re </w><pause/>
<mw c5="AV0"><w c5="PRP" hw="at" pos="PREP">at </w><w c5="NN1" hw="sea" pos="SUBST">sea</w></mw>
<c c5="PUN">.</c></s><s><w c5="ITJ" hw="oh" pos="INTERJ">Oh</w></s></u>
<u who="P2"><s><w c5="ITJ" hw="yes" pos="INTERJ">Yes</w></s></u></stext></bncDoc>"""


def test_spoken_bnc():
    found = Read("tei", BNC)
    assert (found.text, found.written) == ("We 're at sea / Oh / Yes", "We're at sea. Oh Yes")
    assert (found["lemma"][1], found["pos"][1], found["xpos"][1]) == ("be", "VERB", "VBB")
    assert Read("tei", BNC, document_tag="u").documents == {
        "a#1": {"who": "P1", "type": "CONVRSN", "id": "K1"},
        "a#2": {"who": "P2", "type": "CONVRSN", "id": "K1"},
    }


def test_parsed_opus():
    found = Read(
        "tei",
        """<document><s id="1"><w id="1.1" upos="NOUN" xpos="NNS" lemma="cat" head="1.2"
        deprel="nsubj">Cats</w><w id="1.2" upos="VERB" head="0" deprel="root">nap</w></s></document>""",
    )
    assert (found["pos"], found["head"]) == (["NOUN", "VERB"], [1, 0])
    assert (found["xpos"], found["relation"]) == (["NNS", None], ["nsubj", "root"])


def test_the_head_of_an_opus_book_describes_it():
    found = Read(
        "tei", "<text><head><meta><w>A</w> <w>Title</w></meta></head><body>tea</body></text>"
    )
    assert (found.text, found.documents) == ("tea", {"a": {"head": "A Title"}})


XML = {
    "<text><head><w>a</w></head><body><w>b</w></body></text>": "a / b",
    "<document><s>a b<time/></s><s>c</s><meta><year>1999</year></meta></document>": "a b / c",
    "<text><head><meta><w>no</w></meta></head><body><s><w>a</w></s></body></text>": "a",
    "<x><text><s><w>a</w></s></text><text><s><w>b</w></s></text></x>": "a // b",
    "<TEI><text><text><body>a</body></text><text><body>b</body></text></text></TEI>": "a / b",
    tei("<u><seg>a</seg><seg>b</seg></u><p>c<seg>d</seg></p>"): "a / b / cd",
    tei("<w>a</w><pc>.</pc><pc>”</pc><w>Mr</w><pc>.</pc><w>B</w>"): "a / Mr B",
    tei('<w lemma="x">sea<w>side</w></w> <w><w>i</w><w><w>m</w></w></w>'): "seaside i m",
    tei('<w>ex-\n <lb break="no"/>it</w>'): "exit",
    tei(
        'a⸗<lb break="no"/>b c¬\n<lb/>d e\xad <pb break="no"/><fw>no</fw><lb/>f g-<lb/>h'
    ): "ab cd ef g h",
    tei(
        "a<pause/>b<vocal><desc>no</desc></vocal>c<kinesic/>d<incident>no</incident>e"
    ): "a b c d e",
    tei("a<formula>no</formula>b<figure><figDesc>no</figDesc></figure>c"): "a b c",
    tei("<p>a</p><figure><head>b</head><binaryObject>no</binaryObject></figure>"): "a / b",
    tei("<head>Act 1</head><sp><speaker>No</speaker><l>a<stage>no</stage>b</l></sp>"): "a b",
    tei(
        "<castList><castItem>No</castItem></castList><sp><w>a</w><stage><w>no</w></stage></sp>"
    ): "a",
    tei("<head>One</head><p>a novel</p><sp><p>b</p></sp>"): "One / a novel / b",
    "<all><speaker><s>a <move>b</move></s></speaker></all>": "a b",
    "<text><head><s>a</s></head><body><s>b</s></body></text>": "a / b",
    tei("<note><p><w>a</w><note><w>b</w></note></p></note>"): "a / b",
    tei(f"<head>A</head><note><p>{'tea ' * 12}</p></note>"): "A / " + "tea " * 11 + "tea",
    tei("<p>a<note><p>not this note</p></note></p>"): "a",
    tei("\n<s>\na\tX\nb\tY\n</s>\n"): "a b",
}


@pytest.mark.parametrize("text", XML)
def test_the_text_of_xml(text):
    assert Read("tei", text).text == XML[text]


ALTERNATIVES = {
    "<choice> <sic>{no}</sic> <corr>{yes}</corr> </choice>": "yes",
    "<choice><expan>{yes}</expan><abbr>{no}</abbr></choice>": "yes",
    "<choice><corr>{yes}</corr><corr>{no}</corr><sic>{no}</sic></choice>": "yes",
    "<choice><orig>{yes}</orig><sic>{no}</sic></choice>": "yes",
    "<choice><seg>{yes}</seg><seg>{no}</seg></choice>": "yes",
    "<choice><sic>{no}</sic><corr/></choice>": "",
    "<choice><sic>{no}</sic><choice><orig>{no}</orig><reg>{yes}</reg></choice></choice>": "yes",
    "<app><rdg>{no}</rdg><lem>{yes}</lem><wit>{no}</wit></app>": "yes",
    "<app><lem/><rdg>{no}</rdg></app>": "",
    "<app><rdg/><rdg>{yes}</rdg><rdg>{no}</rdg></app>": "yes",
    "<app><rdgGrp><rdg>{no}</rdg></rdgGrp> <rdgGrp> <lem>{yes}</lem></rdgGrp></app>": "yes",
    "<app><rdg><app><rdg>{yes}</rdg><rdg>{no}</rdg></app></rdg><rdg>{no}</rdg></app>": "yes",
    "<app><rdg><app><lem>{no}</lem></app></rdg><lem>{yes}</lem></app>": "yes",
    '{yes}<app from="#a"><lem>{no}</lem><rdg>{no}</rdg></app>': "yes",
    '{yes}<app loc="1"><rdg>{no}</rdg></app>': "yes",
    "<subst> <del>{no}</del> <add>{yes}</add> </subst>": "yes",
}


@pytest.mark.parametrize("word", ["{}", "<w>{}</w>"])
@pytest.mark.parametrize("text", ALTERNATIVES)
def test_one_alternative_counts(text, word):
    body = ("{a} " + text + " {z}").format(**{w: word.format(w) for w in ("a", "yes", "no", "z")})
    assert Read("tei", tei(body))["form"] == ["a", *ALTERNATIVES[text].split(), "z"]


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("vrt", vertical),
        ("tei", lambda text: text),
        ("tei", lambda text: re.sub(r" (\w) ", r"<w>\1</w>", text)),
    ],
)
def test_a_document_has_the_attributes_around_it(kind, text, caplog):
    found = Read(
        kind,
        text(
            '<all> <part id="p" year="1"> x <U id="u" who="A"> a <part id="q"> b </part> c </U> '
            '</part> <part year="2"> <U who="B"> d </U> </part> </all>'
        ),
        document_tag="u",
    )
    assert found.text == "a b c // d"
    assert found.documents == {
        "a#u": {"id": "u", "who": "A", "part_id": "p", "year": "1"},
        "a#2": {"who": "B", "year": "2"},
    }
    assert "outside any <u> is left out" in caplog.text


@pytest.mark.parametrize("name", ["note", "front", "stage"])
def test_a_file_that_is_mostly_left_out_names_both_readings(name):
    part, body = f"<{name}>{'other ' * 60}</{name}>", "<p>tea " + "tea " * 40 + "</p>"
    text = tei(body + part) if name != "front" else tei(body).replace("<body>", part + "<body>")
    with pytest.raises(colldb.DataError, match=f"69% .*document_tag='{name}'.*document_tag='body'"):
        Read("tei", text)
    assert Read("tei", text, document_tag=name)["form"] == ["other"] * 60
    assert Read("tei", text, document_tag="body")["form"] == ["tea"] * 41


@pytest.mark.parametrize("head", ["w1.2", "#w1.2", "2"])
def test_a_head_is_an_id_or_a_number(head):
    words = f'<w id="w1.1" head="{head}" misc="SpaceAfter=No">I</w><w id="w1.2" head="0">’m</w>'
    found = Read("tei", f"<document><s>{words}</s></document>")
    assert (found["head"], found.written) == ([1, 0], "I’m")


def test_an_id_that_two_tokens_have_is_no_head():
    text = vertical("a=p=0 b=2=p c=p=2")
    assert Read("vrt", text, vrt_columns="word,id,dephead")["head"] == [0, 0, -1]


def test_a_space_that_should_not_be_there_is_still_there():
    notes = {"a": "CorrectSpaceAfter=No", "b": "CorrectSpaceAfter=Yes|SpaceAfter=No", "c": "_"}
    lines = [f"{n}\t{w}" + "\t_" * 7 + f"\t{notes[w]}\n" for n, w in enumerate(notes, 1)]
    assert Read("conllu", "".join(lines)).written == "a bc"


TOKENS = [
    ("Teas", "NNS", "tea", "NOUN"),
    ("were", "VBD", "be", "AUX"),
    ("poured", "VVN", "pour", "VERB"),
]


@pytest.mark.parametrize(
    "line",
    [
        "{word} {tag} {lemma}",
        "{word} {lemma} {tag}",
        "{word} {tag} {lemma}-x",
        "{word} {lemma}-x {tag}",
        "{word} {tag} {lemma}-x {lower}",
        "{word} {lower} {lemma} {tag}",
        "{word} {tag} {upos} Z9 {word} {lemma}",
        "{n} {word} {lemma} {tag}",
        "{n} {word} {tag} {lemma}",
    ],
)
def test_a_verticals_columns_are_told_by_their_values(line):
    rows = (
        line.format(n=n, word=word, lower=word.lower(), tag=tag, lemma=lemma, upos=upos)
        for n, (word, tag, lemma, upos) in enumerate(TOKENS, 1)
    )
    found = Read("vrt", "\n".join(rows).replace(" ", "\t"))
    assert list(zip(found["form"], found["pos"], found["lemma"], strict=True)) == [
        t[:3] for t in TOKENS
    ]


def test_a_parlamint_vertical_gives_what_a_treebank_gives():
    text = vertical("""<note type="head"/> <speech id="u1" speaker_party="Blue"> <p id="p"> <s>
    Trains=Trains=train=NOUN=Number=w1=nsubj=run=VERB==w2 run=run=run=VERB==w2=root=-=-=-=-
    </s> </p> </speech> <speech id="u2"> <s> Yes=Yes=yes=INTJ==w1=root=-=-=-=- </s> </speech>""")
    found = Read("vrt", text)
    assert (found["lemma"], found["pos"]) == (["train", "run", "yes"], ["NOUN", "VERB", "INTJ"])
    assert (found["head"], found["relation"]) == ([1, 0, 0], ["nsubj", "root", "root"])
    assert found.documents == {"a#u1": {"id": "u1", "speaker_party": "Blue"}, "a#u2": {"id": "u2"}}


@pytest.mark.slow
def test_a_parlamint_vertical_has_its_contractions_words():
    text = vertical("""<s> Vai=Vai=ir=VERB==1=root=-=-=-=-
    ao=a|o=a|o=ADP|DET=|X=p|s=case|det=Porto=PROPN==3 Porto=Porto=Porto=PROPN==3=obl=ir=VERB==1 </s>""")
    with colldb.open(write("a.vert", text)) as corpus:
        found = corpus.sql("SELECT form, pos, head FROM tokens ORDER BY position")
        assert [tuple(row) for row in found][1:] == [
            ("a", "ADP", 4),
            ("o", "DET", 4),
            ("Porto", "PROPN", 1),
        ]
        assert corpus.kwic("porto")[0].left_context == "Vai ao"


def test_a_vertical_may_have_spaces_for_tabs():
    found = Read("vrt", "The DT B-NP\ntea NN I-NP\n\nOh UH O\n")
    assert (found.text, found["pos"], found["lemma"]) == (
        "The tea / Oh",
        ["DT", "NN", "UH"],
        [None] * 3,
    )


def test_vertical_tags_need_no_ends_and_may_share_a_line():
    text = "<CHAPTER ID=1>\n<SP N=a>\nx\n<CHAPTER ID=2>\n<SP N=b>\n<p><s>\ny\n</s><s>\nz\n"
    found = Read("vrt", text, document_tag="SP")
    assert found.text == "x // y / z"
    assert list(found.documents.values()) == [{"n": "a", "id": "1"}, {"n": "b", "id": "2"}]


@pytest.mark.slow
def test_each_turn_of_running_text_is_a_document():
    text = tei("".join(f'<u who="{n}">{"tea " * n}</u>' for n in range(4)))
    with colldb.open(write("a.xml", text), document_tag="u") as corpus:
        rows = corpus.sql("SELECT who, tokens FROM documents ORDER BY who")
        assert [tuple(row) for row in rows] == [(n, n) for n in range(4)]


def test_korp_names_its_columns():
    text = "<!-- #vrt positional-attributes: ref word lemma/ pos dephead deprel lex/ -->\n"
    text += vertical(
        "<sentence> 01=Hundar=|hund|hunda|=NN=02=SS=|x| 02=sov=|=VB==ROOT=| </sentence>"
    )
    text += "<!-- Positional attributes: lempos word -->\n" + vertical("tea-n=Teas")
    found = Read("vrt", text)
    assert (found.text, found["lemma"]) == ("Hundar sov / Teas", ["hund", None, "tea"])
    assert (found["head"], found["lex"]) == ([1, 0, 0], ["|x|", "|", None])
    assert Read("vrt", text, vrt_columns="-,word,-,lemma")["lemma"] == ["NN", "VB", None]


SENTENCES = {
    "a . b ! ? c": "a . / b ! ? / c",
    '" a . " " b ? " , c . ) ( d': '" a . " / " b ? " , c . ) / ( d',
    "Mr <g/> . B . Low 。 b": "Mr . B . / Low 。 / b",
    "<s> a . b </s> <s> c </s>": "a . b / c",
    "a . b <s/> c ! d <s/>": "a . b / c ! d",
    "<p> a </p> <paragraph> b <name> c </name>": "a / b c",
    "a=N ...=: b=N .=SENT c=N !=SYM d=N": "a ... b . / c ! d",
    "a=N :=$. b=N": "a : / b",
    "a=N .=Fp b=FS .=Fp c=N": "a . / b . / c",
}


@pytest.mark.parametrize("text", SENTENCES)
def test_vertical_sentences(text):
    assert Read("treetagger", vertical(text), keep_punctuation=True).text == SENTENCES[text]


@pytest.mark.parametrize("lemma", ["<unknown>", "@card@", "@ord@", "-", "--", "__UNDEF__"])
def test_a_placeholder_is_no_lemma(lemma):
    rows = [("x", lemma), ("unknown", "unknown"), ("-", "-")]
    for kind, text in {
        "vrt": "".join(f"{form}\tX\t{own}\n" for form, own in rows),
        "tei": tei("".join(f'<w lemma="{escape(own)}">{form}</w>' for form, own in rows)),
        "conllu": "".join(f"1\t{form}\t{own}" + "\t_" * 7 + "\n" for form, own in rows),
    }.items():
        assert Read(kind, text, keep_punctuation=True)["lemma"] == [None, "unknown", "-"]


def test_conllu_plus_with_no_ids_and_its_own_column():
    text = (
        "# global.columns = FORM UPOS CONLL:NER\n# text = #tea Rome\n#tea\tX\t*\nRome\tPROPN\tLOC\n"
    )
    text += "\n# global.columns = ID HEAD FORM\n1-2\t_\tdu\n1\t2\tde\n2\t0\tle\n"
    found = Read("conllu", text)
    assert (found.text, found["head"]) == ("#tea Rome / de le", [0, 0, 1, 0])
    assert (found["conll_ner"], found["contraction"][2]) == ([None, "LOC", None, None], "du")


TAGGED = {
    "New_York/NP is/V\na_b/N_SG c/X": ("New_York is / a_b c", "NP V N_SG X"),
    "and/or_CC that_IN/that so_RB": ("and/or that so", "CC IN/that RB"),
    "\tA/at ./. B/nn ?/. ''/'' C/nn": ("A / B / C", "at nn nn"),
    "=====\n[ 1\\/2/CD ]\nof/IN\n[ it/PRP ]\n./.\n-LRB-/( So/RB": (
        "1/2 of it / So",
        "CD IN PRP RB",
    ),
    '<text id="a_b">\n<s>\n^ Go_VV0\non_RP\nnow_RT ._. </s>\n</text>': ("Go on now", "VV0 RP RT"),
    "Cats_NNS_cat were_VBD_be here_RB_here": ("Cats were here", "NNS VBD RB"),
    "Cats/cat/NNS were/be/VBD here/here/RB": ("Cats were here", "NNS VBD RB"),
}


@pytest.mark.parametrize("text", TAGGED)
def test_tagged_text(text):
    found = Read("tagged", text)
    assert (found.text, " ".join(found["pos"])) == TAGGED[text]


WORDS = st.tuples(
    st.text("ab&<é", min_size=3, max_size=4).map("t{}x".format), st.sampled_from("NV")
)


@settings(max_examples=25)
@given(st.lists(st.lists(WORDS, min_size=1, max_size=5), min_size=1, max_size=4), st.integers(1, 6))
def test_each_format_gives_the_same_sentences_in_pieces_of_any_size(sentences, size):
    tokens = [token for sentence in sentences for token in (*sentence, (".", "Y"))]
    texts = {
        "vrt": "".join(f"{escape(form)}\t{tag}\n" for form, tag in tokens),
        "tagged": " ".join(f"{form}_{tag}" for form, tag in tokens),
        "tei": tei("".join(f'<w pos="{tag}">{escape(form)}</w>' for form, tag in tokens)),
    }
    with pytest.MonkeyPatch.context() as patch:
        for module in (verticals, tagged, tei_tokens):
            patch.setattr(module, "PIECE_TOKENS", size)
        for kind, text in texts.items():
            found = Read(kind, text)
            assert found.text == " / ".join(" ".join(form for form, _ in s) for s in sentences)
            assert found["pos"] == [tag for sentence in sentences for _, tag in sentence]


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("tagged", "a_X b_X\nc d_X", "'c' in a, line 2"),
        ("tagged", "A_X\nb_X\nc_X\n._.", "within sentences"),
    ],
)
def test_a_doubt_is_reported(kind, text, message, caplog):
    Read(kind, text)
    assert message in caplog.text


@pytest.mark.slow
def test_a_parlamint_folder_has_files_with_no_text(cli):
    write("d/a.xml", PARLAMINT)
    write("d/people.xml", "<listPerson><person>no</person></listPerson>")
    write("d/root.xml", '<teiCorpus><xi:include xmlns:xi="x" href="a.xml"/></teiCorpus>')
    done = cli("sql d 'SELECT who, tokens FROM documents' --document-tag u --format tsv")
    assert (done.out.split()[2:], done.err.count("Skipped")) == (["#A", "4"], 1)


MANY = " ".join(f'a{n}="1"' for n in range(1001))
BAD = {
    "no such tag": ("vrt", "<story>\nx\n", "no <u>.*<story>"),
    "no such element": ("tei", tei("<sp>x</sp>"), "no <u>.*<sp>"),
    "no word": ("vrt", "\n<!-- #vrt positional-attributes: a b -->", "line 2: none of these"),
    "deep": ("vrt", "".join(f"<a{n}>\n" for n in range(1001)), "line 1001: .*limit"),
    "wide": ("vrt", f"<u {MANY}>\nx", "limit of 1,000"),
    "repeated": ("tei", f'<a b="{"x" * 10**5}">{"<u/>" * 1000}</a>', "200 times"),
    "held": ("tei", tei("<u><app><lem>" + "<lb/>" * 60 + "</lem></app></u>"), "limit of 100 "),
    "no form": ("conllu", "# global.columns = ID X:Y\n1\ta", "line 1: .*no FORM"),
    "twice": ("conllu", "# global.columns = FORM FORM", "line 1: .*twice"),
    "short": ("conllu", "# global.columns = ID FORM UPOS\n1\ta", "line 2: .*names 3 fields"),
    "columns": ("conllu", "# global.columns = " + "A " * 101, "line 1: .*limit of 100"),
    "plain": ("tagged", "\nStrong tea and/or milk", "line 2: most words have no tag"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_broken_file_is_named(name, monkeypatch):
    kind, text, message = BAD[name]
    monkeypatch.setattr(tei_parts, "MAX_HELD", 100)
    with pytest.raises(colldb.DataError, match=f"^a\\b.*{message}"):
        Read(kind, text, document_tag="u")

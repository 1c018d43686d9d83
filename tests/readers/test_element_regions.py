"""The regions of CoNLL-U, verticals, TEI and spaCy, and what is known of their speakers."""

import zipfile
from contextlib import ExitStack

import pytest
from helpers import write

from colldb.readers import READERS, finding, objects, settings
from colldb.text import marks
from colldb.text.language import Language
from colldb.text.tokeniser import Tokeniser


def regions_in(contents, **language):
    """Each one's kind, words and attributes, in the order in which they open."""
    found, opened = [], []
    for table in Tokeniser(Language.of(**language), 1).stream(contents):
        for row in table.to_pylist():
            for kind, key, attributes in marks.found_in(row["gap"]):
                alike = [at for at, each in enumerate(opened) if each[:2] == (kind, key)]
                if attributes is not None:
                    opened.append((kind, key, []))
                    found.append((kind, opened[-1][2], attributes))
                elif alike:
                    del opened[alike[-1]]
            opened = opened if row["form"] else []
            for _, _, words in opened:
                words.append(row["form"])
    return [(kind, " ".join(words), attributes) for kind, words, attributes in found if words]


def read(*paths, kind=None, **given):
    reading = settings.Settings(**given)
    with ExitStack() as stack:
        files = finding.find(paths, reading, stack)
        found = regions_in([p.content for f in files for p in READERS[f.format](f, reading)])
    return [region[1:] for region in found if region[0] == kind] if kind else found


@pytest.fixture
def notices(monkeypatch):
    monkeypatch.setattr(settings, "notice", (given := []).append)
    return given


def treebank(*sentences):
    """Each is its comments and then its one word, with ; between them."""
    parts = [sentence.split(";") for sentence in sentences]
    blocks = ("".join(f"# {c}\n" for c in said) + f"1\t{word}" + "\t_" * 8 for *said, word in parts)
    return write("a.conllu", "\n\n".join(blocks))


def test_a_run_of_sentences_is_a_turn():
    file = treebank(
        "newdoc;meta::x = 1;newpar id = p1;speaker = Ada;speaker_age = 7;text = a;a",
        "speaker = Ada;addressee = Bo;b",
        "newpar;c",
        "speaker_id = Ada;d",
        "newdoc;speaker = Ada;e",
    )
    ada = {"speaker": "Ada", "age": "7"}
    assert read(file, kind="turn") == [("a b", ada), ("d", ada), ("e", {"speaker": "Ada"})]
    assert read(file, kind="p") == [("a b", {"id": "p1"}), ("c d", {})]
    assert read(file, kind="s")[:2] == [
        ("a", {"speaker": "Ada", "speaker_age": "7"}),
        ("b", {"speaker": "Ada", "addressee": "Bo"}),
    ]


def test_a_role_names_a_speaker_who_has_no_name():
    file = treebank("speaker_role = Mother;a", "speaker_role = Mother;b", "speaker_role = Child;c")
    assert [(words, own["speaker"]) for words, own in read(file, kind="turn")] == [
        ("a b", "Mother"),
        ("c", "Child"),
    ]


def vertical(text):
    return write("a.vrt", text.replace(" ", "\n").replace("~", " "))


@pytest.mark.parametrize(
    ("text", "expected", "line"),
    [
        ("<text> <a> 1 <b> 2 </a> 3 </b> 4 </text>", "a:1 2,b:2 3", None),
        ("<text> <a> 1 <a> 2 </a> 3 </a> </text>", "a:1 2 3,a:2", None),
        ("<corpus> <p> 1 </p> <a/> 2 </corpus>", "p:1", None),
        ("<doc> <text> 1 </text> <text> 2 </text> </doc>", "text:1,text:2", None),
        ("<text> <u> 1 <u> 2 </u> 3 </text>", "turn:1,turn:2", 2),
        ("<text> <s> <a~x=1> 1 </s> <s> 2 </s> </text>", "a:1", 3),
        ("<text> <u> 1 </text> <text> 2 </text>", "turn:1", 2),
        ("<text> 1 </u> <u> 2 </u> </text>", "turn:2", 3),
        ("<text> 1 <br> 2 </text>", "", 3),
        ("<text>" + " <pb~n=1> 1" * 1500, ",".join(["pb:1"] * 1500), 2),
    ],
    ids=range(10),
)
def test_a_verticals_elements_cross_or_lack_a_tag(text, expected, line, notices):
    assert ",".join(f"{kind}:{words}" for kind, words, _ in read(vertical(text))) == expected
    assert [said.partition(":")[0] for said in notices] == [f"a.vrt, line {line}"] * bool(line)


@pytest.mark.parametrize("tag", [None, "speech", "s"])
def test_a_document_keeps_the_turn_that_it_is_or_lies_in(tag):
    file = vertical(
        '<speech~speaker_id="A"> <s> a </s> </speech> <speech~who="#B"> <s> b </s> </speech>'
    )
    assert read(file, document_tag=tag) == [
        ("turn", "a", {"speaker_id": "A", "speaker": "A"}),
        ("turn", "b", {"speaker": "B"}),
    ]


def tei(body, header="", name="a.xml"):
    return write(
        name, f"<TEI><teiHeader>{header}</teiHeader><text><body>{body}</body></text></TEI>"
    )


@pytest.mark.parametrize("word", ["{} ", "<w>{}</w>"])
def test_each_element_with_tokens_is_a_region(word):
    body = (
        '<div xml:id="d"><sp><speaker>Old <hi>Ann</hi>.</speaker><l>{}<name type="x">{}</name></l>'
        '<lb/><l/></sp><u who="#a #b"><seg n="1">{}</seg></u></div>'
    )
    file = tei(body.format(*map(word.format, "abc")))
    assert read(file) == [
        ("div", "a b c", {"id": "d"}),
        ("turn", "a b", {"speaker": "Old Ann"}),
        ("l", "a b", {}),
        ("name", "b", {"type": "x"}),
        ("turn", "c", {"speaker": "a b"}),
        ("p", "c", {"n": "1"}),
        ("seg", "c", {"n": "1"}),
    ]
    assert read(file, document_tag="l", kind="turn") == [("a b", {"speaker": "Old Ann"})]
    assert read(file, document_tag="u", kind="turn") == [("c", {"speaker": "a b"})]


def test_a_word_that_two_lines_share_is_in_both():
    found = read(tei("<l>a tea¬</l>\n<l>pot b</l><l>c</l>"), kind="l")
    assert [words for words, _ in found] == ["a teapot", "teapot b", "c"]


def test_persons_describe_their_turns(notices):
    header = """<listPerson>
    <person xml:id="a" sex="F" n="1"><persName><surname>Ek</surname><forename>Ann</forename>
    </persName><birth when="1950"/><age>45</age><trait type="accent"><desc>north</desc></trait>
    </person><personGrp xml:id="b"><sex value="F">women</sex></personGrp></listPerson>"""
    file = tei('<u who="a">x</u><u who="#a #b">y</u>\n<u who="#c">z</u>', header)
    ann = {"name": "Ann Ek", "birth": "1950", "age": "45", "accent": "north", "speaker_n": "1"}
    assert read(file, kind="turn") == [
        ("x", {"speaker": "a", "sex": "F", **ann}),
        ("y", {"speaker": "a b", "sex": "F"}),
        ("z", {"speaker": "c"}),
    ]
    assert [said.partition(" is ")[0] for said in notices] == ["a.xml, line 5: 'c'"]


PERSONS = """<listPerson><person xml:id="a"><sex value="F"/>
<affiliation role="member" ref="#r" from="2010" to="2015-06-01"/>
<affiliation role="member" ref="#party.B" from="2015-06-01" to="2019"/>
<affiliation role="minister" ref="#government" from="2019-02"/></person></listPerson>"""
PARTIES = """<listOrg><org xml:id="r" role="politicalParty"><orgName full="yes">Reds</orgName>
<orgName full="abb">R</orgName></org></listOrg>"""


@pytest.mark.parametrize(
    ("date", "party", "role"),
    [
        ("2009-12-31", None, None),
        ("2010-01-01", "R", "member"),
        ("2015-06-01", "B", "member"),
        ("2015", None, "member"),
        ("2019-12-31", "B", "minister"),
        ("2020-01-01", None, "minister"),
    ],
)
def test_a_turn_has_the_party_of_its_day(date, party, role):
    write("d/lists/persons.xml", PERSONS)
    write("d/parties.xml", PARTIES)
    tei('<u who="#a">x</u>', f'<setting><date when="{date}"/></setting>', "d/2015/a.xml")
    ((_, turn),) = read("d", kind="turn")
    assert (turn["sex"], turn.get("party"), turn.get("role")) == ("F", party, role)


def test_a_list_describes_the_texts_beside_and_below_it_alone():
    include = '<xi:include xmlns:xi="x" href="../one/persons.xml"/>'
    write("d/one/persons.xml", PERSONS)
    write("d/two/root.xml", f"<teiCorpus><teiHeader>{include}</teiHeader></teiCorpus>")
    texts = [tei('<u who="#a">x</u>', include, f"d/{name}/a.xml") for name in ("one", "two")]
    with zipfile.ZipFile("d.zip", "w") as archive:
        for path in (*texts, "d/one/persons.xml"):
            archive.write(path)
    for named in (["d"], ["d.zip"], texts):
        assert [turn.get("sex") for _, turn in read(*named, kind="turn")] == ["F", None]


@pytest.mark.slow
def test_spacy_gives_names_and_paragraphs_and_keeps_marks():
    model = pytest.importorskip("en_core_web_sm")
    text = "We flew to New York.\n\nIt rained."
    expected = [
        ("p", "We flew to New York", {}),
        ("name", "New York", {"type": "GPE"}),
        ("p", "It rained", {}),
    ]
    assert regions_in(p.content for p in objects.document("a", model.load()(text))) == expected
    turn = marks.opening("turn", {"speaker": "A" * 20_000})
    marked = f"{turn} We flew to New York.\n{marks.closing('turn')}\nIt rained."
    plain = marks.PLAIN_PARAGRAPHS + text
    pieces = [p.content for each in (text, marked, plain) for p in objects.document("a", each)]
    assert regions_in(pieces, tagger="spacy:en_core_web_sm") == [
        *expected,
        ("turn", "We flew to New York", {"speaker": "A" * 20_000}),
        expected[1],
        *expected,
    ]

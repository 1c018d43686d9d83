"""Word, OpenDocument, PDF, EPUB, HTML, subtitles, IRaMuTeQ and JSON arrays."""

import gzip
import json
import struct
import sys
import zlib
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from random import Random

import makers
import pytest
import wordfreq
from helpers import write
from hypothesis import given, settings
from hypothesis import strategies as st
from makers import block, docx, epub, line, odt, paragraph, pdf, run
from streams import pieces

import colldb
from colldb.errors import DataError, UsageError
from colldb.readers import decoding
from colldb.readers.documents import pdf as pdf_reader
from colldb.readers.documents.garbled import is_garbled
from colldb.readers.finding import find
from colldb.readers.piece import CLOSE
from colldb.readers.settings import Settings
from colldb.text.marks import without_marks


def text(name, content, **options):
    """With | where a sentence must end, and one space for any other white space."""
    whole = without_marks("".join(piece.content for piece in pieces(name, content, **options)))
    return "|".join(" ".join(part.split()) for part in whole.removesuffix(CLOSE).split("\n\n"))


def field(step):
    return f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>'


BOX = f"<w:txbxContent>{paragraph('Box')}</w:txbxContent>"
WORD_CASES = {
    "one two-ply tea": f"<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>{run('o')}{run('ne')}"
    f"<w:r><w:tab/><w:t>two</w:t><w:noBreakHyphen/><w:t>ply</w:t><w:br/></w:r>{run('tea')}</w:p>",
    "a|b|c": f"{paragraph('a')}<w:tbl><w:tr><w:tc><w:tcPr><w:gridSpan w:val='2'/></w:tcPr>"
    f"{paragraph('b')}</w:tc></w:tr><w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph('no')}</w:tc>"
    f"</w:tr></w:tbl><w:sdt><w:sdtContent>{paragraph('c')}</w:sdtContent></w:sdt>",
    "new moved on": "<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr><w:del><w:r><w:delText>no"
    f"</w:delText></w:r></w:del><w:ins>{run('new ')}</w:ins><w:moveFrom>{run('no')}</w:moveFrom>"
    f"<w:moveTo>{run('moved ')}</w:moveTo></w:p>{paragraph('on')}",
    "strong tea|Box": f"<w:p>{run('strong ')}<w:r><mc:AlternateContent><mc:Choice>{BOX}</mc:Choice>"
    f"<mc:Fallback>{BOX}</mc:Fallback></mc:AlternateContent></w:r>{run('tea')}</w:p>",
    "shown too": f"<w:p>{field('begin')}<w:r><w:instrText>IF</w:instrText></w:r>{field('begin')}"
    f"{field('separate')}{run('no')}{field('end')}{field('separate')}{run('shown')}{field('end')}"
    f"{run('no', '<w:vanish/>')}<w:fldSimple>{run(' too')}</w:fldSimple></w:p>",
    "Tea": f"<w:p><w:pPr><w:framePr w:dropCap='drop'/></w:pPr>{run('T')}</w:p>{paragraph('ea')}",
    "black tea|Note": f"<w:p>{run('black')}<w:r><w:footnoteReference w:id='2'/></w:r>"
    f"{run(' tea')}</w:p>",
}


@pytest.mark.parametrize("space", [makers.WORD, "http://purl.oclc.org/ooxml/wordprocessingml/main"])
@pytest.mark.parametrize("wanted", WORD_CASES)
def test_word(wanted, space):
    notes = "".join(
        f'<w:footnote w:id="{number}">{paragraph(note)}</w:footnote>'
        for number, note in enumerate(["Uncited", "Note"], 1)
    )
    assert text("a.docx", docx(WORD_CASES[wanted], notes, space)) == wanted


def word_style(name, kind, properties="", based_on="", default=0):
    return (
        f'<w:style w:type="{kind}" w:styleId="{name}" w:default="{default}">'
        f'<w:basedOn w:val="{based_on}"/><w:rPr>{properties}</w:rPr></w:style>'
    )


def test_words_styles_hide_text():
    def styled(name, runs):
        return f'<w:p><w:pPr><w:pStyle w:val="{name}"/></w:pPr>{runs}</w:p>'

    def in_style(text, name):
        return run(text, f'<w:rStyle w:val="{name}"/>')

    shown = '<w:vanish w:val="0"/>'
    styles = (
        word_style("H", "character", "<w:vanish/>")
        + word_style("Heir", "character", based_on="H")
        + word_style("Shown", "character", shown, "Heir")
        + word_style("Loop", "character", based_on="Loop")
        + word_style("P", "paragraph", "<w:vanish/>")
        + word_style("T", "table", "<w:vanish/>")
    )
    body = (
        f"<w:p>{in_style('no', 'H')}{in_style('no', 'Heir')}{in_style('a ', 'Shown')}"
        f"{in_style('b', 'Loop')}</w:p>"
        + styled("P", run("no") + run("c ", shown) + in_style("d", "H"))
        + f'<w:tbl><w:tblPr><w:tblStyle w:val="T"/></w:tblPr><w:tr><w:tc>{paragraph("no")}</w:tc>'
        "</w:tr></w:tbl>"
    )
    assert text("a.docx", docx(body, styles=styles)) == "a b|c d"
    styles = word_style("Normal", "paragraph", "<w:vanish/>", default=1)
    assert text("a.docx", docx(paragraph("no") + styled("X", run("a")), styles=styles)) == "a"


ODT_CASES = {
    "Title|one two three four": "<text:h>Title</text:h>\n<text:p>o<text:span>ne</text:span><text:s/>"
    "two<text:tab/>three<text:line-break/>four</text:p>",
    "a|b": "<table:table><table:table-row><table:table-cell><text:p>a</text:p></table:table-cell>"
    "</table:table-row></table:table><text:list><text:list-item><text:number>1.</text:number>"
    "<text:p>b</text:p></text:list-item></text:list>",
    "kept on": "<text:tracked-changes><text:deletion><text:p>no</text:p></text:deletion>"
    "</text:tracked-changes><text:p>kept<office:annotation><text:p>no</text:p></office:annotation>"
    '<text:span text:style-name="H">no</text:span> on</text:p>',
    "strong black tea|Box|End|Note": "<text:p>strong<text:note><text:note-citation>1"
    "</text:note-citation><text:note-body><text:p>Note</text:p></text:note-body></text:note> black"
    "<draw:frame><draw:text-box><text:p>Box</text:p></draw:text-box><office:binary-data>AAAA"
    "</office:binary-data></draw:frame> tea</text:p><text:p>End</text:p>",
}


def odt_style(name, family, display="", parent=""):
    setting = f'text:display="{display}"' if display else ""
    return (
        f'<style:style style:name="{name}" style:family="{family}" '
        f'style:parent-style-name="{parent}"><style:text-properties {setting}/></style:style>'
    )


def test_opendocuments_styles_hide_text():
    named = odt_style("H", "text", "none") + odt_style("P", "paragraph", "none")
    named += odt_style("Heir", "paragraph", parent="P") + odt_style("H", "paragraph", parent="H")
    own = odt_style("P1", "paragraph", parent="Heir") + odt_style("T1", "text", "true", "H")
    body = (
        '<text:p text:style-name="H">a<text:span text:style-name="H">no</text:span></text:p>'
        '<text:p text:style-name="P1">no<text:span text:style-name="T1">b</text:span>no</text:p>'
        '<text:p>no<text:hidden-paragraph text:is-hidden="true"/></text:p>'
    )
    assert text("a.odt", odt(body, own, named_styles=named)) == "a|b"
    assert text("a.fodt", makers.odt_xml(body, named + own)) == "a|b"


@pytest.mark.parametrize("wanted", ODT_CASES)
def test_opendocument(wanted):
    style = odt_style("H", "text", "none")
    assert text("a.odt", odt(ODT_CASES[wanted], style)) == wanted
    assert text("a.fodt", makers.odt_xml(ODT_CASES[wanted], style)) == wanted


def test_opendocument_that_shrinks_very_well():
    assert text("a.odt", odt("<text:p>tea</text:p>" * 20_000)) == "|".join(["tea"] * 20_000)


@pytest.mark.parametrize(
    ("page", "wanted"),
    [
        ("<title>no</title><main>a<table><tr><td>b<td>c</table>d</main>", "a|b|c|d"),
        ("<p>one\n\ntwo<br>t<wbr>ea</br><span>a</span> <span>b</span>", "one two tea a b"),
        ("<pre>a\n\nb</pre></body></html>c", "a|b|c"),
        ("a<template><p>no</template><noscript>no</noscript><b hidden>no</b> b", "a b"),
        ('<p style="color:red; display: none">no<p>a<svg><title>no</title></svg>', "a"),
        ("<ruby>茶<rp>(<rt>ちゃ</rt></rp></ruby>だ", "茶だ"),
        (
            'tea<sup><a href="#n">1</a></sup> a<a href="n#n"><sup>2</sup></a> 2<sup>nd</sup>',
            "tea a 2nd",
        ),
        ("<p><font>a" * 1500, "|".join("a" * 1500)),
        ("", ""),
        ('<!-- <meta charset="koi8-r"> --><meta charset=utf-16>é', "é"),
        ('<meta charset="windows-1251">чай'.encode("cp1251"), "чай"),
        (b'<META content="text/html; charset=ISO-8859-1" http-equiv=content-type>\x93\xe9', "“é"),
        ('<?xml version="1.0" encoding="Shift_JIS"?><p>茶</p>'.encode("sjis"), "茶"),
        ("<meta charset=latin1>é".encode("utf-16"), "é"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_html(page, wanted):
    assert text("a.html", page) == wanted


def test_an_epub_is_read_in_the_order_of_its_spine():
    chapters = {
        "a": '<p>last<a epub:type="noteref">1</a> <span epub:type="pagebreak">7</span>page</p>',
        "b": "first",
        "contents": "no",
        "unused": "no",
    }
    fonts = {"META-INF/encryption.xml": '<e><CipherReference URI="font.otf"/></e>'}
    book = epub(chapters, ["contents", "b", "a", "b"], fonts)
    assert text("a.epub", book) == "first|last page"
    closing = pieces("a.epub", book)[-1]
    assert closing.fields == ["title", "author", "language"]
    assert closing.metadata == [["Tea"], ["Ann; Bo"], ["en"]]


BODIES = [[f"{word} leaves", "are dried", f"for {word} tea"] for word in "red raw old new".split()]
MARGINS = {
    "a head and a number": lambda n: line("A Book", 50) + line(n + 40, 800),
    "left and right pages": lambda n: line(f"{n} Ann" if n % 2 else f"On Tea {n}", 60),
    "a head a section": lambda n: line(f"{'ABCD'[n - 1]}ing {n + 6}", 60),
    "two rows": lambda n: line("Tea Ltd", 780, 9) + line(f"Page {n} of 4", 791, 9),
    "Roman numbers": lambda n: line(["iii", "iv", "v", "vi"][n - 1], 800),
    "a number on the first page's foot": lambda n: line(f"- {n} -", 800 if n == 1 else 50),
}


@pytest.mark.parametrize("margins", MARGINS)
def test_a_pdf_loses_its_running_heads(margins):
    pages = [MARGINS[margins](n) + block(body) for n, body in enumerate(BODIES, 1)]
    assert text("a.pdf", pdf(pages)) == " ".join(" ".join(body) for body in BODIES)


def test_a_pdf_keeps_headings_notes_and_repeated_text():
    body = block(["The same", "in 1990"], 130)
    pages = [
        line(f"Chapter {n}", 80, 18) + body + line(f"{n} See {'xyz'[n - 1]}.", 780, 8)
        for n in (1, 2, 3)
    ]
    wanted = [f"Chapter {n}|The same in 1990|{n} See {'xyz'[n - 1]}." for n in (1, 2, 3)]
    assert text("a.pdf", pdf(pages)) == "|".join(wanted)
    assert text("a.pdf", pdf([line("tea", 72) + line(n, 800) for n in (1, 2)])) == "tea tea"


def test_a_pdfs_hyphens_note_marks_and_loose_accents():
    marked = "BT /F 11 Tf 72 700 Td (B12 tea) Tj /F 7 Tf 4 Ts (3) Tj 0 Ts ET\n"
    accented = "BT /F 11 Tf 72 686 Td [(caf´) 400 (e l´eau)] TJ ET"
    page = block(["well-", "known"], 114) + marked + accented
    assert text("a.pdf", pdf([page])) == "well- known B12 tea 3 café l´eau"


def test_texs_ligatures_in_a_type_3_font():
    lines = [r"the \014rst o\016ce \015oor is o\013", r"a \034ne \035y, di\033erent c\033ur"]
    wanted = "the first office floor is off a fine fly, different cœur"
    assert text("a.pdf", pdf([block(lines)], font=makers.TYPE_3)) == wanted


PROSE = "Strong tea was served in the garden, where several visitors waited for their letters."
SHIFTED = "".join(
    chr(ord(letter) + 3) if letter.isalpha() else letter
    for letter in "Strong drinks "
    "were served inside the garden, where several visitors waited for their letters."
)


@pytest.mark.parametrize(
    "garbage",
    [
        SHIFTED,
        "".join(chr(0xF000 + ord(letter)) for letter in PROSE),
        "".join(chr(33 + list(dict.fromkeys(PROSE)).index(letter)) for letter in PROSE),
        "Крепкий чай подавали в саду, где ждали гости.".encode("cp1251").decode("latin1"),
        "".join(chr(37 * ord(letter) % 3000 + 400) for letter in PROSE),
    ],
    ids=["shifted", "private use", "numbered", "wrong encoding", "glyph numbers"],
)
def test_garbage_is_told(garbage):
    assert is_garbled(garbage, is_unmapped=False)


@pytest.mark.parametrize("lang", sorted(wordfreq.available_languages("small")))
def test_no_language_is_garbage(lang):
    words = list(
        chain.from_iterable(wordfreq.read_cBpack(wordfreq.available_languages("small")[lang]))
    )[:3000]
    drawn = Random(1).choices(words, [1 / rank for rank in range(1, 3001)], k=1000)
    joiner = "" if lang in ("zh", "ja") else " "
    for start in range(0, 1000, 50):
        assert not is_garbled(joiner.join(drawn[start : start + 50]), is_unmapped=True)


def test_a_pdfs_garbage_is_left_out_with_the_reason(caplog):
    good, bad = line(PROSE, 300), line(SHIFTED, 400)
    assert (
        text("a.pdf", pdf([good + line("So it went on.", 314), bad])) == f"{PROSE} So it went on."
    )
    assert "Left out 1 page of 2 in a.pdf: 2." in caplog.text
    write("f/bad.pdf", pdf([bad]))
    write("f/good.pdf", pdf([good]))
    with ExitStack() as stack:
        assert [file.name for file in find(["f"], Settings(), stack)] == ["good.pdf"]
    assert "bad.pdf has garbage for text" in caplog.text


PICTURE = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"


def test_a_partly_scanned_pdf_is_reported(caplog):
    assert text("a.pdf", pdf([line("tea", 300), PICTURE, ""])) == "tea"
    assert "no text on 1 page of 3: 2." in caplog.text


SRT_TIMES = "00:00:01,000 --> 00:00:02,000"
VTT_TIMES = "00:01.000 --> 00:02.000 line:0"


@pytest.mark.parametrize(
    ("cues", "wanted"),
    [
        (
            f"1\n{SRT_TIMES} X1:4\n{{\\an8}}<font color=red>a</font>\n\nb\n2\n{SRT_TIMES}\n7",
            "a b 7",
        ),
        (f"1\r\r\n{SRT_TIMES}\r\r\n- a < b\r\r\n- c\r\r\n\r\r\n2\r\r\n{SRT_TIMES}", "- a < b|- c"),
        (f"{SRT_TIMES}\nroom\n12\n\n{SRT_TIMES}\nNOTE this", "room 12 NOTE this"),
        (f"1\n{SRT_TIMES}\n42\n\n2\n{SRT_TIMES}\n\n3\n{SRT_TIMES}\n\n1984", "42 1984"),
        (
            f"WEBVTT x\nKind: captions\n\nSTYLE\n::cue {{}}\n\nintro\n{VTT_TIMES}\n<v.a Ann Lee>a &amp;"
            f"\n\nNOTE\nno\n\n{VTT_TIMES}\n<v Ann Lee><c.x>b</c></v> <v Bo><ruby>茶<rt>no</rt></ruby>",
            "a & b|茶",
        ),
        (f"WEBVTT\n\n{VTT_TIMES}\n \na<00:01.500><c> b</c>\n\n{VTT_TIMES}\na b\nc", "a b c"),
    ],
    ids=range(6),
)
def test_subtitles(cues, wanted):
    assert text("a.srt", cues) == wanted


@pytest.mark.parametrize(
    ("cues", "wanted"),
    [
        (
            ["Ada Lund: Tea.", "Bo Ek: No.", "Ada Lund: Note: it is hot."],
            "Tea.|No.|Note: it is hot.",
        ),
        (
            ["Ada Lund: strong", "Ada Lund: tea", "Note: this is hot."],
            "strong tea Note: this is hot.",
        ),
        (
            ["ada: tea", "Bo (he/him): no", "ada: yes", "my point is: milk"],
            "tea|no|yes my point is: milk",
        ),
        (["田中：お茶", "鈴木: はい"], "お茶|はい"),
        (["(Ada Lund)\nTea.", "(Bo van Ek)\nNo."], "Tea.|No."),
        (["[SPEAKER_00]: Tea.", "[SPEAKER_01]: No."], "Tea.|No."),
        (["Ada: A", "b", "c", "Bo: D", "e", "f", "Ada: G"], "A b c|D e f|G"),
        (["a", "- MAN 2: Tea?\n- ANN: No.", "b"], "a|Tea?|No.|b"),
        (["Note: this is hot.", "Note: so is that."], "Note: this is hot. Note: so is that."),
        (["a", "Star Wars: A New Hope", "at 10:30"], "a Star Wars: A New Hope at 10:30"),
        (
            ["Step 1: Boil.", "Step 2: Pour.", "NOTE: Hot."],
            "Step 1: Boil. Step 2: Pour. NOTE: Hot.",
        ),
        (["<v Ada>Tea: Hot.", "<v Ada>Tea: Cold."], "Tea: Hot. Tea: Cold."),
    ],
)
def test_speakers_names_are_no_speech(cues, wanted):
    written = "".join(f"\n{VTT_TIMES}\n{cue}\n" for cue in cues)
    assert text("a.vtt", f"WEBVTT\n{written}") == wanted


def test_captions_saved_by_zoom():
    saved = "[Ada Lund] 11:02:09\nStrong\n\n[Ada Lund] 11:02:10\ntea\n\n[bo] 11:02:11\nNote: no.\n"
    assert text("a.txt", saved, input_format="subtitles") == "Strong tea|Note: no."


@pytest.mark.slow
def test_iramuteq():
    corpus = "0001 *Place_New_York *rural\n-*theme_a\nun\n*****\n****\t*place_Nice \r\ndeux\n****\n"
    write("d/a.txt", corpus)
    with colldb.open("d", input_format="iramuteq") as opened:
        assert list(map(tuple, opened.sql("FROM documents ORDER BY 1"))) == [
            ("a.txt#1", 1, "New_York", True),
            ("a.txt#2", 1, "Nice", None),
            ("a.txt#3", 0, None, None),
        ]


VALUES = st.none() | st.booleans() | st.floats(allow_nan=False) | st.text('a"\\]},\n😀é')


@settings(max_examples=40)
@given(
    st.lists(st.fixed_dictionaries({"text": st.text('a"]}😀 '), "x": VALUES | st.lists(VALUES)})),
    st.sampled_from([None, 2]),
    st.integers(3, 40),
)
def test_a_json_array_equals_its_lines_wherever_it_is_cut(rows, indent, size):
    wanted = pieces("a.jsonl", "\n".join(map(json.dumps, rows)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decoding, "BLOCK_BYTES", size)
        for whole in [rows, {"next": [], "data": rows}] if rows else [rows]:
            got = pieces("a.json", json.dumps(whole, indent=indent))
            assert [(p.content, p.metadata) for p in got] == [
                (p.content, p.metadata) for p in wanted
            ]


def test_json_as_python_writes_it():
    """NaN, a long number and half a surrogate pair are no standard JSON."""
    rows = [{"text": "tea \ude00", "score": float("nan"), "id": 10**25}]
    [piece] = pieces("a.json", json.dumps(rows))
    assert (piece.content, piece.metadata) == (f"tea \ufffd{CLOSE}", [[""], [str(10**25)]])


def understated():
    """A Word file whose main part is longer than its entry says, with a checksum to match."""
    content = bytearray(makers.zipped({"word/main.xml": " " * 10_000}))
    entry = content.index(b"PK\1\2")
    struct.pack_into("<I", content, entry + 16, zlib.crc32(b" "))
    struct.pack_into("<I", content, entry + 24, 1)
    return bytes(content)


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"
COMPOUND = bytes.fromhex("d0cf11e0a1b11ae1")
DRM = {"META-INF/encryption.xml": '<e><CipherReference URI="book/text/a%20.xhtml"/></e>'}
BAD = {
    "cut.docx": (lambda: docx(paragraph("a"))[:-30], "not a whole Word"),
    "tags.docx": (lambda: docx("<w:p>"), "not a whole Word"),
    "old.docx": (lambda: COMPOUND, "old .doc"),
    "locked.docx": (lambda: COMPOUND + "EncryptedPackage".encode("utf-16-le"), "password"),
    "deep.docx": (lambda: docx("<w:sdt>" * 2000 + "</w:sdt>" * 2000), "nested deeper"),
    "entity.docx": (lambda: docx("&a;", prolog='<!DOCTYPE d [<!ENTITY a "b">]>'), "entities"),
    "many.docx": (lambda: docx("<w:p/>" * 4_000_001), "limit of 4,000,000"),
    "large.docx": (lambda: docx(" " * 68_000_000), "200 times"),
    "longer.docx": (understated, "CRC"),
    "empty.odt": (lambda: b"", "not a whole OpenDocument"),
    "locked.odt": (lambda: odt("", manifest="<m><encryption-data/></m>"), "password"),
    "deep.odt": (lambda: odt("<text:p>" * 2000 + "</text:p>" * 2000), "nested deeper"),
    "lost.epub": (lambda: epub({"a": "x"}, ["a", "b"]), "its manifest lacks"),
    "locked.epub": (lambda: epub({"a": "x"}, others=DRM), "DRM"),
    "deep.epub": (lambda: epub({"a": "<div>" * 2000}), "nested deeper"),
    "cut.pdf": (lambda: pdf([line("a", 99)])[:200], "not a whole PDF"),
    "scan.pdf": (lambda: pdf([PICTURE]), "scanned"),
    "stamped.pdf": (
        lambda: pdf([f"q 595 0 0 842 0 0 cm {PICTURE} Q {line('Copy', 820)}"] * 2),
        "scanned",
    ),
    "locked.pdf": (lambda: pdf([line("a", 99)], LOCK), "password"),
    "latin.html": (lambda: b"<p>\n\xe9t\xe9", "line 2.*encoding"),
    "deep.html": (lambda: "<b>" * 20_000, "nested deeper"),
    "prose.srt": (lambda: "Just some\nwords", "a cue needs times"),
    "times.srt": (lambda: f"1\n{SRT_TIMES}\na\n\n2\n00:00:03,000 --> soon\nb", "line 6"),
    "cut.json": (lambda: '[{"text": "a"},\n{"text": "b"}', "line 2: not JSON"),
    "deep.json": (lambda: '[{"text":' + "[" * 100_000, "nested too deeply"),
    "comma.json": (lambda: '[{"text": "a"},]', "a comma after"),
    "empty.json": (lambda: "", "empty"),
    "numbers.json": (lambda: "[1, 2]", "array of objects"),
    "other.json": (lambda: '[{"body": "a"}]', "body.*text_column"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_named(name):
    content, message = BAD[name]
    with pytest.raises(DataError, match=f"{name}.*{message}"):
        pieces(name, content())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to its memory")
@pytest.mark.slow
def test_a_pdf_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(pdf_reader, "MAX_MEMORY", 150 * 2**20)
    assert text("a.pdf", pdf([line("tea", 99)])) == "tea"
    with pytest.raises(DataError, match=r"a\.pdf, page 1.*limit"):
        pieces("a.pdf", pdf([line("tea", 99) + " " * 100_000_000]))


MIXED = {
    "a.docx": docx(paragraph("one")),
    "b.ODT": odt("<text:p>two</text:p>"),
    "c.pdf.gz": gzip.compress(pdf([line("three", 300)])),
    "d.epub": epub({"a": "four"}),
    "e.htm": "<p>five",
    "f.vtt": f"WEBVTT\n\n{VTT_TIMES}\nsix",
    "g.json": '[{"text": "seven"}]',
    "scan.pdf": pdf([PICTURE]),
    "settings.json": '{"name": "no"}',
}


def test_each_file_of_a_folder_is_read_by_its_kind(cli):
    write("d.zip", makers.zipped(MIXED))
    done = cli("sql d.zip 'SELECT word FROM tokens ORDER BY document' --format tsv")
    assert done.out.split()[1:] == "one two three four five six seven".split()
    assert "scan.pdf has no text" in done.err and "scan.pdf, settings.json" in done.err


@pytest.mark.slow
def test_a_broken_file_stops_a_load_unless_it_lies_beside_plain_text(cli):
    write("d/a.html", "one")
    write("d/b.docx", "no")
    assert "b.docx is not a whole Word" in cli("load c.duckdb d", code=1).err
    assert not Path("c.duckdb").exists()
    write("d/c.txt", "two")
    done = cli("words d --format tsv")
    assert "b.docx is not a whole Word" in done.err and "one" in done.out and "two" in done.out


def chosen(**options):
    with ExitStack() as stack:
        return {file.name: file.format for file in find(["d"], Settings(**options), stack)}


def test_without_the_extra(monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    write("d/a.pdf", pdf([line("tea", 99)]))
    with pytest.raises(UsageError, match=r"a\.pdf.*`documents` extra"):
        chosen()
    write("d/b.txt", "tea")
    assert chosen() == {"b.txt": "text"}
    assert "`documents` extra" in caplog.text


def test_a_named_format_and_counts_choose_their_files():
    for name in ("a.json", "b.jsonl", "c.html"):
        write(f"d/{name}", '{"text": "tea"}')
    assert chosen(input_format="jsonl") == {"a.json": "jsonl", "b.jsonl": "jsonl"}
    assert chosen(input_format="html") == {"c.html": "html"}
    Path("d/b.jsonl").rename("d/b.ds")
    assert chosen() == {"b.ds": "ucs"}

"""Translation memories as their tools save them."""

import gzip
import io
import zipfile
from contextlib import ExitStack
from datetime import datetime
from xml.sax.saxutils import escape

import pytest
from helpers import write
from hypothesis import given, settings
from hypothesis import strategies as st

import colldb
from colldb.build import parallel
from colldb.readers import READERS, decoding
from colldb.readers.finding import find
from colldb.readers.memories import trees, units, worker
from colldb.readers.memories.placeholders import without_placeholders
from colldb.readers.settings import Settings

HEADER = 'msgid ""\nmsgstr "Language: fr\\n"\n\n'
TEA = [{"en": "tea", "fr": "thé"}]


def tu(attributes="", **texts):
    sides = (
        f'<tuv xml:lang="{code.replace("_", "-")}"><seg>{text}</seg></tuv>'
        for code, text in texts.items()
    )
    return f"<tu {attributes}>{''.join(sides)}</tu>\n"


def tmx(*body, source="en"):
    return f'<tmx version="1.4"><header srclang="{source}"/><body>\n{"".join(body)}</body></tmx>'


def xliff(body, languages='source-language="en" target-language="fr"'):
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:sdl="sdl">\n'
        f"<file {languages}><body>{body}</body></file></xliff>"
    )


def pieces(*paths, **options):
    with ExitStack() as stack:
        asked = Settings(**options)
        files = find(paths, asked, stack)
        return [piece for file in files for piece in READERS[file.format](file, asked)]


def read(*paths, **options):
    """Each unit's texts."""
    return [
        {code: texts[at] for code, texts in piece.content.items() if texts[at]}
        for piece in pieces(*paths, **options)
        for at in range(len(piece.names))
    ]


def formats(path, **options):
    with ExitStack() as stack:
        return {file.name: file.format for file in find([path], Settings(**options), stack)}


def test_a_tmx_is_the_same_however_it_is_saved():
    plain = tmx(tu(en="tea", fr="thé"))
    declared = '<?xml version="1.0" encoding="{}"?>\n<!DOCTYPE tmx SYSTEM "tmx11.dtd">\n' + plain
    for name, content in {
        "bom.tmx": declared.format("UTF-16").encode("utf-16"),
        "bare.tmx": declared.format("UTF-16").encode("utf-16-le"),
        "resaved.tmx": declared.format("UTF-16").encode(),
        "latin.tmx": declared.format("ISO-8859-1").encode("latin1"),
        "chinese.tmx": declared.format("GBK").encode("gbk"),
        "entity.tmx": declared.format("UTF-8").replace("é", "&eacute;"),
        "old.tmx": plain.replace("xml:lang", "lang"),
        "spaced.tmx": plain.replace("<tmx ", '\n<tmx xmlns="http://www.lisa.org/tmx14" '),
        "a.xml": declared.format("UTF-16").encode("utf-16"),
        "a.tmx.gz": gzip.compress(plain.encode()),
    }.items():
        assert read(write(name, content)) == TEA, name


@pytest.mark.parametrize(
    ("memory", "source"),
    [
        (tmx(tu(fr="thé"), tu(fr="lait", en_GB="milk"), source="EN"), "en-GB"),
        (tmx(tu(fr="thé", en="tea"), source="*all*"), "fr"),
        (tmx(tu('srclang="en"', fr="thé", en="tea"), source="*all*"), "en"),
        (tmx(tu(fr="thé", en="tea"), source="de"), "fr"),
    ],
)
def test_the_source_is_the_one_that_the_file_names(memory, source):
    assert next(iter(pieces(write("a.tmx", memory))[0].content)) == source


@pytest.mark.parametrize(
    ("segment", "text"),
    [
        ("<bpt>&lt;b&gt;</bpt>S<ept>&lt;/b&gt;</ept>tart <hi>it</hi>", "Start it"),
        ("one<ph>&lt;br/&gt;</ph>two<ph/>three", "one two three"),
        ("one<ept>&lt;/li&gt;</ept><bpt>&lt;li&gt;</bpt>two", "one two"),
        ('<g ctype="x-li">one</g><pc dispStart="&lt;td&gt;">two</pc>three', "one two three"),
        ("H<ut>{\\sub </ut>2<ut>}</ut>O", "H2O"),
        ("Donau<ph>&lt;softhyphen/&gt;</ph>schiff", "Donauschiff"),
        ("R<ph>&amp;amp;</ph>D", "R&D"),
        ("tea<ph>{\\footnote <sub>A drink</sub>}</ph> time", "tea time\n\nA drink"),
        ("e&#x1E;mail&#xB;now\x0cgo", "e-mail now go"),
    ],
)
def test_a_code_neither_splits_nor_joins_words(segment, text):
    assert read(write("a.tmx", tmx(tu(en=segment)))) == [{"en": text}]


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Open %s in %1$@, or %(name)s.", "Open {} in {}, or {}."),
        ("%d of %2$lld files, %.2f%% or %1", "{} of {} files, {}%% or {}"),
        ("about %'d hours", "about {} hours"),
        ("{0} met {name}'s {{ user }} at ${place} {0:N2}", "{} met {} {} at {} {}"),
        ("删除%d个文件", "删除{}个文件"),
        ("{n, plural, one {# file} other {# files}} left", "{} file {} files left"),
        ("&File", "File"),
        ("E&xit", "Exit"),
        ("Enregistrer so&us", "Enregistrer sous"),
        ("文件(&F)", "文件"),
        ("About &brandName; now", "About {} now"),
        ("See <0>this</0> <ui>page</ui>", "See this page"),
        ("<f0>S</f0><f1>tart the <a2>pump", "Start the pump"),
        ("{1>S<1}tart {b>it<b}", "Start it"),
        ("one\\ntwo", "one two"),
        (
            ":func:`~os.getcwd` is a :term:`list <sequence>` (:ref:`tut-io`)",
            "getcwd is a list ({})",
        ),
        ("`the site <https://example.org>`_", "the site"),
    ],
)
def test_placeholders_are_no_words(text, plain):
    assert without_placeholders([text], "en") == [plain]


def test_text_that_looks_like_a_placeholder_is_kept():
    texts = ["50% sure", "50%sure", "100%ig", "5 % de plus", "R&D", "AT&T", "b&w", "rock&roll"]
    texts += [
        "$5 or US$5",
        "Press <Enter> or <F1>",
        "a < b > c",
        "C:\\new",
        "http://a.org/b%20c%C3%A9",
    ]
    assert without_placeholders(texts, "en") == texts
    assert without_placeholders(["%5 indirim"], "tr") == ["%5 indirim"]


@given(st.lists(st.text("aé <>\n字", max_size=9), min_size=1, max_size=9), st.integers(4, 90))
@settings(max_examples=25)
def test_no_unit_depends_on_where_the_file_is_cut(texts, size):
    texts = [f"a{text}a".replace("<", "< ") for text in texts]
    body = "".join(
        f"<group><group><trans-unit><source>{escape(text)}</source></trans-unit></group></group>"
        for text in texts
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decoding, "BLOCK_BYTES", size)
        patch.setattr(trees, "_FED", 7)
        patch.setattr(units, "PIECE_UNITS", 2)
        assert read(write("a.xlf", xliff(body))) == [{"en": text} for text in texts]
        assert read(write("a.tmx", tmx(*(tu(en=escape(t)) for t in texts)))) == read("a.xlf")


def test_xliff_1_counts_only_finished_translations():
    body = """
    <trans-unit><source>t<g>ea</g></source><target state="final">thé</target>
      <alt-trans><source>team</source><target>équipe</target></alt-trans></trans-unit>
    <trans-unit><source>milk</source><alt-trans><target>lait</target></alt-trans></trans-unit>
    <trans-unit><source>hot</source><target state="needs-translation">hot</target></trans-unit>
    <group translate="no"><trans-unit><source>code</source></trans-unit></group>
    <trans-unit><source>One. Two.</source>
      <seg-source><g><mrk mtype="seg" mid="1">One.</mrk> <mrk mtype="seg" mid="2">Two.</mrk></g>
      </seg-source>
      <target><mrk mtype="seg" mid="2">Trois.</mrk>
        <mrk mtype="seg" mid="1"><mrk mtype="x-sdl-deleted">Une</mrk>Un.</mrk></target>
      <sdl:seg-defs><sdl:seg id="1" conf="Translated"/><sdl:seg id="2" conf="Draft"/></sdl:seg-defs>
    </trans-unit>
    </body></file><file source-language="en" target-language="de"><body>
    <trans-unit><source>one<x/>two</source><target>eins</target></trans-unit>"""
    assert read(write("a.sdlxliff", xliff(body))) == [
        *TEA,
        {"en": "milk"},
        {"en": "hot"},
        {"en": "One.", "fr": "Un."},
        {"en": "Two."},
        {"en": "one two", "de": "eins"},
    ]


def test_memoq_keeps_its_drafts_and_its_deletions_out():
    change = '<mrk mtype="x-mq-tc" mq:tctype="{}">{}</mrk>'.format
    body = f"""<group xmlns:mq="MQXliff">
    <trans-unit mq:status="ManuallyConfirmed"><source>tea</source>
      <target>{change("del", "café")}{change("ins", "thé")}</target></trans-unit>
    <trans-unit mq:status="PreTranslated"><source>milk</source><target>soie</target></trans-unit>
    </group>"""
    assert read(write("a.mqxliff", xliff(body))) == [*TEA, {"en": "milk"}]


def test_xliff_2_has_a_unit_for_each_segment():
    content = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="fr">
    <file><unit id="u"><notes><note>a drink</note></notes>
      <originalData><data id="d">code</data></originalData>
      <segment><source><pc>t</pc>ea<ph dataRef="d"/></source><target>thé</target></segment>
      <ignorable><source>gap</source></ignorable>
      <segment state="initial"><source>milk</source><target>milk</target></segment>
    </unit></file></xliff>"""
    assert read(write("a.xlf", content)) == [*TEA, {"en": "milk"}]
    (piece,) = pieces("a.xlf")
    assert dict(zip(piece.fields, piece.metadata, strict=True))["note"] == ["a drink"] * 2


CATALOGUE = r"""msgid ""
msgstr ""
"Language: ru\n"
"Content-Type: text/plain; charset=KOI8-R\n"

#, fuzzy
#~ msgid "old"
#~ msgstr "старый"

msgctxt "menu"
msgid "say \"tea\""
msgstr "скажи "
"\"чай\""
#, c-format, fuzzy
#| msgid "silk"
msgid "milk"
msgstr "шёлк"

msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d файл"
msgstr[1] "%d файла"
msgstr[2] "%d файлов"

msgid "E_xit"
msgstr "В_ыход"

msgid "Wave_read objects"
msgstr "Объекты Wave_read"
"""


def test_a_catalogue_with_plurals_contexts_and_a_charset():
    assert read(write("a.po", CATALOGUE.encode("koi8-r"))) == [
        {"en": 'say "tea"', "ru": 'скажи "чай"'},
        {"en": "milk"},
        {"en": "{} file", "ru": "{} файл"},
        {"en": "{} files", "ru": "{} файла\n\n{} файлов"},
        {"en": "Exit", "ru": "Выход"},
        {"en": "Wave_read objects", "ru": "Объекты Wave_read"},
    ]


def test_a_catalogue_is_read_as_translate_toolkit_wrote_it():
    store = pytest.importorskip("translate.storage.pypo").pofile()
    store.updateheader(add=True, Language="fr")
    texts = ['a "b" c', "one\ntwo\tthree", "x\u2028y", "# no comment", "long words " * 30 + "end"]
    for text in texts:
        store.addsourceunit(text).target = text.upper()
    assert read(write("a.po", bytes(store))) == [{"en": t, "fr": t.upper()} for t in texts]


def test_a_catalogue_with_no_header_goes_by_its_path():
    for name in ("fr.po", "app.fr.po", "fr/LC_MESSAGES/app.po"):
        assert read(write(name, 'msgid "tea"\nmsgstr "th\\303\\251"\n')) == TEA
    assert read(write("app-fr_CA.po", 'msgid "tea"\nmsgstr "thé"')) == [
        {"en": "tea", "fr_CA": "thé"}
    ]
    assert read(write("app.pot", 'msgid "tea"\nmsgstr ""\n')) == [{"en": "tea"}]


def test_only_a_real_line_end_ends_an_aligned_line():
    write("c.en", b"a\rb\x0cc\r\n\r\nd\xe2\x80\xa8e\xc2\x85f\r\n\r\n")
    write("c.fr.gz", gzip.compress(b"un\ndeux\ntrois"))
    assert read("c.en", "c.fr.gz", input_format="aligned") == [
        {"en": "a b\x0cc", "fr": "un"},
        {"fr": "deux"},
        {"en": "d\u2028e\x85f", "fr": "trois"},
    ]


def test_a_zip_from_opus_needs_no_option():
    with zipfile.ZipFile("opus.zip", "w") as archive:
        for (
            name
        ) in "README LICENSE A.fr-en.en A.fr-en.fr A.fr-en.ids B.de-en.de B.de-en.en".split():
            archive.writestr(name, "tea\n")
        archive.writestr("A.fr-en.xml", "<cesAlign/>")
    expected = {"A.fr-en.en+fr": "aligned", "B.de-en.de+en": "aligned"}
    assert formats("opus.zip") == formats("opus.zip", input_format="aligned") == expected
    assert list(pieces("opus.zip")[0].content) == ["fr", "en"]


def test_a_folder_gives_its_texts_or_its_memories(caplog):
    write("d/a.tmx", tmx(tu(en="tea")))
    write("d/fr.po", HEADER)
    write("d/all.pot", HEADER)
    write("d/README.md", "About these.")
    assert formats("d") == {"a.tmx": "tmx", "fr.po": "po"}
    assert "README.md, all.pot" in caplog.text
    write("d/essay.txt", "Tea.")
    assert formats("d") == {"README.md": "text", "essay.txt": "text"}
    assert "Skipped a.tmx, fr.po" in caplog.text
    write("d/b.xml", tmx(tu(en="tea")))
    write("d/notes.rst", "More.")
    assert formats("d", input_format="tmx") == {"a.tmx": "tmx", "b.xml": "tmx"}


BOMB = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tmx", tmx(tu(en="a"), tu(en="b & c")), "line 3: not well-formed.*Mend"),
        ("a.tmx", tmx(tu(en="a"))[:-13], "line 3: the file ends before </tmx>"),
        ("a.tmx", tmx(tu(en="a"), tu(English="b")), "line 3: 'English' is no language code"),
        ("a.tmx", tmx(tu(en="a"), "<tu><tuv><seg/></tuv></tu>"), "line 3: a <tuv> names no"),
        ("a.tmx", "<html><body/></html>", "starts with <html>"),
        ("a.tmx", '<!DOCTYPE tmx [<!ENTITY e SYSTEM "b.txt">]>' + tmx(tu(en="&e;")), "entity"),
        ("a.tmx", f'<!DOCTYPE tmx [<!ENTITY e0 "tea">{BOMB}]>' + tmx(tu(en="&e9;")), "limit"),
        (
            "a.xlf",
            xliff(
                "<trans-unit><source>a</source><target>b</target></trans-unit>",
                'source-language="en"',
            ),
            "line 2: the target language is not named",
        ),
        ("a.po", HEADER + 'msgid "tea\nmsgstr ""', "line 4: .*quotes"),
        ("a.po", HEADER + 'msgid "a"\nmsgid "b"\nmsgstr ""', "line 5: each msgid needs"),
        ("a.po", HEADER + 'msgid "a"\n', "line 4: the last entry has no msgstr"),
        ("app.po", 'msgid "tea"\nmsgstr "thé"', "line 2: .*Language: fr"),
    ],
    ids=range(12),
)
def test_bad_input_names_its_place(name, content, message):
    write("b.txt", "secret")
    with pytest.raises(colldb.DataError, match=f"{name}.*{message}"):
        read(write(name, content))


def test_tables_name_their_languages():
    write("t.jsonl", '{"en": "tea %s", "fr": "thé"}\n')
    assert read("t.jsonl", text_column="en,fr") == [{"en": "tea {}", "fr": "thé"}]
    with pytest.raises(colldb.DataError, match="None is called de"):
        read("t.jsonl", text_column="en,de")
    with pytest.raises(colldb.DataError, match="give text_column='en,fr'"):
        read(write("t.csv", "id,en,fr\n1,tea,thé\n"))
    for columns in ("source,target", "src,tgt"):
        with pytest.raises(colldb.DataError, match=f"en={columns.replace(',', ',fr=')}"):
            read(write("t.csv", f"{columns}\ntea,thé\n"), text_column=columns)


@pytest.mark.slow
def test_properties_are_typed_and_odd_codes_find_their_languages(caplog):
    first = tu('creationdate="20240131T093000Z" usagecount="3"', EN_us="tea", fra="dit-il")
    memory = tmx(
        first.replace("<tuv", '<prop type="Client">Acme</prop><note>hot</note><tuv', 1),
        tu(en="milk", fr_FR="lait", zh_Hans="奶", zh_Hant="奶", x_foo="moo", xx="moo"),
    )
    corpus = colldb.open(write("a.tmx", memory))
    languages = [row.lang for row in corpus.sql("FROM languages")]
    assert languages == ["en", "fra", "zh-Hans", "zh-Hant", "x-foo", "xx"]
    assert {row.word for row in corpus.words(lang="fr")} == {"dit", "il", "lait"}
    described = corpus.sql("SELECT creationdate, usagecount, client, note FROM documents")
    assert tuple(next(iter(described))) == (datetime(2024, 1, 31, 9, 30), 3, "Acme", "hot")
    assert "xx is the code of no known language" in caplog.text


def test_trados_fields_have_their_plain_names():
    own = '<prop type="x-Context">0, 0</prop><prop type="x-Client:SingleString">Acme</prop>'
    (piece,) = pieces(write("a.tmx", tmx(tu(en="tea").replace("<tuv", own + "<tuv"))))
    assert (piece.fields, piece.metadata) == (["x-client"], [["Acme"]])


def test_a_variety_or_a_script_is_a_language_of_its_own():
    names = ["pt", "pt_BR", "sr", "sr@latin", "zh-TW", "zh", "de", "de_DE"]
    for name in names:
        write(f"{name}.po", 'msgid "tea"\nmsgstr "x"\n')
    dealt = parallel._Units(["en"], io.BytesIO())
    list(dealt.of_the_source((None, piece) for piece in pieces(*(f"{n}.po" for n in names))))
    assert list(dealt.sides) == ["en", *names[:-1]]


@pytest.mark.slow
def test_loading_again_loses_and_doubles_nothing():
    def load(*names, **options):
        return colldb.load("c.duckdb", names, input_format="aligned", **options)

    assert load(write("c.fr", "thé fort\n"), write("c.en", "tea\n")).languages["fr"] == (1, 2)
    assert load("c.en", "c.fr").unchanged == 1
    write("c.en", "tea\nmilk\n")
    with pytest.raises(colldb.DataError, match=r"c\.en has 2 and c\.fr has 1"):
        load("c.en", "c.fr", replace=True)
    with pytest.raises(colldb.DataError, match=r"c\.en has no translation beside it"):
        load("c.en")
    with pytest.raises(colldb.DataError, match="line 3"):
        colldb.load("c.duckdb", write("a.tmx", tmx(tu(en="a", de="b"), "<tu>")))
    with colldb.open("c.duckdb") as corpus:
        assert {row.word for row in corpus.words()} == {"thé", "fort"}
    write("c.fr", "thé\nlait\n")
    assert load("c.en", "c.fr", replace=True).languages == {"fr": (2, 2), "en": (2, 2)}


def test_only_files_that_look_aligned_are_pointed_out(caplog):
    for name in ("cat.txt", "dog.txt", "en.txt", "it.txt", "a.dat", "a.out"):
        write(f"d/{name}", "tea")
    formats("d")
    assert "aligned" not in caplog.text
    write("e/c.en", "tea")
    write("e/c.fr", "thé")
    with pytest.raises(colldb.DataError, match=r"c\.en and c\.fr .*'aligned'"):
        formats("e")


@pytest.mark.slow
def test_a_second_process_reads_and_refuses_alike(monkeypatch, caplog):
    monkeypatch.setattr(worker, "LEAST_BYTES", 0)
    assert (
        read(write("a.tmx", tmx(tu(en="tea", EN="tea", fr="thé").replace("EN", "en"))), threads=2)
        == TEA
    )
    assert "two texts in en" in caplog.text
    with pytest.raises(colldb.DataError, match=r"b\.tmx, line 2: .*encoding='latin1'"):
        read(write("b.tmx", tmx(tu(fr="thé")), "latin1"), threads=2)

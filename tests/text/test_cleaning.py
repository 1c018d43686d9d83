"""Cleaning, by default and on request."""

import html
import random
from collections import Counter

import pytest
from helpers import frequencies, write
from hypothesis import given, settings
from hypothesis import strategies as st

import colldb
from colldb.build import duplicates
from colldb.build.cleaning import Cleaner
from colldb.readers.piece import CLOSE
from colldb.text.cleaning import gutenberg, hyphens, tags
from colldb.text.cleaning.signs import BrokenWords
from colldb.text.language import DEFAULT_CLEANINGS

START = "*** START OF THE PROJECT GUTENBERG EBOOK THE MILL ***"
END = "*** END OF THE PROJECT GUTENBERG EBOOK THE MILL ***"
TOP = "The Project Gutenberg eBook of The Mill\n\nWho may copy this.\n\n"
SMALL_PRINT = (
    "***START**THE SMALL PRINT!**FOR PUBLIC DOMAIN ETEXTS**START***\nLegal matter.\n"
    "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*\n"
)
BOOK = f"{TOP}{START}\n\nBODY\n\n{END}\n\nLicence terms.\n"
DEFAULT = ",".join(DEFAULT_CLEANINGS)


def clean(names, *blocks):
    return "".join(Cleaner(names.split(",")).stream(blocks))


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("<b>T</b>ea<br/>milk<P>jam", "Tea\nmilk\n\njam"),
        ("one<br>\ntwo", "one\ntwo"),
        ("<a title='a > b' href=x>tea</a>", "tea"),
        ('<img\n alt="<b>">tea<td nowrap>', " tea\n\n"),
        ('a<SCRIPT>if (a<b) w("<script><p>x")</SCRIPT >b<style>p {}</style>', "a b "),
        ("te<!-- <p> -->a<![CDATA[jam]]><?xml v?><!DOCTYPE html>", "tea jam   "),
        ("&eacute;&#233;&#xE9;&#146;&amp &lt;b&gt;", "ééé’& <b>"),
        ("the <script> tag", "the   tag"),
        ("a&#31;b&#127;c", "abc"),
    ],
)
def test_markup_goes(text, kept):
    assert clean("html", text) == clean(DEFAULT, text) == kept


@pytest.mark.parametrize(
    "text",
    [
        "3 < 4 and 5 > 2, I <3 it",
        "if a<b and c>d",
        "<ann@example.org> <https://example.org/a>",
        "AT&T, R&D; ?a=1&copy=2&lt=3 &notes",
        "cut off <a href",
    ],
)
def test_what_only_resembles_markup_stays(text):
    assert clean("html", text) == clean(DEFAULT, text) == text


@pytest.mark.parametrize(
    "text",
    [
        "<unclear>tea</unclear>",
        "List<T>",
        "<video stops>",
        "a<b and c=d>e",
        "<?name>",
        '<pb n="1"/>',
    ],
)
def test_only_the_tags_of_html_go_by_default(text):
    assert clean(DEFAULT, text) == text != clean("html", text)


@given(st.lists(st.text("ab<>&;#\"' \n", max_size=12), max_size=5))
def test_escaped_text_comes_back(parts):
    assert clean("html", "".join(f'<i id="1">{html.escape(p)}</i>' for p in parts)) == "".join(
        parts
    )


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "book",
    [
        BOOK,
        f"{TOP}***START OF THIS PROJECT GUTENBERG EBOOK A LONG\nTITLE***\nBODY\n{END}",
        f"{TOP}{START}\n\nProduced by Ann and\nBob\n\nBODY\n\nEnd of Project Gutenberg's Mill\n{END}",
        f"{TOP}{SMALL_PRINT}\nThis etext was prepared by Ann.\n\nBODY\nEnd of the Project "
        "Gutenberg Etext of The Mill\n",
        f"{TOP}{START}\nBODY\n{END}\n{SMALL_PRINT}",
        f"{TOP}{START}\nBODY\n{SMALL_PRINT}",
        f"{START}\nBODY",
        f"BODY\n{END}\nLicence",
        "BODY",
    ],
)
def test_each_style_of_book_leaves_its_body(book, line_end):
    body = "The wheel.\n\n* * *\n\nThe\nend of Project Gutenberg's first year.\nProduced by water."
    text = book.replace("BODY", body).replace("\n", line_end)
    assert clean("gutenberg", text).split() == body.split()
    assert clean("gutenberg", text + line_end).split() == body.split()


def test_books_in_one_file_and_text_after_a_licence_stay():
    long = "wheel turns\n" * 20_000
    books = BOOK.replace("BODY", long) + BOOK.replace("BODY", "mill")
    assert clean("gutenberg", books).split() == [*long.split(), "mill"]
    assert clean("gutenberg", f"{END}\nNews of eBooks.\n{long}").split() == long.split()


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("govern- \r\n  ment", "government"),
        ("Well-\nknown, well-known", "Well-known, well-known"),
        ("to-\nday, day-to-day", "today, day-to-day"),
        ("mother-in-law mother-in-\nlaw", "mother-in-law mother-in-law"),
        ("self-gov-\nern-\nment", "self-government"),
        ("co\xad\nop co-op Ver¬\nein", "coop co-op Verein"),
        ("пере-\nнос GOVERN-\nMENT", "перенос GOVERNMENT"),
        ("Anglo-\nSaxon 1914-\n1918", "Anglo-Saxon 1914-1918"),
        ("col-\nor and thous-\nand men", "color and thousand men"),
        ("Ein-\nund Ausgang, pre-\nand post-war", None),
        ("fell -\nrose--\nand\n- tea-\n\nmilk", None),
    ],
)
def test_broken_words(text, mended):
    assert clean("hyphens", text) == (mended or text)


PARTS = [*"ab \n", "<b>", "<p x='>'>", "&amp;", "<!-- a -->", "a-b ", "a-\nb ", "b-\na ", CLOSE]


@given(st.lists(st.sampled_from([*PARTS, f"\n{START}\n", f"\n{END}\n"]), max_size=40), st.data())
def test_the_edges_of_pieces_change_nothing(parts, data):
    cut = [[part] if part == CLOSE else list(part) for part in [*parts, CLOSE]]
    pieces = [x for part in cut for x in (part if data.draw(st.booleans()) else ["".join(part)])]
    names = "html,gutenberg,hyphens"
    each = "".join(clean(names, text) + CLOSE for text in "".join(parts).split(CLOSE))
    assert clean(names, *pieces) == each


@given(st.lists(st.sampled_from(PARTS), max_size=40))
def test_rows_in_one_piece_are_cleaned_as_each_alone(parts):
    rows = "".join(parts).split(CLOSE)
    alone = "".join(clean(DEFAULT, row) + CLOSE for row in rows)
    assert clean(DEFAULT, CLOSE.join(rows) + CLOSE) == alone


@given(st.lists(st.sampled_from(PARTS[2:-1]), max_size=80))
def test_the_edges_of_windows_change_nothing(parts):
    text = " x ".join(parts)
    whole = clean("html,hyphens", text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tags, "REACH", 12)
        patch.setattr(hyphens, "WINDOW", 40)
        assert clean("html,hyphens", text) == whole


def test_a_notice_within_a_book_goes():
    notice = "<<THIS ELECTRONIC VERSION OF THE WORKS IS\nPROVIDED BY PROJECT GUTENBERG>>"
    text = BOOK.replace("BODY", f"Act one\n{notice}\nAct two")
    assert clean("gutenberg", text).split() == ["Act", "one", "Act", "two"]


def test_a_footer_is_found_wherever_a_window_ends(monkeypatch):
    monkeypatch.setattr(gutenberg, "REACH", 400)
    for lines in range(150):
        kept = "".join(gutenberg.cleaned([BOOK.replace("BODY", "ab cd\n" * lines)], Counter()))
        assert kept.split() == ["ab", "cd"] * lines


def words(seed, size):
    return [f"w{n}" for n in random.Random(seed).choices(range(5000), k=size)]


def names(corpus):
    return [row.document for row in corpus.sql("SELECT document FROM documents")]


@pytest.mark.slow
@settings(max_examples=3)
@given(st.integers(0, 10**6))
def test_duplicates_are_those_that_brute_force_finds(seed):
    chance, texts, kept = random.Random(seed), {}, {}
    for number in range(120):
        base = chance.randrange(8)
        text = words(base, [3, 19, 25, 60, 128, 129, 200, 250][base])
        for _ in range(chance.choice([0, 1, 1, 3, 10, 30])):
            text[chance.randrange(len(text))] = f"x{chance.randrange(10**6)}"
        texts[str(number)] = " ".join(text)
        triples = set(zip(["", "", *text], ["", *text], text, strict=False))
        least = 1 if len(text) < 20 else 0.75
        if all(len(triples & other) / len(triples | other) < least for other in kept.values()):
            kept[str(number)] = triples
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(duplicates, "BLOCKS_AT_ONCE", 25)
        with colldb.open(texts=texts, clean="duplicates") as corpus:
            assert sorted(names(corpus)) == sorted(kept)


@pytest.mark.slow
def test_an_append_cleans_alike_and_equals_a_fresh_load(tmp_path, caplog):
    long = words(1, 3000)
    texts = {
        "a": BOOK.replace("BODY", " ".join(long)),
        "b": "<p>Strong tea</p>",
        "c": "Reprinted: " + " ".join(long[20:]),
        "d": "strong TEA!",
        "e": "govern-<br>\nment tea",
        "f": " ".join(long[:1500]),
    }
    everything = ["duplicates", "hyphens", "gutenberg", "html"]
    fresh = colldb.load("fresh.duckdb", texts=texts, clean=everything)
    assert fresh.cleaned == {"html": 3, "gutenberg": 2, "hyphens": 1, "duplicates": 2}
    assert "c (like a), d (like b)" in caplog.text
    colldb.load("parts.duckdb", texts={k: texts[k] for k in "ab"}, clean=everything)
    assert colldb.load("parts.duckdb", texts=texts).documents == 2
    with colldb.open("fresh.duckdb") as one, colldb.open("parts.duckdb") as other:
        assert names(one) == names(other) == ["a", "b", "e", "f"]
        for query in ("FROM tokens ORDER BY ALL", "FROM words ORDER BY ALL"):
            assert list(one.sql(query)) == list(other.sql(query))
        assert list(one.kwic("tea")) == list(other.kwic("tea"))
        assert [line.document for line in other.kwic("tea")] == ["b", "e"]
        assert other.info()[0].clean == "html,gutenberg,hyphens,duplicates"
    with pytest.raises(colldb.UsageError, match="all its text must be alike"):
        colldb.load("parts.duckdb", texts=["tea"], clean="html")
    with pytest.raises(colldb.UsageError, match="Spark counts each document"):
        colldb.count("parts.duckdb", "w", spark="local[1]", input=tmp_path)
    colldb.remove("parts.duckdb", "b")
    assert colldb.load("parts.duckdb", texts={"d": texts["d"]}).documents == 1


@pytest.mark.slow
def test_rows_keep_their_metadata(tmp_path):
    (tmp_path / "a.csv").write_text("text,n\n<b>tea</b>,1\n<p>,2\ntea,3\n<!--,4\njam -->,5\n")
    with colldb.open("a.csv", clean="html,duplicates") as corpus:
        rows = list(corpus.sql("SELECT n, tokens FROM documents ORDER BY n"))
    assert rows == [(1, 1), (2, 0), (4, 0), (5, 1)]


def test_a_wrong_name_and_spark_are_refused(tmp_path):
    with pytest.raises(colldb.UsageError, match="Did you mean hyphens"):
        colldb.open(texts=["tea"], clean="html,hyphen")
    with pytest.raises(colldb.UsageError, match="Spark counts each document"):
        colldb.count("c.duckdb", "w", spark="local[1]", input=tmp_path, clean="duplicates")


@pytest.mark.parametrize(
    ("input_format", "kept"),
    [("text", "tea govern-\nment"), ("pdf", "tea government"), ("html", "<b>tea govern-\nment")],
)
def test_the_default_goes_by_the_format(input_format, kept):
    cleaner = Cleaner(DEFAULT_CLEANINGS)
    assert "".join(cleaner.stream(["<b>tea govern-\nment"], input_format)) == kept


@pytest.mark.parametrize(
    ("names", "kept"),
    [
        (None, "tea unclear mi lk"),
        ("hyphens", "tea unclear milk"),
        ("html", "tea mi lk"),
        ("none", "tea br unclear mi lk end of the project gutenberg ebook mill"),
        ("none,html", "tea mi lk end of the project gutenberg ebook mill"),
    ],
)
@pytest.mark.slow
def test_names_are_added_to_the_default(names, kept):
    with colldb.open(texts=f"tea<br><unclear> mi-\nlk\n{END}", clean=names) as corpus:
        assert frequencies(corpus).keys() == set(kept.split())


@pytest.mark.slow
def test_an_append_cleans_as_the_database_recorded():
    colldb.load("raw.duckdb", texts=["<b>tea"], clean="none")
    assert colldb.load("raw.duckdb", texts=["<b>tea"]).tokens == 2
    assert colldb.load("raw.duckdb", texts=["<b>tea"], clean="none").tokens == 2
    colldb.load("html.duckdb", texts=["tea"], clean="none,html")
    assert colldb.load("html.duckdb", texts=[f"<x>tea\n{END}"], clean="html").tokens == 9
    colldb.load("usual.duckdb", write("a.txt", "tea"))
    assert colldb.load("usual.duckdb", texts=["<b>tea"], clean="gutenberg").tokens == 1
    for path, names in [("raw", "gutenberg"), ("usual", "none"), ("usual", "html")]:
        with pytest.raises(colldb.UsageError, match="all its text must be alike"):
            colldb.load(f"{path}.duckdb", texts=["tea"], clean=names)


@pytest.mark.parametrize(
    ("text", "is_told"),
    [
        ("the govern-\nment of the peo-\nple by a par-\nliament", True),
        ("a well-\nknown thing\n" * 3 + "and more\n" * 100, False),
    ],
)
def test_many_broken_words_are_pointed_out(text, is_told, caplog):
    broken_words = BrokenWords()
    broken_words.look("a.txt", text)
    broken_words.report(is_append=False)
    assert ("in a.txt. To join them, give clean='hyphens'" in caplog.text) == is_told


def test_a_load_says_what_it_cleaned_and_points_out_repeats(caplog):
    texts = {
        "a": BOOK,
        "b": "strong tea with milk",
        "c": "Strong tea, with milk.",
        "d": "milk " * 4,
    }
    with colldb.open(texts=texts) as corpus:
        assert len(names(corpus)) == 4
    assert "took out 1 header and 1 footer of Project Gutenberg" in caplog.messages[0]
    assert "1 repeated document: c has the words of b" in caplog.messages[1]

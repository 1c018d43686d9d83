"""How an entry's rows are laid out."""

import io
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from colldb.results import Entry
from colldb.results.shaping import Shape

COLUMNS = "pos sense relation collocate form f12 docs score example word sense_name".split()
LONG = "After many weeks of talk, and against all advice, they cast a line into the cold river."
ROWS = [
    (
        "NOUN",
        1,
        "adjectives",
        "straight",
        "straight line",
        1200,
        9,
        9.5,
        "Draw it.",
        "line",
        "draw",
    ),
    ("NOUN", 1, "adjectives", "thin", "thin line", 4, 3, 7.25, None, "line", "draw"),
    ("NOUN", 2, "verbs", "cast", "cast a line", 7, 5, 8.0, LONG, "line", "fish, hook"),
    ("NOUN", 3, "and/or", "rod", "rod and line", 3, 2, 6.0, "Take both.", "line", None),
    ("VERB", 1, "particles", "up", "line up", 30, 8, 9.0, "They line up.", "line", None),
    (None, 1, "words before", "tea", "tea pot", 5, 2, 9.0, "A tea pot.", "pot", None),
]


def entry_of(rows):
    return Entry.of_rows([dict(zip(COLUMNS, row, strict=True)) for row in rows], caption="1. Read")


def written(entry, kind):
    entry.write(stream := io.BytesIO(), kind)
    return stream.getvalue().decode()


class Page(HTMLParser):
    """The tags of an entry as a browser gets it, and the text of each heading and item."""

    def __init__(self, entry, kind):
        super().__init__()
        self.tags, self.blocks = set(), []
        text = written(entry, kind)
        self.feed(MarkdownIt().render(text) if kind == "markdown" else text.split("</style>")[1])

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        if tag in ("h1", "h2", "h3", "li", "p"):
            self.blocks.append("")

    def handle_data(self, data):
        if self.blocks:
            self.blocks[-1] += data.strip("\n")


def test_a_narrow_terminal_has_examples_below_their_forms(monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    assert written(entry_of(ROWS[:5]), "table").splitlines() == [
        *("1. Read", "", "line  noun", "─" * 60, ""),
        *("Sense 1: draw", "", "  ADJECTIVES"),
        *("    straight line 1,200×", "        Draw it.", "    thin line 4×", ""),
        *("Sense 2: fish, hook", "", "  VERBS", "    cast a line 7×"),
        "        After many weeks of talk, and against all advice,",
        *("        they cast a line into the cold river.", ""),
        *("Sense 3", "", "  AND/OR", "    rod and line 3×", "        Take both.", ""),
        *("line  verb", "─" * 60, "", "  PARTICLES", "    line up 30×", "        They line up."),
    ]


@pytest.mark.parametrize("width", [20, 80, 100, 120])
def test_nothing_is_cut_at_any_width(monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    text = repr(entry_of(ROWS * 5))
    assert max(map(cell_len, text.splitlines())) <= width
    assert " ".join(text.split()).count(f"cast a line 7× {LONG}") == 5


@pytest.mark.parametrize("kind", ["markdown", "html"])
def test_several_words_make_a_dictionary(kind):
    blocks = [text.replace("(", "").replace(")", "") for text in Page(entry_of(ROWS), kind).blocks]
    assert [text.strip() for text in blocks] == [
        *("line noun", "Sense 1: draw", "adjectives", "straight line 1,200× Draw it."),
        *("thin line 4×", "Sense 2: fish, hook", "verbs", f"cast a line 7× {LONG}"),
        *("Sense 3", "and/or", "rod and line 3× Take both."),
        *("line verb", "particles", "line up 30× They line up."),
        *("pot", "words before", "tea pot 5× A tea pot.", "1. Read"),
    ]


@pytest.mark.parametrize("kind", ["table", "markdown", "html"])
@pytest.mark.parametrize(
    "text", ["<img src=x>", "**a** _b_ `c`", "[bold]a[/] ![b](c)", "a #", "&amp; a\\", "a\n\n# b"]
)
def test_the_corpus_s_text_stays_text(kind, text):
    entry = entry_of([(text, n, text, text, text, 1, 1, 1.0, text, text, text) for n in (1, 2)])
    text = " ".join(text.split())
    if kind == "table":
        assert written(entry, kind).upper().count(text.upper()) == 10
        return
    page = Page(entry, kind)
    assert [block.count(text) for block in page.blocks] == [2, 1, 1, 2, 1, 1, 2, 0]
    assert page.tags == Page(entry_of(ROWS), kind).tags


@pytest.mark.parametrize("kind", ["table", "markdown", "html"])
def test_control_characters_are_spelt_out(kind):
    text = "a\x1b[2J\u202e"
    shown = written(entry_of([(text, 1, text, text, text, 1, 1, 1.0, text, text, text)]), kind)
    assert "x1b" in shown
    assert not {"\x1b", "\u202e"} & set(shown)


def test_table_formats_and_chosen_columns_give_rows():
    assert written(entry_of(ROWS), "csv").splitlines()[0] == ",".join(COLUMNS)
    chosen = entry_of(ROWS[:2]).shaped(Shape(["form", "score"], 1))
    assert written(chosen, "markdown").splitlines()[2:] == [
        "| straight line | 9.5 |",
        "| thin line | 7.3 |",
    ]
    assert repr(chosen).splitlines()[2].split() == ["form", "score"]
    assert "<table>" in chosen._repr_html_()
    assert "<table>" not in entry_of(ROWS)._repr_html_()

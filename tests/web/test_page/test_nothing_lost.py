"""What the page keeps from view to view, and that it hides and cuts nothing without a word."""

import pytest
from browsing import MARKS, expect, visit, write_table

import colldb

pytestmark = MARKS

YEARS = range(1901, 1961)
FILLER = " ".join(f"filler{n}" for n in range(30))
OWN = " ".join(f"own{year}" for year in YEARS)


@pytest.fixture(scope="module", autouse=True)
def corpus(library, tmp_path_factory):
    texts = tmp_path_factory.mktemp("texts")
    for year in YEARS:
        lines = [f"war own{year}"] * 10 + ["peace café"] * 5 + [f"north {FILLER} south", OWN]
        (texts / f"{year}.txt").write_text("\n".join(lines), "utf-8")
    files, years = sorted(texts.iterdir()), [(f"{year}.txt", year) for year in YEARS]
    table = write_table(texts / "years.csv", [("file", "year"), *years])
    colldb.load(library / "years.duckdb", files, input_format="tokens", metadata=table)


def test_over_time_draws_each_word_of_a_list_on_one_scale(page):
    visit(page, "time", word="war,peace", bin=20, follow="café")
    expect(page.locator("h3.course")).to_have_text(["war", "peace"])
    war, peace = (page.locator(".column-chart").nth(i) for i in (0, 1))
    heights = [chart.locator(".bar").first.bounding_box()["height"] for chart in (war, peace)]
    assert heights[0] == pytest.approx(2 * heights[1], abs=1)
    expect(page.get_by_role("heading", name="peace: Chosen collocates")).to_be_visible()
    peace.locator("a.column").first.click()
    expect(page.get_by_role("dialog").locator(".match").first).to_have_text("peace")


def test_over_time_is_whole_or_says_where_it_is_cut(page, service):
    asked = {"word": "north", "bin": 1, "right": 30, "follow": FILLER.replace(" ", ",")}
    visit(page, "time", **asked)
    expect(page.locator(".heat td a")).to_have_count(30 * len(YEARS))
    expect(page.locator(".cut")).to_have_count(0)

    about = service.get("service").json() | {"max_page_rows": 100}
    page.route("**/api/service*", lambda route: route.fulfill(json=about))
    page.reload()
    expect(page.locator(".cut")).to_contain_text("the first 100 rows")


def test_over_time_says_how_many_collocates_it_leaves_out(page):
    visit(page, "time", word="war", bin=1, left=0, right=1, min_freq=1)
    expect(page.locator(".choice")).to_contain_text(f"24 of the {len(YEARS)} collocates")


SEEN_WHOLE = """(marks) => marks.map((mark) => {
    const [own, side] = [mark, mark.closest('.before, .after')].map((e) => e.getBoundingClientRect());
    return own.left >= side.left - 1 && own.right <= side.right + 1;
})"""


@pytest.mark.parametrize(
    ("word", "collocate", "counting"),
    [
        ("north", "filler7", {"left": 0, "right": 8}),
        ("north", "south", {"left": 0, "right": 40}),
        ("south", "north", {"segment": "document"}),
    ],
)
def test_the_lines_behind_a_score_show_both_words(page, word, collocate, counting):
    evidence = {"word": word, "collocate": collocate, **counting}
    visit(page, "pairs", **{f"why.{name}": value for name, value in evidence.items()})
    for place in (page.get_by_role("dialog"), page.locator("main")):
        marks = place.locator(".lines mark")
        expect(marks.first).to_have_text(collocate)
        assert marks.evaluate_all(SEEN_WHOLE) == [True] * place.locator(".line").count()
        if (onward := place.get_by_role("link", name="All the lines")).count():
            onward.click()


def look_up(page, word):
    page.get_by_role("combobox", name="Look up a word").fill(word)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(word)


def test_a_new_word_keeps_the_measure_window_and_stop_list(page):
    def check():
        for label, value in (("Rank by", "pmi"), ("After", "2"), ("Stop list", "fr")):
            expect(page.get_by_label(label, exact=True)).to_have_value(value)
        expect(page.locator(".caption").first).to_contain_text("5 left, 2 right")
        assert "page=" not in page.url

    visit(page, "collocates", word="war", by="pmi", right=2, stopwords="fr", page=2)
    look_up(page, "peace")
    check()
    page.locator("tbody").get_by_role("link", name="café", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("café")
    check()
    page.get_by_role("link", name="Concordance").click()
    look_up(page, "north")
    page.get_by_role("link", name="Collocates").click()
    check()


def test_code_is_that_of_the_page_shown(page):
    visit(page, "concordance", word="war", page=3)
    page.get_by_role("button", name="Code").click()
    expect(page.get_by_role("group", name="Command line")).to_contain_text("--page 3")
    visit(page, "collocates", word="war", page=2)
    page.reload()
    page.get_by_role("button", name="Code").click()
    expect(page.get_by_role("group", name="Python")).to_contain_text("[20:40]")
    expect(page.get_by_role("dialog")).to_contain_text("Page 2 starts at row 21")


def test_a_list_without_pages_says_that_there_is_more(page):
    visit(page, "pairs")
    expect(page.locator(".cut")).to_contain_text("the first 25 rows")
    visit(page, "sketch", word="war")
    expect(page.locator("main")).to_contain_text("Each relation shows its first 10")
    visit(page, "collocates", word="war")
    expect(page.locator("figcaption")).to_contain_text("the table’s first 14")
    page.locator(".metered a").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("the 5 documents that have it most")


def test_the_sql_draft_outlasts_another_view_and_a_reload(page):
    draft = "SELECT unnest(['1', 'inf', NULL, '-inf', 'nan']::DOUBLE[]) AS x"
    visit(page, "sql")
    (editor := page.get_by_label("SQL query")).fill(draft)
    page.get_by_role("link", name="Pairs").click()
    page.get_by_role("link", name="SQL").click()
    expect(editor).to_have_value(draft)
    page.get_by_role("button", name="Run").click()
    expect(page.locator("tbody td")).to_have_text(["1", "inf", "NULL", "-inf", "nan"])

    editor.fill("SELECT 1,\n  nope, top=3")
    page.reload()
    expect(editor).to_have_value("SELECT 1,\n  nope, top=3")
    editor.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("LINE 2:   nope, top=3")

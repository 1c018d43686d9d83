"""What the page keeps from view to view, and that it hides and cuts nothing without a word."""

import csv

import pytest
from browsing import expect, visit
from service import serving

import colldb

pytestmark = pytest.mark.xdist_group("page")

YEARS = range(1901, 1961)
FILLER = " ".join(f"filler{n}" for n in range(30))
OWN = " ".join(f"own{year}" for year in YEARS)


@pytest.fixture(scope="module")
def service(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    (texts := folder / "texts").mkdir()
    for year in YEARS:
        lines = [f"war own{year}"] * 10 + ["peace café"] * 5 + [f"north {FILLER} south", OWN]
        (texts / f"{year}.txt").write_text("\n".join(lines), "utf-8")
    with (table := folder / "metadata.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("file", "year"), *((f"{y}.txt", y) for y in YEARS)])
    colldb.load(folder / "faults.duckdb", [texts], input_format="tokens", metadata=table)
    with serving(folder / "faults.duckdb") as running:
        yield running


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

"""The page's views, on a corpus that holds markup and Hebrew."""

import re
from itertools import combinations

import pytest
from browsing import (
    AUTHOR,
    IMAGE,
    MARKS,
    SCRIPT,
    expect,
    row_of,
    rows_in,
    settle,
    visit,
    write_table,
)

import colldb

pytestmark = MARKS

EARLY = [
    "we drank strong tea by the harbour",
    f"a strong {SCRIPT} runs {IMAGE} here",
    "הילדים אמרו שלום עליכם לכל האורחים",
]
LATE = [
    "they drank strong coffee at the station",
    "they drank bitter coffee with warm milk",
    f"a strong {SCRIPT} runs {IMAGE} here",
]


@pytest.fixture(scope="module", autouse=True)
def corpus(library, tmp_path_factory):
    texts, metadata = tmp_path_factory.mktemp("texts"), [("file", "year", "author")]
    for year in (1900, 1910, 1980, 1990):
        lines, author = (EARLY, AUTHOR) if year < 1950 else (LATE, "לאה")
        (texts / f"{year}.txt").write_text("\n".join(lines * 4), "utf-8")
        metadata.append((f"{year}.txt", year, author))
    files, table = sorted(texts.iterdir()), write_table(texts / "metadata.csv", metadata)
    colldb.load(library / "page.duckdb", files, input_format="tokens", metadata=table)


@pytest.mark.parametrize("browser", [None, "firefox"], ids=["usual", "firefox"], indirect=True)
def test_from_search_to_collocates_to_concordance_to_download(page, download, service):
    page.goto("")
    expect(row_of(page, SCRIPT).first).to_be_visible()
    page.get_by_role("combobox", name="Look up a word").fill("<scr")
    page.get_by_role("option", name=SCRIPT).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(SCRIPT)

    page.get_by_label("After", exact=True).select_text()
    page.keyboard.type("2")
    page.keyboard.press("Enter")
    expect(page.locator(".caption")).to_contain_text("5 left, 2 right")
    rows = service.get("collocates", word=SCRIPT, left=5, right=2, by="log_dice").json()["rows"]
    (wanted,) = (row for row in rows if row["collocate"] == IMAGE)
    row_of(page, IMAGE).locator(".metered a").click()
    drawer = page.get_by_role("dialog")
    expect(drawer.locator(".result b").first).to_have_text(f"{wanted['log_dice']:.2f}")
    expect(drawer.locator(".together b")).to_have_text(str(wanted["f12"]))
    expect(drawer.locator("mark").first).to_have_text(IMAGE)

    drawer.get_by_role("link", name="All the lines").click()
    expect(page.locator("main .lines .match")).to_have_text([SCRIPT] * 16)
    saved = download("CSV")
    assert saved.read_bytes().startswith(b"\xef\xbb\xbfdocument,")  # the byte-order mark
    lines = rows_in(saved)
    assert {line["match"] for line in lines} == {SCRIPT}
    assert sum(int(line["hits"]) for line in lines) == wanted["f12"]
    assert all(line["right_context"].startswith(f"runs {IMAGE} here") for line in lines)

    page.get_by_role("button", name="Code").click()
    command = page.get_by_role("group", name="Command line")
    expect(command).to_contain_text("colldb kwic")
    expect(command).not_to_contain_text("--mark")


def test_sentences_as_the_unit_lead_to_their_lines(page):
    visit(page, "collocates", word="drank")
    page.get_by_label("Pair by").select_option("Same sentence")
    expect(page.locator(".caption")).to_contain_text("sentences that hold both words")
    row_of(page, "coffee").locator(".metered a").click()
    drawer = page.get_by_role("dialog")
    expect(drawer.locator(".together b")).to_have_text("16")
    drawer.get_by_role("link", name="All the lines").click()
    expect(page.locator("main .lines .match")).to_have_count(16)
    expect(page.get_by_label("Pair by")).to_have_value("sentence")


def test_collocates_in_another_layer(page):
    visit(page, "collocates", word="drank", collocate_layer="form")
    expect(page.locator(".caption")).to_contain_text("collocates as form")
    page.get_by_role("row").filter(has_text="bitter").locator(".metered a").click()
    expect(page.get_by_role("dialog")).to_contain_text("[drank] bitter")


def test_a_sketchs_row_leads_to_the_lines_that_it_counted(page, service):
    visit(page, "sketch", word="coffee")
    rows = service.get("sketch", word="coffee").json()["rows"]
    (wanted,) = (row for row in rows if row["collocate"] == "bitter")
    row_of(page, "bitter").locator(".number a").last.click()
    drawer = page.get_by_role("dialog")
    expect(drawer.locator(".result b").first).to_have_text(f"{wanted['log_dice']:.2f}")
    expect(drawer.locator(".together b")).to_have_text("8")
    drawer.get_by_role("link", name="All the lines").click()
    expect(page.locator("main .lines .match")).to_have_text(["coffee"] * 8)
    expect(page.get_by_label("Relation", exact=True)).to_have_value("words before")


def test_the_keyboard_reaches_words_the_network_and_scores(page):
    visit(page, "pairs")
    page.keyboard.press("/")
    page.keyboard.type("str")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_count(1)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("strong")

    page.locator(".node.root").focus()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(page.locator(".node:focus")).to_have_attribute("aria-expanded", "true")
    boxes = page.locator(".node").evaluate_all("all => all.map(n => n.getBoundingClientRect())")
    for a, b in combinations(boxes, 2):
        is_beside = a["right"] <= b["left"] or b["right"] <= a["left"]
        assert is_beside or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]

    (score := page.locator(".metered a").first).focus()
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(score).to_be_focused()
    assert "grown=" in page.url
    assert "why." not in page.url


def test_an_address_restores_the_view_and_back_undoes_each_step(page):
    visit(page, "collocates", word="strong")
    page.get_by_label("Rank by").select_option("pmi")
    page.get_by_role("button", name="Subcorpus").click()
    page.get_by_label(AUTHOR).check()
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".caption")).to_contain_text("in 2 documents")
    words = page.locator("tbody .word")
    ranked = words.all_inner_texts()
    page.get_by_role("button", name="Collocate", exact=True).click()
    in_order = words.all_inner_texts()
    assert in_order != ranked
    row_of(page, "tea").locator(".metered a").click()

    page.reload()
    expect(page.get_by_role("dialog").locator(".caption").last).to_contain_text("in 2 documents")
    expect(words).to_have_text(in_order)
    expect(page.get_by_label("Rank by")).to_have_value("pmi")
    page.go_back()
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.go_back()
    expect(words).to_have_text(ranked)
    page.get_by_role("button", name="Subcorpus").click()
    expect(page.get_by_label(AUTHOR, exact=True)).to_be_checked()


def test_every_view_and_its_evidence_fit_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    scores = page.locator("a[href*='why.']:visible").filter(has_not_text=re.compile("^0$"))
    too_wide = """() => [document.documentElement, ...document.querySelectorAll('dialog')]
        .some((element) => element.scrollWidth > element.clientWidth)"""
    for view, parameters in [
        ("pairs", {}),
        ("collocates", {"word": "runs"}),
        ("concordance", {"word": "runs", "show": "author"}),
        ("sketch", {"word": "runs"}),
        ("similar", {"word": "tea"}),
        ("time", {"word": "strong", "follow": "tea,coffee"}),
        ("time", {"word": "strong", "across": "author"}),
        ("compare", {}),
        ("compare", {"what": "collocates", "word": "the"}),
        ("sql", {"query": "FROM documents"}),
    ]:
        visit(page, view, **parameters)
        assert page.locator(".panel footer").count(), view
        for is_opening in (True, False):
            assert not page.locator(".failure").all_inner_texts(), page.url
            assert not page.evaluate(too_wide), page.url
            if is_opening and (score := scores.first).count():
                score.click()
                expect(page.get_by_role("dialog").locator(".lines")).to_be_visible()
                settle(page)


def test_over_time_shows_ranges_and_intervals(page, download, service):
    visit(page, "time", word="drank", bin=50)
    rows = service.get("words", rows="drank", across="year", bin=50).json()["rows"]
    expect(page.locator(".tick")).to_have_text(["1900–1949", "1950–1999"])
    expect(page.locator(".column .whisker")).to_have_count(2)
    title = page.locator("a.column").first.get_attribute("title")
    assert f"95% interval {rows[0]['low']:,.2f} to {rows[0]['high']:,.2f}" in title
    page.get_by_label("Collocates", exact=True).select_option("Only those that hold up")
    expect(page.locator(".hints")).to_contain_text("too little text for a test")

    visit(page, "time", word="strong", bin=10, follow="tea")  # a document a bin
    expect(page.locator(".tick").first).to_have_text("1900–1909")
    expect(page.locator(".heat thead th").last).to_have_text("1990–1999")
    expect(page.locator(".whisker")).to_have_count(0)
    saved = download("CSV")
    assert saved.name == "words-strong-across-year.csv"


def test_right_to_left_lines_begin_on_the_right(page):
    visit(page, "concordance", word="שלום", width=2)
    line = page.locator(".line").first
    before, match, after = (
        line.locator(part).bounding_box()["x"] for part in (".before", ".match", ".after")
    )
    assert after < match < before


def test_empty_and_error_states_say_what_to_do(page):
    visit(page, "collocates", word="strang")
    page.get_by_role("status").get_by_role("link", name="strong").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("strong")

    visit(page, "sql")
    page.get_by_label("SQL query").fill("SELECT nothing_here FROM words")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("nothing_here")


def test_a_query_in_cql_has_lines_and_collocates(page):
    page.goto("")
    page.get_by_role("checkbox", name="CQL").check()
    page.get_by_role("combobox", name="Look up a word").fill('"drank" "strong|bitter"')
    page.keyboard.press("Enter")
    expect(page.locator(".tally")).to_contain_text("; 24 hits")
    page.get_by_role("link", name="Collocates").click()
    row_of(page, "tea").locator(".metered a").click()
    drawer = page.get_by_role("dialog")
    expect(drawer.locator(".together b")).to_have_text("8")
    expect(drawer.locator(".tally")).to_contain_text("8 of 24 hits")

    visit(page, "collocates", word="drank bitter", left=0, right=1)
    expect(page.get_by_role("checkbox", name="CQL")).not_to_be_checked()
    expect(row_of(page, "coffee")).to_be_visible()


def test_the_best_examples_are_whole_sentences(page):
    visit(page, "concordance", word="coffee", width=1)
    page.get_by_label("Sort by").select_option("Best examples")
    expect(page.locator(".tally")).to_contain_text("best examples first")
    expect(page.locator(".line").first).to_have_text("they drank strong coffee at the station")


def test_the_list_of_words_takes_a_query(page):
    visit(page, "pairs", query="st*")
    words = page.get_by_role("group", name="Frequent words").locator("a.word")
    expect(words).to_have_text(["strong", "station"])


def test_hits_are_broken_down(page):
    visit(page, "breakdown", word="strong", group="R1")
    expect(page.get_by_role("row").filter(has_text=SCRIPT)).to_contain_text("16")
    page.get_by_label("Count by").select_option("author")
    expect(page.get_by_role("row").filter(has_text=AUTHOR)).to_contain_text("16")


def test_phrases_lead_to_their_lines_and_splits(page, service):
    phrase = f"strong {SCRIPT} runs"
    visit(page, "ngrams", by="pmi", containing="runs")
    rows = service.get("ngrams", by="pmi", containing="runs").json()["rows"]
    (wanted,) = (row for row in rows if row["ngram"] == phrase)
    row_of(page, phrase).locator(".metered a").click()
    drawer = page.get_by_role("dialog")
    expect(drawer.locator(".result b").first).to_have_text(f"{wanted['pmi']:.2f}")
    expect(drawer.get_by_role("group", name="Splits")).to_contain_text(f"strong | {SCRIPT} runs")
    expect(drawer.locator(".match").first).to_have_text(phrase)

    visit(page, "ngrams")
    page.get_by_label("List", exact=True).select_option("Frames")
    expect(row_of(page, "drank * coffee")).to_contain_text("bitter (8), strong (8)")
    page.get_by_role("link", name="drank * coffee").click()
    expect(page.locator(".match")).to_have_count(16)

    visit(page, "compare", a="year > 1950", what="ngrams", length=2)
    expect(page.locator(".of-a")).to_contain_text("they drank")
    expect(page.locator(".of-b")).to_contain_text("strong tea")


def test_terms_lead_to_their_lines_and_a_termbase(page, download):
    visit(page, "terms", lang="en")
    expect(row_of(page, "warm milk")).to_contain_text("they drank bitter coffee with warm milk")
    saved = download("TBX")
    assert "<term>warm milk</term>" in saved.read_text("utf-8")
    page.get_by_role("link", name="warm milk", exact=True).click()
    expect(page.locator(".match")).to_have_count(8)

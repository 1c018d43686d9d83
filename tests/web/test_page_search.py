"""The search box, the query builder, opened lines and two sketches, on a service without SQL."""

import csv

import pytest
from browsing import AUTHOR, IMAGE, expect, row_of, settle, visit
from service import serving

import colldb

pytestmark = pytest.mark.xdist_group("page")

TOKEN = "a-token-for-the-tests"
ODD = 'a"b.c'
FILLER = 70


def sentence(adjective, noun):
    tokens = [
        ("They", "they", "PRON", "PRP", 2, "nsubj"),
        ("drank", "drink", "VERB", "VBD", 0, "root"),
        (adjective, adjective, "ADJ", "JJ", 4, "amod"),
        (noun, noun, "NOUN", "NN", 2, "obj"),
    ]
    line = "{}\t{}\t{}\t{}\t{}\t_\t{}\t{}\t_\t_\n"
    return "".join(line.format(number, *token) for number, token in enumerate(tokens, 1)) + "\n"


TEXTS = {
    1900: [("strong", "tea")] * 3 + [("green", "tea")] * 4 + [(IMAGE, "milk"), (ODD, "milk")],
    1990: [("strong", "coffee")] * 5 + [("cold", "water")] * FILLER + [("last", "drop")],
}


@pytest.fixture(scope="module")
def service(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    for year, pairs in TEXTS.items():
        (folder / f"{year}.conllu").write_text("".join(sentence(*pair) for pair in pairs))
    with (table := folder / "about.csv").open("w", newline="") as file:
        rows = [(f"{year}.conllu", year, AUTHOR) for year in TEXTS]
        csv.writer(file).writerows([("file", "year", "author"), *rows])
    colldb.load(folder / "c.duckdb", sorted(folder.glob("*.conllu")), metadata=table)
    with serving(folder / "c.duckdb", "--token", TOKEN, "--allow-host", "localhost") as running:
        running.client.headers["Authorization"] = f"Bearer {TOKEN}"
        yield running


@pytest.fixture
def box(page):
    page.set_extra_http_headers({"Authorization": f"Bearer {TOKEN}"})
    return page.get_by_role("combobox", name="Look up a word")


def take(page, name):
    """An offer, by keyboard."""
    expect(page.locator("#offers bdi").first).to_have_text(name)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")


def test_the_box_completes_attributes_and_their_values(page, box):
    visit(page, "concordance")
    box.press_sequentially("[po")
    expect(page.get_by_role("checkbox", name="CQL")).to_be_checked()
    take(page, "pos")
    expect(page.locator("#offers bdi")).to_have_count(4)
    page.keyboard.type("a")
    take(page, "ADJ")
    page.keyboard.type(' & lemma="a')
    take(page, ODD)
    page.keyboard.type("]")
    expect(box).to_have_value(r'[pos="ADJ" & lemma="a\"b\.c"]')
    page.keyboard.press("Enter")
    expect(page.locator(".match")).to_have_text([ODD])

    box.fill("strong /n")
    expect(page.get_by_role("checkbox", name="CQL")).not_to_be_checked()
    take(page, "NOUN")
    page.keyboard.press("Enter")
    expect(page.locator(".lede")).to_contain_text("8 hits")
    page.go_back()
    expect(box).to_have_value(r'[pos="ADJ" & lemma="a\"b\.c"]')

    for text, is_cql in [('"cold war"', False), ("[Applause]", False), ('"as" "if"', True)]:
        box.fill(text)
        expect(page.get_by_role("checkbox", name="CQL")).to_be_checked(checked=is_cql)
    visit(page, "concordance", word='[lemma="x" & pos="NOUN"]')
    expect(page.locator(".state")).to_contain_text("The query was read as CQL.")


@pytest.mark.parametrize(
    ("before", "wrong", "after", "problem"),
    [
        ('"😀<b>" [pos=', "]", " []", "Expected a value in quotes"),
        ('"tea" [', "lema", '="x"]', "no attribute"),
        ('[pos="ADJ"', "", "", "Expected &"),
    ],
)
def test_a_mistake_is_shown_at_its_place(page, box, refusals, before, wrong, after, problem):
    refusals += ["/api/hits", "/api/kwic"]
    visit(page, "concordance")
    box.fill(before + wrong + after)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text(problem)
    assert page.locator(".mistake mark").text_content().strip() == wrong
    expect(box).to_have_attribute("aria-invalid", "true")
    expect(box).to_be_focused()
    page.keyboard.type("§")
    expect(box).to_have_value(f"{before}§{wrong}{after}")


def test_the_form_builds_a_query(page, box):
    visit(page, "concordance")
    page.get_by_role("button", name="Build a query").click()
    form = page.get_by_role("dialog")
    form.get_by_label("Look at").select_option("Lemma")
    form.get_by_label("Text").fill("drink")
    form.get_by_role("button", name="Add a gap").click()
    form.get_by_role("button", name="Add a word").click()
    page.keyboard.type(f"TEA, {ODD}")
    expect(form.get_by_role("status")).to_have_text("8 hits.")
    form.get_by_label("Part of speech").last.select_option("NOUN")
    expect(form.get_by_role("status")).to_have_text("7 hits.")
    form.get_by_role("button", name="Search").click()
    expect(page.locator(".match")).to_have_text(["drank strong tea"] * 3 + ["drank green tea"] * 4)
    expect(box).to_have_value(
        r'[lemma="drink"%c] []{0,3} [word="TEA|a\"b\.c"%c & pos="NOUN"] within s'
    )


@pytest.mark.parametrize(
    "query", [{"word": '"strong" [lemma="t.{1,2}|coffee"]', "cql": "true"}, {"word": "strong *"}]
)
def test_any_query_has_a_count_collocates_a_breakdown_and_a_course(page, box, query):
    visit(page, "concordance", **query)
    expect(page.locator(".lede")).to_contain_text("8 hits")
    page.get_by_role("link", name="Collocates").click()
    expect(row_of(page, "drank")).to_be_visible()
    page.get_by_role("link", name="Breakdown").click()
    expect(page.locator("tbody td:nth-child(2)")).to_have_text(["5", "3"])
    page.get_by_role("link", name="Over time").click()
    bars = page.locator("a.column")
    expect(bars).to_have_count(2)
    settle(page)
    expect(page.locator(".failure")).to_have_count(0)
    assert "(3 occurrences in 36 tokens)" in bars.first.get_attribute("title")
    bars.last.click()
    expect(page.get_by_role("dialog").locator(".match")).to_have_text(["strong coffee"] * 5)


def test_a_line_opens_into_its_context(page, box, service):
    assert service.sql("SELECT 1").status_code == 403
    visit(page, "concordance", word="/ADJ milk", width=1, show="year")
    expect(page.locator(".source")).to_have_text(["1900"] * 2)
    page.locator(".source").first.press("Enter")
    passage = page.locator(".passage")
    expect(passage.locator("blockquote mark")).to_have_text(f"{IMAGE} milk")
    page.reload()
    whole = " ".join(f"They drank {adjective} {noun}" for adjective, noun in TEXTS[1900])
    expect(passage.locator("blockquote")).to_have_text(whole)
    expect(passage.locator(".metadata")).to_contain_text(AUTHOR)
    expect(passage.locator("tbody tr")).to_have_count(4)
    expect(passage.locator(".is-match").last.locator("> *")).to_have_text(
        ["32", "milk", "milk", "NOUN", "NN", "obj", "drank 30"]
    )
    settle(page)
    page.locator(".match").first.click()
    expect(passage).to_have_count(0)

    page.set_viewport_size({"width": 360, "height": 740})
    visit(page, "concordance", word="drop")
    page.locator(".match").click()
    expect(passage).to_contain_text("tokens 244 to 304 of 304")
    passage.get_by_role("button", name="More context").click()
    expect(passage).to_contain_text("tokens 104 to 304 of 304")
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360


def test_two_sketches_stand_side_by_side(page, box):
    visit(page, "sketch", word="tea", by="f12")
    page.get_by_label("Beside").press_sequentially("coffee")
    page.keyboard.press("Enter")
    card = page.locator(".contrast").filter(has_text="strong")
    expect(card.locator("thead th").last).to_have_text("coffee")
    expect(card.locator("tbody tr > *")).to_have_text(["4", "green", "–", "3", "strong", "5"])
    card.get_by_role("link", name="5").click()
    expect(page.get_by_role("dialog").locator(".match")).to_have_text(["coffee"] * 5)

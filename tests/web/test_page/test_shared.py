"""A lone corpus that is shared, so with a token and no SQL: searches, opened lines, and loads."""

import shutil
import time

import duckdb
import pytest
from browsing import (
    AUTHOR,
    IMAGE,
    MARKS,
    expect,
    row_of,
    settle,
    visit,
    write_table,
)
from service import serving

import colldb

pytestmark = MARKS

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
def database(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    for year, pairs in TEXTS.items():
        (folder / f"{year}.conllu").write_text("".join(sentence(*pair) for pair in pairs))
    rows = [(f"{year}.conllu", year, AUTHOR) for year in TEXTS]
    table = write_table(folder / "about.csv", [("file", "year", "author"), *rows])
    colldb.load(folder / "c.duckdb", sorted(folder.glob("*.conllu")), metadata=table)
    return folder / "c.duckdb"


@pytest.fixture(scope="module")
def service(browsers, database):
    with serving(database, "--token", TOKEN, "--allow-host", "localhost") as running:
        running.client.headers["Authorization"] = f"Bearer {TOKEN}"
        yield running


@pytest.fixture(autouse=True)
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
def test_any_query_has_a_count_collocates_a_breakdown_and_a_course(page, query):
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


def test_a_line_opens_into_its_context(page, service):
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


def test_two_sketches_stand_side_by_side(page):
    visit(page, "sketch", word="tea", by="f12")
    page.get_by_label("Beside").press_sequentially("coffee")
    page.keyboard.press("Enter")
    card = page.locator(".contrast").filter(has_text="strong")
    expect(card.locator("thead th").last).to_have_text("coffee")
    expect(card.locator("tbody tr > *")).to_have_text(["4", "green", "–", "3", "strong", "5"])
    card.get_by_role("link", name="5").click()
    expect(page.get_by_role("dialog").locator(".match")).to_have_text(["coffee"] * 5)


def test_without_text_or_sql_only_what_works_is_offered(page, service):
    overview = service.get("overview").json()
    overview["rows"][0] |= {"tokens": 0, "documents": 0, "fields": []}
    page.route("**/api/overview*", lambda route: route.fulfill(json=overview))
    visit(page, "collocates", word="strong")
    expect(page.locator("#sections a, .tabs a")).to_have_text(["Pairs", "Collocates", "Similar"])


def test_a_reader_without_the_token_is_asked_once_and_lands_on_the_view(browser, service):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{service.url}#/concordance?word=tea")
        page.get_by_label("Token").fill("wrong")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("not the token")
        page.get_by_label("Token").fill(TOKEN)
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", level=1)).to_have_text("tea")
        assert TOKEN not in page.url
        assert context.cookies()[0]["expires"] > time.time() + 30 * 24 * 3600


@pytest.fixture
def add_tea(database, tmp_path):
    """Loads a text of 4 tokens. The corpus is put back afterwards."""

    def add(name):
        (text := tmp_path / f"{name}.conllu").write_text(sentence(name, "tea"))
        colldb.load(database, [text])

    copy = shutil.copy(database, tmp_path / "copy.duckdb")
    yield add
    copy.replace(database)


def test_after_a_load_every_count_is_new(page, add_tea):
    def expect_everywhere(tokens, hits):
        expect(page.locator("#colophon")).to_contain_text(f"{tokens} tokens")
        expect(page.locator("#heading")).to_contain_text(f"{hits} hits")
        expect(page.locator("main .lines .match")).to_have_count(hits)

    visit(page, "concordance", word="tea")
    expect_everywhere(340, 7)
    visit(page, "collocates", word="tea")
    add_tea("black")
    page.go_back()  # to answers that the page has kept
    expect_everywhere(344, 8)

    add_tea("white")
    page.evaluate("() => dispatchEvent(new Event('focus'))")  # back from the terminal
    expect_everywhere(348, 9)


def locked(database):
    """A connection that holds the file as a load does, once the service has let go of it."""
    for _ in range(200):
        try:
            return duckdb.connect(database)
        except duckdb.IOException:
            time.sleep(0.1)
    pytest.fail("The service kept the file.")


def test_the_notice_of_a_load_ends_with_the_load(page, database, refusals):
    refusals.append("/api/")
    visit(page, "pairs")
    notice = page.get_by_text("The corpus is being changed")
    with locked(database):
        page.goto("#/collocates?word=tea")
        expect(notice.first).to_be_visible()
    expect(row_of(page, "strong")).to_be_visible()
    expect(notice).to_have_count(0)

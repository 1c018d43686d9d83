"""The Entry tab, on a small treebank that holds markup."""

import pytest
from browsing import IMAGE, MARKS, expect, rows_in, settle, visit

import colldb

pytestmark = MARKS

DRINKERS = ("We", "They", "You")
SENTENCE = """\
1\t{0}\t{0}\tPRON\t_\t_\t2\tnsubj\t_\t_
2\t{1}\t{1}\tVERB\t_\t_\t0\troot\t_\t_
3\t{2}\t{2}\tADJ\t_\t_\t4\tamod\t_\t_
4\t{3}\t{3}\tNOUN\t_\t_\t2\tobj\t_\t_
5\t{4}\t{4}\tX\t_\t_\t2\tdep\t_\t_

"""
PHRASES = ["drink strong tea", "pour green tea", *(f"see old{n} house{n}" for n in "abcdefghijkl")]


@pytest.fixture(scope="module", autouse=True)
def corpus(library, tmp_path_factory):
    texts = tmp_path_factory.mktemp("treebank")
    for who in DRINKERS:
        sentences = (SENTENCE.format(who, *phrase.split(), IMAGE) for phrase in PHRASES)
        (texts / f"{who}.conllu").write_text("".join(sentences), "utf-8")
    colldb.load(library / "trees.duckdb", [texts])


def control(page, name):
    return page.get_by_role("button", name=name, exact=True)


def example_of(page, form):
    row = page.locator(".collocation").filter(has=page.get_by_text(form, exact=True))
    return row.locator(".quotation")


def test_edits_outlast_another_tab_and_are_in_the_downloads(page, download, service):
    visit(page, "entry", word="tea")
    rows = service.get("entry", word="tea").json()["rows"]
    assert {row["collocate"] for row in rows} == {"strong", "green", "drink", "pour"}
    expect(page.locator(".collocation b")).to_have_text([row["form"] for row in rows])

    control(page, "Drop: green tea").focus()
    for label in ("Restore", "Drop", "Restore"):
        page.keyboard.press("Enter")
        expect(control(page, f"{label}: green tea")).to_be_focused()
    first = example_of(page, "strong tea").inner_text()
    control(page, "Swap example: strong tea").click()
    expect(example_of(page, "strong tea")).not_to_have_text(first)
    seen = {first, example_of(page, "strong tea").inner_text()}
    (last,) = {f"{who} drink strong tea {IMAGE}" for who in DRINKERS} - seen
    control(page, "3 lines: strong tea").click()
    lines = page.get_by_role("dialog").locator(".lines li")
    expect(lines.locator(".match")).to_have_text(["tea"] * 3)
    lines.last.get_by_role("button", name="Use as the example").click()
    expect(control(page, "3 lines: strong tea")).to_be_focused()

    page.get_by_role("link", name="Concordance").click()
    settle(page)
    page.get_by_role("link", name="Entry").click()
    expect(page.locator(".kept span")).to_have_text("3 of 4 rows kept, 1 example swapped")
    saved = {row["collocate"]: row["example"] for row in rows_in(download("CSV"))}
    assert (saved.keys(), saved["strong"]) == ({"strong", "drink", "pour"}, last)
    html = download("HTML").read_text("utf-8")
    assert (html.count("<li>"), html.count("&lt;img"), html.count("<img")) == (3, 3, 0)
    control(page, "Undo all edits").click()
    expect(page.locator(".kept span")).to_have_text("4 of 4 rows kept")
    unedited = service.get("entry", word="tea", format="markdown")
    assert unedited.headers["content-disposition"].endswith('"entry-tea.md"')
    note = "note: The command gives the draft. Its rows may have been edited since.\n"
    stamped = unedited.text.replace("\ncolldb: ", f"\n{note}colldb: ")
    assert download("Markdown").read_text("utf-8") == stamped
    table = service.get("entry", word="tea", format="csv", bom=True)
    assert download("CSV").read_bytes() == table.content


def test_progress_is_shown_and_a_sense_leads_to_its_lines_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    held, news = [], {"step": "Parsing tea", "fraction": 0.25}
    page.route("**/api/entry?*", lambda route: held.append(route), times=1)
    page.route("**/api/progress/*", lambda route: route.fulfill(json=news))
    page.goto("#/entry?word=tea")
    expect(page.get_by_role("status")).to_contain_text("Parsing tea")
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "0.25")
    held[0].continue_()
    sense = page.locator(".senses li").first.get_by_role("button")
    lines = int(sense.inner_text().split()[0])
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360
    sense.click()
    expect(page.get_by_role("dialog").locator(".match")).to_have_text(["tea"] * lines)

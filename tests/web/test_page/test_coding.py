"""Coding lines from the keyboard, and named subcorpora."""

import duckdb
import pytest
from browsing import IMAGE, MARKS, expect, settle, visit

import colldb

pytestmark = MARKS

TEXTS = {"a": "a war on drugs and a war at sea and a war on want", "b": "no war"}


@pytest.fixture(autouse=True)
def file(library, refusals):
    refusals.append("/api/annotate")
    colldb.load(made := library / ".new", texts=TEXTS)
    return made.replace(library / "wars.duckdb")


def press(page, *keys):
    expect(page.locator("li[aria-current]")).to_be_focused()
    for key in keys:
        page.keyboard.press(key)


def stored(page, service):
    expect(page.locator("#unstored")).to_be_hidden()
    rows = service.get("codes", column="code.use").json()["rows"]
    return [(row["document"], row["position"], row["value"]) for row in rows]


def test_lines_are_coded_across_pages_and_found_again(page, service):
    visit(page, "concordance", word="war", top=3)
    page.get_by_role("button", name="Annotate").click()
    page.get_by_label("Values").fill(f"figurative\n{IMAGE}")
    page.get_by_role("button", name="Start coding").click()
    press(page, "1", "1", "z", "2", "1")
    expect(page.locator(".lines li")).to_have_count(1)
    press(page, "2", "0")
    expect(page.locator(".coder b")).to_have_text(["2", "1"])
    expect(page.locator(".coder")).to_contain_text("3 of 4 lines coded")
    wanted = [("a", 2, "figurative"), ("a", 7, IMAGE), ("a", 12, "figurative")]
    assert stored(page, service) == wanted

    page.goto("about:blank")
    visit(page, "concordance", word="war", coding="code.use")
    expect(page.locator(".given")).to_have_text(["figurative", IMAGE, "figurative", ""])
    settle(page)


def test_no_line_is_skipped_where_coded_ones_drop_out(page, service):
    first = {"document": "a", "position": 1, "length": 1, "attributes": {"use": "x"}}
    service.client.post("api/annotate", json={"kind": "code", "rows": [first]})
    address = {"coding": "code.use", "values": "x", "subcorpus": "code IS NULL"}
    visit(page, "concordance", word="war", top=2, **address)
    press(page, "1")
    assert len(stored(page, service)) == 2
    press(page, "ArrowDown")
    expect(page.locator("li[aria-current] .after")).to_have_text("on want")
    expect(page.locator(".lines li .source")).to_have_text(["a", "a"])
    expect(page.locator(".lines li").last).to_have_attribute("aria-current", "true")
    settle(page)


def test_codes_wait_out_a_held_file_and_a_closed_tab_and_stale_ones_are_shown(page, service, file):
    address = {"word": "war", "coding": "code.use", "values": "literal"}
    with duckdb.connect(file, read_only=True):
        visit(page, "concordance", **address)
        press(page, "1", "1")
        expect(page.locator("#unstored.is-stuck")).to_have_text("2 codes not stored yet")
        page.goto("about:blank")
        colldb.load(new := file.with_name(".new"), texts={"a": "a war on drugs and then a war"})
        new.replace(file)
    visit(page, "concordance", **address)
    page.get_by_role("button", name="1 code refused", exact=True).click()
    expect(page.locator(".unstored tbody tr")).to_contain_text(["war at sea"])
    page.get_by_role("button", name="Discard").click()
    assert stored(page, service) == [("a", 2, "literal")]


def test_a_subcorpus_is_kept_chosen_and_dropped(page):
    visit(page, "concordance", word="war")
    page.get_by_role("button", name="Subcorpus: All").click()
    page.get_by_label("Condition").fill("tokens < 5")
    page.get_by_label("Keep it under a name").fill("Short ones")
    page.get_by_role("button", name="Keep", exact=True).click()
    expect(page.get_by_role("button", name="Subcorpus: short_ones")).to_be_visible()
    expect(page.locator(".lines li")).to_have_count(1)

    visit(page, "concordance", word="war")
    page.get_by_role("button", name="Subcorpus: All").click()
    page.get_by_role("button", name="short_ones", exact=True).click()
    expect(page.locator(".lines li")).to_have_count(1)
    page.get_by_role("button", name="Subcorpus: short_ones").click()
    page.get_by_role("button", name="Drop short_ones").click()
    expect(page.get_by_label("Condition")).to_have_value("tokens < 5")
    settle(page)

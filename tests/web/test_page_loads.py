"""The page of one corpus, in a real Chromium, while another program loads text into it."""

import time

import duckdb
import pytest
from browsing import expect, row_of, visit
from service import serving

import colldb

pytestmark = pytest.mark.xdist_group("page_loads")

TEA = "We drank strong tea. " * 5  # 20 tokens


@pytest.fixture
def database(tmp_path):
    add_text(file := tmp_path / "tea.duckdb", "first")
    return file


@pytest.fixture
def service(browser, database):
    with serving(database) as running:
        yield running


def add_text(database, name):
    (text := database.with_name(f"{name}.txt")).write_text(TEA, "utf-8")
    colldb.load(database, [text])


def expect_everywhere(page, documents):
    expect(page.locator("#colophon")).to_contain_text(f"{20 * documents} tokens")
    expect(page.locator("#heading")).to_contain_text(f"{5 * documents} hits")
    expect(page.locator("main .lines .match")).to_have_count(5 * documents)


def test_after_a_load_every_count_is_new(page, database):
    visit(page, "concordance", word="tea")
    expect_everywhere(page, 1)
    visit(page, "collocates", word="tea")
    add_text(database, "second")
    page.go_back()  # to answers that the page has kept
    expect_everywhere(page, 2)

    add_text(database, "third")
    page.evaluate("() => dispatchEvent(new Event('focus'))")  # back from the terminal
    expect_everywhere(page, 3)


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

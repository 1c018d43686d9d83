"""The page on talk: speakers in its subcorpora, lines, comparisons and queries."""

import pytest
from browsing import AUTHOR, MARKS, expect, row_of, settle, visit, write_table

import colldb
from colldb.text import marks

pytestmark = MARKS

# Each of six women says 4 turns of 4 words, and each of six men 4 turns of 5.
WOMEN = [AUTHOR, *"Bea Cy Di Eve Flo".split()]
MEN = "Gus Hal Ian Jo Kit Lou".split()


def turn(speaker, sex, text):
    about = {"speaker": speaker, "sex": sex}
    return f"{marks.opening('turn', about)}{text}\n{marks.closing('turn')}"


@pytest.fixture(scope="module", autouse=True)
def corpus(library):
    text = "".join(
        turn(woman, "F", "Well, strong tea please.") + turn(man, "M", "No tea, just black coffee.")
        for woman, man in zip(WOMEN, MEN, strict=True)
    )
    colldb.load(library / "talk.duckdb", texts={"talk": text * 4})


def test_a_subcorpus_of_turns_and_the_speakers_of_its_lines(page):
    visit(page, "concordance", word="tea")
    page.get_by_role("button", name="Subcorpus: All the text").click()
    women = page.get_by_role("group", name="turn.sex 2 values, 216 tokens").get_by_label("F 96")
    women.check()
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".source .speaker")).to_have_text(WOMEN * 4)

    page.locator(".source").nth(1).click()
    passage = page.locator(".passage")
    expect(passage.locator(".speaker").first).to_have_text(AUTHOR)
    expect(passage.locator("p:has(mark)")).to_have_text("Well, strong tea please.")
    expect(passage.locator(".speaker:has(+ p mark)")).to_have_text("Bea")
    expect(passage.locator(".metadata")).to_contain_text("turn.sexF")
    settle(page)


def test_a_comparison_says_what_it_took_as_independent(page):
    visit(page, "compare", a="turn.sex = 'F'", stopwords="")
    expect(page.locator("footer .caption")).to_contain_text("tested by speakers")
    expect(page.locator(".of-a")).to_contain_text("strong")
    page.get_by_label("Test by").select_option("Documents")
    expect(page.locator("main")).not_to_contain_text("tested by speakers")
    assert "test=documents" in page.url

    visit(page, "time", word="tea", across="turn.sex", list="holding", stopwords="")
    expect(page.locator("main")).to_contain_text("tested by speakers")


def test_a_breakdown_has_its_groups_sizes(page):
    visit(page, "breakdown", word="tea", group="turn.sex")
    expect(page.locator("tbody td:nth-child(3)")).to_have_text(["96", "120"])


def test_turns_are_segments(page):
    visit(page, "collocates", word="strong", stopwords="")
    expect(row_of(page, "coffee")).to_be_visible()
    page.get_by_label("Pair by").select_option("Same turn")
    expect(row_of(page, "coffee")).to_have_count(0)
    expect(row_of(page, "please")).to_be_visible()


def test_the_builder_looks_inside_a_region(page):
    visit(page, "concordance", word="tea")
    page.get_by_role("button", name="Build").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Region").select_option("turn")
    dialog.get_by_label("Whose").select_option("sex")
    dialog.get_by_label("Is", exact=True).fill("M")
    for place, hits in {
        "inside a": 120,
        "outside any": 96,
        "at the start of a": 24,
    }.items():
        dialog.get_by_label("The match is").select_option(place)
        expect(dialog.get_by_role("status")).to_have_text(f"{hits} hits.")
    dialog.get_by_label("The match is").select_option("at the end of a")
    dialog.get_by_role("button", name="Search").click()
    expect(page.locator(".lines .match")).to_have_text(["coffee"] * 24)


def test_the_form_takes_a_transcript_and_a_table_of_speakers(page, tmp_path):
    turns = [("talk", "speaker", "text"), ("one", "Ada", "strong tea"), ("one", "Bo", "tea")]
    people = [("speaker", "age"), ("Ada", 70), ("Bo", 9)]
    visit(page, "new")
    page.get_by_text("More about the files").click()
    page.get_by_label("Column of documents").fill("talk")
    for button, name, rows in [("files", "t", turns), ("a metadata table", "people", people)]:
        with page.expect_file_chooser() as opened:
            page.get_by_role("button", name=f"Choose {button}").press("Enter")
        opened.value.set_files(write_table(tmp_path / f"{name}.csv", rows))
    preview = page.locator(".preview")
    expect(preview).to_contain_text("describes 2 speakers", timeout=90_000)
    expect(preview).to_contain_text("3 tokens in 1 document")
    expect(preview.get_by_role("group", name="Regions")).to_contain_text("turn2age, speaker")

"""What the page says agrees with the text: its lists, its links, its downloads and its messages."""

import re

import pytest
from browsing import MARKS, expect, row_of, rows_in, settle, visit, write_table

import colldb

pytestmark = MARKS

YEARS = range(1901, 1921)
# In every year, `civil` is the strongest collocate of `war`. So it is typical of none.
ALWAYS = "The civil war ended. " * 12 + "We like warm milk. " * 3 + "It is warm. Milk is not. "
EARLY = "We drank tea. " * 10 + "A naval war began. " * 2 + "Some coffee. "
LATE = "We drank coffee. " * 10 + "A cold war began. " * 7 + "Some tea. "
FRENCH = "Il chante l’amour du pays. Il chante la gloire du pays. Un amour, dit-il aujourd’hui. "
LATER = "year > 1910"


@pytest.fixture(scope="module", autouse=True)
def corpora(library, tmp_path_factory):
    texts = tmp_path_factory.mktemp("texts")
    for year in YEARS:
        (texts / f"{year}.txt").write_text(ALWAYS + (LATE if year > 1910 else EARLY))
    table = write_table(texts / "years.csv", [("file", "year"), *((f"{y}.txt", y) for y in YEARS)])
    colldb.load(library / "en.duckdb", sorted(texts.glob("*.txt")), metadata=table)
    (texts / "fr.txt").write_text(FRENCH * 5, "utf-8")
    colldb.load(library / "fr.duckdb", [texts / "fr.txt"], lang="fr")


def show(page, view, /, **parameters):
    visit(page, view, **{"corpus": "en", **parameters})


def words_of(page, side):
    return set(page.locator(f".of-{side} .word").all_inner_texts())


@pytest.mark.parametrize("listed", ["holding", "all"])
def test_compare_lists_each_word_under_its_own_side_from_one_call(page, download, listed):
    calls = []
    page.route("**/api/keywords*", lambda route: (calls.append(route), route.continue_()))
    show(page, "compare", a=LATER, stopwords="", list=listed)
    assert len(calls) == 1
    of_a, of_b = words_of(page, "a"), words_of(page, "b")
    assert {"coffee", "cold"} <= of_a
    assert {"tea", "naval"} <= of_b
    assert not of_a & of_b
    assert {row["word"] for row in rows_in(download("CSV"))} >= of_a | of_b
    expect(row_of(page, "tea").locator("td").nth(1)).to_have_text("100")
    (score := row_of(page, "tea").locator(".metered a")).click()
    drawer = page.get_by_role("dialog")
    expect(drawer.locator(".together b")).to_have_text("100")
    expect(drawer.locator(".result b").first).to_have_text(score.text_content())
    assert float(score.text_content()) > 0


def test_a_row_is_dropped_just_where_its_chance_is_high(page):
    asked = {"a": LATER, "what": "collocates", "word": "war", "stopwords": "", "left": 1}
    show(page, "compare", **asked)
    holding = set(page.locator("tbody .word").all_inner_texts())
    show(page, "compare", list="all", **asked)
    rows = [row.split("\t") for row in page.locator("tbody tr").all_inner_texts()]
    assert holding == {row[0] for row in rows if float(row[-1].strip("< %")) <= 5}
    assert float(row_of(page, "cold").locator(".metered a").text_content()) > 0  # 70 against 0


def test_rows_that_are_not_tested_have_no_chance(page):
    def untested(route):
        answer = route.fetch().json()
        rows = [row | {"p": None, "low": None, "high": None} for row in answer["rows"]]
        route.fulfill(json=answer | {"rows": rows})

    page.route("**/api/compare*", untested)
    show(page, "compare", a=LATER, what="collocates", word="war")
    expect(row_of(page, "cold").locator("td").last).to_have_text("not tested")
    row_of(page, "cold").locator(".metered a").click()
    expect(page.get_by_role("dialog").locator(".working").first).not_to_contain_text("interval")


def test_a_subcorpus_from_another_view_does_not_filter_compares_links(page):
    for word, hits, asked in [
        ("coffee", 100, {}),
        ("cold", 70, {"what": "collocates", "word": "war"}),
    ]:
        show(page, "compare", a=LATER, subcorpus="year = 1901", **asked)
        page.get_by_role("link", name=word, exact=True).click()
        expect(page.locator(".lede")).to_contain_text(f"{hits} hits")


def test_a_reference_with_other_word_rules_is_warned_of(page):
    for view in ("compare", "terms"):
        show(page, view, reference="fr")
        expect(page.locator("#results")).to_contain_text("tokenised with other")


def test_over_time_leads_with_the_strongest_collocates(page):
    show(page, "time", word="war", bin=10, left=1, right=0)
    assert {"civil", "cold", "naval"} == set(page.locator(".heat tbody th").all_inner_texts())


def test_a_phrase_keeps_the_hits_of_its_row(page):
    show(page, "ngrams", length=2, containing="milk")
    expect(row_of(page, "warm milk").locator(".metered a")).to_have_text(
        "60"
    )  # and 20 across a stop
    page.get_by_role("link", name="warm milk").click()
    for tab in ("Concordance", "Breakdown", "Collocates", "Over time"):
        page.get_by_role("link", name=tab).click()
        expect(page.get_by_role("link", name=tab)).to_have_attribute("aria-current", "page")
        expect(page.locator(".lede")).to_contain_text("60 hits")
    expect(page.locator("a.column").first).to_have_attribute("title", re.compile(r"\(3 occ"))


def test_a_terms_link_leaves_the_layer_of_another_view(page):
    show(page, "terms", lang="en", layer="form")
    page.get_by_role("link", name="milk", exact=True).click()
    expect(page.locator(".lede")).to_contain_text("80 hits")  # of which 20 are Milk
    assert "layer" not in page.url


def test_a_download_has_the_rows_that_its_box_says(page, download):
    show(page, "terms", lang="en", top=2)
    shown = page.locator(".term").all_inner_texts()
    assert re.findall("<term>(.*?)</term>", download("TBX").read_text("utf-8")) == shown
    page.get_by_label("all rows", exact=True).check()
    assert download("TBX").read_text("utf-8").count("<term>") > 2

    show(page, "concordance", word="war", top=10, page=2)
    assert len(rows_in(download("CSV"))) == 20 * 12 + 10 * (2 + 7)
    page.get_by_label("all rows", exact=True).uncheck()
    assert len(rows_in(download("CSV"))) == 20


def test_messages_name_only_what_is_on_the_screen(page, refusals):
    refusals += ["/api/"]
    for view, asked, said in [
        ("collocates", {"word": "war", "min_freq": 9999}, "Try “Least freq.” 1."),
        ("collocates", {"word": "war", "min_docs": 99}, "“Least documents” 99 (under “More”)"),
        ("ngrams", {"length": 9}, "“Words” or “Within: Document”"),
        ("ngrams", {"length": "x"}, "“Words” takes"),
        ("compare", {"a": "year IN (1901, 1902, 1911, 1912)"}, "choose “List: Every row”"),
        ("concordance", {"word": '[lemma="be"]', "cql": "true"}, "load with a tagger."),
        ("sketch", {"word": "war"}, "by log_dice"),
    ]:
        show(page, view, **asked)
        expect(page.locator("#results")).to_contain_text(said)
        assert not re.search(r'[a-z]=(?!")|--', page.locator("#results").inner_text())


def test_cql_goes_with_the_first_pattern(page):
    show(page, "collocates", corpus="fr", word='"chante"', cql="true")
    page.get_by_label("Pair by").select_option("Pattern")
    expect(page.locator("tbody .word")).to_have_text(["gloire", "amour"])


def test_elided_forms_have_similar_words_and_can_be_built(page):
    show(page, "similar", corpus="fr", word="l’amour")
    row_of(page, "gloire").locator(".metered a").click()
    expect(page.get_by_role("dialog").locator("table")).to_contain_text("pays")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Build a query").click()
    form = page.get_by_role("dialog")
    for which, text, hits in [
        ("is", "l’amour", 5),
        ("is", "l'amour, gloire", 10),
        ("is", "l'", 5),
        ("is", "aujourd'hui, dit-il", 10),
        ("starts with", "l'am", 5),
    ]:
        form.get_by_label("Which").select_option(which)
        form.get_by_label("Text").fill(text)
        expect(form.get_by_role("status")).to_have_text(f"{hits} hits.")


def type_in(page, label, text):
    page.get_by_label(label, exact=True).select_text()
    page.keyboard.type(text)


def test_the_first_click_after_typing_counts(page, download):
    show(page, "collocates", word="war", stopwords="")
    type_in(page, "Least freq.", "200")
    saved = rows_in(download("CSV"))
    settle(page)
    assert [row["collocate"] for row in saved] == page.locator("tbody .word").all_inner_texts()
    assert min(int(row["f12"]) for row in saved) >= 200

    type_in(page, "Least freq.", "100")
    page.get_by_role("button", name="Collocate", exact=True).click()
    expect(page.locator("th[aria-sort=ascending]")).to_have_text("Collocate")
    type_in(page, "After", "2")
    page.locator("tbody").get_by_role("link", name="civil").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("civil")
    expect(page.locator(".caption")).to_contain_text("2 right")
    type_in(page, "After", "3")
    page.locator(".metered a").first.click()
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("main .caption")).to_contain_text("3 right")
    type_in(page, "After", "4")
    page.get_by_role("link", name="Concordance").click()
    type_in(page, "Near", "ended")  # which brings more controls, and moves the rest
    page.get_by_role("button", name="Subcorpus").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    assert "near=ended" in page.url


def test_a_download_outlasts_a_change_of_view(page):
    held = []
    show(page, "collocates", word="war")
    page.route("**/*format=csv*", lambda route: held.append(route))
    page.get_by_role("button", name="as CSV").click()
    page.get_by_role("link", name="Breakdown").click()
    expect(page.get_by_role("heading", name="Hits")).to_be_visible()
    with page.expect_download() as started:
        held[0].continue_()
    assert started.value.suggested_filename == "collocates-war.csv"


def test_choices_are_added_to_a_typed_condition(page):
    typed = "(year = 1901) OR (year > 1915)"
    show(page, "concordance", word="war")
    page.get_by_role("button", name="Subcorpus").click()
    (condition := page.get_by_label("Condition")).fill(typed)
    page.get_by_label("to", exact=True).fill("1917")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".tally")).to_contain_text("in 3 documents")

    page.get_by_role("button", name="Subcorpus").click()
    expect(page.get_by_label("to", exact=True)).to_have_value("1917")
    page.get_by_label("to", exact=True).fill("1918")
    expect(condition).to_have_value(f'({typed}) AND "year" <= 1918')
    condition.fill('"year" < 1905')  # which no row can show
    page.get_by_label("from", exact=True).fill("1903")
    expect(condition).to_have_value('"year" < 1905 AND "year" >= 1903')

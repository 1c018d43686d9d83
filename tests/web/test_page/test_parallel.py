"""The page and the service on a translation memory."""

from xml.sax.saxutils import escape

import duckdb
import pytest
from browsing import IMAGE, MARKS, expect, row_of, rows_in, settle, visit
from service import body, refusal

import colldb

pytestmark = MARKS

# "mask" is "masque" three times and "protection" once. "virus" is a word of two languages.
UNITS = [
    ("Wear a mask.", "Portez un masque.", "COVID-19: ارتد الكمامة."),
    ("The mask stops the virus.", "Le masque arrête le virus.", "الكمامة توقف الفيروس."),
    (f"Wash your mask {IMAGE}", f"Lavez votre masque {IMAGE}", "اغسل الكمامة"),
    ("No mask today.", "Pas de protection ce jour.", "لا وقاية اليوم."),
    ("The virus spreads.", "Le virus circule.", "ينتشر الفيروس."),
    ("Stay home.", "Restez chez vous.", None),
]


def tmx(units):
    def unit(texts):
        sides = [side for side in zip(("en", "fr", "ar"), texts, strict=True) if side[1]]
        return "".join(f'<tuv xml:lang="{at}"><seg>{escape(s)}</seg></tuv>' for at, s in sides)

    listed = "".join(f"<tu>{unit(texts)}</tu>" for texts in units)
    return f'<tmx version="1.4"><header srclang="en"/><body>{listed}</body></tmx>'.encode()


@pytest.fixture(scope="module", autouse=True)
def corpora(library, tmp_path_factory):
    (file := tmp_path_factory.mktemp("memory") / "a.tmx").write_bytes(tmx(UNITS))
    colldb.load(library / "memory.duckdb", [file], clean="none")
    colldb.load(library / "plain.duckdb", texts=["Le chat dort, le chat mange."], lang="fr")


def test_the_language_holds_everywhere(page, download, refusals):
    visit(page, "collocates", corpus="memory", word="virus", min_freq=1, stopwords="")
    expect(row_of(page, "spreads")).to_be_visible()
    page.get_by_label("Language", exact=True).select_option("French")
    page.get_by_label("Least freq.").fill("1")
    page.keyboard.press("Enter")
    expect(row_of(page, "circule")).to_be_visible()
    expect(row_of(page, "spreads")).to_have_count(0)
    assert "circule" in [row["collocate"] for row in rows_in(download("CSV"))]
    page.get_by_role("button", name="Code").click()
    expect(page.get_by_role("group", name="Command line")).to_contain_text("--lang fr")
    page.keyboard.press("Escape")

    row_of(page, "circule").locator(".score").first.click()
    expect(page.locator("dialog .line[lang=fr]")).to_have_text(["Le virus circule."])
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Concordance").click()
    expect(page.locator(".line").last).to_have_text("Le virus circule.")
    page.get_by_role("combobox", name="Look up").fill("mas")
    expect(page.locator("#offers bdi")).to_have_text(["masque"])

    refusals.append("lang=de")
    visit(page, "concordance", corpus="memory", word="virus", lang="de")
    expect(page.locator("main")).to_contain_text("Choose a language above")
    page.get_by_label("Language", exact=True).select_option("English")
    expect(page.locator(".line").last).to_have_text("The virus spreads.")

    visit(page, "concordance", corpus="plain", word="chat", lang="en")
    expect(page.locator(".line")).to_have_count(2)
    expect(page.locator("#language, #to-translations")).to_have_count(0)

    # A French corpus meets the French of its reference.
    visit(page, "compare", corpus="plain", **{"why.word": "virus", "why.corpus": "memory"})
    expect(page.locator("dialog .line").last).to_have_text("Le virus circule.")
    page.get_by_role("link", name="All the lines").click()
    expect(page.locator("main .line").last).to_have_text("Le virus circule.")


def test_a_translation_leads_to_its_lines_and_to_the_others(page):
    visit(page, "translations", corpus="memory", word="mask")
    row_of(page, "masque").get_by_role("link", name="masque", exact=True).click()
    expect(page.locator(".match")).to_have_text(["mask"] * 3)
    expect(page.locator(".aligned mark")).to_have_text(["masque"] * 3)
    settle(page)
    page.go_back()
    row_of(page, "masque").get_by_role("link", name="translated otherwise").click()
    expect(page.locator(".aligned")).to_have_text(["Pas de protection ce jour."])
    page.go_back()

    page.get_by_label("Into").select_option("Arabic")
    row_of(page, "الكمامة").locator(".metered .score").click()
    expect(page.locator(".two-by-two b")).to_have_text(["3", "1", "0", "1"])
    expect(page.locator("dialog .aligned[lang=ar][dir=rtl] mark")).to_have_text(["الكمامة"] * 3)


def test_the_service_keeps_languages_apart(service, library):
    words = "SELECT word FROM words WHERE word LIKE 'mas%'"
    for lang, word in [("fr", "masque"), (None, "mask"), ("fr", "masque")]:
        assert body(service.sql(words, corpus="memory", lang=lang))["rows"] == [{"word": word}]
    code = body(service.sql(words, corpus="memory", lang="fr", show_sql=True))["sql"]
    with duckdb.connect(library / "memory.duckdb", read_only=True) as bare:
        assert bare.execute(code).fetchall() == [("masque",)]
    assert "en, fr, ar" in refusal(service.sql(words, corpus="memory", lang="de"), 400)

    against = {"reference": "memory", "min_freq": 1, "significance": 1}
    rows = body(service.get("keywords", corpus="plain", **against))["rows"]
    assert {row["word"]: row["freq_b"] for row in rows}["le"] == 3


def test_a_memory_is_uploaded_and_added_to(page, service):
    def upload(name, units):
        file = {"name": name, "mimeType": "text/xml", "buffer": tmx(units)}
        page.locator("input[type=file]").first.set_input_files(file)

    visit(page, "new")
    upload("health.tmx", UNITS[4:])
    named = page.get_by_role("group", name="Languages").locator("td:first-child")
    expect(named).to_have_text(["English", "French", "Arabic"])
    page.get_by_role("button", name="Create the corpus").click()
    page.locator("#language").select_option("French")
    page.get_by_role("link", name="Add texts").click()
    upload("more.tmx", UNITS[:2])
    page.get_by_role("button", name="Add to the corpus").click()
    expect(page.locator(".documents tbody tr")).to_have_count(4)

    plain = {"files": ("a.txt", b"Plain text.")}
    refused = service.client.post("api/corpora/health/files", files=plain)
    assert "translation units" in refusal(refused, 422)
    assert len(body(service.get("kwic", corpus="health", query="virus", lang="fr"))["rows"]) == 2
